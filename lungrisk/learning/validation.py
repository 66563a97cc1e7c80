"""Nested cross-validation from stored predictions.

Tuning, the choice of members and the blend are learnt from inner fits, which have not seen the outer fold.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from lungrisk.learning.blends import BY_LOG_LOSS, LEARNED_BLENDS, Blend, average, tree_blend
from lungrisk.learning.fits import Fit, FitFailed, Fits, Problem, output
from lungrisk.learning.folds import LeftOut
from lungrisk.learning.learners import Learner
from lungrisk.learning.metrics import log_losses
from lungrisk.learning.models import Model
from lungrisk.learning.parallel import in_parallel
from lungrisk.progress import Progress, part, silent

_ROWS_AT_ONCE = 1 << 14
#: From a learner to the settings of it that tuning compares.
Search = Callable[[Learner], list[Learner]]


def no_search(learner: Learner) -> list[Learner]:
    return [learner]


class Recipe(NamedTuple):
    """What a model turned out to be on one set of training rows."""

    members: list[Learner]
    blend: Blend

    def pruned(self) -> "Recipe":
        """The same model, without the members that have no weight."""
        kept = np.flatnonzero(self.blend.weights)
        return Recipe([self.members[i] for i in kept], replace(self.blend, weights=self.blend.weights[kept]))

    def train(self, problem: Problem, outer: LeftOut) -> "Predictor":
        return Predictor([problem.train(member, outer) for member in self.members], self.blend)


@dataclass(frozen=True)
class Predictor:
    pipelines: list[Any]
    blend: Blend

    def __call__(self, X: np.ndarray) -> np.ndarray:
        # In parts, so that a network's hidden layers stay small.
        parts = np.split(X, range(_ROWS_AT_ONCE, len(X), _ROWS_AT_ONCE))
        return self.blend(
            np.vstack([np.column_stack([output(p, rows) for p in self.pipelines]) for rows in parts])
        )


@dataclass(eq=False)
class Validation:
    """Some models on one problem. Call `prepare` on it first."""

    problem: Problem
    models: Sequence[Model]
    outers: Sequence[LeftOut]
    fits: Fits
    search: Search = no_search
    _candidates: dict[Learner, list[Learner]] = field(init=False)
    _out_of_fold: dict[tuple[str, LeftOut], np.ndarray] = field(init=False, default_factory=dict)

    _recipes: dict[tuple[Model, LeftOut], Recipe] = field(init=False, default_factory=dict)

    def __post_init__(self) -> None:
        self._candidates = {member: self.search(member) for model in self.models for member in model.members}

    def first_fits(self) -> Iterator[Fit]:
        """The inner fits, and the outer fits that do not wait on tuning."""
        blended = {member for model in self.models if model.learns for member in model.members}
        inner = self.problem.folds.needed(self.outers)
        for member, candidates in self._candidates.items():
            tuned = len(candidates) > 1
            needed = [*(inner if tuned or member in blended else ()), *(() if tuned else self.outers)]
            yield from (
                Fit(self.problem, candidate, left_out) for candidate in candidates for left_out in needed
            )

    def tuned_fits(self) -> Iterator[Fit]:
        for member in self._candidates:
            for outer in self.outers:
                with suppress(FitFailed):
                    yield Fit(self.problem, self.tuned(member, outer), outer)

    def out_of_fold(self, learner: Learner, outer: LeftOut) -> np.ndarray:
        """Predictions for `outer`'s training rows, each from a fit that saw neither it nor `outer`."""
        if (learner.signature, outer) not in self._out_of_fold:
            problem = self.problem
            pooled = problem.folds.out_of_fold(
                outer, lambda left_out: self.fits[Fit(problem, learner, left_out)].predictions
            )
            # A learning curve leaves some of those rows out.
            usable = problem.training(outer)[problem.folds.training(outer)]
            self._out_of_fold[learner.signature, outer] = pooled[usable].astype(float)
        return self._out_of_fold[learner.signature, outer]

    def tuned(self, member: Learner, outer: LeftOut) -> Learner:
        """The candidate with the least loss within the training rows."""
        candidates, y = self._candidates[member], self.problem.y[self.problem.training(outer)]
        if len(candidates) == 1:
            return candidates[0]
        return min(candidates, key=lambda candidate: self._loss(self.out_of_fold(candidate, outer), y))

    def _loss(self, predictions: np.ndarray, y: np.ndarray) -> float:
        """The log-loss or else the squared error, which is the Brier score."""
        return float(
            (log_losses(y, predictions) if self.problem.by_log_loss else (predictions - y) ** 2).mean()
        )

    def recipe(self, model: Model, outer: LeftOut) -> Recipe:
        if (model, outer) not in self._recipes:
            self._recipes[model, outer] = self._learn_recipe(model, outer)
        return self._recipes[model, outer]

    def _learn_recipe(self, model: Model, outer: LeftOut) -> Recipe:
        y = self.problem.y[self.problem.training(outer)]
        if model.keep:
            members = self._best(model, outer, y)
        else:
            members = [self.tuned(member, outer) for member in model.members]
        if model.blend == "voting":
            return Recipe(members, average(len(members)))
        predictions = np.column_stack([self.out_of_fold(member, outer) for member in members])
        if model.blend == "trees":
            return Recipe(members, tree_blend(predictions, y, members))
        blends = BY_LOG_LOSS if self.problem.by_log_loss else LEARNED_BLENDS
        return Recipe(members, blends[model.blend](predictions, y, self.problem.seed))

    def _best(self, model: Model, outer: LeftOut, y: np.ndarray) -> list[Learner]:
        losses = {}
        for member in model.members:
            with suppress(FitFailed):
                predictions = self.out_of_fold(learner := self.tuned(member, outer), outer)
                errors = 0 if self.problem.by_log_loss else ((predictions >= 0.5) != y).mean()
                losses[learner] = (errors, self._loss(predictions, y))
        return sorted(losses, key=losses.__getitem__)[: model.keep]

    def predictions(self, recipe: Recipe, outer: LeftOut) -> np.ndarray:
        """For every row, from the members fitted without `outer`."""
        members = [self.fits[Fit(self.problem, member, outer)].predictions for member in recipe.members]
        return recipe.blend(np.column_stack(members).astype(float))

    def predictors(self, model: Model) -> list[Predictor]:
        """Each outer fit itself. Those that `fits` has not kept are made again."""
        recipes = [(self.recipe(model, outer), outer) for outer in self.outers]
        kept = [
            [self.fits[Fit(self.problem, m, outer)].pipeline for m in recipe.members]
            for recipe, outer in recipes
        ]
        if all(pipeline is not None for pipelines in kept for pipeline in pipelines):
            return [
                Predictor(pipelines, recipe.blend)
                for pipelines, (recipe, _) in zip(kept, recipes, strict=True)
            ]
        return list(in_parallel(Recipe.train, [(recipe, self.problem, outer) for recipe, outer in recipes]))

    def thresholds(self, model: Model) -> np.ndarray:
        """For each row, the mean prediction of its outer fit on that fit's own training rows.

        For a calibrated model that is the prevalence, at which sensitivity plus specificity is greatest.
        """
        thresholds = np.full(len(self.problem.y), np.nan)
        for outer in self.outers:
            own = self.predictions(self.recipe(model, outer), outer)[self.problem.training(outer)]
            # A little above the mean, so that a constant prediction calls no one positive.
            thresholds[self.problem.folds.testing(outer)] = own.mean() * (1 + 1e-6)
        return thresholds

    def cross_validated(self, model: Model) -> np.ndarray:
        """Each row's prediction from the outer fit that tests it."""
        predictions = np.full(len(self.problem.y), np.nan)
        for outer in self.outers:
            rows = self.problem.folds.testing(outer)
            predictions[rows] = self.predictions(self.recipe(model, outer), outer)[rows]
        return predictions


def prepare(validations: Sequence[Validation], progress: Progress = silent) -> None:
    """Make every fit that these validations need, in one pool. They share one `Fits`."""
    fits = validations[0].fits
    first = 1.0 if validations[0].search is no_search else 0.85
    fits.compute((fit for v in validations for fit in v.first_fits()), part(progress, 0, first))
    if first < 1:
        fits.compute((fit for v in validations for fit in v.tuned_fits()), part(progress, first, 1))
