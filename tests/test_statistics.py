"""Significance, ranking and diversity, against independent libraries."""

import baycomp
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pymcdm.methods import TOPSIS
from pymcdm.normalizations import vector_normalization
from scipy import stats
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.multitest import multipletests

from lungrisk.learning.topsis import topsis
from lungrisk.research import significance
from lungrisk.research.run import shipped_run

VALUES = pd.DataFrame(
    np.random.default_rng(0).normal([0.8, 0.82, 0.9, 0.7], 0.04, (10, 4)), columns=list("abcd")
)


def test_aligned_ranks_and_their_post_hoc_tests_are_jmetalpys():
    # The expected values are those of jMetalPy 1.7.0, which does not run on current NumPy.
    values = pd.DataFrame(
        {
            "a": [0.81, 0.78, 0.77, 0.707, 0.778, 0.795],
            "b": [0.83, 0.84, 0.769, 0.811, 0.807, 0.875],
            "c": [0.93, 0.96, 0.875, 0.85, 0.916, 0.873],
            "d": [0.7, 0.74, 0.702, 0.671, 0.742, 0.714],
        }
    )
    assert significance.friedman_aligned(values)[:2] == pytest.approx(
        (16.413612565445025, 0.0009327210347985782)
    )


def test_the_aligned_post_hoc_test_agrees_with_shuffling_the_models_within_folds():
    ranks = stats.rankdata(VALUES.sub(VALUES.mean(axis=1), axis=0)).reshape(VALUES.shape)
    shuffled = np.random.default_rng(0).permuted(np.tile(ranks, (20_000, 1, 1)), axis=2).mean(axis=1)
    theirs = (abs(shuffled[:, 0] - shuffled[:, 1]) >= abs(np.diff(ranks.mean(axis=0)[:2]))).mean()
    assert significance.against(VALUES, "a")["p_aligned_ranks"][0] == pytest.approx(theirs, abs=0.02)


def test_the_corrected_t_test_is_baycomps():
    tail = min(baycomp.two_on_single(VALUES["a"].to_numpy(), VALUES["b"].to_numpy()))
    assert significance.against(VALUES, "a")["p_corrected_t"][0] == pytest.approx(2 * tail)


@given(st.lists(st.integers(-4, 4), min_size=2, max_size=7).filter(lambda d: np.count_nonzero(d) > 1))
def test_wilcoxon_is_scipys_with_ties_and_zeros(differences):
    theirs = stats.wilcoxon(differences, method=stats.PermutationMethod()).pvalue
    assert significance.wilcoxon(np.array(differences, float)) == pytest.approx(theirs)


@settings(max_examples=15)
@given(st.lists(st.floats(0, 1), min_size=1, max_size=12))
def test_holm_is_statsmodels(p):
    assert significance.holm(np.array(p)) == pytest.approx(
        multipletests(p, method="holm", is_sorted=False)[1]
    )


def test_the_critical_difference_is_demsars():
    # Demšar (2006), four classifiers on fourteen data sets.
    assert significance.critical_difference(14, 4) == pytest.approx(1.25, abs=0.005)


def test_identical_models_cannot_be_told_apart():
    tests = significance.against(pd.DataFrame({"a": VALUES["a"], "b": VALUES["a"]}), "a")
    assert (tests.filter(like="p_") == 1).all(axis=None)


def test_the_verdict_names_the_better_and_the_worse():
    tests = significance.against(VALUES.drop(columns="b"), "a")
    assert significance.verdict(tests, "a", "AUC", True).endswith("Better: c. Worse: d.")
    assert significance.verdict(tests, "a", "Brier", False).endswith("Better: d. Worse: c.")


def test_topsis_is_pymcdms():
    criteria = VALUES.set_axis(["accuracy", "auc", "mcc", "brier"], axis=1)
    theirs = TOPSIS(vector_normalization)(criteria.to_numpy(), np.full(4, 0.25), np.array([1, 1, 1, -1]))
    assert topsis(criteria).to_numpy() == pytest.approx(theirs)


def test_diversity_is_yules_q_and_the_correlation_of_errors():
    evaluation = shipped_run().evaluations["honest", "actual"]
    ours = evaluation.diversity.set_index(["model", "other"]).loc["lr", "rf"]
    errors = [(evaluation.scores[name] >= 0.5) != evaluation.y for name in ("lr", "rf")]
    odds = Table2x2(pd.crosstab(*errors).to_numpy()).oddsratio
    assert ours.tolist() == pytest.approx([(odds - 1) / (odds + 1), np.corrcoef(errors)[0, 1]])
