"""A site's tree stack: what is stored against what was fitted, and its explanations against the libraries."""

import json
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import shap
from fhir.resources.R4B.riskassessment import RiskAssessment
from hypothesis import given
from hypothesis import strategies as st
from lime.lime_tabular import LimeTabularExplainer
from scipy.special import expit, logit

from lungrisk import Assessment, LungRiskError, assess
from lungrisk.cli import main
from lungrisk.clinical.records.record import Record
from lungrisk.cohorts.example import invented_cohort
from lungrisk.patients.answers import one_patient
from lungrisk.research.bundle_card import card_tables
from lungrisk.research.verdicts import verdicts
from lungrisk.scoring.trees.lime import Lime, bins_of
from tests.test_pages import texts_of_every_tab
from tests.test_record import every_export

PATIENT = {"age": 70, "sex": "M", "smoking": True, "pack_years": 40, "CRP": 25, "Route": "Emergency"}


def strangers(cohort, count, seed):
    """Answers in combinations that no patient has, with blanks where training had none, and extreme numbers."""
    rng = np.random.default_rng(seed)
    answers = {}
    for feature, values in zip(cohort.features, cohort.X.T, strict=True):
        drawn = rng.choice(values, count) * (rng.uniform(0.5, 2, count) if feature.name == "CRP" else 1)
        answers[feature.name] = np.where(rng.random(count) < 0.1, np.nan, drawn)
    return answers


def test_the_stored_stack_is_the_fitted_one(site_stack):
    model = site_stack.bundle.model
    X = np.vstack([site_stack.cohort.inputs, model.matrix(strangers(site_stack.cohort, 5000, 0))])
    assert abs(model.ensemble.log_odds(X) - logit(site_stack.fitted(X))).max() < 1e-5
    assert len(model.ensemble.values) > 100


def test_shapley_values_are_shaps_and_sum_to_the_log_odds(site_stack):
    model = site_stack.bundle.model
    X = model.matrix(strangers(site_stack.cohort, 300, 1))
    ours = model.shapley(X)
    assert ours.sum(axis=1) + model.base == pytest.approx(logit(site_stack.fitted(X)), abs=1e-4)
    explainer = shap.ExactExplainer(lambda rows: logit(site_stack.fitted(rows)), model.background)
    assert ours[0] == pytest.approx(explainer(X[:1], max_evals=2**16, silent=True).values[0], abs=1e-4)


def test_lime_is_what_the_library_converges_to(site_stack):
    # The library takes no blank number, so both are given the complete rows.
    model, X = site_stack.bundle.model, site_stack.cohort.inputs
    X = X[~np.isnan(X).any(axis=1)]
    ours = Lime(model.ensemble, [bins_of(f, values) for f, values in zip(model.inputs, X.T, strict=True)])
    answers = [column for column, feature in enumerate(model.inputs) if not feature.is_continuous]
    explainer = LimeTabularExplainer(
        X, "regression", categorical_features=answers, feature_selection="none", random_state=0
    )
    row = X[model.ensemble.log_odds(X).argmax()]
    theirs = explainer.explain_instance(row, model.ensemble.log_odds, num_samples=300_000)
    assert dict(enumerate(ours.weights(row[None])[0])) == pytest.approx(dict(theirs.local_exp[1]), abs=0.015)
    assert ours.fit(row) == pytest.approx(theirs.score, abs=0.03)


@given(st.integers(0, 10**6))
def test_more_of_a_risk_factor_never_lowers_the_risk(site_stack, seed):
    model, answers = site_stack.bundle.model, strangers(site_stack.cohort, 50, seed)
    directed = [feature for feature in model.features if feature.direction]
    assert {"age", "pack_years", "haemoptysis"} <= {feature.name for feature in directed}
    for feature in directed:
        more = np.minimum(answers[feature.name] + 1 + seed % 20, feature.limits[1])
        change = model.predict(answers | {feature.name: more}) - model.predict(answers)
        assert (feature.direction * change >= -1e-9).all(), feature.name


def test_the_card_says_whether_the_stack_beat_the_published_member(site_stack):
    assert "chance" in site_stack.bundle.weights
    assert "the 12-month chance:" in verdicts(card_tables(site_stack.bundle))[1]


def test_the_bundle_holds_no_pickle_and_no_patients_row(site_stack):
    with zipfile.ZipFile(site_stack.folder / "model.zip") as zipped:
        assert {name.rpartition(".")[2] for name in zipped.namelist()} == {"json", "npy"}
        assert json.loads(zipped.read("manifest.json"))["format"] == 3
    archive, cohort = site_stack.bundle.archive, site_stack.cohort
    assert not any(len(cohort) in array.shape for array in archive.arrays.values())
    rows = {row.tobytes() for row in np.nan_to_num(cohort.inputs)}
    assert not any(row.tobytes() in rows for row in np.nan_to_num(archive.arrays["background"]))


def test_assessing_imports_no_training_library(site_stack):
    script = (
        f"import sys, lungrisk; a = lungrisk.assess({PATIENT}, sys.argv[1]); a.lime, a.shap, a.results; "
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script, site_stack.folder], text=True).split()
    assert not {*loaded} & {"sklearn", "scipy", "pandas", "xgboost", "catboost", "lightgbm", "shap", "lime"}


