"""Validating and training on a site's own patients."""

import zipfile

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from lungrisk import assess
from lungrisk.cli import main
from lungrisk.clinical.referral import FIELDS
from lungrisk.cohorts.example import invented_cohort
from lungrisk.patients.questions import QUESTIONS
from lungrisk.patients.survey import SURVEY_FILE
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


@pytest.mark.parametrize(
    ("command", "needed"), [("train", "at least 10 people"), ("validate", "at least 5 people")]
)
def test_too_few_cases_is_refused_with_the_count_needed(site, tmp_path, capsys, command, needed):
    site[1].assign(lung_cancer=[1] * 4 + [0] * 146).to_csv(tmp_path / "few.csv", index=False)
    assert main([command, str(tmp_path / "few.csv"), "--out", str(tmp_path / "out")]) == 1
    assert needed in capsys.readouterr().err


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
    assert pd.read_csv(tmp_path / "variants.csv")["rows"].tolist() == [150]
    assert "Paper reports" not in (tmp_path / "leakage.csv").read_text()


def validated(path, out, *options):
    assert main(["validate", str(path), "--out", str(out), *options]) == 0
    return pd.read_csv(out / "metrics.csv").set_index(["model", "metric"])["value"]


def test_a_column_of_predictions_is_validated_in_chosen_subgroups(tmp_path):
    table = invented_cohort(2000, seed=5)
    y = table["Lung cancer"] == "yes"
    table["Mine"] = (np.random.default_rng(0).beta(1, 30, 2000) + 0.02 * y).round(4)
    table.loc[:9, "Sex"] = "see notes"
    table.loc[2000] = table.loc[20].replace({table["Mine"][20]: 99})
    table.to_csv(path := tmp_path / "cohort.csv", index=False)
    table = table[:2000]
    figures = validated(path, tmp_path / "out", "--prediction", "Mine", "--subgroups", "Route")
    assert figures["prediction", "auc"] == pytest.approx(roc_auc_score(y, table["Mine"]))
    assert figures["prediction", "observed_expected"] == pytest.approx(y.sum() / table["Mine"].sum())
    groups = pd.read_csv(tmp_path / "out" / "subgroups.csv").query("metric == 'auc'").set_index("group")
    gp = table["Route"] == "GP"
    assert groups["people"].sum() == 2000
    assert groups["value"]["Route: GP"] == pytest.approx(roc_auc_score(y[gp], table["Mine"][gp]))


@pytest.mark.parametrize(("name", "column"), [("chance", "chance_12m"), ("plco", "plco_6y")])
def test_a_published_model_is_validated_on_the_figures_that_a_list_gets(tmp_path, name, column):
    patients = random_cohort(600, seed=4).query("ever_smoked == 'yes'")
    patients = patients.assign(**dict.fromkeys({*FIELDS} - {"age", "smoking", "ever_smoked"}, "no"))
    patients = patients.query("55 <= age <= 74 and cigarettes_per_day != ''")
    patients = patients.assign(coughing="yes" if name == "chance" else "no")
    patients.to_csv(path := tmp_path / "cohort.csv", index=False)
    assert main(["score", str(path), "--out", str(tmp_path / "scored.csv")]) == 0
    scored = pd.read_csv(tmp_path / "scored.csv")
    assert validated(path, tmp_path / "out", "--prediction", name)[name, "auc"] == pytest.approx(
        roc_auc_score(scored["lung_cancer"], scored[column]), abs=0.005
    )


def test_the_command_trains_on_chosen_columns_and_keeps_no_identifier(tmp_path, capsys):
    table = invented_cohort(1500, seed=6).rename(columns={"Patient ID": "Who", "Lung cancer": "Result"})
    table.assign(Result=table["Result"].map({"yes": "C34", "no": "clear"}), Who="Q" + table["Who"]).to_csv(
        path := tmp_path / "cohort.csv", index=False
    )
    options = "--id Who --outcome Result --positive C34 --features Age,Haemoglobin,Stage --direction Haemoglobin=down"
    assert main(["train", str(path), *options.split(), "--out", str(tmp_path / "model")]) == 0
    assert "The audit left out Stage" in capsys.readouterr().err
    bundle = load_bundle(tmp_path / "model")
    assert bundle.model.names == ["age", "Haemoglobin"] and bundle.cases == (table["Result"] == "yes").sum()
    with zipfile.ZipFile(tmp_path / "model" / "model.zip") as zipped:
        assert not any(b"Q000" in zipped.read(name) for name in zipped.namelist())
    risks = [assess({"age": 60, "Haemoglobin": value}, tmp_path / "model").score for value in range(8, 19)]
    assert risks == sorted(risks, reverse=True) and risks[0] > risks[-1]
