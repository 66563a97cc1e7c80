"""Paired differences under the honest protocol, and the two questions that they answer in words.

Does stacking beat its baselines? Does SMOTE help?
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from lungrisk.learning import metrics
from lungrisk.learning.bootstrap import Bootstrap
from lungrisk.learning.learners import PAPER_LEARNERS
from lungrisk.learning.models import is_composed
from lungrisk.patients.cohort import Cohort
from lungrisk.research.run import Run
from lungrisk.research.subgroups import by_scan
from lungrisk.research.verdicts import BASELINES, against, in_a_sentence

#: By model and metric, the value on each resample.
Resampled = Mapping[str, Mapping[str, np.ndarray]]
STACKS = ("tree_stack", "stacking", "monotone")
_EVERY_ROW = "All rows"


class Answer(NamedTuple):
    question: str
    #: In Markdown.
    lines: list[str]


def gains(cohort: Cohort, scores: Mapping[str, np.ndarray], seed: int) -> pd.DataFrame:
    """The AUC of each composed ensemble and stack minus each baseline's, over all the rows and within each kind of scan."""
    bootstrap, rows = Bootstrap(cohort.y, cohort.groups, seed), []
    groups = {_EVERY_ROW: np.ones(len(cohort), bool)} | by_scan(cohort.answers)

    stacks = [*filter(is_composed, scores), *(name for name in STACKS if name in scores)]

    def auc(y: np.ndarray, predictions: np.ndarray, chosen: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return metrics.auc(y[chosen], predictions[chosen], weights[:, chosen])

    for group, chosen in groups.items():
        if len(set(cohort.y[chosen])) < 2:
            continue
        aucs = {
            m: bootstrap.of(auc, cohort.y, scores[m], chosen) for m in (*stacks, *BASELINES) if m in scores
        }
        rows += [
            {"group": group, "rows": chosen.sum(), "model": stack, "auc": aucs[stack][0], "other": other}
            | metrics.interval(aucs[stack] - aucs[other])
            for stack in stacks
            for other in BASELINES
            if other in aucs
        ]
    return pd.DataFrame(rows)


def smote_effects(by_variant: Mapping[str, Resampled]) -> pd.DataFrame:
    """Each resampled variant minus the actual one. They share their folds and their resamples."""
    actual = by_variant.get("actual", {})
    return pd.DataFrame(
        {"variant": variant, "model": model, "metric": metric}
        | metrics.interval(values[metric] - actual[model][metric])
        for variant, models in by_variant.items()
        for model, values in models.items()
        for metric in ("auc", "log_loss")
        if variant != "actual" and model in actual
    )


def _on_stacking(run: Run) -> list[str]:
    rows, lines = run.table("gains"), []
    # Every composed ensemble, and the first of the others.
    models = list(rows["model"].unique())
    shown = models[: sum(map(is_composed, models)) + 1]
    for (stack, group, count, auc), own in rows[rows["model"].isin(shown)].groupby(
        ["model", "group", "rows", "auc"], sort=False
    ):
        clauses = [against(run.labels[row.other], row.value, row.low, row.high) for row in own.itertuples()]
        subject = in_a_sentence(run.labels[stack]).removeprefix("the ")
        lines.append(f"**{group}** ({count:,}): {subject}, with an AUC of {auc:.3f}, {'; '.join(clauses)}.")
    stricter = "The test of significance averages the folds and allows for the refitting, so it is stricter."
    return [
        *lines,
        f"These are pooled differences in AUC, and their intervals cover the sample of patients. {stricter}",
    ]


def _on_smote(run: Run) -> list[str]:
    papers = [learner.name for learner in PAPER_LEARNERS]
    effects, honest = run.table("smote", metric="auc"), run.table("metrics", protocol="honest")
    best = honest[honest["metric"] == "auc"].groupby("variant")["value"].max()
    without, with_it = round(best["actual"], 3), round(best.drop("actual").max(), 3)
    verdict = "It lifts the best model" if with_it > without else "It does not lift the best model"
    lines = [f"{verdict}: the highest AUC is {without:.3f} without SMOTE, and {with_it:.3f} with it."]
    excess = 1 / honest[honest["metric"] == "observed_expected"].pivot(
        index="model", columns="variant", values="value"
    )
    for variant, rows in effects[effects["model"].isin(papers)].groupby("variant", sort=False):
        better, worse, own = (rows["low"] > 0).sum(), (rows["high"] < 0).sum(), excess.loc[rows["model"]]
        lines.append(
            f"**{variant.capitalize()}:** of the paper’s learners here ({len(rows)}), SMOTE helps {better} to rank "
            f"patients and harms {worse}. The median learner predicts {own[variant].median():.2f} times the cancers that "
            f"occurred (the worst, {max(own[variant], key=lambda ratio: abs(np.log(ratio))):.2f}), against {own['actual'].median():.2f} without SMOTE."
        )
    if stacks := [name for name in STACKS if name in excess.index]:
        most = excess.loc[stacks].max(axis=None)
        lines.append(
            f"A stack learns its last step from real patients, and predicts at most {most:.2f} times."
        )
    return lines


def answers(run: Run) -> list[Answer]:
    """Those that the run has the models and the variants for."""
    found = [
        Answer(
            "Does stacking beat simpler models?", _on_stacking(run) if "gains" in run.archive.tables else []
        ),
        Answer("Does SMOTE help on real patients?", _on_smote(run) if "smote" in run.archive.tables else []),
    ]
    return [answer for answer in found if answer.lines]
