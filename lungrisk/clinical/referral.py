"""NICE NG12's referral criteria, for any number of patients. Nothing here sees a model's figure."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from lungrisk.patients.answers import Patients
from lungrisk.patients.questions import ADVICE_AGES

GUIDELINE = "NICE NG12 (version of 12 January 2026)"


class Action(StrEnum):
    """From weakest to strongest."""

    NONE = "none"
    REVIEW = "review"
    CONSIDER_XRAY = "consider_xray"
    INVESTIGATE = "investigate"
    OFFER_XRAY = "offer_xray"
    REFER = "refer"

    @property
    def strength(self) -> int:
        return ACTIONS.index(self)


ACTIONS = tuple(Action)
XRAYS = (Action.OFFER_XRAY, Action.CONSIDER_XRAY)
#: The rules are written on facts. A fact is a yes to a question, or one of these ages reached.
AGE_FACTS = {f"from_{age}": age for age in ADVICE_AGES}
_LISTED = ("coughing", "fatigue", "shortness_of_breath", "chest_pain", "weight_loss", "appetite_loss")
SIGNS = ("recurrent_chest_infection", "finger_clubbing", "lymphadenopathy", "chest_signs", "thrombocytosis")


class AtLeast(NamedTuple):
    """So many of these facts hold."""

    needed: int
    facts: tuple[str, ...]


@dataclass(frozen=True)
class Criterion:
    number: str
    action: Action
    advice: str
    conditions: tuple[AtLeast, ...]
    #: Whether NG12 counts its symptoms only where they are unexplained.
    if_unexplained: bool = False
    #: With this fact another criterion gives the same action, so the last condition is not worth asking.
    moot_with: str | None = None
    #: With this fact a stronger criterion says it all.
    unless: str | None = None

    @property
    def is_xray(self) -> bool:
        """Whether it asks for an X-ray. After a normal one it asks for a review."""
        return self.action in XRAYS

    @property
    def facts(self) -> tuple[str, ...]:
        return tuple(name for condition in self.conditions for name in condition.facts)


def _any(*facts: str) -> AtLeast:
    return AtLeast(1, facts)


LUNG_REFERRAL = "Refer on the suspected cancer pathway"
NODULE_REVIEW = "Review the nodule"
_INVESTIGATE = "Investigate urgently: look for signs of which cancer, and test or refer"
_XRAY = "an urgent chest X-ray (within two weeks)"
_NON_SITE = "Non-site-specific symptoms"
_FROM_40, _SYMPTOM = _any("from_40"), _any(*_LISTED)

# fmt: off
CRITERIA = (
    Criterion("1.1.1, 1.1.4", Action.REFER, LUNG_REFERRAL, (_any("suspicious_xray"),)),
    Criterion("1.1.1", Action.REFER, LUNG_REFERRAL, (_FROM_40, _any("haemoptysis")), True),
    Criterion("1.2.1", Action.REFER, "Refer on the suspected oesophageal cancer pathway",
              (_any("swallowing_difficulty"),)),
    Criterion("1.1.2", Action.OFFER_XRAY, f"Offer {_XRAY}", (_FROM_40, AtLeast(2, _LISTED)), True),
    Criterion("1.1.2", Action.OFFER_XRAY, f"Offer {_XRAY}", (_FROM_40, _SYMPTOM, _any("ever_smoked")), True,
              moot_with="asbestos"),
    Criterion("1.1.5", Action.OFFER_XRAY, f"Offer {_XRAY} for mesothelioma",
              (_FROM_40, _SYMPTOM, _any("asbestos")), True, moot_with="ever_smoked"),
    Criterion(_NON_SITE, Action.INVESTIGATE, _INVESTIGATE, (_any("appetite_loss"),), True),
    Criterion(_NON_SITE, Action.INVESTIGATE, _INVESTIGATE, (_any("from_60"), _any("weight_loss")), True),
    Criterion("1.1.3", Action.CONSIDER_XRAY, f"Consider {_XRAY}", (_FROM_40, _any(*SIGNS))),
    Criterion("1.1.6", Action.CONSIDER_XRAY, f"Consider {_XRAY} for mesothelioma",
              (_FROM_40, _any("finger_clubbing", "chest_signs"))),
    Criterion("Not an NG12 criterion", Action.REVIEW, "Review: haemoptysis needs a cause; from 40 it is a referral",
              (_any("haemoptysis"),), unless="from_40"),
    Criterion("Not an NG12 criterion", Action.REVIEW, NODULE_REVIEW, (_any("nodule"),)),
)
# fmt: on

#: The most decisive first. A set of facts is held as an integer, with a bit for each of these.
FACTS = (*dict.fromkeys(name for criterion in CRITERIA for name in criterion.facts), "normal_xray")


@cache
def bits(*facts: str) -> int:
    return sum(1 << FACTS.index(name) for name in set(facts))


def facts_in(held: int) -> list[str]:
    return [name for position, name in enumerate(FACTS) if held >> position & 1]


def fields_of(facts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys("age" if name in AGE_FACTS else name for name in facts))


#: The questions that the advice rests on.
FIELDS = tuple(fields_of(FACTS))
_CONDITIONS = tuple({condition for criterion in CRITERIA for condition in criterion.conditions})
_STRENGTHS = np.array([[criterion.action.strength] for criterion in CRITERIA], np.int8)
_IS_XRAY = np.array([[criterion.is_xray] for criterion in CRITERIA])


class Referrals(NamedTuple):
    #: For each patient, a position in `ACTIONS`.
    action: np.ndarray
    #: (criteria, patients): whether the criterion is met.
    met: np.ndarray
    #: For each patient, the facts that hold.
    facts: np.ndarray
    #: For each patient, the facts that are unknown and could raise the action.
    unasked: np.ndarray
    #: For each patient, whether an answer that was not understood could raise the action.
    unclear: np.ndarray

    @property
    def clear(self) -> np.ndarray:
        """The patients who meet no criterion, and have no unclear answer that could meet one."""
        return (self.action == Action.NONE.strength) & ~self.unclear


def _packed(flags: Iterable[np.ndarray]) -> np.ndarray:
    """One integer a patient, from an array of flags for each of `FACTS`."""
    rows = np.array(list(flags))
    return np.einsum("f,fp->p", 1 << np.arange(len(rows), dtype=np.int32), rows)


def _holding(facts: np.ndarray) -> dict[AtLeast, np.ndarray]:
    return {part: np.bitwise_count(facts & bits(*part.facts)) >= part.needed for part in _CONDITIONS}


def _met(holding: dict[AtLeast, np.ndarray]) -> np.ndarray:
    return np.array([np.logical_and.reduce([holding[part] for part in c.conditions]) for c in CRITERIA])


def _strengths(facts: np.ndarray) -> np.ndarray:
    """(criteria, patients): each criterion's action, were it met."""
    return np.where(_IS_XRAY & (facts & bits("normal_xray") > 0), np.int8(Action.REVIEW.strength), _STRENGTHS)


