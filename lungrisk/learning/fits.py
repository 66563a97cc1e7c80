"""Fits, each computed once. A fit is a pure function of its learner, resampling and training rows."""

import hashlib
import time
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from operator import itemgetter
from pkgutil import resolve_name
from typing import Any, NamedTuple

import numpy as np

from lungrisk.errors import reason
from lungrisk.learning.folds import Folds, LeftOut
from lungrisk.learning.learners import Learner
from lungrisk.learning.parallel import in_parallel
from lungrisk.learning.resampling import resample
from lungrisk.patients.schema import Feature
from lungrisk.progress import Progress, silent

_ROWS_AT_ONCE = 50_000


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
    #: The first columns of `X`. Without them, `X` is complete and numeric already.
    features: tuple[Feature, ...] | None = None
    #: The models whose log-odds are the last columns of `X`.
    published: tuple[str, ...] = ()
    #: Whether SMOTE sees scaled rows and keeps categories whole, which the paper's does not.
    whole_categories: bool = False
    #: Whether settings, members and weights are chosen by log-loss. The papers go by accuracy.
    by_log_loss: bool = False

    @cached_property
    def key(self) -> str:
        rows = np.column_stack([self.X, self.y, self.folds.of_row, self.training(())]).astype("<f8")
        whole = " whole" if self.whole_categories and self.variant != "actual" else ""
        schema = [(f.kind, f.direction, len(f.levels), *f.level_directions) for f in self.features or ()]
        return f"{hashlib.sha256(rows.tobytes()).hexdigest()} {self.variant}{whole} {self.seed}{schema}"

    def training(self, left_out: LeftOut) -> np.ndarray:
        return self.folds.training(left_out) & self.usable

    def train(self, learner: Learner, left_out: LeftOut) -> Any:
        """A fitted pipeline: encoding, resampling, min-max scaling and the learner, on the training rows alone."""
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import FunctionTransformer, MinMaxScaler

        from lungrisk.learning.estimators import Reweighted

        rows = self.training(left_out)
        if learner.is_fixed:
            return make_pipeline(learner.make(self.seed)).fit(self.X[rows], self.y[rows])
        if self.features is None:
            steps = [FunctionTransformer(itemgetter(np.s_[:, : learner.inputs]))] if learner.inputs else []
            steps += [MinMaxScaler()] if learner.scaled else []
            return make_pipeline(*steps, learner.make(self.seed)).fit(self.X[rows], self.y[rows])

        rates = _sampling_rates(self.y, learner.most_rows)
        encoder, X, y, cases = _prepared(_Sample(self, self.key, left_out, tuple(rates)))
        estimator = learner.make(self.seed, encoder.columns_, cases)
        fitted = make_pipeline(*([MinMaxScaler()] if learner.scaled else []), estimator).fit(X, y)
        steps = [step for _, step in fitted.steps]
        # SMOTE's mix is meant, and a stack's meta-learner finds its own level.
        if rates[0] != rates[1] and self.variant == "actual" and not learner.summed_as:
            steps[-1] = Reweighted(estimator, rates[0] / rates[1])
        return make_pipeline(encoder, *steps)


@dataclass(frozen=True)
class _Sample:
    """Equal for the fits that train on the same rows, in whichever copy of the problem."""

    problem: Problem = field(compare=False)
    key: str
    left_out: LeftOut
    rates: tuple[float, ...]


@lru_cache(maxsize=1)
def _prepared(sample: _Sample) -> tuple[Any, np.ndarray, np.ndarray, int]:
    """The fitted encoder, the encoded and resampled rows, and the real ones with the rarer outcome.

    A fold's learners are fitted one after another, and so share this. The comparison benchmark needs it.
    """
    from lungrisk.learning.encoding import Encoder

    problem, rows = sample.problem, sample.problem.training(sample.left_out)
    share = rows.mean()
    rows &= np.random.default_rng(problem.seed).random(len(rows)) < np.array(sample.rates)[problem.y]
    encoder = Encoder(problem.features or ()).fit(problem.X[rows])
    flags = [column.is_flag for column in encoder.columns_] if problem.whole_categories else None
    X, y = resample(
        encoder.transform(problem.X[rows]), problem.y[rows], problem.variant, problem.seed, share, flags
    )
    return encoder, X, y, int(np.bincount(problem.y[rows]).min())


def _sampling_rates(y: np.ndarray, most_rows: int) -> np.ndarray:
    """The share to keep of each outcome's rows. The rarer may fill half the sample, and the other the rest."""
    counts = np.bincount(y, minlength=2)
    kept = min(counts.min(), most_rows // 2)
    return (np.where(np.arange(2) == counts.argmin(), kept, most_rows - kept) / counts.clip(1)).clip(max=1)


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
    #: Only for the outer fits of the learners that `Fits` was told to keep.
    pipeline: Any = None


class FitFailed(Exception):
    pass


class Fits:
    """The predictions of the fits made so far, by key."""

    def __init__(self, known: dict[str, Fitted] | None = None, keep: Collection[Learner] = ()) -> None:
        self._keep = {learner.signature for learner in keep}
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
        calls = [(tasks[name], self._keep) for name in sorted(tasks, key=lambda name: name[0])]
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


def _run(fits: list[Fit], keep: Collection[str]) -> dict[str, Fitted | str]:
    from sklearn import config_context

    results: dict[str, Fitted | str] = {}
    for fit in fits:
        problem, learner, left_out = fit
        try:
            resolve_name(learner.estimator)  # Imports its library, which is no part of the fit's time.
            with config_context(assume_finite=True, skip_parameter_validation=True):
                started = time.perf_counter()
                pipeline = problem.train(learner, left_out)
                seconds = time.perf_counter() - started
                is_inner = len(left_out) > 1
                rows = ~problem.folds.training(left_out) if is_inner else np.ones(len(problem.y), bool)
                predictions = np.full(len(rows), np.nan, np.float32)
                for part in np.array_split(np.flatnonzero(rows), 1 + rows.sum() // _ROWS_AT_ONCE):
                    predictions[part] = output(pipeline, problem.X[part])
            if np.isnan(predictions[rows]).any():
                raise ValueError("its predictions are not numbers")
            # A stage that another learner has fitted still counts towards this one's time.
            seconds += getattr(pipeline[-1], "reused_seconds_", 0)
            kept = pipeline if learner.signature in keep and len(left_out) == 1 else None
            results[fit.key] = Fitted(predictions, seconds, _losses(pipeline, fit), kept)
        except Exception as error:
            results[fit.key] = reason(error)
    return results
