"""LIME and Shapley values against the libraries."""

import numpy as np
import pytest
import shap
from hypothesis import given
from hypothesis import strategies as st
from lime.lime_tabular import LimeTabularExplainer

from lungrisk import assess
from lungrisk.patients.survey.columns import SURVEY
from lungrisk.scoring.table.lime import KERNEL_WIDTH, lime_for
from lungrisk.scoring.table.risk_table import RiskTable
from lungrisk.scoring.table.shapley import shapley_values
from tests.conftest import as_answers, random_rows


@pytest.mark.parametrize(("seed", "unknown"), [(0, 0), (1, 0), (2, 0.3)])
def test_lime_is_what_the_library_converges_to(bundle, seed, unknown):
    row = random_rows(1, seed, unknown)[0]
    asked = ~np.isnan(row)

    def predict(samples):
        X = np.full((len(samples), len(SURVEY)), np.nan)
        X[:, asked] = samples.round()
        return bundle.table.score(X)

    names = np.array(SURVEY)[asked]
    explainer = LimeTabularExplainer(
        bundle.cohort.X[:, asked],
        "regression",
        categorical_features=np.flatnonzero(names != "age"),
        kernel_width=KERNEL_WIDTH,
        feature_selection="none",
        random_state=0,
    )
    theirs = explainer.explain_instance(row[asked], predict, num_samples=400_000)
    ours = assess(as_answers(row))
    assert ours.lime == pytest.approx({names[i]: weight for i, weight in theirs.local_exp[1]}, abs=0.15)
    assert ours.lime_fit == pytest.approx(theirs.score, abs=0.005)


def test_shapley_values_are_shaps_exact_ones(bundle):
    X, background = random_rows(2, 3), bundle.cohort.X
    masker = shap.maskers.Independent(background, max_samples=len(background))
    theirs = shap.ExactExplainer(bundle.table.look_up, masker)(X, max_evals=2**15, silent=True)
    assert shapley_values(bundle.table, X) == pytest.approx(theirs.values, abs=1e-8)
    assert theirs.base_values == pytest.approx(bundle.table.mean)


def test_shapley_values_with_unknown_answers_are_shaps_for_the_answered(bundle):
    row, background = random_rows(1, 4, 0.4)[0], bundle.cohort.X
    asked = ~np.isnan(row)

    def worth(coalitions):
        present = np.zeros((len(coalitions), len(SURVEY)), bool)
        present[:, asked] = coalitions
        return np.array([bundle.table.look_up(np.where(p, row, background)).mean() for p in present])

    theirs = shap.ExactExplainer(worth, np.zeros((1, asked.sum())))(np.ones((1, asked.sum())))
    assert shapley_values(bundle.table, row[None])[0, asked] == pytest.approx(theirs.values[0], abs=1e-8)


@given(st.integers(0, 10**6), st.sampled_from([0, 0.2, 0.9]))
def test_explanations_cover_the_answers_and_sum_to_the_score(bundle, seed, unknown):
    answers = as_answers(random_rows(1, seed, unknown)[0])
    result = assess(answers)
    assert result.lime.keys() == result.shap.keys() == answers.keys()
    assert bundle.table.mean + sum(result.shap.values()) == pytest.approx(result.score)
    assert result.score_min <= result.score <= result.score_max
    assert 0 <= result.lime_fit <= 1 + 1e-9
    assert result.lime == assess(answers).lime
    for name in answers.keys() - {"age", "sex"}:
        assert result.lime[name] * (1 if answers[name] else -1) >= -1e-9


def test_a_batch_is_explained_as_its_rows_are(bundle):
    X = np.tile(random_rows(30, 5, 0.1), (2, 1))
    for explain in (lime_for(bundle.table).weights, lambda rows: shapley_values(bundle.table, rows)):
        np.testing.assert_allclose(explain(X), [explain(row[None])[0] for row in X], atol=1e-9)


def test_lime_copes_with_a_background_that_never_varies(bundle):
    table = RiskTable(bundle.table.points, np.tile(random_rows(1, 6), (30, 1)))
    assert np.isfinite(lime_for(table).weights(random_rows(20, 7))).all()


def test_what_if_is_the_score_of_the_changed_patient():
    answers = as_answers(random_rows(1, 8, 0.2)[0])
    changes = assess(answers).what_if
    for change in changes:
        value = "FM"[int(change.answer)] if change.field == "sex" else change.answer
        assert change.score == pytest.approx(assess(answers | {change.field: value}).score)
    sizes = [abs(change.points) for change in changes]
    assert sizes == sorted(sizes, reverse=True)
    assert {change.field for change in changes} == set(SURVEY)


@pytest.mark.parametrize(
    ("age", "label"), [(57, "57 or under"), (58, "58 to 62"), (69, "63 to 69"), (70, "70 or over")]
)
def test_the_age_bar_names_its_bin(age, label):
    assert [bar.label for bar in assess({"age": age}).results[-1].bars.bars] == [f"Age: {label}"]
