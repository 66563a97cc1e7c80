"""What a model comparison runs."""

from dataclasses import dataclass

from lungrisk.errors import LungRiskError
from lungrisk.extras import installed
from lungrisk.learning.learners import MONOTONE_LEARNERS
from lungrisk.learning.models import MODELS, model_named
from lungrisk.learning.resampling import VARIANTS

#: From the most honest to the most optimistic.
PROTOCOLS = {
    "honest": "Honest",
    "split_first": "SMOTE after the split (optimistic)",
    "paper": "Paper: SMOTE before the split (optimistic)",
}
_PLAIN_SPLIT = "Optimistic: rows are split {split} at random, so near-copies of test patients are trained on."
_METHODS = {
    "honest": "Cross-validation on real patients. One patient's rows, or the survey's repeated patterns, share a "
    "fold, and everything that learns sees training rows only.",
    "split_first": f"{_PLAIN_SPLIT} SMOTE sees training rows only.",
    "paper": "Optimistic: the data are resampled and then split {split}, so the test part holds synthetic "
    "relatives and near-copies of training rows.",
}
TUNINGS = {"none": "None", "grid": "Grid search", "random": "Random search"}
_NEVER_BY_DEFAULT = {learner.name for learner in MONOTONE_LEARNERS}
#: The stack and the baselines that suit the survey, and those that suit any other cohort.
FOR_THE_SURVEY, FOR_OTHERS = ("monotone", "always_cancer"), ("tree_stack", "trees_lr", "prevalence")


def default_models(is_survey: bool) -> tuple[str, ...]:
    left_out = {*_NEVER_BY_DEFAULT, *(FOR_OTHERS if is_survey else FOR_THE_SURVEY)}
    return tuple(name for name, model in MODELS.items() if installed(model.needs) and name not in left_out)


DEFAULT_MODELS = default_models(is_survey=True)
FOLD_LIMITS, TEST_LIMITS, DRAW_LIMITS = (3, 20), (5, 50), (1, 200)


@dataclass(frozen=True)
class Settings:
    models: tuple[str, ...] = DEFAULT_MODELS
    variants: tuple[str, ...] = VARIANTS
    protocols: tuple[str, ...] = ("honest",)
    tuning: str = "none"
    folds: int = 10
    seed: int = 0
    #: The models to draw learning curves for, under the first protocol.
    curves: tuple[str, ...] = ()
    #: The prediction from which a row counts as positive. None for one half on the survey, as in the papers, and
    #: on another cohort for one that each fit learns from its training rows.
    threshold: float | None = None
    #: The per cent of the rows that the optimistic protocols test on.
    test_percent: int = 25
    #: The settings that a random search tries for each learner.
    draws: int = 3

    def method(self, protocol: str) -> str:
        is_plain_split = protocol != "honest" and self.variants == ("actual",)
        return (_PLAIN_SPLIT if is_plain_split else _METHODS[protocol]).format(
            split=f"{100 - self.test_percent}/{self.test_percent}"
        )

    def __post_init__(self) -> None:
        for name in ("models", "variants", "protocols", "curves"):
            object.__setattr__(self, name, tuple(dict.fromkeys(getattr(self, name))))
        if not (self.models and self.variants and self.protocols):
            raise LungRiskError("Choose at least one model, one variant and one protocol.")
        for name in (*self.models, *self.curves):
            model_named(name)
        for noun, chosen, known in [
            ("variant", self.variants, VARIANTS),
            ("protocol", self.protocols, tuple(PROTOCOLS)),
            ("tuning", (self.tuning,), tuple(TUNINGS)),
        ]:
            if unknown := [name for name in chosen if name not in known]:
                raise LungRiskError(f"Unknown {noun} {unknown[0]!r}. Choose from {', '.join(known)}.")
        if self.threshold is not None and not 0 < self.threshold < 1:
            raise LungRiskError(f"Choose a threshold between 0 and 1, not {self.threshold:g}.")
        for value, (low, high), noun in [
            (self.folds, FOLD_LIMITS, "folds"),
            (self.test_percent, TEST_LIMITS, "per cent of the rows to test on"),
            (self.draws, DRAW_LIMITS, "draws"),
        ]:
            if not low <= value <= high:
                raise LungRiskError(f"Choose {low} to {high} {noun}, not {value}.")
