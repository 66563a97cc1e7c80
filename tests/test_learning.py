"""The learners, the blends and the nested cross-validation, against scikit-learn."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn import metrics as sk
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import MinMaxScaler

from lungrisk.learning import metrics
from lungrisk.learning.curves import threshold_curve
from lungrisk.learning.estimators import SignedLogistic
from lungrisk.learning.fits import Fits, Problem, output
from lungrisk.learning.folds import FINAL, Folds, assign_folds
from lungrisk.learning.learners import LEARNERS
from lungrisk.learning.models import MODELS
from lungrisk.learning.pollination import pollinate
from lungrisk.learning.resampling import resample
from lungrisk.learning.validation import Validation, prepare
from lungrisk.patients.survey import survey
from tests.conftest import need

X, y = survey().X, survey().y
FOLDS = assign_folds(y, 10, 0, survey().groups)
FEATURES = survey().features


@pytest.mark.parametrize("name", LEARNERS)
def test_every_learner_is_seeded_and_gives_scores(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    need(LEARNERS[name].needs)
    learner, problem = LEARNERS[name].candidates(1, seed=0)[0], Problem(X, y, FOLDS, features=FEATURES)
    first, second = (output(problem.train(learner, (0,)), X) for _ in range(2))
    assert (first == second).all()
    assert first.shape == y.shape and ((first >= 0) & (first <= 1)).all()
    assert name in ("always_cancer", "prevalence") or sk.roc_auc_score(y, first) > 0.8
    assert list(tmp_path.iterdir()) == []


def inner_splits(outer):
    fold = FOLDS.of_row[FOLDS.training(outer)]
    return [
        (np.flatnonzero(~np.isin(fold, out)), np.flatnonzero(fold == f))
        for f, out in FOLDS.inner(outer).items()
    ]


@pytest.mark.parametrize("variant", ["actual", "balanced"])
def test_voting_and_stacking_are_scikit_learns(variant):
    outer, models = (3,), [MODELS["voting"], MODELS["stacking"]]
    validation = Validation(Problem(X, y, FOLDS, variant, features=FEATURES), models, [outer], Fits())
    prepare([validation])
    smote = [SMOTE(random_state=0)] * (variant == "balanced")
    members = [(m.name, make_pipeline(*smote, MinMaxScaler(), m.make(0))) for m in models[0].members]
    theirs = [VotingClassifier(members, voting="soft"), StackingClassifier(members, cv=inner_splits(outer))]
    rows = FOLDS.training(outer)
    for model, oracle in zip(models, theirs, strict=True):
        ours = validation.predictions(validation.recipe(model, outer), outer)
        assert ours == pytest.approx(oracle.fit(X[rows], y[rows]).predict_proba(X)[:, 1], abs=1e-5)


def test_tuning_chooses_what_grid_search_does():
    outer, knn = (6,), LEARNERS["knn"]
    validation = Validation(
        Problem(X, y, FOLDS), [MODELS["knn"]], [outer], Fits(), lambda m: m.candidates(None, 0)
    )
    prepare([validation])
    grid = {f"kneighborsclassifier__{name}": values for name, values in knn.grid.items()}

    def summed_error(model, X, y):
        return -((model.predict_proba(X)[:, 1] - y) ** 2).sum()

    search = GridSearchCV(
        make_pipeline(MinMaxScaler(), knn.make(0)), grid, scoring=summed_error, cv=inner_splits(outer)
    )
    best = search.fit(X[FOLDS.training(outer)], y[FOLDS.training(outer)]).best_params_
    assert validation.tuned(knn, outer).parameters == {
        name.split("__")[1]: value for name, value in best.items()
    }


@pytest.mark.parametrize("count", range(3, 21))
def test_no_inner_fit_sees_the_outer_fold_or_the_fold_that_it_predicts(count):
    folds = Folds(np.arange(count))
    for outer in [*folds.outer, FINAL]:
        inner = folds.inner(outer)
        assert set(inner) == set(range(count)) - set(outer)
        assert all({fold, *outer} <= set(left_out) < set(range(count)) for fold, left_out in inner.items())


def test_a_folds_own_outcomes_do_not_reach_its_predictions():
    quick = tuple(LEARNERS[name] for name in ("lr", "nb", "knn", "dt"))
    models = [
        replace(MODELS[name], members=quick, keep=3) for name in ("voting", "stacking", "fpa", "monotone")
    ]
    results = []
    for outcomes in (y, np.where(FOLDS.testing((2,)), 1 - y, y)):
        problem = Problem(X, outcomes, FOLDS, "upsampled", features=FEATURES, whole_categories=True)
        prepare([validation := Validation(problem, models, [(2,)], Fits(), lambda m: m.candidates(2, 0))])
        results.append([validation.cross_validated(model) for model in models])
    np.testing.assert_array_equal(*results)


def test_repeated_patterns_share_a_fold():
    assert len(set(zip(survey().groups, FOLDS.of_row, strict=True))) == 133


def test_the_variants_have_the_papers_sizes():
    sizes = [
        np.bincount(resample(X, y, variant, 0)[1]).tolist() for variant in ("actual", "balanced", "upsampled")
    ]
    assert sizes == [[39, 270], [270, 270], [1193, 1194]]


@pytest.mark.parametrize("variant", ["balanced", "upsampled"])
def test_honest_smote_keeps_categories_whole_whatever_a_numbers_unit(variant):
    rng = np.random.default_rng(0)
    rows = np.column_stack([rng.normal(size=(200, 2)), np.eye(3)[rng.integers(3, size=200)]])
    outcomes, flags, units = (rng.random(200) < 0.1) * 1, [False, False, True, True, True], [1024, 1, 1, 1, 1]
    made, _ = resample(rows, outcomes, variant, 0, flags=flags)
    assert len(made) > 300 and np.isin(made[:, 2:], (0, 1)).all() and (made[:, 2:].sum(axis=1) == 1).all()
    assert resample(rows * units, outcomes, variant, 0, flags=flags)[0] == pytest.approx(made * units)


def test_signed_logistic_without_signs_is_logistic_regression():
    scaled = MinMaxScaler().fit_transform(X)
    theirs = LogisticRegression(tol=1e-10, max_iter=1000).fit(scaled, y)
    assert SignedLogistic((0,) * 15).fit(scaled, y).coef_ == pytest.approx(theirs.coef_, abs=1e-3)
    assert (SignedLogistic((1,) * 15).fit(scaled, 1 - y).coef_ >= 0).all()


def test_pollination_finds_known_weights_within_its_budget():
    target, tried = np.array([0.6, 0.1, 0.3]), []

    def loss(weights):
        tried.extend(weights)
        return ((weights - target) ** 2).sum(axis=1)

    assert pollinate(loss, 3, seed=0, budget=1000) == pytest.approx(target, abs=0.02)
    assert len(tried) == 1000 and np.allclose(np.sum(tried, axis=1), 1)


@given(st.integers(0, 10**6))
def test_weighted_metrics_and_curves_are_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    truth, scores, weights = rng.permutation(40) % 2, rng.random(40).round(1), rng.integers(1, 4, 40)
    ours, called = metrics.classification(truth, scores, weights[None].astype(float)), scores >= 0.5
    oracles = {"accuracy": sk.accuracy_score, "precision": sk.precision_score, "recall": sk.recall_score}
    oracles |= {"f1": sk.f1_score, "mcc": sk.matthews_corrcoef, "kappa": sk.cohen_kappa_score}
    theirs = {name: oracle(truth, called, sample_weight=weights) for name, oracle in oracles.items()}
    theirs["auc"] = sk.roc_auc_score(truth, scores, sample_weight=weights)
    theirs["composite"] = np.mean(list(theirs.values()))
    theirs["brier"] = sk.brier_score_loss(truth, scores, sample_weight=weights)
    theirs["specificity"] = sk.recall_score(truth, called, pos_label=0, sample_weight=weights)
    theirs["average_precision"] = sk.average_precision_score(truth, scores, sample_weight=weights)
    theirs["log_loss"] = sk.log_loss(truth, scores.clip(1e-7, 1 - 1e-7), sample_weight=weights)
    theirs["observed_expected"] = np.average(truth, weights=weights) / np.average(scores, weights=weights)
    assert {name: ours[name][0] for name in theirs} == pytest.approx(theirs)

    curve = threshold_curve(truth, scores)
    assert np.allclose(
        curve[["false_positive_rate", "recall"]].T, sk.roc_curve(truth, scores, drop_intermediate=False)[:2]
    )
    assert np.allclose(curve["precision"], sk.precision_recall_curve(truth, scores)[0][::-1])


def test_the_bootstrap_resamples_whole_groups():
    weights = metrics.bootstrap_weights(np.array([7, 7, 3, 9, 9, 9]))
    assert (weights[0] == 1).all() and (weights[:, 0] == weights[:, 1]).all()
    assert (weights[:, [0, 2, 3]].sum(axis=1) == 3).all()
