"""The six ways to weight the ensemble. Each gets the same loss and the same number of evaluations."""

from collections.abc import Callable
from functools import partial

import numpy as np
import optuna
from niapy.algorithms.basic import ArtificialBeeColonyAlgorithm, ParticleSwarmAlgorithm
from niapy.problems import Problem
from niapy.task import Task

from lungrisk.learning.pollination import POPULATION, Loss, on_simplex, pollinate

BUDGET = 200


def _swarm(algorithm: Callable, loss: Loss, members: int, seed: int, budget: int) -> np.ndarray:
    class Weights(Problem):
        def _evaluate(self, x: np.ndarray) -> float:
            return loss(on_simplex(x[None]))[0]

    best, _ = algorithm(population_size=POPULATION, seed=seed).run(
        Task(Weights(members, 0, 1), max_evals=budget)
    )
    return on_simplex(best)


def _bayesian(loss: Loss, members: int, seed: int, budget: int) -> np.ndarray:
    """With a tree-structured Parzen estimator as the surrogate."""

    def objective(trial: optuna.Trial) -> float:
        return loss(on_simplex(np.array([[trial.suggest_float(str(m), 0, 1) for m in range(members)]])))[0]

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
    study.optimize(objective, budget)
    return on_simplex(np.array([study.best_params[str(member)] for member in range(members)]))


def _ant_colony(loss: Loss, members: int, seed: int, budget: int) -> np.ndarray:
    """Socha and Dorigo's ACO for continuous domains: ants sample around an archive of the best solutions."""
    rng = np.random.default_rng(seed)
    archive = rng.dirichlet(np.ones(members), POPULATION)
    losses = loss(archive)
    appeal = np.exp(-0.5 * (np.arange(POPULATION) / (0.2 * POPULATION)) ** 2)
    for _ in range(budget // POPULATION - 1):
        best = np.argsort(losses)[:POPULATION]
        archive, losses = archive[best], losses[best]
        guides = rng.choice(archive, POPULATION, p=appeal / appeal.sum())
        ants = on_simplex(rng.normal(guides, 0.85 * abs(guides[:, None] - archive).mean(axis=1)))
        archive, losses = np.vstack([archive, ants]), np.r_[losses, loss(ants)]
    return archive[losses.argmin()]


OPTIMISERS: dict[str, Callable[[Loss, int, int, int], np.ndarray]] = {
    "fpa": pollinate,
    "pso": partial(_swarm, ParticleSwarmAlgorithm),
    "abc": partial(_swarm, ArtificialBeeColonyAlgorithm),
    "aco": _ant_colony,
    "bayesian": _bayesian,
    "equal": lambda loss, members, seed, budget: np.full(members, 1 / members),
}