def test_a_patient_is_assessed_on_the_sites_own_columns(site_stack):
    result = assess(PATIENT, site_stack.folder)
    assert 100 * expit(site_stack.bundle.model.base + sum(result.shap.values())) == pytest.approx(
        result.score
    )
    assert result.score_min < result.score < result.score_max and result.lime["CRP"] > 0
    assert result.action == assess({name: PATIENT[name] for name in ("age", "sex", "smoking")}).action
    assert "CRP is outside" not in str(result.results)
    assert "CRP is outside" in str(assess(PATIENT | {"CRP": 9000}, site_stack.folder).results)
    with pytest.raises(LungRiskError, match=r"Route: expected GP, Clinic, Emergency"):
        assess(PATIENT | {"Route": "Post"}, site_stack.folder)


def test_a_risk_from_few_answers_shows_how_high_it_could_be(site_stack):
    result = assess({"age": 45}, site_stack.folder)
    figure = next(each for each in result.results if each.name == "score").figures[0]
    assert result.score_max > 20 * result.score and f"to {result.score_max:.0f} in 100" in figure.detail
    assert "could be higher" in figure.text


def test_a_never_smokers_blank_pack_years_are_zero(site_stack):
    never = {"age": 70, "sex": "M", "ever_smoked": False, "CRP": 25}
    blank, zero = (assess(never | amount, site_stack.folder) for amount in ({}, {"pack_years": 0}))
    assert (blank.score, blank.score_max, blank.lime) == (zero.score, zero.score_max, zero.lime)


def test_the_cohorts_code_for_a_missing_value_is_not_scored_when_typed(site_stack):
    schema = site_stack.bundle.schema
    schema = schema | {"CRP": replace(schema["CRP"], implausible=(999,))}
    patient, faults = one_patient(PATIENT | {"CRP": "999"}, schema=schema)
    assert "code for a missing value" in faults[0].worded({})
    assert Assessment(patient, site_stack.bundle).score is None
    assert not one_patient(PATIENT | {"CRP": 998}, schema=schema)[1]


def test_every_record_carries_the_sites_risk(site_stack):
    result = assess(PATIENT, site_stack.folder)
    _, pdf, fhir, for_the_patient = every_export(Record(result))
    assert f"bout {result.score:.0f} in 100" in pdf and "Emergency" in pdf
    predictions = RiskAssessment.model_validate_json(fhir).prediction
    assert float(predictions[-1].probabilityDecimal) == round(result.score)
    assert "own model" in for_the_patient


def test_a_list_is_scored_as_the_fitted_stack_scores_it(site_stack, tmp_path):
    invented_cohort(3000, seed=1)[:200].to_csv(source := tmp_path / "list.csv", index=False)
    options = ["--model", str(site_stack.folder), "--explain", "--out", str(tmp_path / "scored.csv")]
    assert main(["score", str(source), *options]) == 0
    scored = pd.read_csv(tmp_path / "scored.csv")
    assert scored["score"].to_numpy() == pytest.approx(
        100 * site_stack.fitted(site_stack.cohort.inputs[:200]), abs=1e-3
    )
    assert {"lime_CRP", "shap_Route", "Stage"} <= set(scored)


def test_its_pages_and_tables_speak_of_its_own_cohort(site_stack, monkeypatch, tmp_path):
    assert main(["explain", "--model", str(site_stack.folder), "--out", str(tmp_path)]) == 0
    assert "CRP" in set(pd.read_csv(tmp_path / "vif.csv")["field"])
    monkeypatch.setenv("LUNGRISK_MODEL", str(site_stack.folder))
    text = texts_of_every_tab("explanations") + texts_of_every_tab("card")
    assert "3,000" in text and "309" not in text


def test_what_the_model_cannot_place_gets_no_figure_or_is_pointed_out(site_stack, tmp_path, capsys):
    table = invented_cohort(60, seed=9).astype({"CRP": object})
    table.loc[0, "CRP"], table.loc[1, "Route"] = "1,200", "Emergncy"
    table.assign(Haemoglobin=10 * table["Haemoglobin"]).to_csv(source := tmp_path / "list.csv", index=False)
    assert main(["score", str(source), "--model", str(site_stack.folder), "-o", str(tmp_path / "o.csv")]) == 0
    scored = pd.read_csv(tmp_path / "o.csv")
    assert scored["score"].isna().tolist() == [True] * 2 + [False] * 58 and "comma" in scored["problem"][0]
    said = capsys.readouterr().err
    assert said.count("Check the unit") == 1 and "unit of Haemoglobin" in said


def test_validation_knows_the_training_rows_and_loses_none_to_an_unused_cell(site_stack, tmp_path, capsys):
    table = invented_cohort(3000, seed=1).assign(BMI="see notes", Notes="coughing blood?")
    options = [str(source := tmp_path / "cohort.csv"), "--model", str(site_stack.folder), "--out"]
    table.to_csv(source, index=False)
    assert main(["validate", *options, str(tmp_path / "same")]) == 0
    assert "rows that it was trained on" in capsys.readouterr().out
    table.assign(Age=table["Age"].mask(table.index < 100)).to_csv(source, index=False)
    assert main(["validate", *options, str(tmp_path / "other")]) == 0
    said = capsys.readouterr()
    assert "Of 3,000 rows" in said.err and "trained on" not in said.out
