"""How the models differ from each other, and what SMOTE changes."""

from collections.abc import Sequence

import pandas as pd

from lungrisk.exhibits.comparison.view import View, named
from lungrisk.exhibits.exhibit import Exhibit, p_value, with_interval
from lungrisk.exhibits.figures.common import critical_difference, dots, heatmap, lines
from lungrisk.exhibits.figures.ranking import side_by_side
from lungrisk.learning.metrics import LOWER_IS_BETTER, METRICS
from lungrisk.learning.models import is_composed
from lungrisk.research import significance as tests
from lungrisk.research import tables
from lungrisk.research.contrasts import STACKS
from lungrisk.research.run import Run

_TESTS = {
    "p_corrected_t_holm": "P, corrected t",
    "p_aligned_ranks_holm": "P, aligned ranks",
    "p_wilcoxon_holm": "P, Wilcoxon",
}
_HONEST = {"protocol": "honest"}


def significance(view: View, reference: str, metric: str) -> list[Exhibit]:
    """Empty unless there are two models, and two folds with both outcomes. The first one's reading is the verdict."""
    values, labels = tables.fold_matrix(view.evaluation, metric), view.run.labels
    if min(values.shape) < 2 or reference not in values:
        return []
    higher_is_better = metric not in LOWER_IS_BETTER
    results = tests.against(values, reference).sort_values("difference", ascending=not higher_is_better)
    shown = named(view.run, results).rename(columns={"difference": "value"})
    stacks = shown[results["model"].isin(STACKS) | results["model"].map(is_composed)]
    verdicts = [
        f"{row.model} {tests.outcome(row.value, row.p_corrected_t_holm, higher_is_better)} {labels[reference]}: {text}."
        for row, text in zip(stacks.itertuples(), with_interval(stacks), strict=True)
    ]
    summary = tests.verdict(named(view.run, results), labels[reference], METRICS[metric], higher_is_better)
    rows = results.assign(reference=reference, metric=metric)
    oriented = values if higher_is_better else -values
    friedman, ranks = tests.friedman_aligned(oriented), oriented.rank(axis=1, ascending=False).mean()
    ranked = pd.DataFrame({"mean_rank": ranks, "aligned_rank": friedman.ranks}).reset_index(names="model")
    return [
        view.exhibit(
            "differences",
            "Differences",
            " ".join([f"Each model minus {labels[reference]}.", *verdicts]),
            rows,
            side_by_side(shown, "model", None, f"{METRICS[metric]} difference"),
        ),
        view.exhibit(
            "significance",
            f"Each model against {labels[reference]}",
            f"{summary} A difference is the mean of the folds’ own figures, so it is not quite that of the pooled "
            "ones. Its 95% interval is unadjusted, and the p-values are Holm-adjusted. Folds share training rows, "
            "which only the corrected t-test allows for, so the verdicts rest on it.",
            rows,
            shown[["model"]].assign(
                difference=with_interval(shown),
                **{title: shown[name].map(p_value) for name, title in _TESTS.items()},
            ),
        ),
        view.exhibit(
            "ranks",
            "Critical-difference diagram",
            "Nemenyi’s test cannot tell apart the models whose ranks lie under one bar. Friedman’s aligned-ranks test "
            f"that all are alike gives {friedman.statistic:.1f} (p {p_value(friedman.p)}).",
            ranked.assign(metric=metric, friedman=friedman.statistic, friedman_p=friedman.p),
            critical_difference(ranks.rename(labels), tests.critical_difference(*values.shape)),
        ),
    ]


def diversity(view: View, models: Sequence[str]) -> list[Exhibit]:
    if (pairs := view.evaluation.diversity).empty:
        return []
    found, labels = [], view.run.labels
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
        matrix = matrix.fillna(matrix.T).rename(index=labels, columns=labels)
        found.append(view.exhibit(column, title, reading, pairs, heatmap(matrix)))
    return found


def gains(run: Run) -> list[Exhibit]:
    """A chart of the first stack against its baselines, and a table of every stack."""
    if (rows := run.table_if_any("gains")).empty:
        return []
    where, shown, stack = {"variant": "actual"} | _HONEST, named(run, rows), rows["model"][0]
    return [
        Exhibit(
            "gains",
            "What stacking adds to the AUC",
            f"{run.labels[stack]} minus each baseline, with 95% intervals. To the right of zero it is better.",
            rows[rows["model"] == stack],
            dots(shown[rows["model"] == stack], "group", "AUC gained over", "other", each=70),
            {"model": stack} | where,
        ),
        Exhibit(
            "gains_table",
            "Each stack minus each baseline",
            "The difference in AUC on the same patients, with its 95% interval.",
            rows,
            shown[["group", "rows", "model"]].assign(minus=shown["other"], difference=with_interval(rows)),
            where,
        ),
    ]


def smote(run: Run, model: str) -> list[Exhibit]:
    """What it does to every model's AUC, and to this one's calibration."""
    if (effects := run.table_if_any("smote")).empty:
        return []
    aucs = effects[effects["metric"] == "auc"]
    order = aucs.groupby("model")["value"].transform("mean").sort_values(ascending=False, kind="stable").index
    parts = {variant: run.evaluations["honest", variant].calibration for variant in run.settings.variants}
    tenths = pd.concat(parts, names=["variant", None]).reset_index(level=0)
    tenths = tenths[tenths["model"] == model]
    points = named(run, tenths).assign(x=100 * tenths["predicted"], y=100 * tenths["observed"])
    return [
        Exhibit(
            "calibration",
            f"Calibration: {run.labels[model]}",
            "Each point is a tenth of the patients. Below the dotted line, it predicts more cancer than there was.",
            tenths,
            lines(
                points,
                "x",
                "y",
                ("Predicted, of 100", "With cancer, of 100"),
                "variant",
                "lines+markers",
                True,
            ),
            {"model": model} | _HONEST,
        ),
        Exhibit(
            "smote",
            "What SMOTE adds to each model’s AUC",
            "Under the honest protocol, with 95% intervals. Above zero it helps.",
            effects,
            side_by_side(named(run, aucs.loc[order]), "model", "variant", "AUC gained"),
            _HONEST,
        ),
    ]
