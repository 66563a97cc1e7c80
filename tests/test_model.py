"""The survey, the shipped bundle and its risk table."""

import hashlib
import itertools
import json
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import brier_score_loss, roc_auc_score

from lungrisk import LungRiskError, files
from lungrisk.paths import MODELS
from lungrisk.patients.survey import SURVEY_FILE, survey
from lungrisk.patients.survey.columns import BINARY
from lungrisk.scoring.bundle import load_bundle
from lungrisk.scoring.table.risk_table import patients_aged
from tests.conftest import random_rows


def test_the_survey_is_the_published_file():
    assert hashlib.sha256(SURVEY_FILE.read_bytes()).hexdigest().startswith("77e4f763ab845eae865907c3014088be")
    published = pd.read_csv(SURVEY_FILE)
    assert (len(survey()), survey().y.sum(), len(set(survey().groups))) == (309, 270, 133)
    assert (survey().X[:, 2:] == published.iloc[:, 2:15] - 1).all(axis=None)


def test_no_yes_and_no_year_lowers_any_cell(bundle):
    cube = bundle.table.points.reshape(-1, *[2] * len(BINARY))
    for axis, name in enumerate(["age", *reversed(BINARY)]):
        assert name == "sex" or np.diff(cube, axis=axis).min() >= 0, name


def test_a_fresh_table_is_its_stack(trained):
    X = np.vstack([random_rows(20_000, 1), patients_aged(18), patients_aged(100)])
    assert abs(trained.bundle.table.look_up(X) - 100 * trained.stack(X)).max() < 0.01


def test_the_shipped_bundle_is_what_training_gives(trained, bundle):
    # Loose enough for another version of a library to draw other trees.
    assert abs(trained.bundle.table.points - bundle.table.points).mean() < 1
    assert abs(trained.bundle.out_of_fold["monotone"][0] - bundle.out_of_fold["monotone"][0]).mean() < 0.01


def test_the_stack_reaches_its_targets_out_of_fold(bundle):
    y, repeats = bundle.cohort.y, bundle.out_of_fold["monotone"]
    assert len(repeats) > 1
    assert np.mean([roc_auc_score(y, scores) for scores in repeats]) >= 0.92
    assert np.mean([brier_score_loss(y, scores) for scores in repeats]) <= 0.067


def test_the_bands_give_their_sensitivity_and_specificity(bundle):
    y, scores = bundle.cohort.y, 100 * bundle.out_of_fold["monotone"]
    assert 0.95 <= (bundle.band(scores[:, y == 1]) >= 1).mean() < 0.96
    assert 0.90 <= (bundle.band(scores[:, y == 0]) < 2).mean() < 0.92


def test_unknown_answers_are_averaged_and_bounded_exactly(bundle):
    X = random_rows(40, 2, unknown=0.3)
    for row, score, lowest, highest, band in zip(X, *bundle.score(X), strict=True):
        blank = np.isnan(row)
        assert score == pytest.approx(bundle.table.look_up(np.where(blank, bundle.cohort.X, row)).mean())
        every = np.tile(row, (2 ** blank.sum(), 1))
        every[:, blank] = list(itertools.product((0, 1), repeat=blank.sum()))
        possible = bundle.table.look_up(every)
        assert (lowest, highest) == (possible.min(), possible.max())
        assert (band == 3) == (len(set(bundle.band(possible))) > 1)


def test_the_bundle_is_small_and_holds_only_arrays_and_json():
    assert (MODELS / "model.zip").stat().st_size <= 6e6
    with zipfile.ZipFile(MODELS / "model.zip") as zipped:
        assert {name.rpartition(".")[2] for name in zipped.namelist()} == {"json", "npy"}


def test_assessing_imports_no_training_library():
    script = "import sys, lungrisk; a = lungrisk.assess({'age': 60}); a.lime, a.shap; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert not loaded & {"sklearn", "scipy", "pandas", "xgboost", "catboost", "shap", "lime", "streamlit"}


@pytest.mark.parametrize(
    "damage",
    [
        lambda b: b[: len(b) // 2],
        lambda b: b"",
        lambda b: b[:900_000] + b"\0" * 9 + b[900_009:],
        lambda b: b"text",
    ],
)
def test_a_damaged_bundle_says_so(tmp_path, damage):
    (tmp_path / "model.zip").write_bytes(damage((MODELS / "model.zip").read_bytes()))
    with pytest.raises(LungRiskError, match=r"damaged.*lungrisk train"):
        load_bundle(tmp_path)


@pytest.mark.parametrize(("version", "message"), [(99, "newer LungRisk"), (1, "missing or wrong")])
def test_a_newer_or_emptied_bundle_says_so(tmp_path, version, message):
    with zipfile.ZipFile(tmp_path / "model.zip", "w") as zipped:
        zipped.writestr("manifest.json", json.dumps({"kind": "model bundle", "format": version, "meta": {}}))
    with pytest.raises(LungRiskError, match=message):
        load_bundle(tmp_path)


def test_a_missing_bundle_says_so(tmp_path):
    with pytest.raises(LungRiskError, match="There is no model bundle"):
        load_bundle(tmp_path)


def test_an_interrupted_write_keeps_the_old_bundle(tmp_path, bundle, trained, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    bundle.save(tmp_path)
    monkeypatch.setattr(files.os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        trained.bundle.save(tmp_path)
    assert load_bundle(tmp_path).version == bundle.version
    assert [path.name for path in tmp_path.iterdir()] == ["model.zip"]
