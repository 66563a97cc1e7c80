"""Regressors that use location. The last two columns of their input are coordinates, in metres.

Each keeps only its training rows, so no held-out county's rate can reach a prediction.
"""

import contextlib
from typing import Any, Self

import numpy as np
from scipy.linalg import solve
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.compose import TransformedTargetRegressor
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

_NEIGHBOURS = 8


def neural_network(**parameters: Any) -> TransformedTargetRegressor:
    network = make_pipeline(StandardScaler(), MLPRegressor(early_stopping=True, **parameters))
    return TransformedTargetRegressor(network, transformer=StandardScaler())


class _Located(RegressorMixin, BaseEstimator):
    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.scaler_ = StandardScaler().fit(X[:, :-2])
        self.factors_, self.points_ = self._split(X)
        self.rates_ = y
        self._fit()
        return self

    def _fit(self) -> None:
        pass

    def _split(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The standardised factors, and the coordinates in kilometres."""
        return self.scaler_.transform(X[:, :-2]), X[:, -2:] / 1000


class SpatialRegression(_Located):
    """The spatial lag or the spatial error model, over each county's eight nearest training counties."""

    def __init__(self, kind: str = "lag") -> None:
        self.kind = kind

    def _fit(self) -> None:
        import spreg
        from libpysal.weights import KNN

        weights = KNN(self.points_, _NEIGHBOURS, silence_warnings=True)
        weights.transform = "r"
        model = spreg.GM_Lag if self.kind == "lag" else spreg.GM_Error
        with contextlib.redirect_stdout(None):  # spreg prints the name of every model that it fits.
            self.intercept_, *slopes, self.spatial_ = model(
                self.rates_[:, None], self.factors_, w=weights
            ).betas.ravel()
        self.slopes_ = np.array(slopes)

    def predict(self, X: np.ndarray) -> np.ndarray:
        factors, points = self._split(X)
        distances, nearest = KDTree(self.points_).query(points, _NEIGHBOURS + 1)
        # A training county is not its own neighbour.
        nearest = np.where(distances[:, :1] == 0, nearest[:, 1:], nearest[:, :-1])
        carried = self.rates_ - (self.intercept_ + self.factors_ @ self.slopes_) * (self.kind == "error")
        return self.intercept_ + factors @ self.slopes_ + self.spatial_ * carried[nearest].mean(axis=1)


class GeographicallyWeighted(_Located):
    """A regression around each county, with a Gaussian kernel as wide as its nearest `neighbours`."""

    def __init__(self, neighbours: int = 200) -> None:
        self.neighbours = neighbours

    def predict(self, X: np.ndarray) -> np.ndarray:
        from mgwr.gwr import GWR

        known = len(self.rates_)

        def some(rows: np.ndarray) -> np.ndarray:
            factors, points = self._split(rows)
            model = GWR(
                self.points_,
                self.rates_[:, None],
                self.factors_,
                min(self.neighbours, known - 1),
                kernel="gaussian",
                n_jobs=1,
            )
            # The scale and residuals serve only standard errors, and would cost a fit at every training county.
            return model.predict(
                points, factors, exog_scale=1.0, exog_resid=np.zeros(known)
            ).predictions.ravel()

        # mgwr cannot predict more points at once than it was given to train on.
        return np.concatenate([some(X[start : start + known]) for start in range(0, len(X), known)])


class Kriging(_Located):
    """A Gaussian process: a linear trend and a smooth function of the factors, plus a field over the map."""

    def __init__(self, reach_km: float = 300, field: float = 0.1, smooth: float = 0.3) -> None:
        self.reach_km = reach_km
        self.field = field
        self.smooth = smooth

    def _covariance(self, factors: np.ndarray, points: np.ndarray) -> np.ndarray:
        """In units of the rate's variance."""
        columns = factors.shape[1]
        smooth = np.exp(cdist(factors, self.factors_, "sqeuclidean") / (-2 * columns))
        field = np.exp(cdist(points, self.points_) / -self.reach_km)
        return factors @ self.factors_.T / columns + self.smooth * smooth + self.field * field

    def _fit(self) -> None:
        noisy = self._covariance(self.factors_, self.points_) + np.eye(len(self.rates_)) / 3
        self.weights_ = solve(noisy, self.rates_ - self.rates_.mean(), assume_a="pos")

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.rates_.mean() + self._covariance(*self._split(X)) @ self.weights_
