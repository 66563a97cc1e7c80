"""Ways to combine members' predictions. Each learns from out-of-fold predictions (rows, members)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit
from sklearn.linear_model import LinearRegression, LogisticRegression

from lungrisk.learning.estimators import SignedLogistic
from lungrisk.learning.learners import Learner
from lungrisk.learning.pollination import pollinate, voting_loss

#: The tree stack's weights stay near their start until about this many cases say otherwise.
_SHRINKAGE = 10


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


def _exact_log_odds(values: np.ndarray) -> np.ndarray:
    return logit(values.clip(1e-9, 1 - 1e-9))


def _rare_log_odds(values: np.ndarray) -> np.ndarray:
    return logit(values.clip(1e-4, 1 - 1e-4))


def _stacking_on_log_odds(predictions: np.ndarray, y: np.ndarray, seed: int) -> Blend:
    """The probabilities of a rare outcome are all near zero, and a penalised regression on them stays flat."""
    meta = LogisticRegression(max_iter=1000).fit(_rare_log_odds(predictions), y)
    return Blend(meta.coef_[0], meta.intercept_[0], _rare_log_odds, expit)


def _pollinated_by_log_loss(predictions: np.ndarray, y: np.ndarray, seed: int) -> Blend:
    of_outcome = np.where(y[:, None] == 1, predictions, 1 - predictions).astype(np.float32)
    return Blend(
        pollinate(
            lambda w: -np.log(of_outcome @ w.T.astype(np.float32) + 1e-9).mean(axis=0),
            predictions.shape[1],
            seed,
        )
    )


def _summed(is_output: np.ndarray, predictions: np.ndarray) -> np.ndarray:
    return np.where(is_output, predictions, _exact_log_odds(predictions))


def tree_blend(predictions: np.ndarray, y: np.ndarray, members: Sequence[Learner]) -> Blend:
    """Linear in what each member sums, with no negative weight, so that the stack is one monotone sum.

    The weights shrink toward any published member, or else toward the mean of the members' log-odds.
    """
    is_output = np.array([member.summed_as == "output" for member in members])
    is_published = np.array([member.is_fixed for member in members])
    favoured = is_published if is_published.any() else ~is_output
    prior, terms = favoured / favoured.sum(), _summed(is_output, predictions)
    scale, centre = np.where(is_output, terms.std(axis=0).clip(1e-9), 1), terms.mean(axis=0)
    terms = (terms - centre) / scale

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        logits, excess = parameters[0] + terms @ parameters[1:], parameters[1:] - prior
        residual = expit(logits) - y
        value = (np.logaddexp(0, logits) - y * logits).sum() + _SHRINKAGE * excess @ excess / 2
        return value, np.r_[residual.sum(), terms.T @ residual + _SHRINKAGE * excess]

    best = minimize(
        loss, np.r_[logit(y.mean()), prior], jac=True, bounds=[(None, None)] + [(0, None)] * len(prior)
    ).x
    weights = best[1:] / scale
    return Blend(weights, best[0] - centre @ weights, partial(_summed, is_output), expit)


#: Every blend but `voting`, which is the plain `average` and learns nothing.
LEARNED_BLENDS = {"stacking": _stacking, "monotone": _monotone, "fpa": _pollinated, "linear": _linear}
BY_LOG_LOSS = LEARNED_BLENDS | {"stacking": _stacking_on_log_odds, "fpa": _pollinated_by_log_loss}
