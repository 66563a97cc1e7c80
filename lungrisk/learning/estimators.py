"""The estimators that no library has in the form needed."""

from typing import Any, Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.svm import SVC


class SignedLogistic(ClassifierMixin, BaseEstimator):
    """Logistic regression with an L2 penalty, in which a column marked 1 in `signs` cannot lower the output.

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

        bounds = [(None, None), *((0 if sign else None, None) for sign in self.signs)]
        best = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds, options={"ftol": 1e-12}).x
        self.classes_, self.intercept_, self.coef_ = np.array([0, 1]), best[:1], best[None, 1:]
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        yes = expit(self.intercept_ + X @ self.coef_[0])
        return np.column_stack([1 - yes, yes])

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.predict_proba(X).argmax(axis=1)


def calibrated_svm(**parameters: Any) -> CalibratedClassifierCV:
    """A support vector machine with Platt scaling."""
    return CalibratedClassifierCV(SVC(**parameters), ensemble=False)
