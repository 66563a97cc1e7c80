"""The published formulas as risk models, to validate or to join a site's stack."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lungrisk.patients.answers import Answers
from lungrisk.patients.questions import QUESTIONS, SYMPTOM_FIELDS
from lungrisk.patients.schema import Feature
from lungrisk.scoring import brock, plco
from lungrisk.scoring.chance import chance
from lungrisk.scoring.model import RiskModel


@dataclass(frozen=True)
class Formula(RiskModel):
    name: str
    label: str
    population: str
    threshold: float
    features: tuple[Feature, ...]
    #: A cohort has its inputs if it has one field of each of these sets.
    needs: tuple[tuple[str, ...], ...]
    formula: Callable[[Answers], np.ndarray]
    #: The same as a stack's member, where it must follow every known direction.
    as_member: Callable[[Answers], np.ndarray]

    def predict(self, answers: Answers) -> np.ndarray:
        return self.formula(answers)

    def has_inputs(self, fields: Collection[str]) -> bool:
        return all(any(name in fields for name in either) for either in self.needs)

    def log_odds(self, answers: Mapping[str, np.ndarray]) -> np.ndarray:
        """As a member. It sees these answers only, and takes any other as unknown."""
        unknown = np.full(len(next(iter(answers.values()))), np.nan)
        risk = self.as_member({name: answers.get(name, unknown) for name in QUESTIONS}).clip(
            _LEAST, 1 - _LEAST
        )
        return np.log(risk / (1 - risk))

    @property
    def as_input(self) -> Feature:
        return Feature(self.name, self.label, "", "", "number", limits=(-np.inf, np.inf), direction=1)


_LEAST = 1e-5
#: From this age the published chance falls a little for women.
_OLDEST_RISING = 80
_SMOKING = ("smoking", "ever_smoked")


def _without(answers: Answers, name: str) -> Answers:
    """Return the answers with this one unknown."""
    return answers | {name: np.full(len(answers[name]), np.nan)}


def _rising_chance(answers: Answers) -> np.ndarray:
    """Return the chance, held level from the age at which it would begin to fall."""
    return chance(answers | {"age": np.minimum(answers["age"], _OLDEST_RISING)}).estimate


# A member is not given pack-years. With those fixed, more years smoked would mean fewer cigarettes a day,
# and could lower the risk.
def _chance_as_member(answers: Answers) -> np.ndarray:
    return _rising_chance(_without(answers, "pack_years"))


def _plco_as_member(answers: Answers) -> np.ndarray:
    # A cohort of ever-smokers has no feature that says so.
    ever_smoked = np.nan_to_num(answers["ever_smoked"], nan=1)
    risk = plco.six_year_risk(_without(answers, "pack_years") | {"ever_smoked": ever_smoked})
    return np.where(ever_smoked == 0, 0, risk)


def _features(*names: str) -> tuple[Feature, ...]:
    return tuple(QUESTIONS[name] for name in names)


CHANCE = Formula(
    "chance",
    "The 12-month chance",
    "adults in primary care",
    0.03,
    _features("age", "sex", *_SMOKING, "cigarettes_per_day", "years_quit", "copd", *SYMPTOM_FIELDS),
    (("age",), _SMOKING, SYMPTOM_FIELDS),
    lambda answers: chance(answers).estimate,
    _chance_as_member,
)
PLCO = Formula(
    "plco",
    "PLCOm2012",
    "ever-smokers without symptoms",
    0.0151,
    _features(*plco.INPUTS, "ever_smoked"),
    tuple((name, "pack_years") if name == "years_smoked" else (name,) for name in plco.INPUTS),
    plco.six_year_risk,
    _plco_as_member,
)
BROCK = Formula(
    "brock",
    "Brock’s model",
    "ever-smokers with a nodule on a first screening scan",
    0.1,
    _features(*brock.INPUTS),
    (("age",), ("nodule_mm",)),
    lambda answers: brock.risk(answers).value,
    lambda answers: brock.risk(answers).value,
)
PUBLISHED = {formula.name: formula for formula in (CHANCE, PLCO, BROCK)}
#: The members that a stack in archive format 2 was trained with. Its chance gives every former smoker one ratio.
FORMAT_2_MEMBERS = PUBLISHED | {
    CHANCE.name: replace(CHANCE, as_member=lambda answers: _rising_chance(_without(answers, "years_quit")))
}


def with_log_odds(X: np.ndarray, fields: Sequence[str], formulas: Iterable[Formula]) -> np.ndarray:
    """Rows of these fields, followed by each formula's log-odds as a stack's member."""
    answers = dict(zip(fields, X.T, strict=True))
    return np.column_stack([X, *(formula.log_odds(answers) for formula in formulas)])
