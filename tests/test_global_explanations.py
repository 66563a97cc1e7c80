"""Profiles, importance, VIF and the model card, against scikit-learn and statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn import metrics as sk
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.calibration import calibration_curve
from sklearn.inspection import partial_dependence, permutation_importance
from statsmodels.stats.outliers_influence import variance_inflation_factor

from lungrisk.cli import main
from lungrisk.exhibits.figures.beeswarm import beeswarm
from lungrisk.explain.collinearity import vif
from lungrisk.explain.permutation import permuted_predictions
from lungrisk.explain.profiles import profiles
from lungrisk.patients.questions import LABELS
from lungrisk.patients.survey.columns import SURVEY
from lungrisk.research import importance
from lungrisk.research.bundle_card import card_of
from lungrisk.research.explanations import SCORE, explanations_of
from lungrisk.scoring.table.shapley import shapley_values

STACK = "monotone"


class Wrapped(RegressorMixin, BaseEstimator):
    def __init__(self, function):
        self.function = function

    def fit(self, X=None, y=None):
        self.fitted_ = True
        return self

    def predict(self, X):
        return self.function(X)


def test_the_stored_shap_values_are_the_tables(bundle):
    explanations = explanations_of(bundle)
    assert explanations.shap(SCORE).to_numpy() == pytest.approx(
        shapley_values(bundle.table, bundle.cohort.X), abs=1e-8
    )
    assert len(explanations.subjects) == 7
    for subject in explanations.subjects:
        values = explanations.of("shap", subject)
        scores = values[list(SURVEY)].sum(axis=1) + values["base"]
        assert scores.between(0, 100 + 1e-6).all() and sk.roc_auc_score(bundle.cohort.y, scores) > 0.9


@pytest.mark.parametrize("field", ["age", "allergy"])
def test_partial_dependence_is_scikit_learns(bundle, field):
    ours, column = explanations_of(bundle).of("profiles", SCORE).query("field == @field"), SURVEY.index(field)
    theirs = partial_dependence(Wrapped(bundle.table.look_up).fit(), bundle.cohort.X, [column])
    assert ours["value"].tolist() == theirs["grid_values"][0].tolist()
    assert ours["partial"].tolist() == pytest.approx(theirs["average"][0])


def test_an_interaction_is_the_second_difference_of_scikit_learns_surface(bundle):
    ours = (
        explanations_of(bundle)
        .of("interactions", SCORE)
        .set_index(["field", "other"])
        .loc["allergy", "alcohol"]
    )
    pair = [SURVEY.index("allergy"), SURVEY.index("alcohol")]
    (a, b), (c, d) = partial_dependence(Wrapped(bundle.table.look_up).fit(), bundle.cohort.X, pair)[
        "average"
    ][0]
    assert ours["points"] == pytest.approx(a - b - c + d)


def test_profiles_of_a_known_function_with_correlated_inputs():
    x = np.random.default_rng(0).uniform(-1, 1, 4000)
    grid = np.linspace(-1, 1, 41)
    found = profiles(lambda X: X[:, 0] * X[:, 1], np.column_stack([x, x]), 0, grid)[8:-8]
    # The slope in the first input is the second, which equals the first wherever there are rows.
    assert found["partial"].to_numpy() == pytest.approx(0, abs=0.02)
    assert found["local"].to_numpy() == pytest.approx(found["value"] ** 2, abs=0.02)
    assert found["accumulated"].to_numpy() == pytest.approx(found["value"] ** 2 / 2 + 1 / 6, abs=0.02)


def test_permutation_importance_is_scikit_learns(bundle):
    X, predict = bundle.cohort.X, bundle.table.look_up
    shuffled = permuted_predictions(predict, X, np.arange(len(X)), 60, seed=0)
    model = Wrapped(predict).fit()
    theirs = permutation_importance(
        model, X, predict(X), scoring="neg_mean_squared_error", n_repeats=60, random_state=0
    )
    assert ((shuffled - predict(X)) ** 2).mean(axis=(1, 2)) == pytest.approx(
        theirs.importances_mean, rel=0.15
    )


def test_the_stored_permutation_importance_is_a_real_result(bundle, trained):
    again = importance.permutation(trained.validation, trained.validation.models[0], bundle.cohort)
    assert again["value"].to_numpy() == pytest.approx(
        explanations_of(bundle).of("permutation", SCORE)["value"], abs=0.003
    )


def test_vif_is_statsmodels_and_the_uncentred_one_is_the_papers(bundle):
    ours, design = vif(bundle.cohort).set_index("field"), sm.add_constant(bundle.cohort.X)
    assert ours["vif"].tolist() == pytest.approx([variance_inflation_factor(design, i) for i in range(1, 16)])
    five = ["smoking", "yellow_fingers", "coughing", "shortness_of_breath", "alcohol"]
    assert ours["vif_uncentred"][five].round(2).tolist() == [11.16, 19.08, 17.47, 18.78, 17.79]


def test_the_card_is_scikit_learns_on_the_out_of_fold_scores(bundle):
    card, repeats = card_of(bundle), len(bundle.out_of_fold[STACK])
    y, scores = np.tile(bundle.cohort.y, repeats), bundle.out_of_fold[STACK].ravel()
    share, mean = calibration_curve(y, scores, n_bins=8, strategy="quantile")
    assert (
        pytest.approx(np.array([share, 100 * mean])) == card.calibration[["value", "mean_score"]].to_numpy().T
    )

    at = card.at_thresholds(np.array([70])).set_index("metric")["value"]
    tn, fp, fn, tp = sk.confusion_matrix(y, scores >= 0.7).ravel() / repeats
    assert at[4:].tolist() == pytest.approx([tp, fp, fn, tn])
    assert at[2:4].tolist() == pytest.approx(sk.class_likelihood_ratios(y, scores >= 0.7))
    benefit = card.decision_curve.query("model == @STACK and 69 < threshold < 71")["value"].item()
    assert benefit == pytest.approx((tp - fp * 7 / 3) / 309)
    assert card.by_band[["people", "with_cancer"]].sum().tolist() == pytest.approx([309, 270])

    women = bundle.cohort.X[:, 0] == 0
    theirs = np.mean([sk.roc_auc_score(bundle.cohort.y[women], s[women]) for s in bundle.out_of_fold[STACK]])
    assert card.subgroups.query("group == 'Female' and metric == 'auc'")["value"].item() == pytest.approx(
        theirs
    )


def test_a_sites_beeswarm_cannot_be_joined_into_patients(bundle):
    explanations = explanations_of(bundle)
    shap, patients = explanations.shap(SCORE), explanations.patients()
    traces = beeswarm(shap, patients, identify=False).to_dict()["data"]
    assert not any({"hovertext", "customdata"} & set(trace) for trace in traces)
    top_row = [x for x, y in zip(traces[0]["x"], traces[0]["y"], strict=True) if y < 0.5]
    assert top_row == sorted(top_row)


@pytest.mark.parametrize("identify", [True, False])
def test_every_value_is_under_a_mark_of_the_beeswarm_in_its_own_row_and_colour(bundle, identify):
    explanations = explanations_of(bundle)
    shap, patients = explanations.shap(SCORE), explanations.patients()
    figure = beeswarm(shap, patients, identify)
    rows = list(figure.layout.yaxis.ticktext)
    for name in set(shap) - {"age"}:
        for answer, trace in ((0, figure.data[0]), (1, figure.data[4])):
            drawn = np.array(trace.x)[np.rint(trace.y) == rows.index(LABELS[name])]
            apart = abs(shap[name][patients[name] == answer].to_numpy()[:, None] - drawn)
            assert apart.min(axis=1).max() < np.ptp(shap.to_numpy()) / 300
            assert apart.min(axis=0).max() < 0.001


def test_the_command_writes_the_same_tables(bundle, tmp_path):
    assert main(["explain", "--out", str(tmp_path)]) == 0
    shap = pd.read_csv(tmp_path / "shap.csv")
    assert list(shap) == list(SURVEY)
    assert (shap.sum(axis=1) + bundle.table.mean).to_numpy() == pytest.approx(
        bundle.table.look_up(bundle.cohort.X)
    )
    assert list(pd.read_csv(tmp_path / "vif.csv")) == ["field", "vif", "vif_uncentred"]
