"""A site's tree stack against AutoGluon, `lime` and `shap`, and its training at scale."""

import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import shap
from lime.lime_tabular import LimeTabularExplainer
from sklearn.metrics import log_loss, roc_auc_score

from benchmarks import textbook
from benchmarks.measure import Cost, command, report, timed
from lungrisk import assess, paths
from lungrisk.cohorts.building import ALL, Design, prepare_cohort
from lungrisk.cohorts.example import invented_cohort
from lungrisk.patients.reading import read_patients, vocabulary_for
from lungrisk.scoring.bundle import load_bundle
from tests.browser.harness import LUNGRISK

#: The Python of an environment that has `autogluon.tabular[lightgbm,catboost,xgboost]`.
AUTOGLUON = os.environ.get("AUTOGLUON_PYTHON")
#: Each with its number of splits. One split of NHANES tests on only a dozen cancers.
TABLES = {"nlst": ("nodules.csv", 1), "nhanes": ("nhanes_2001_2006.csv", 5)}
_HELD_OUT = 0.3
_ROWS = 10_000


def train(source, out):
    return command(*LUNGRISK, "train", source, "--features", ALL, "--out", out)


def held_out(source, seed, folder):
    """Our cost, and for us and then the peer: seconds, log-loss, AUC and megabytes."""
    table = pd.read_csv(source, dtype=str, keep_default_na=False)
    people = np.random.default_rng(seed).permutation(table["id"].unique())
    tested = table["id"].isin(people[: int(_HELD_OUT * len(people))])
    table[~tested].to_csv(training := folder / "train.csv", index=False)
    table[tested].to_csv(test := folder / "test.csv", index=False)
    ours, bundle = train(training, folder), load_bundle(folder)
    command(AUTOGLUON, Path(__file__).with_name("autogluon_fit.py"), training, test, folder)
    peer = json.loads((folder / "result.json").read_text())
    file = read_patients(test, needs_outcome=True, vocabulary=vocabulary_for(bundle.schema))
    y, size = file.outcomes.values, (folder / "model.zip").stat().st_size
    both = [
        (ours.seconds, bundle.model.predict(file.answers), size),
        (peer["seconds"], peer["risks"], peer["bytes"]),
    ]
    return ours, [
        (seconds, log_loss(y, risks), roc_auc_score(y, risks), size / 1e6) for seconds, risks, size in both
    ]


def against_autogluon(name, source, splits, folder):
    runs = []
    for seed in range(splits):
        (own := folder / f"{name}{seed}").mkdir()
        runs.append(held_out(source, seed, own))
    figures = np.array([both for _, both in runs])
    ours, theirs = figures.mean(axis=0)
    report("`train`", "command", name, Cost(ours[0], runs[0][0].megabytes), Cost(theirs[0]))
    for column, label in enumerate(["Held-out log-loss", "Held-out AUC", "Stored megabytes"], 1):
        print(f"| {label} | | {name} | {ours[column]:.4g} | | {theirs[column]:.4g} | |")
    ratios = ", ".join(f"{ratio:.3f}" for ratio in figures[:, 0, 1] / figures[:, 1, 1])
    print(f"| Our log-loss over the peer's, by split | | {name} | {ratios} | | | |", flush=True)


def explanations(folder):
    cohort = prepare_cohort(read_patients(folder / "train.csv", needs_outcome=True), Design(ALL)).cohort
    model, (stack, X, flags) = load_bundle(folder).model, textbook.tree_stack(cohort)
    explainer = LimeTabularExplainer(X, categorical_features=flags)
    patients = pd.read_csv(folder / "test.csv", dtype=str, keep_default_na=False)[model.names][:30]
    theirs = timed(
        lambda row: explainer.explain_instance(row, stack.predict_proba, num_features=len(row)), X[:30]
    )
    ours = timed(lambda patient: assess(patient, folder).lime, patients.to_dict("records"))
    report("`assess` with LIME", "Python", "1 patient", Cost(ours.seconds), Cost(theirs.seconds))

    ours, background = (
        Cost(timed(model.shapley, [cohort.inputs[:_ROWS]] * 3).seconds),
        X[:: len(X) // 100][:100],
    )
    permutation = shap.PermutationExplainer(lambda rows: stack.predict_proba(rows)[:, 1], background)
    permutation(X[:2], silent=True)  # Compiles it.
    theirs = timed(lambda rows: permutation(rows, silent=True), [X[:20]]).seconds * _ROWS / 20
    report("Shapley values, against permutation", "Python", f"{_ROWS:,} rows", ours, Cost(theirs))
    trees = [shap.TreeExplainer(member, background) for member in stack.estimators_[1:]]
    theirs = timed(lambda rows: [tree.shap_values(rows, check_additivity=False) for tree in trees], [X[:500]])
    report(
        "Shapley values, against trees", "Python", f"{_ROWS:,} rows", ours, Cost(theirs.seconds * _ROWS / 500)
    )


def run(folder):
    for name, (file, splits) in TABLES.items():
        if not (AUTOGLUON and (data := paths.data_folder(name))):
            print(f"The {name} rows need LUNGRISK_DATA and AUTOGLUON_PYTHON.")
            continue
        against_autogluon(name, data / file, splits, folder)
        if name == "nlst":
            explanations(folder / "nlst0")
    for rows in (10_000, 100_000, 1_000_000):
        invented_cohort(rows, 51, extra_features=19).to_csv(source := folder / "large.csv", index=False)
        report("`train`", "command", f"{rows:,} rows, 30 features", train(source, folder / str(rows)))
