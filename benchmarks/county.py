"""The county study, and its break-downs against dalex. It needs the county table."""

import os
import pickle
import subprocess
import venv
from importlib.metadata import version
from pathlib import Path

import numpy as np

from benchmarks.measure import Cost, command, report, timed
from lungrisk.archive import versions
from lungrisk.county.explanations import background_for, contributions
from lungrisk.county.models import Settings, study_models
from lungrisk.county.table import FACTORS, find_table, read_table
from lungrisk.learning.fits import Fits, Problem
from lungrisk.learning.folds import FINAL, assign_folds
from lungrisk.learning.validation import Validation, prepare
from tests.browser.harness import LUNGRISK

HERE = Path(__file__).parent


def dalex(folder, predict, background, rows):
    venv.create(folder / "dalex", with_pip=True)
    python = folder / "dalex" / "bin" / "python"
    pins = [
        f"{name}=={v}"
        for name, v in versions().items()
        if name not in ("lungrisk", "catboost", "imbalanced-learn")
    ]
    subprocess.run(
        [
            python,
            "-m",
            "pip",
            "install",
            "-qq",
            "dalex",
            "pandas<3",
            "setuptools<81",
            f"joblib=={version('joblib')}",
            *pins,
        ],
        check=True,
    )
    (folder / "model.pickle").write_bytes(pickle.dumps((predict, background, rows)))
    # -P keeps this folder's modules from shadowing libraries.
    subprocess.run(
        [python, "-P", HERE / "dalex_break_down.py", folder],
        check=True,
        env=os.environ | {"PYTHONPATH": str(HERE.parent)},
    )
    return np.load(folder / "dalex.npz")


def run(folder):
    if not (path := find_table()):
        print("The county benchmark needs the table: set LUNGRISK_DATA.")
        return
    study = (*LUNGRISK, "county", "--data", path, "--out", folder)
    report("`county`", "command", "3,107 counties", command(*study, "--fresh"))
    report("`county`, from the cache", "command", "3,107 counties", command(*study))

    table = read_table(path)
    X, y = table[list(FACTORS)].to_numpy(), table["rate"].to_numpy()
    stack = next(model for model in study_models(Settings())[0] if model.name == "stacking")
    problem = Problem(X, y, assign_folds(np.zeros(len(y), int), 5, 0, held_out=0.3))
    prepare([validation := Validation(problem, [stack], [FINAL], Fits())])
    predict = validation.recipe(stack, FINAL).pruned().train(problem, FINAL)
    background, ours = background_for(predict, X), []
    cost = timed(lambda rows: ours.append(contributions(predict, background, rows)), [X])
    theirs = dalex(folder, predict, background, X[::100])
    np.testing.assert_allclose(ours[0][::100], theirs["steps"], atol=1e-3)
    report(
        "Break-downs (equal to dalex's)", "Python", "3,107 counties", cost, Cost(theirs["seconds"] * len(X))
    )
