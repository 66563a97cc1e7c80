"""The estimators that no library has in the form needed."""

import itertools
from typing import Any, Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.svm import SVC


class SignedLogistic(ClassifierMixin, BaseEstimator):
    """Logistic regression with an L2 penalty, in which a column marked 1 in `signs` cannot lower the output,
    nor one marked -1 raise it.

    The coefficients of the `pooled` columns are shrunk toward their own mean, not toward zero: with few
    cases, "every answer counts about the same" is a better guess than "no answer counts".
    """

    def __init__(self, signs: tuple[int, ...] = (), pooled: tuple[int, ...] = (), C: float = 1.0) -> None:
        self.signs = signs
        self.pooled = pooled
        self.C = C

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        pooled = list(self.pooled)

        def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
            logits = parameters[0] + X @ parameters[1:]
            excess, residual = parameters[1:].copy(), expit(logits) - y
            if pooled:
                excess[pooled] -= excess[pooled].mean()
            value = (np.logaddexp(0, logits) - y * logits).sum() + excess @ excess / (2 * self.C)
            return value, np.r_[residual.sum(), X.T @ residual + excess / self.C]

        bounds = [(None, None), *((0 if sign > 0 else None, 0 if sign < 0 else None) for sign in self.signs)]
        best = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds, options={"ftol": 1e-12}).x
        self.classes_, self.intercept_, self.coef_ = np.array([0, 1]), best[:1], best[None, 1:]
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        yes = expit(self.intercept_ + X @ self.coef_[0])
        return np.column_stack([1 - yes, yes])

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.predict_proba(X).argmax(axis=1)


class AdditiveLogistic(ClassifierMixin, BaseEstimator):
    """Signed logistic regression in which a number's effect may bend at a few of its quantiles."""

    def __init__(self, signs: tuple[int, ...] = (), pieces: int = 1, C: float = 1.0) -> None:
        self.signs = signs
        self.pieces = pieces
        self.C = C

    def _basis(self, X: np.ndarray) -> np.ndarray:
        """For each piece of each column, how far along it a row is, from 0 to 1."""
        pieces = [
            ((values - low) / (high - low)).clip(0, 1)
            for values, knots in zip(X.T, self.knots_, strict=True)
            for low, high in itertools.pairwise(knots)
        ]
        return np.array(pieces).reshape(-1, len(X)).T

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        # Each outcome weighs half, so that a rare one's values get knots too. The ends leave out the outliers.
        weights = np.where(y == 1, 1 / y.sum(), 1 / (len(y) - y.sum()))
        shares = np.linspace(0, 1, self.pieces + 1).clip(0.005, 0.995)
        self.knots_ = []
        for values in X.T:
            knots = np.unique(np.quantile(values, shares, weights=weights, method="inverted_cdf"))
            self.knots_.append(knots if len(knots) > 1 else np.unique([values.min(), values.max()]))
        signs = np.repeat(self.signs, [len(knots) - 1 for knots in self.knots_])
        basis = self._basis(X)
        self.centre_ = basis.mean(axis=0)
        self.regression_ = SignedLogistic(tuple(signs), C=self.C).fit(basis - self.centre_, y)
        self.classes_ = self.regression_.classes_
        return self

    def log_odds(self, X: np.ndarray) -> np.ndarray:
        return self.regression_.intercept_ + (self._basis(X) - self.centre_) @ self.regression_.coef_[0]

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.regression_.predict_proba(self._basis(X) - self.centre_)


class Published(ClassifierMixin, BaseEstimator):
    """A published model, whose log-odds are a column already. Where it gives none, it takes its median."""

    def __init__(self, column: int = 0) -> None:
        self.column = column

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.classes_, self.fill_ = np.array([0, 1]), float(np.nanmedian(X[:, self.column]))
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        yes = expit(np.nan_to_num(X[:, self.column], nan=self.fill_))
        return np.column_stack([1 - yes, yes])


class Reweighted(ClassifierMixin, BaseEstimator):
    """A classifier fitted on a sample with another mix of outcomes, with its odds put back."""

    def __init__(self, fitted: Any, odds_ratio: float) -> None:
        self.fitted = fitted
        self.odds_ratio = odds_ratio

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        weighted = self.fitted.predict_proba(X) * [1, self.odds_ratio]
        return weighted / weighted.sum(axis=1, keepdims=True)


def calibrated_svm(**parameters: Any) -> CalibratedClassifierCV:
    """A support vector machine with Platt scaling."""
    return CalibratedClassifierCV(SVC(**parameters), ensemble=False)
