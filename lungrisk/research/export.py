"""Every table of a run, with its protocol and variant, as `lungrisk compare` writes them."""

from collections.abc import Callable

import pandas as pd

from lungrisk.research import significance, tables
from lungrisk.research.evaluation import Evaluation, Summary
from lungrisk.research.run import Run, stacked


def default_reference(evaluation: Evaluation | Summary) -> str:
    """The model to test the others against. Picking the winner would flatter it."""
    return "lr" if "lr" in evaluation.models else evaluation.models[0]


def all_tables(run: Run) -> dict[str, pd.DataFrame]:
    def each(table: Callable[[Evaluation | Summary], pd.DataFrame]) -> pd.DataFrame:
        return stacked({key: table(evaluation) for key, evaluation in run.evaluations.items()})

    leakage = {model: tables.leakage(run, model) for model in run.settings.models}
    return {name: run.table(name) for name in run.archive.tables} | {
        "leaderboard": stacked({key: tables.leaderboard(run, *key) for key in run.evaluations}),
        "folds": each(lambda evaluation: evaluation.folds),
        "fold_summary": each(tables.fold_summary),
        "confusion": each(lambda evaluation: evaluation.confusion),
        "curves": each(lambda evaluation: evaluation.curves),
        "calibration": each(lambda evaluation: evaluation.calibration),
        "diversity": each(lambda evaluation: evaluation.diversity),
        "significance": each(_significance),
        "leakage": pd.concat(leakage, names=["model", None]).reset_index(level=0),
    }


def _significance(evaluation: Evaluation | Summary) -> pd.DataFrame:
    values, reference = tables.fold_matrix(evaluation, "auc"), default_reference(evaluation)
    if min(values.shape) < 2:
        return pd.DataFrame()
    friedman = significance.friedman_aligned(values)
    tests = significance.against(values, reference)
    return tests.assign(reference=reference, metric="auc", friedman=friedman.statistic, friedman_p=friedman.p)
