"""One model in detail, and what a run was made of."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lungrisk.cohorts import describing
from lungrisk.exhibits import shared
from lungrisk.exhibits.comparison.view import View, caveat, named
from lungrisk.exhibits.exhibit import Exhibit
from lungrisk.exhibits.figures import common
from lungrisk.exhibits.figures.waterfall import signed_bars, waterfall
from lungrisk.learning.metrics import METRICS
from lungrisk.patients.values import labelled
from lungrisk.research import tables
from lungrisk.research.run import Run


def folds(view: View, model: str, metric: str) -> Exhibit:
    rows = view.evaluation.folds[view.evaluation.folds["model"] == model]
    return view.exhibit(
        "folds",
        f"{METRICS[metric]} in each fold",
        f"The mean is {rows[metric].mean():.3f}, with a standard deviation of {rows[metric].std():.3f}.",
        rows,
        common.lines(rows, "fold", metric, ("Fold", METRICS[metric]), mode="markers"),
        model,
    )


def confusion(view: View, model: str) -> Exhibit:
    rows = view.evaluation.confusion[view.evaluation.confusion["model"] == model]
    _, *counts, threshold = rows.iloc[0]
    reading = f"The diagonal holds the rows classed correctly, at a threshold of {threshold:.2g}."
    return view.exhibit(
        "confusion", "Confusion matrix", reading, rows, common.confusion(np.array(counts)), model
    )


def fold_summary(view: View) -> Exhibit:
    summary = tables.fold_summary(view.evaluation)
    cells = {
        label: [
            f"{mean:.3f} ± {std:.3f}" for mean, std in summary[[f"{name}_mean", f"{name}_std"]].to_numpy()
        ]
        for name, label in METRICS.items()
    }
    shown = named(view.run, summary[["model"]]).assign(**cells)
    return view.exhibit(
        "fold_summary", "Every model over the folds", "Mean ± standard deviation.", summary, shown
    )


def curves(view: View, models: Sequence[str]) -> list[Exhibit]:
    points = view.evaluation.curves[view.evaluation.curves["model"].isin(models)]
    return shared.curves(
        points, named(view.run, points), "model", view.where, caveat(view.run, view.protocol)
    )


def learning(view: View, model: str, metric: str) -> list[Exhibit]:
    """Its learning curve and a network's loss, where the run has them."""
    found = []
    if not (points := view.run.table_if_any("learning_curves", model=model, **view.where)).empty:
        metric = metric if metric in points else "auc"
        titles = ("Training rows, before any resampling in the fold", METRICS[metric])
        figure = common.lines(points, "rows", metric, titles, "scored_on", "lines+markers")
        reading = "A gap between the lines is overfitting. A validation line still rising wants more data."
        found.append(view.exhibit("learning_curve", "Learning curve", reading, points, figure, model))
    if not (losses := view.run.table_if_any("loss_curves", model=model, **view.where)).empty:
        long = losses.melt("epoch", ["training", "validation"], "scored_on", "loss")
        figure = common.lines(long, "epoch", "loss", ("Epoch", "Log-loss"), "scored_on")
        reading = "The mean over the folds. Where the validation loss turns upward, it has begun to memorise."
        found.append(view.exhibit("loss_curve", "The 1D CNN’s loss", reading, losses, figure, model))
    return found


def choices(view: View, model: str) -> Exhibit:
    rows = view.run.table("choices", model=model, **view.where)
    reading = "Members, their weights and any tuned values, all from training rows."
    return view.exhibit("choices", "What was chosen in each fold", reading, rows, None, model)


def patient(rows: pd.DataFrame) -> list[Exhibit]:
    """From `explain_patient`'s table."""

    def by_size(column: str) -> dict[str, float]:
        ordered = rows.sort_values(column, key=abs, ascending=False)
        return {
            labelled(name, answer): points
            for name, answer, points in ordered[["field", "answer", column]].values
        }

    where = {"model": rows["model"][0], "variant": rows["variant"][0], "protocol": "honest"}
    return [
        Exhibit(
            "patient_lime",
            "LIME",
            f"From the lime library at 5,000 samples, so the bars are approximate (R² {rows['lime_fit'][0]:.2f}).",
            rows,
            signed_bars(by_size("lime"), "Points"),
            where,
        ),
        Exhibit(
            "patient_shap",
            "SHAP values",
            "From shap’s kernel explainer: the steps from the mean output to this patient’s.",
            rows,
            waterfall(rows["shap_base"][0], by_size("shap"), "Mean output", "This patient"),
            where,
        ),
    ]


def data(run: Run) -> list[Exhibit]:
    """Table 1, where the run has it or its rows, and the variants' sizes."""
    first = (
        describing.table_one(run.cohort, describing.FEWEST_SHOWN)
        if run.cohort
        else run.table_if_any("table_one")
    )
    reading = "Each as it is when made from the whole data set. Every fit scales its columns to 0–1."
    sizes = Exhibit("variant_sizes", "The variants", reading, run.table("variants"))
    return [sizes] if first.empty else [shared.table_one(first), sizes]


def columns(run: Run, variant: str) -> Exhibit:
    rows, reading = run.table("variant_columns", variant=variant), "Before scaling; yes and male are 1."
    return Exhibit("variant_columns", "A variant’s columns", reading, rows, where={"variant": variant})


def settings(run: Run) -> Exhibit:
    meta = run.archive.meta
    facts = {
        name: getattr(run.settings, name) for name in ("tuning", "draws", "folds", "test_percent", "seed")
    }
    facts |= meta["versions"] | {"data SHA-256": meta["data_sha256"]}
    rows = pd.DataFrame(
        {"setting": [name.replace("_", " ") for name in facts], "value": list(map(str, facts.values()))}
    )
    return Exhibit("settings", "Settings and versions", "These are saved with the run.", rows)
