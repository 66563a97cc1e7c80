"""Fits, each computed once. A fit is a pure function of its learner, resampling and training rows."""

import hashlib
import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from lungrisk.learning.folds import Folds, LeftOut
from lungrisk.learning.learners import Learner
from lungrisk.learning.parallel import in_parallel
from lungrisk.learning.resampling import resample
from lungrisk.progress import Progress, silent


@dataclass(frozen=True, eq=False)
class Problem:
    X: np.ndarray
    y: np.ndarray
    folds: Folds
    #: The resampling applied to each fit's own training rows.
    variant: str = "actual"
    seed: int = 0
    #: The rows that may be trained on, where a learning curve thins them.
    usable: np.ndarray | bool = True

    @cached_property
    def key(self) -> str:
        rows = np.column_stack([self.X, self.y, self.folds.of_row, self.training(())]).astype("<f8")
        return f"{hashlib.sha256(rows.tobytes()).hexdigest()} {self.variant} {self.seed}"

    def training(self, left_out: LeftOut) -> np.ndarray:
        return self.folds.training(left_out) & self.usable

    def train(self, learner: Learner, left_out: LeftOut) -> Any:
        """A fitted pipeline: resampling, min-max scaling and the learner, on the training rows alone."""
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import FunctionTransformer, MinMaxScaler

        rows = self.training(left_out)
        X, y = resample(self.X[rows], self.y[rows], self.variant, self.seed, rows.mean())
        steps = [FunctionTransformer(itemgetter(np.s_[:, : learner.inputs]))] if learner.inputs else []
        steps += [MinMaxScaler()] if learner.scaled else []
        return make_pipeline(*steps, learner.make(self.seed)).fit(X, y)


def output(estimator: Any, X: np.ndarray) -> np.ndarray:
    """A classifier's score for class 1, or a regressor's prediction."""
    return estimator.predict_proba(X)[:, 1] if hasattr(estimator, "predict_proba") else estimator.predict(X)


class Fit(NamedTuple):
    problem: Problem
    learner: Learner
    left_out: LeftOut

    @property
    def key(self) -> str:
        described = f"{self.problem.key} {self.learner.signature} {self.left_out}"
        return hashlib.sha256(described.encode()).hexdigest()[:16]


class Fitted(NamedTuple):
    #: For every row. An inner fit leaves its training rows NaN, as nothing reads them.
    predictions: np.ndarray
    seconds: float
    #: For a network: its log-loss on the training rows and on the others, in turn, as the epochs go by.
    losses: tuple[float, ...] = ()


class FitFailed(Exception):
    pass


class Fits:
    """The predictions of the fits made so far, by key."""

    def __init__(self, known: dict[str, Fitted] | None = None) -> None:
        self._known = dict(known or {})
        self._failed: dict[str, str] = {}
        #: The fits that have been asked for, whether computed here or known before.
        self.used: dict[str, Fitted] = {}
        self.computed = 0

    def __getitem__(self, fit: Fit) -> Fitted:
        key = fit.key
        if key in self._failed:
            raise FitFailed(f"{fit.learner.label} failed: {self._failed[key]}")
        return self.used.setdefault(key, self._known[key])

    def compute(self, fits: Iterable[Fit], progress: Progress = silent) -> None:
        """Make the fits that are not known yet. One that fails does not stop the others."""
        missing = {
            key: fit for fit in fits if (key := fit.key) not in self._known and key not in self._failed
        }
        tasks = defaultdict(list)
        for fit in missing.values():
            tasks[fit.left_out, fit.problem, fit.learner.stage or fit.learner.signature].append(fit)
        # Fold by fold, cheap and dear learners alternate, so the share done predicts the time left.
        calls = [(tasks[name],) for name in sorted(tasks, key=lambda name: name[0])]
        for results in in_parallel(_run, calls, progress, f"Making {len(missing):,} fits"):
            for key, result in results.items():
                if isinstance(result, str):
                    self._failed[key] = result
                else:
                    self._known[key] = result
        self.computed += len(missing)


def _losses(pipeline: Any, fit: Fit) -> tuple[float, ...]:
    if not hasattr(pipeline[-1], "staged_losses"):
        return ()
    X, y = pipeline[:-1].transform(fit.problem.X), fit.problem.y
    parts = (fit.problem.training(fit.left_out), fit.problem.folds.testing(fit.left_out))
    return tuple(
        np.transpose([pipeline[-1].staged_losses(X[rows], y[rows]) for rows in parts]).ravel().tolist()
    )


def _run(fits: list[Fit]) -> dict[str, Fitted | str]:
    from sklearn import config_context

    results: dict[str, Fitted | str] = {}
    for fit in fits:
        problem, learner, left_out = fit
        try:
            learner.make(problem.seed)  # Imports its library, which is no part of the fit's time.
            with config_context(assume_finite=True, skip_parameter_validation=True):
                started = time.perf_counter()
                pipeline = problem.train(learner, left_out)
                seconds = time.perf_counter() - started
                rows = ~problem.folds.training(left_out) | (len(left_out) <= 1)
                predictions = np.full(len(rows), np.nan, np.float32)
                predictions[rows] = output(pipeline, problem.X[rows])
            if np.isnan(predictions[rows]).any():
                raise ValueError("its predictions are not numbers")
            # A stage that another learner has fitted still counts towards this one's time.
            results[fit.key] = Fitted(
                predictions, seconds + getattr(pipeline[-1], "reused_seconds_", 0), _losses(pipeline, fit)
            )
        except Exception as error:
            results[fit.key] = f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0][:200]}"
    return results
