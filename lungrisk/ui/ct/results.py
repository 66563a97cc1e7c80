"""The tabs on the audit and on the models."""

import streamlit as st

from lungrisk.archive import Archive
from lungrisk.ct.results import audit_summary
from lungrisk.ct.settings import PROTOCOLS, REPORTED_ACCURACY, label_of
from lungrisk.ui.charts import chart, curve_charts, table, with_interval
from lungrisk.ui.figures.common import dots, heatmap, lines
from lungrisk.ui.shell import plain

_METRICS = {
    "accuracy": "Accuracy",
    "cancer_accuracy": "Among cancers",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "auc": "AUC",
}


def audit(study: Archive) -> None:
    with st.container(border=True):
        st.markdown(plain(audit_summary(study)))
    table(
        "Files and distinct images",
        "A group is a chain of near duplicates, by perceptual hash.",
        study.table("classes"),
        "classes",
    )
    table(
        "Duplicates",
        "Repeats within each split, and slices that are also in the training split.",
        study.table("duplicates"),
        "duplicates",
    )
    table(
        "What trivial statistics achieve",
        "Test accuracy of one threshold (normal or not) or a small tree (every class).",
        study.table("shortcuts"),
        "shortcuts",
    )
    for name, title, reading in [
        (
            "conflicts",
            "Conflicting labels",
            "One image under two labels. The deduplicated protocol drops it.",
        ),
        ("skipped", "Skipped files", "These were not used."),
    ]:
        if not (rows := study.table(name)).empty:
            table(title, reading, rows, name)


def performance(study: Archive) -> None:
    every = study.table("metrics")
    accuracy = every[every["metric"] == "accuracy"].sort_values(
        ["protocol", "value"], ascending=[True, False]
    )
    named = accuracy.assign(
        model=accuracy["model"].map(label_of), protocol=accuracy["protocol"].map(PROTOCOLS)
    )
    chart(
        "Accuracy under both protocols",
        f"Lines are 95% intervals. The paper reports {REPORTED_ACCURACY:.1%} for its fine-tuned ensemble on the data set's own split. "
        "The deduplicated figure can be the higher one, probably because its folds mix slices of one patient.",
        dots(named, "model", "Accuracy", by="protocol"),
        accuracy,
        "accuracy",
    )
    protocol = _pick_protocol()
    rows = every[every["protocol"] == protocol]
    ranking = study.table("ranking", protocol=protocol).set_index("model")
    cells = rows.assign(cell=with_interval(rows)).pivot(index="model", columns="metric", values="cell")[
        list(_METRICS)
    ]
    table(
        f"Every metric, on {study.meta['tested'][protocol]:,} slices",
        "In order of TOPSIS. “Among cancers” leaves out the normal slices. Precision, recall, F1 and AUC are means over the classes.",
        rows.join(ranking, on="model"),
        "metrics",
        ranking.join(cells).rename(index=label_of, columns=_METRICS | {"topsis": "TOPSIS"}).reset_index(),
    )
    weights = study.table("weights", protocol=protocol)
    wide = weights.pivot_table("weight", ["fold", "member"], "model", sort=False).rename(
        index=label_of, level="member"
    )
    table(
        "The ensemble's members and weights",
        "The top three by cross-validation. Every optimiser has the same budget, and sees validation slices only.",
        weights.assign(protocol=protocol),
        "weights",
        wide.rename(columns=str.upper).reset_index(),
    )
    costs = study.table("costs")
    table(
        "Size and time",
        f"Measured on the run's {study.meta['device'].upper()}.",
        costs,
        "costs",
        costs.assign(model=costs["model"].map(label_of)),
    )
    if not (failures := study.table("failures")).empty:
        table(
            "Backbones left out",
            "The run went on without them.",
            failures,
            "failures",
            failures.assign(model=failures["model"].map(label_of)),
        )


def _pick_protocol() -> str:
    return st.selectbox("Protocol", PROTOCOLS, 0, PROTOCOLS.__getitem__, width=380)


def one_model(study: Archive) -> None:
    models = list(study.table("metrics")["model"].unique())
    with st.container(horizontal=True):
        where = {
            "protocol": _pick_protocol(),
            "model": st.selectbox("Model", models, models.index("fpa"), label_of, width=320),
        }
    counts = study.table("confusion", **where)
    matrix = counts.pivot(index="recorded", columns="classed_as", values="slices")
    chart(
        "Confusion matrix",
        "The diagonal holds the slices classed correctly.",
        heatmap(matrix, 0, titles=("Classed as", "Recorded")),
        counts.assign(**where),
        "confusion",
    )
    points = study.table("curves", **where).assign(**where)
    curve_charts(points, "label", points)


def training(study: Archive) -> None:
    model = st.selectbox("Backbone", study.table("costs")["model"], 0, label_of, width=320)
    points = study.table("training_curves", model=model).assign(model=model)
    step = "Epoch" if study.meta["settings"]["fine_tune"] else "Iteration of the head's solver"
    for measure, title in (("accuracy", "Accuracy"), ("loss", "Log-loss")):
        chart(
            f"{title} during training",
            "On the data set's own training and validation splits. A gap is overfitting.",
            lines(points, "step", measure, (step, title), "scored_on", "lines+markers"),
            points,
            f"training_{measure}",
        )
