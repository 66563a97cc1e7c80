"""A tree stack that version 0.2.0 stored opens whole, and gives the numbers that it gave then.

`format2/` was written by that release, from the invented `cohort.csv`. The stack has the chance as a member,
and the cohort has former smokers, whose chance is now computed differently.
"""

from pathlib import Path

import pandas as pd

from lungrisk.cli import main
from lungrisk.scoring.bundle import load_bundle
from tests.test_pages import texts_of_every_tab

STORED = Path(__file__).parent / "format2"


def test_a_sites_stack_scores_and_explains_as_it_did(tmp_path):
    assert load_bundle(STORED / "site").weights["chance"] > 0
    options = ["--model", str(STORED / "site"), "--explain", "--out", str(tmp_path / "scored.csv")]
    assert main(["score", str(STORED / "cohort.csv"), *options]) == 0
    then = pd.read_csv(STORED / "scored.csv")
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "scored.csv")[list(then)][: len(then)], then)


def test_its_pages_show_its_own_card_and_validation(monkeypatch):
    monkeypatch.setenv("LUNGRISK_MODEL", str(STORED / "site"))
    assert "0.78 for the 12-month chance, 0.83 for the model" in texts_of_every_tab("card")


def test_it_still_knows_its_training_rows(tmp_path, capsys):
    options = ["--model", str(STORED / "site"), "--archive-only", "--out", str(tmp_path)]
    assert main(["validate", str(STORED / "cohort.csv"), *options]) == 0
    assert "rows that it was trained on" in capsys.readouterr().out
