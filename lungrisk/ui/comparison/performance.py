"""The tabs on how well each model does."""

import numpy as np
import streamlit as st

from lungrisk.learning.metrics import BEST_AT_ONE, LOWER_IS_BETTER, METRICS
from lungrisk.research import tables
from lungrisk.ui.charts import chart, curve_charts, table, with_interval
from lungrisk.ui.comparison.view import View, pick_metric
from lungrisk.ui.figures.common import confusion, dots, lines


def leaderboard(view: View) -> None:
    board = tables.leaderboard(view.run, view.protocol, view.variant)
    metric = pick_metric("leaderboard_metric", view.run.metric_names)
    distance = (
        abs(board[metric] - 1)
        if metric in BEST_AT_ONE
        else board[metric] * (1 if metric in LOWER_IS_BETTER else -1)
    )
    board = board.loc[distance.sort_values().index]
    named, download = view.named(board), view.stamped(board)
    points = named.rename(columns={metric: "value", f"{metric}_low": "low", f"{metric}_high": "high"})
    chart(
        f"{METRICS[metric]} of each model",
        "The best is at the top. Lines are 95% intervals; for a difference between two models, see Significance.",
        dots(points, "model", METRICS[metric]),
        download,
        "leaderboard_chart",
    )
    shown = named[["model", "topsis_rank"]].rename(columns={"topsis_rank": "TOPSIS rank"})
    shown = shown.assign(
        **{METRICS[name]: with_interval(board, prefix=name) for name in view.run.metric_names}
    )
    table(
        "Leaderboard",
        "The composite is the paper's mean of seven metrics. TOPSIS ranks by closeness to the best of those, specificity and Brier.",
        download,
        "leaderboard",
        shown.assign(TOPSIS=board["topsis"], **{"Fit time (s)": board["fit_seconds"]}),
    )


def leakage(view: View) -> None:
    model = view.pick_model("Model", "leakage_model")
    steps = tables.leakage(view.run, model)
    rows = steps.assign(
        label=steps["variant"].str.capitalize() + " · " + steps["source"] + ":<br>" + steps["step"]
    )
    chart(
        "What leakage adds to accuracy",
        "Reading down each variant, one leak is closed at each step. Only the last scores real patients whose "
        "near-copies the model has not seen.",
        dots(rows, "label", "Accuracy", by="source"),
        steps,
        "leakage",
    )
    share = view.run.cases / view.run.rows
    st.markdown(
        f"On real patients, always answering “{'cancer' if share > 0.5 else 'no cancer'}” has an accuracy of {max(share, 1 - share):.3f}."
    )
    if len(view.run.settings.protocols) < 3:
        st.info("Run all three protocols to see every step.")
    table(
        "The figures",
        "Ours have 95% intervals. The paper's are labelled with the protocol that it states.",
        steps,
        "leakage_table",
        steps[["variant", "source", "step"]].assign(accuracy=with_interval(steps, 4)),
    )


def folds(view: View) -> None:
    with st.container(horizontal=True):
        model, metric = view.pick_model("Model", "folds_model"), pick_metric("folds_metric")
    every, summary = view.evaluation.folds, tables.fold_summary(view.evaluation)
    own = summary.set_index("model").loc[model]
    chart(
        f"{METRICS[metric]} in each fold",
        f"The mean is {own[f'{metric}_mean']:.3f}, with a standard deviation of {own[f'{metric}_std']:.3f}.",
        lines(every[every["model"] == model], "fold", metric, ("Fold", METRICS[metric]), mode="markers"),
        view.stamped(every),
        "folds",
    )
    confusions = view.evaluation.confusion
    *counts, threshold = confusions.set_index("model").loc[model]
    chart(
        "Confusion matrix",
        f"The diagonal holds the rows classed correctly, at a threshold of {threshold:.2g}.",
        confusion(np.array(counts)),
        view.stamped(confusions),
        "confusion",
    )
    spread = {
        label: [
            f"{mean:.3f} ± {std:.3f}" for mean, std in summary[[f"{name}_mean", f"{name}_std"]].to_numpy()
        ]
        for name, label in METRICS.items()
    }
    table(
        "Every model over the folds",
        "Mean ± standard deviation.",
        view.stamped(summary),
        "fold_summary",
        view.named(summary[["model"]]).assign(**spread),
    )


def curves(view: View) -> None:
    models = view.pick_models("curves_models", ["lr", "stacking", "monotone", "tree_stack", "brock"])
    points = view.evaluation.curves[view.evaluation.curves["model"].isin(models)]
    curve_charts(view.named(points), "model", view.stamped(points))


def learning(view: View) -> None:
    _learning_curve(view)
    losses = view.run.table("loss_curves", protocol=view.protocol, variant=view.variant)
    if not losses.empty:
        one = losses[losses["model"] == losses["model"][0]].melt(
            "epoch", ["training", "validation"], "scored_on", "loss"
        )
        chart(
            "The 1D CNN's loss",
            "The mean over the folds, for the network that ConvXGB and ConvCatBoost share. "
            "Where the validation loss turns upward, it has begun to memorise.",
            lines(one, "epoch", "loss", ("Epoch", "Log-loss"), "scored_on"),
            view.stamped(losses),
            "loss_curves",
        )


def _learning_curve(view: View) -> None:
    points = view.run.table("learning_curves", protocol=view.protocol, variant=view.variant)
    if points.empty:
        st.info("Learning curves are drawn under a run's first protocol, if it has them switched on.")
        return
    models = list(points["model"].unique())
    with st.container(horizontal=True):
        first = models.index("stacking") if "stacking" in models else 0
        model = st.selectbox("Model", models, first, view.run.labels.__getitem__, width=300)
        metric = st.selectbox("Metric", ["accuracy", "auc"], 0, METRICS.__getitem__, width=200)
    titles = ("Training rows, before any resampling in the fold", METRICS[metric])
    chart(
        "Learning curve",
        "A gap between the lines is overfitting. A validation line still rising wants more data.",
        lines(points[points["model"] == model], "rows", metric, titles, "scored_on", "lines+markers"),
        view.stamped(points),
        "learning_curves",
    )
