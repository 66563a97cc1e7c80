"""Ways to combine members' predictions. Each learns from out-of-fold predictions (rows, members)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit
from sklearn.linear_model import LinearRegression, LogisticRegression

from lungrisk.learning.estimators import SignedLogistic
from lungrisk.learning.pollination import pollinate, voting_loss


def _unchanged(values: np.ndarray) -> np.ndarray:
    return values


def _log_odds(values: np.ndarray) -> np.ndarray:
    return logit(values.clip(1e-3, 1 - 1e-3))


@dataclass(frozen=True)
class Blend:
    weights: np.ndarray
    intercept: float = 0.0
    before: Callable[[np.ndarray], np.ndarray] = _unchanged
    after: Callable[[np.ndarray], np.ndarray] = _unchanged

    def __call__(self, predictions: np.ndarray) -> np.ndarray:
        return self.after(self.before(predictions) @ self.weights + self.intercept)


def average(members: int) -> Blend:
    return Blend(np.full(members, 1 / members))


def _stacking(predictions: np.ndarray, y: np.ndarray, seed: int) -> Blend:
    meta = LogisticRegression().fit(predictions, y)
    return Blend(meta.coef_[0], meta.intercept_[0], after=expit)


def _monotone(predictions: np.ndarray, y: np.ndarray, seed: int) -> Blend:
    meta = SignedLogistic((1,) * predictions.shape[1]).fit(_log_odds(predictions), y)
    return Blend(meta.coef_[0], meta.intercept_[0], _log_odds, expit)


def _pollinated(predictions: np.ndarray, y: np.ndarray, seed: int) -> Blend:
    scores = np.stack([1 - predictions.T, predictions.T], axis=2)
    return Blend(pollinate(voting_loss(scores, y), len(scores), seed))


def _linear(predictions: np.ndarray, y: np.ndarray, seed: int) -> Blend:
    meta = LinearRegression(positive=True).fit(predictions, y)
    return Blend(meta.coef_, meta.intercept_)


#: Every blend but `voting`, which is the plain `average` and learns nothing.
LEARNED_BLENDS = {"stacking": _stacking, "monotone": _monotone, "fpa": _pollinated, "linear": _linear}
