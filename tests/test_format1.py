"""What the first release stored opens whole, and gives the numbers that it gave then.

`format1/` was written by that release: a site's bundle, its validation and a run, all on the invented `cohort.csv`.
"""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from lungrisk import jobs
from lungrisk.cli import main
from lungrisk.paths import MODELS
from lungrisk.research.export import all_tables
from lungrisk.research.run import Run
from lungrisk.scoring.bundle import load_bundle
from tests.test_pages import texts_of_every_tab

STORED = Path(__file__).parent / "format1"


def test_a_sites_bundle_scores_and_explains_as_it_did(tmp_path):
    options = ["--model", str(STORED / "site"), "--explain", "--out", str(tmp_path / "scored.csv")]
    assert main(["score", str(STORED / "cohort.csv"), *options]) == 0
    then = pd.read_csv(STORED / "scored.csv")
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "scored.csv")[list(then)][: len(then)], then)


def test_a_sites_pages_show_its_own_card_and_validation(monkeypatch):
    monkeypatch.setenv("LUNGRISK_MODEL", str(STORED / "site"))
    text = texts_of_every_tab("explanations") + texts_of_every_tab("card")
    assert "the AUC was 0.87 for the score" in text and "Patient 1" not in text


def test_the_shipped_models_validation_is_still_quoted(tmp_path):
    shutil.copy(MODELS / "model.zip", tmp_path)
    shutil.copy(STORED / "validation.zip", tmp_path)
    assert "the AUC was 0.65 for the score and 0.69 for age" in load_bundle(tmp_path).external_check


def test_a_run_gives_the_same_leaderboard_and_every_tab():
    run, then = Run.load(STORED / "comparison.zip"), pd.read_csv(STORED / "leaderboard.csv")
    now = all_tables(run)["leaderboard"]
    assert now["model"].tolist() == then["model"].tolist()
    for column in then.select_dtypes("number"):
        assert now[column].tolist() == pytest.approx(then[column].tolist(), nan_ok=True), column
    assert "120 rows of a cohort" in texts_of_every_tab(
        "comparison", remembered_run=jobs.keep(run, jobs.About(kind="run")).token
    )
