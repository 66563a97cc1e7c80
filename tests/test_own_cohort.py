"""Validating and training on a site's own patients."""

import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from streamlit.testing.v1 import AppTest

from lungrisk import assess
from lungrisk.cli import main
from lungrisk.paths import MODELS, ROOT
from lungrisk.patients.cohort import SURVEY_FILE
from lungrisk.patients.questions import QUESTIONS
from lungrisk.scoring.bundle import load_bundle
from tests.conftest import random_cohort


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    patients = random_cohort(150, seed=3).assign(name="Confidential")
    patients.loc[0, "allergy"] = ""
    patients.to_csv(path := tmp_path_factory.mktemp("site") / "cohort.csv", index=False)
    return path, patients


def test_validation_gives_the_auc_of_the_score_the_chance_and_age(site, tmp_path):
    path, patients = site
    assert main(["validate", str(path), "--out", str(tmp_path)]) == 0
    rows = patients.filter(QUESTIONS).drop(columns="suspicious_xray").to_dict("records")
    results = [assess(row) for row in rows]
    expected = {
        "monotone": [r.score for r in results],
        "chance": [r.chance for r in results],
        "age": patients["age"],
    }
    aucs = pd.read_csv(tmp_path / "metrics.csv").query("metric == 'auc'").set_index("model")["value"]
    for model, values in expected.items():
        assert aucs[model] == pytest.approx(roc_auc_score(patients["lung_cancer"], values))


def test_validation_points_out_rows_that_repeat_the_survey(tmp_path, capsys):
    assert main(["validate", str(SURVEY_FILE), "--out", str(tmp_path)]) == 0
    assert "309 of 309 rows repeat" in capsys.readouterr().err
    assert pd.read_csv(tmp_path / "repeats.csv")["row"].tolist() == list(range(2, 311))


def test_the_shipped_external_check_is_of_the_shipped_model(bundle):
    assert "NHANES" in bundle.external_check and bundle.validation.meta["chance_auc"] >= 0.8


def test_a_validation_from_the_first_release_is_still_quoted(tmp_path):
    shutil.copy(MODELS / "model.zip", tmp_path)
    shutil.copy(Path(__file__).parent / "format1" / "validation.zip", tmp_path)
    assert "the AUC was 0.65 for the score and 0.69 for age" in load_bundle(tmp_path).external_check


@pytest.mark.parametrize(
    ("command", "needed"), [("train", "at least 20 people"), ("validate", "at least 5 people")]
)
def test_too_few_cases_is_refused_with_the_count_needed(site, tmp_path, capsys, command, needed):
    site[1].assign(lung_cancer=[1] * 4 + [0] * 146).to_csv(tmp_path / "few.csv", index=False)
    assert main([command, str(tmp_path / "few.csv"), "--out", str(tmp_path / "out")]) == 1
    assert needed in capsys.readouterr().err


def test_a_sites_bundle_is_served_and_holds_no_identifier(site, tmp_path, capsys, monkeypatch):
    assert main(["train", str(site[0]), "--out", str(tmp_path)]) == 0
    assert "Left out 1 of 150 rows. The first is row 2" in capsys.readouterr().err
    with zipfile.ZipFile(tmp_path / "model.zip") as zipped:
        assert not any(
            word in zipped.read(name)
            for name in zipped.namelist()
            for word in (b"Confidential", b"bmi", b'"id"')
        )
    result = assess({"age": 60, "wheezing": True, "allergy": True}, model=tmp_path)
    assert next(iter(result.lime)) == "wheezing" and "149-person cohort" in result.results[1].verdicts[0]
    assert load_bundle(tmp_path).external_check == ""

    monkeypatch.setenv("LUNGRISK_MODEL", str(tmp_path))
    for page, key in (("explanations", "explanations_tab"), ("card", "card_tab")):
        app = (
            AppTest.from_file(str(ROOT / "app.py"), default_timeout=60)
            .run()
            .switch_page(f"pages/{page}.py")
            .run()
        )
        for tab in [tab.label for tab in app.tabs]:
            app.session_state[key] = tab
            text = " ".join(element.value for kind in (app.run().markdown, app.header) for element in kind)
            assert not app.error and not app.exception
            assert "309" not in text and "Patient 1" not in text


def test_a_comparison_takes_a_cohort(site, tmp_path):
    assert (
        main(
            [
                "compare",
                "--data",
                str(site[0]),
                "--models",
                "lr",
                "--variants",
                "actual",
                "--out",
                str(tmp_path),
            ]
        )
        == 0
    )
    assert pd.read_csv(tmp_path / "variants.csv")["rows"].tolist() == [149]
    assert "Paper reports" not in (tmp_path / "leakage.csv").read_text()
