"""From a researcher's table to a cohort, and honest figures on it."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.special import expit, logit
from sklearn.metrics import roc_auc_score

from lungrisk import LungRiskError, jobs
from lungrisk.cohorts import describing
from lungrisk.cohorts.building import ALL, Design, prepare_cohort
from lungrisk.cohorts.example import invented_cohort
from lungrisk.learning.calibration import smooth_curve
from lungrisk.learning.metrics import bootstrap_weights, calibration_slope, interval
from lungrisk.patients.reading import read_patients
from lungrisk.research.bundle_card import card_tables
from lungrisk.research.comparison import compare
from lungrisk.research.protocols import honest_problem
from lungrisk.research.settings import Settings
from lungrisk.research.tree_training import train_tree_stack
from lungrisk.research.verdicts import verdicts
from lungrisk.scoring import plco
from tests.conftest import prepared, random_list
from tests.test_pages import texts_of_every_tab

TABLE = invented_cohort(3000, seed=2)
CANCER = TABLE["Lung cancer"] == "yes"


def test_no_blank_or_bad_cell_costs_a_row():
    table = TABLE.astype({"CRP": object})
    table.loc[:4, "CRP"] = "haemolysed"
    found = prepared(table)
    assert len(found.cohort) == len(TABLE) and found.bad_cells == {"CRP": 5}
    kinds = {feature.name: feature.kind for feature in found.cohort.features}
    assert (kinds["CRP"], kinds["Route"], kinds["haemoptysis"]) == ("number", "category", "yes_no")
    np.testing.assert_array_equal(found.cohort.X[5:, found.cohort.names.index("CRP")], TABLE["CRP"][5:])


@pytest.mark.parametrize("kind", ["parquet", "dta", "sav", "xlsx"])
def test_every_format_gives_the_cohort_that_csv_does(kind, tmp_path):
    table, path = (
        TABLE[:600].rename(columns=lambda name: name.replace(" ", "_").replace("-", "_")),
        tmp_path / f"cohort.{kind}",
    )
    coded = table.assign(Sex=table["Sex"].map({"M": 1, "F": 2}))
    labels = {"variable_value_labels": {"Sex": {1: "Male", 2: "Female"}}}
    {
        "parquet": lambda: table.to_parquet(path),
        "dta": lambda: pyreadstat.write_dta(coded, path, **labels),
        "sav": lambda: pyreadstat.write_sav(coded, path, **labels),
        "xlsx": lambda: table.to_excel(path, index=False),
    }[kind]()
    cohort, plain = (
        prepare_cohort(read_patients(path, needs_outcome=True), Design(ALL)).cohort,
        prepared(table).cohort,
    )
    assert (cohort.fingerprint, cohort.names) == (plain.fingerprint, plain.names)
    assert (cohort.groups == plain.groups).all()


def test_planted_leaks_are_named_and_left_out_and_honest_columns_kept():
    rng = np.random.default_rng(0)
    noise = rng.normal(size=len(TABLE))
    leaks = {
        "Marker": (5 * CANCER + noise).round(2),
        "Biopsy size": np.where(CANCER, 20 + noise.round(1), np.nan),
        "Follow-up": np.where(CANCER, np.nan, noise.round(1)),
        "Chemotherapy": np.where(CANCER & (noise > 0), "yes", "no"),
        "Ward": np.where(CANCER & (noise < 0), "Oncology", rng.choice(["A", "B"], len(TABLE))),
        "Serial": rng.permutation(len(TABLE)) + 5000,
    }
    table = TABLE.assign(**leaks, Strong=(1.5 * CANCER + noise).round(2))
    found = prepared(table)
    assert found.findings.keys() == {*leaks, "Stage"} and "Strong" in found.cohort.names
    assert "blank" in found.findings["Biopsy size"] and "identifier" in found.findings["Serial"]
    assert "Marker" in prepared(table, trusted=("Marker",)).cohort.names


def test_a_direction_is_set_by_header_and_a_wrong_name_is_refused():
    features = prepared(TABLE, ("Age", "Haemoglobin"), directions={"Haemoglobin": -1}).cohort.features
    assert [(feature.name, feature.direction) for feature in features] == [("age", 1), ("Haemoglobin", -1)]
    with pytest.raises(LungRiskError, match=r"'CPR' is not a column.*CRP"):
        prepared(TABLE, ("CPR",))


def test_a_patients_rows_share_a_fold_and_the_folds_are_even():
    problem = honest_problem(prepared(TABLE).cohort, "actual", 5, 0)
    folds = pd.Series(problem.folds.of_row)
    assert (folds.groupby(TABLE["Patient ID"]).nunique() == 1).all()
    assert folds.value_counts().between(570, 630).all() and np.ptp(CANCER.groupby(folds).sum()) <= 3


def test_shuffled_outcomes_give_chance_with_blanks_categories_and_repeated_patients():
    people = TABLE.drop_duplicates("Patient ID")[:500].drop(columns="Stage")
    people["Lung cancer"] = np.random.default_rng(0).permutation(500) < 100
    cohort = prepared(pd.concat([people] * 3)).cohort
    settings = Settings(("lr", "knn", "et", "stacking:knn+dt", "tree_stack"), ("actual", "balanced"), folds=3)
    run = compare(settings, cohort)
    aucs = run.table("metrics", metric="auc")["value"]
    # With 100 cases in 500 people, an AUC's standard error under chance is 0.032.
    assert len(aucs) == 12 and abs(aucs - 0.5).max() < 0.1
    leaky = compare(Settings(("et",), ("actual",), ("paper",), folds=3), cohort)
    assert leaky.table("metrics", metric="auc", model="et")["value"].item() > 0.9


def test_a_rare_outcome_gets_a_learnt_threshold_and_a_prevalence_baseline():
    run = compare(Settings(("lr", "prevalence"), ("actual",), folds=3), prepared(TABLE).cohort)
    figures, share = run.metrics.set_index(["model", "metric"])["value"], CANCER.mean()
    assert share < 0.05 and figures["lr", "recall"] > 0.5 and figures["lr", "specificity"] > 0.5
    assert figures["prevalence", "log_loss"] == pytest.approx(
        -share * np.log(share) - (1 - share) * np.log(1 - share), rel=0.01
    )
    assert "answers" not in run.archive.arrays
    assert "3,000 rows of a cohort" in texts_of_every_tab(
        "comparison", remembered_run=jobs.keep(run, jobs.About(kind="run")).token
    )


def test_calibration_is_statsmodels():
    rng = np.random.default_rng(0)
    x = rng.normal(-3, 1.2, 6000)
    y, scores = (rng.random(6000) < expit(0.7 * x - 0.8 + 0.05 * x**2)) * 1, expit(x)
    weights = bootstrap_weights(np.arange(6000))
    theirs = sm.Logit(y, sm.add_constant(x)).fit(disp=0)
    ours = interval(calibration_slope(y, scores, weights))
    assert ours["value"] == pytest.approx(theirs.params[1])
    assert [ours["low"], ours["high"]] == pytest.approx(theirs.conf_int()[1], abs=0.02)

    knots, grid = [-5.0, -3.5, -2.5, -1.0], np.linspace(0.01, 0.25, 9)
    spline = "y ~ cr(x, knots=[-3.5, -2.5], lower_bound=-5, upper_bound=-1) - 1"
    curve = (
        smf.logit(spline, pd.DataFrame({"y": y, "x": x}))
        .fit(disp=0)
        .predict(pd.DataFrame({"x": logit(grid)}))
    )
    assert smooth_curve(np.array(knots), grid, y, scores[None], weights)[:, 0] == pytest.approx(
        curve, abs=1e-4
    )


def test_table_one_and_the_blanks_are_pandas():
    cohort = prepared(TABLE).cohort
    low, median, high = TABLE["CRP"][CANCER].quantile([0.25, 0.5, 0.75])
    assert f"{median:.4g} ({low:.4g} to {high:.4g})" in describing.table_one(cohort).to_numpy()
    assert TABLE["CRP"].isna().sum() == describing.missing(cohort).set_index("field")["blank"]["CRP"]


@pytest.mark.parametrize("written", ["{}", "K-{}"])
def test_repeated_patients_are_grouped_under_any_header(written):
    rng = np.random.default_rng(0)
    visits = np.tile(rng.permutation(900)[:150], 8)
    table = pd.DataFrame({"Kod": map(written.format, visits), "A": rng.normal(size=1200).round(2)})
    found = prepared(table.assign(lung_cancer=np.tile(rng.random(150) < 0.3, 8)))
    assert found.found_identifier == "Kod" and found.cohort.names == ["A"]
    assert len(set(zip(found.cohort.groups, visits, strict=True))) == len(set(found.cohort.groups)) == 150
    assert prepared(TABLE.drop(columns="Patient ID")).found_identifier is None


@pytest.mark.parametrize("share", [0.03, 0.3])
def test_partial_leaks_and_follow_up_times_are_caught_at_any_prevalence(share):
    rng = np.random.default_rng(1)
    y, draw = rng.random(3000) < share, rng.random(3000)
    columns = {
        "Chemo": np.where(y, draw < 0.6, draw < 0.001),
        "Days": np.where(y, rng.uniform(30, 1800, 3000), rng.uniform(1000, 1800, 3000)).round(),
        "Size": np.exp(rng.normal(2 + y * 0.8, 0.5)).round(1),
    }
    assert prepared(pd.DataFrame(columns | {"lung_cancer": y})).findings.keys() == {"Chemo", "Days"}


def test_codes_for_missing_are_blank_and_codes_for_categories_can_be_declared():
    row = np.arange(len(TABLE))
    table = TABLE.assign(
        Size=np.where(row < 50, 999, row % 30), FEV=np.where(row < 70, -9, 1 + row % 3), Change=row % 19 - 9
    )
    found = prepared(table.assign(Region=1 + row % 5), categories=("Region",))
    assert found.bad_cells == {"Size": 50, "FEV": 70} and found.cohort.features[-1].kind == "category"
    assert prepared(TABLE, ("Smoking status",)).cohort.names == ["smoking", "ever_smoked"]


def test_plco_joins_a_cohort_of_smokers_and_is_compared_only_where_it_has_its_inputs():
    patients = random_list(3000, 7, unknown=0.05).query("ever_smoked == 'yes'").drop(columns="coughing")
    patients["lung_cancer"] = np.random.default_rng(0).random(len(patients)) < (patients["age"] - 30) / 300
    cohort = prepared(patients, plco.INPUTS).cohort
    has = np.isfinite(cohort.published["plco"])
    tables = card_tables(train_tree_stack(cohort, "Cancer").bundle)
    assert tables.metric("auc", "plco")["value"].item() == pytest.approx(
        roc_auc_score(cohort.y[has], cohort.published["plco"][has]), abs=1e-3
    )
    assert "plco" not in set(compare(Settings(("lr",), ("actual",), folds=3), cohort).metrics["model"])
    assert not has.all() and f"on the {has.sum():,} rows that have its inputs" in verdicts(tables)[1]
