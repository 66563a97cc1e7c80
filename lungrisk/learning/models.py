"""The models that can be evaluated: each learner alone, the named ensembles and a user's own."""

from dataclasses import dataclass, replace

from lungrisk.errors import LungRiskError
from lungrisk.learning.fits import Problem
from lungrisk.learning.learners import (
    LEARNERS,
    MONOTONE_LEARNERS,
    PAPER_LEARNERS,
    TREE_LEARNERS,
    Learner,
    published_learner,
)
from lungrisk.scoring.published import PUBLISHED


@dataclass(frozen=True, eq=False)
class Model:
    name: str
    label: str
    members: tuple[Learner, ...]
    blend: str = "voting"
    #: Keep only so many members: the most accurate within the training rows.
    keep: int | None = None

    @property
    def needs(self) -> str | None:
        """The extra that it needs."""
        return next((member.needs for member in self.members if member.needs), None)

    @property
    def learns(self) -> bool:
        """Whether it needs its members' out-of-fold predictions."""
        return self.blend != "voting" or self.keep is not None


def alone(learner: Learner) -> Model:
    return Model(learner.name, learner.label, (learner,))


BLEND_LABELS = {"voting": "Voting", "stacking": "Stacking", "fpa": "FPA-weighted average"}
SELECTED = tuple(LEARNERS[name] for name in ("lr", "catboost", "xgboost", "rf", "et"))
_ENSEMBLES = (
    Model("voting_top5", "Voting, top five", PAPER_LEARNERS, "voting", keep=5),
    Model("stacking_top5", "Stacking, top five", PAPER_LEARNERS, "stacking", keep=5),
    Model("voting", "Voting, selected five", SELECTED),
    Model("stacking", "Stacking, selected five", SELECTED, "stacking"),
    Model("fpa", "FPA-weighted, selected five", SELECTED, "fpa"),
    Model("monotone", "Monotone stack (the score)", MONOTONE_LEARNERS, "monotone"),
    Model("tree_stack", "Tree stack", TREE_LEARNERS, "trees"),
)
MODELS = {model.name: model for model in (*map(alone, LEARNERS.values()), *_ENSEMBLES)}


def published_models(problem: Problem) -> list[Model]:
    """Each published model whose log-odds the problem holds."""
    first = problem.X.shape[1] - len(problem.published)
    return [
        alone(published_learner(n, PUBLISHED[n].label, first + i)) for i, n in enumerate(problem.published)
    ]


def for_problem(model: Model, problem: Problem) -> Model:
    """The tree stack takes the published models as members."""
    if model.blend != "trees":
        return model
    return replace(model, members=(*model.members, *(m.members[0] for m in published_models(problem))))


def is_composed(name: str) -> bool:
    return ":" in name


def model_named(name: str) -> Model:
    """A registered model, or an ensemble written like `stacking:lr+rf+svm`."""
    if name in MODELS:
        return MODELS[name]
    blend, _, listed = name.partition(":")
    members = list(dict.fromkeys(listed.split("+")))
    if blend not in BLEND_LABELS or len(members) < 2 or not set(members) <= set(LEARNERS):
        raise LungRiskError(
            f"Unknown model {name!r}. Choose from {', '.join(MODELS)}; or compose two or more learners "
            f"under {', '.join(BLEND_LABELS)}, as in stacking:lr+rf+svm."
        )
    label = f"{BLEND_LABELS[blend]} of {' + '.join(LEARNERS[member].label for member in members)}"
    return Model(name, label, tuple(LEARNERS[member] for member in members), blend)
