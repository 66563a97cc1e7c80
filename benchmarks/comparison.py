"""The fifteen learners and four ensembles on three variants, against `cross_val_predict` on every core."""

from dataclasses import replace

import numpy as np
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.preprocessing import MinMaxScaler

from benchmarks.measure import command, report, timed
from lungrisk.learning.learners import LEARNERS, PAPER_LEARNERS
from lungrisk.learning.models import SELECTED
from lungrisk.learning.resampling import UPSAMPLED_ROWS
from lungrisk.patients.survey import survey
from lungrisk.research.comparison import compare
from lungrisk.research.run import Run
from lungrisk.research.settings import Settings
from tests.browser.harness import LUNGRISK

MODELS = (*(learner.name for learner in PAPER_LEARNERS), "voting_top5", "stacking_top5", "voting", "stacking")


def upsampled(y):
    return dict.fromkeys(
        (0, 1), max(np.bincount(y).max(), round(UPSAMPLED_ROWS * len(y) / len(survey()) / 2))
    )


def scikit_learn(run):
    """The baseline is told the top five, so it pays nothing for choosing them."""
    for (_, variant), evaluation in run.evaluations.items():
        smote = {"actual": [], "balanced": [SMOTE()], "upsampled": [SMOTE(sampling_strategy=upsampled)]}[
            variant
        ]
        single = {m.name: make_pipeline(*smote, MinMaxScaler(), m.make(0)) for m in PAPER_LEARNERS}
        top = run.table("choices", variant=variant, model="stacking_top5")["member"].value_counts().index[:5]
        estimators = list(single.values())
        for five in ([LEARNERS[name] for name in top], SELECTED):
            members = [(member.name, single[member.name]) for member in five]
            estimators += [
                VotingClassifier(members, voting="soft"),
                StackingClassifier(members, LogisticRegression()),
            ]
        for estimator in estimators:
            folds = PredefinedSplit(evaluation.fold)
            cross_val_predict(estimator, survey().X, survey().y, cv=folds, n_jobs=-1, method="predict_proba")


def run(folder):
    ours = command(*LUNGRISK, "compare", "--models", ",".join(MODELS), "--out", folder)
    finished = Run.load(folder / "comparison.zip")
    report("19 models, 3 variants, 10 folds", "command", "309 rows", ours, timed(scikit_learn, [finished]))
    more = replace(Settings(), models=(*MODELS, "stacking:lr+rf", "monotone_lr"))
    report(
        "Add a learner and an ensemble to that run",
        "Python",
        "309 rows",
        timed(lambda r: compare(more, survey(), r), [finished]),
    )
