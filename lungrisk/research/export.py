"""Every table of a run, with its protocol and variant, as `lungrisk compare` writes them."""

from collections.abc import Callable

import pandas as pd

from lungrisk.research import significance, tables
from lungrisk.research.run import Evaluation, Run


def default_reference(evaluation: Evaluation) -> str:
    """The model to test the others against. Picking the winner would flatter it."""
    return "lr" if "lr" in evaluation.scores else next(iter(evaluation.scores))


def all_tables(run: Run) -> dict[str, pd.DataFrame]:
    def stacked(parts: dict, names: list[str]) -> pd.DataFrame:
        return pd.concat(parts, names=[*names, None]).reset_index(level=names)

    def each(table: Callable[[Evaluation], pd.DataFrame]) -> pd.DataFrame:
        return stacked({key: table(e) for key, e in run.evaluations.items()}, ["protocol", "variant"])

    return {name: run.table(name) for name in run.archive.tables} | {
        "leaderboard": stacked(
            {k: tables.leaderboard(run, *k) for k in run.evaluations}, ["protocol", "variant"]
        ),
        "folds": each(tables.per_fold),
        "fold_summary": each(tables.fold_summary),
        "confusion": each(tables.confusions),
        "curves": each(tables.curves),
        "diversity": each(tables.diversity),
        "significance": each(_significance),
        "leakage": stacked({model: tables.leakage(run, model) for model in run.settings.models}, ["model"]),
    }


def _significance(evaluation: Evaluation) -> pd.DataFrame:
    values, reference = tables.fold_matrix(evaluation, "auc"), default_reference(evaluation)
    if min(values.shape) < 2:
        return pd.DataFrame()
    friedman = significance.friedman_aligned(values)
    tests = significance.against(values, reference)
    return tests.assign(reference=reference, metric="auc", friedman=friedman.statistic, friedman_p=friedman.p)
