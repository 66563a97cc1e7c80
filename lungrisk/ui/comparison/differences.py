"""The tabs on how the models differ from each other."""

import pandas as pd
import streamlit as st

from lungrisk.learning.metrics import BEST_AT_ONE, LOWER_IS_BETTER, METRICS
from lungrisk.learning.models import SELECTED
from lungrisk.research import significance as tests
from lungrisk.research import tables
from lungrisk.research.export import default_reference
from lungrisk.ui.charts import chart, table, with_interval
from lungrisk.ui.comparison.view import View, pick_metric
from lungrisk.ui.figures.common import critical_difference, heatmap

_TESTS = {
    "p_corrected_t_holm": "p, corrected t",
    "p_aligned_ranks_holm": "p, aligned ranks",
    "p_wilcoxon_holm": "p, Wilcoxon",
}


def significance(view: View) -> None:
    with st.container(horizontal=True):
        reference = view.pick_model("Compare with", "reference", default_reference(view.evaluation))
        metric = pick_metric("significance_metric", [name for name in METRICS if name not in BEST_AT_ONE])
    values, labels = tables.fold_matrix(view.evaluation, metric), view.run.labels
    if min(values.shape) < 2:
        st.info("This needs at least two models, and two folds with both outcomes.")
        return
    results = tests.against(values, reference).sort_values("difference", ascending=metric in LOWER_IS_BETTER)
    named = view.named(results).assign(
        difference=with_interval(results.rename(columns={"difference": "value"}))
    )
    stacks = named[results["model"].isin(["stacking", "monotone", "tree_stack"])]
    with st.container(border=True):
        st.markdown(
            tests.verdict(
                view.named(results), labels[reference], METRICS[metric], metric not in LOWER_IS_BETTER
            )
        )
        st.markdown(
            "\n".join(
                f"- {row.model} minus {labels[reference]}: {row.difference}" for row in stacks.itertuples()
            )
        )
    table(
        f"Each model against {labels[reference]}",
        "The mean difference over the folds with its unadjusted 95% interval, and Holm-adjusted p-values. Folds share training rows, which only "
        "the corrected t-test allows for, so the sentence above rests on it.",
        view.stamped(results.assign(reference=reference, metric=metric)),
        "significance",
        named[["model", "difference", *_TESTS]].rename(columns=_TESTS),
    )
    oriented = -values if metric in LOWER_IS_BETTER else values
    friedman, ranks = tests.friedman_aligned(oriented), oriented.rank(axis=1, ascending=False).mean()
    download = pd.DataFrame({"mean_rank": ranks, "aligned_rank": friedman.ranks}).reset_index(names="model")
    chart(
        "Critical-difference diagram",
        "Nemenyi's test cannot tell apart the models whose ranks lie under one bar. Friedman's aligned-ranks test "
        f"that all are alike gives {friedman.statistic:.1f} (p = {friedman.p:.2g}).",
        critical_difference(ranks.rename(labels), tests.critical_difference(*values.shape)),
        view.stamped(download.assign(metric=metric, friedman=friedman.statistic, friedman_p=friedman.p)),
        "ranks",
    )


def diversity(view: View) -> None:
    models = view.pick_models("diversity_models", [learner.name for learner in SELECTED])
    pairs = view.evaluation.diversity
    if pairs.empty:
        st.info("This needs at least two models.")
        return
    for column, title, reading in [
        ("q_statistic", "Q-statistic", "Near 1, two models are right and wrong on the same patients."),
        (
            "error_correlation",
            "Error correlation",
            "The lower it is, the more an ensemble can gain from the pair.",
        ),
    ]:
        matrix = pairs.pivot(index="model", columns="other", values=column).reindex(
            index=models, columns=models
        )
        matrix = matrix.fillna(matrix.T).rename(index=view.run.labels, columns=view.run.labels)
        chart(title, reading, heatmap(matrix), view.stamped(pairs), column)
