"""The CT study's audit and models."""

from lungrisk.archive import Archive
from lungrisk.ct.settings import PROTOCOLS, REPORTED_ACCURACY, label_of
from lungrisk.exhibits import shared
from lungrisk.exhibits.exhibit import Exhibit, with_interval
from lungrisk.exhibits.figures.common import dots, heatmap, lines

CAVEAT = "These figures are of one flawed data set, and nothing here is for diagnosis."
_METRICS = {
    "accuracy": "Accuracy",
    "cancer_accuracy": "Among cancers",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "auc": "AUC",
}
_AUDIT = {
    "classes": (
        "Table 1: files and distinct images",
        "A group is a chain of near duplicates, by perceptual hash.",
    ),
    "duplicates": (
        "Duplicates",
        "Repeats within each split, and slices that are also in the training split.",
    ),
    "shortcuts": (
        "What trivial statistics achieve",
        "Test accuracy of one threshold (normal or not) or a small tree (every class).",
    ),
}
#: These name files.
_FILES = {
    "sample_groups": ("Sample groups", "Some files of a few groups that share a fold, all chosen at random."),
    "conflicts": ("Conflicting labels", "One image under two labels. The honest protocol drops it."),
    "skipped": ("Skipped files", "These were not used."),
}


def _stored(study: Archive, tables: dict[str, tuple[str, str]]) -> list[Exhibit]:
    return [
        Exhibit(name, *words, rows) for name, words in tables.items() if not (rows := study.table(name)).empty
    ]


def audit(study: Archive) -> list[Exhibit]:
    return _stored(study, _AUDIT)


def files(study: Archive) -> list[Exhibit]:
    return _stored(study, _FILES)


def accuracy(study: Archive) -> Exhibit:
    rows = study.table("metrics", metric="accuracy").sort_values(
        ["protocol", "value"], ascending=[True, False]
    )
    named = rows.assign(model=rows["model"].map(label_of), protocol=rows["protocol"].map(PROTOCOLS))
    return Exhibit(
        "accuracy",
        "Accuracy under both protocols",
        f"Lines are 95% intervals. The paper reports {REPORTED_ACCURACY:.1%} for its fine-tuned ensemble on the data set’s own split.",
        rows,
        dots(named, "model", "Accuracy", by="protocol"),
    )


def widening(study: Archive) -> Exhibit:
    rows = study.table("widening")
    labels = [
        f"{'Near duplicates only' if width == 1 else f'About {width} slices'} ({groups:,} groups)"
        for width, groups in rows[["width", "groups"]].to_numpy()
    ]
    return Exhibit(
        "widening",
        "Accuracy as the groups widen",
        "The more look-alike slices share a fold, the less a model can pass by recognising a patient. This is the mean of "
        "every backbone’s head on frozen features, with 95% intervals. It goes by looks alone, and not by any identifier.",
        rows,
        dots(rows.assign(label=labels), "label", "Accuracy", each=56, digits=3),
    )


def results(study: Archive, protocol: str) -> list[Exhibit]:
    rows, where = study.table("metrics", protocol=protocol), {"protocol": protocol}
    ranking, weights = (study.table(name, protocol=protocol) for name in ("ranking", "weights"))
    ranking = ranking.set_index("model")
    cells = rows.assign(cell=with_interval(rows)).pivot(index="model", columns="metric", values="cell")[
        list(_METRICS)
    ]
    wide = weights.pivot_table("weight", ["fold", "member"], "model", sort=False).rename(
        index=label_of, level="member"
    )
    return [
        Exhibit(
            "metrics",
            f"Every metric, on {study.meta['tested'][protocol]:,} slices",
            "In order of TOPSIS. “Among cancers” leaves out the normal slices. Precision, recall, F1 and AUC are means "
            "over the classes.",
            rows.join(ranking, on="model"),
            ranking.join(cells).rename(index=label_of, columns=_METRICS | {"topsis": "TOPSIS"}).reset_index(),
            where,
        ),
        Exhibit(
            "weights",
            "The ensemble’s members and weights",
            "The top three by cross-validation. Every optimiser has the same budget, and sees validation slices only.",
            weights,
            wide.rename(columns=str.upper).reset_index(),
            where,
        ),
    ]


def backbones(study: Archive) -> list[Exhibit]:
    tables = {
        "costs": ("Size and time", f"Measured on the run’s {study.meta['device'].upper()}."),
        "failures": ("Backbones left out", "The run went on without them."),
    }
    return [
        Exhibit(name, *words, rows, rows.assign(model=rows["model"].map(label_of)))
        for name, words in tables.items()
        if not (rows := study.table(name)).empty
    ]


def one_model(study: Archive, model: str, protocol: str) -> list[Exhibit]:
    where = {"model": model, "protocol": protocol}
    counts, points = study.table("confusion", **where), study.table("curves", **where)
    figure = heatmap(
        counts.pivot(index="recorded", columns="classed_as", values="slices"),
        0,
        titles=("Classed as", "Recorded"),
    )
    return [
        Exhibit(
            "confusion",
            "Confusion matrix",
            "The diagonal holds the slices classed correctly.",
            counts,
            figure,
            where,
        ),
        *shared.curves(points, points, "label", where),
    ]


def training(study: Archive, model: str) -> list[Exhibit]:
    points = study.table("training_curves", model=model)
    step = "Epoch" if study.meta["settings"]["fine_tune"] else "Iteration of the head’s solver"
    return [
        Exhibit(
            f"training_{measure}",
            f"{title} during training",
            "On the data set’s own training and validation splits. A gap is overfitting.",
            points,
            lines(points, "step", measure, (step, title), "scored_on", "lines+markers"),
            {"model": model, "protocol": "paper"},
        )
        for measure, title in (("accuracy", "Accuracy"), ("loss", "Log-loss"))
    ]