def _unclear(patients: Patients, facts: np.ndarray, action: np.ndarray) -> np.ndarray:
    """Takes every doubt at its worst: the age as old, the X-ray as not normal, and any other answer as yes."""
    unclear = patients.doubtful(FIELDS)
    if unclear.any():
        doubts = _packed(patients.doubtful(fields_of([name]))[unclear] for name in FACTS)
        worst = (facts[unclear] | doubts) & ~(doubts & bits("normal_xray"))
        unclear[unclear] = (_met(_holding(worst)) * _strengths(worst)).max(axis=0) > action[unclear]
    return unclear


def referrals(patients: Patients) -> Referrals:
    answers = patients.answers
    columns = [answers["age" if name in AGE_FACTS else name] for name in FACTS]
    facts = _packed(column >= AGE_FACTS.get(name, 1) for name, column in zip(FACTS, columns, strict=True))
    # Few patients have had a CT scan, so a nodule is not something to ask about.
    unknown = _packed(map(np.isnan, columns)) & ~bits("nodule")

    holding = _holding(facts)
    met = _met(holding)
    strengths = _strengths(facts)
    action = (met * strengths).max(axis=0)

    unasked = np.zeros_like(facts)
    in_reach = _met(_holding(facts | unknown)) & (action < strengths)
    for row in np.flatnonzero(in_reach.any(axis=1)):
        criterion, worth_asking = CRITERIA[row], unknown * in_reach[row]
        for part in criterion.conditions:
            wanted = ~holding[part]
            if criterion.moot_with and part is criterion.conditions[-1]:
                wanted &= answers[criterion.moot_with] != 1
            unasked |= (worth_asking & bits(*part.facts)) * wanted
    return Referrals(action, met, facts, unasked, _unclear(patients, facts, action))
