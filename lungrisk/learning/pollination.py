"""The flower pollination algorithm (Yang, 2012), searching for weights that sum to one."""

import math
from collections.abc import Callable

import numpy as np

#: From candidate weights (candidates, members) to a loss for each candidate.
Loss = Callable[[np.ndarray], np.ndarray]

POPULATION = 20
#: Evaluations of the loss.
BUDGET = 1000
_GLOBAL_SHARE = 0.8
_STEP = 0.1
_BETA = 1.5
#: Mantegna's scale for drawing Lévy steps from two normal variables.
_SIGMA = (
    math.gamma(1 + _BETA)
    * math.sin(math.pi * _BETA / 2)
    / (math.gamma((1 + _BETA) / 2) * _BETA * 2 ** ((_BETA - 1) / 2))
) ** (1 / _BETA)


def on_simplex(weights: np.ndarray) -> np.ndarray:
    weights = np.clip(weights, 1e-9, None)
    return weights / weights.sum(axis=-1, keepdims=True)


def voting_loss(scores: np.ndarray, y: np.ndarray) -> Loss:
    """The error rate of a weighted average of `scores` (members, rows, classes).

    Many weights tie on errors, so the Brier score, scaled to less than one error, decides among them.
    """
    truth = np.eye(scores.shape[2])[y]

    def loss(weights: np.ndarray) -> np.ndarray:
        blended = np.tensordot(weights, scores, axes=1)
        errors = (blended.argmax(axis=2) != y).mean(axis=1)
        return errors + ((blended - truth) ** 2).mean(axis=(1, 2)) / len(y)

    return loss


def pollinate(loss: Loss, members: int, seed: int, budget: int = BUDGET) -> np.ndarray:
    """The best weights found within `budget` evaluations. Equal weights are among the first tried."""
    rng = np.random.default_rng(seed)
    flowers = rng.dirichlet(np.ones(members), POPULATION)
    flowers[0] = 1 / members
    losses = loss(flowers)
    for _ in range(budget // POPULATION - 1):
        levy = rng.normal(0, _SIGMA, flowers.shape) / abs(rng.normal(size=flowers.shape)) ** (1 / _BETA)
        flight = _STEP * levy * (flowers - flowers[losses.argmin()])
        local = rng.random((POPULATION, 1)) * (rng.permutation(flowers) - rng.permutation(flowers))
        offspring = on_simplex(flowers + np.where(rng.random((POPULATION, 1)) < _GLOBAL_SHARE, flight, local))
        new_losses = loss(offspring)
        better = new_losses < losses
        flowers[better], losses[better] = offspring[better], new_losses[better]
    return flowers[losses.argmin()]
