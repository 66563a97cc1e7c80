"""The rules on symptoms and findings, which are mostly NICE NG12's. Nothing here sees a model's figure.

The rules are written on facts. A fact is a yes to a question, or an age within a band.
A patient's facts are held as one integer, with a bit for each of `FACTS`. A list is an array of those integers.
"""

import math
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from lungrisk.clinical.steps import OWN_RULE, WORDINGS, XRAYS, AtLeast, Ground, Kind, Step, worded_step
from lungrisk.patients.answers import Patients
from lungrisk.patients.questions import ADULT, ADVICE_AGES
from lungrisk.patients.values import listed
from lungrisk.prose import sentence

NG12 = "NICE NG12"
GUIDELINE = f"{NG12} (the text of May 2025, and the update of 15 April 2026 as secondary sources report it)"
_NHS = "NHS advice on coughing up blood"


class AgeBand(NamedTuple):
    words: str
    youngest: float
    #: The first age that is beyond the band.
    end: float = math.inf


AGE_FACTS = {f"from_{age}": AgeBand(f"age {age} or over", age) for age in ADVICE_AGES}
AGE_FACTS["child"] = AgeBand(f"age under {ADULT}", 0, ADULT)
_LISTED = ("coughing", "fatigue", "shortness_of_breath", "chest_pain", "weight_loss", "appetite_loss")
SAME_DAY_WITH_HAEMOPTYSIS = ("chest_pain", "shortness_of_breath")
#: The findings of NG12 1.1.3.
SIGNS = ("recurrent_chest_infection", "finger_clubbing", "lymphadenopathy", "chest_signs", "thrombocytosis")


@dataclass(frozen=True, eq=False)
class Criterion:
    """One rule: where all its conditions hold, it calls for a step of this kind."""

    #: The recommendation's number in its source, if it has one.
    number: str
    kind: Kind
    conditions: tuple[AtLeast, ...]
    #: What is left for the clinician to judge, such as "if unexplained".
    proviso: str = ""
    source: str = NG12
    #: With this fact the last condition is not worth asking. For example, do not ask about smoking if asbestos
    #: already earns the X-ray.
    moot_with: str | None = None
    #: With this fact a stronger criterion says it all.
    unless: str | None = None

    @property
    def facts(self) -> tuple[str, ...]:
        return tuple(name for condition in self.conditions for name in condition.facts)


def _any(*facts: str) -> AtLeast:
    return AtLeast(1, facts)


_FROM_40, _SYMPTOM, _NODES = _any("from_40"), _any(*_LISTED), _any("lymphadenopathy")
_UNEXPLAINED = "if unexplained"

# fmt: off
CRITERIA = (
    Criterion("1.1.1, 1.1.4", Kind.LUNG_REFERRAL, (_any("suspicious_xray"),)),
    Criterion("1.1.1", Kind.LUNG_REFERRAL, (_FROM_40, _any("haemoptysis")), _UNEXPLAINED),
    Criterion("1.2.1", Kind.OESOPHAGEAL_REFERRAL, (_any("swallowing_difficulty"),)),
    Criterion("1.1.2", Kind.OFFER_XRAY, (_FROM_40, AtLeast(2, _LISTED)), _UNEXPLAINED),
    Criterion("1.1.2", Kind.OFFER_XRAY, (_FROM_40, _SYMPTOM, _any("ever_smoked")), _UNEXPLAINED,
              moot_with="asbestos"),
    Criterion("1.1.5", Kind.OFFER_XRAY, (_FROM_40, _SYMPTOM, _any("asbestos")),
              "if unexplained, for mesothelioma", moot_with="ever_smoked"),
    Criterion("", Kind.SAME_DAY_CARE, (_any("haemoptysis"), _any(*SAME_DAY_WITH_HAEMOPTYSIS)),
              source=_NHS),
    Criterion("1.13.3", Kind.INVESTIGATE, (_any("appetite_loss"),), _UNEXPLAINED),
    Criterion("1.13.2", Kind.INVESTIGATE, (_any("from_60"), _any("weight_loss")),
              "if unexplained and over 5% in six months"),
    Criterion("1.1.3", Kind.CONSIDER_XRAY, (_FROM_40, _any(*(sign for sign in SIGNS if sign != "lymphadenopathy")))),
    Criterion("1.1.3", Kind.CONSIDER_XRAY, (_FROM_40, _NODES), "if supraclavicular, or cervical and persistent"),
    Criterion("1.1.6", Kind.CONSIDER_XRAY, (_FROM_40, _any("finger_clubbing", "chest_signs")), "for mesothelioma"),
    Criterion("1.10.7, 1.10.9", Kind.LYMPHOMA, (_NODES,), _UNEXPLAINED, unless="child"),
    Criterion("", Kind.CHILD_LYMPHOMA, (_any("child"), _NODES), _UNEXPLAINED),
    Criterion("", Kind.HAEMOPTYSIS_REVIEW, (_any("haemoptysis"),), source=OWN_RULE, unless="from_40"),
)
# fmt: on

#: The most decisive first.
FACTS = (*dict.fromkeys(name for criterion in CRITERIA for name in criterion.facts), "normal_xray")


@cache
def bits(*facts: str) -> int:
    """Return these facts as one integer."""
    return sum(1 << FACTS.index(name) for name in set(facts))


def facts_in(held: int) -> list[str]:
    """Return the names of the facts in an integer."""
    return [name for position, name in enumerate(FACTS) if held >> position & 1]


#: The question that settles each of `FACTS`, and those questions once each.
FIELD_OF_FACT = tuple("age" if name in AGE_FACTS else name for name in FACTS)
FIELDS = tuple(dict.fromkeys(FIELD_OF_FACT))
_BIT_VALUES = 1 << np.arange(len(FACTS), dtype=np.int32)


def _packed(flags: Any) -> np.ndarray:
    """Return one integer a patient, from flags of shape (facts, patients)."""
    return np.einsum("f,fp->p", _BIT_VALUES, np.asarray(flags))


def facts_of(patients: Patients) -> np.ndarray:
    """Return the facts that hold for each patient."""
    age = patients.answers["age"]
    return _packed(
        [
            (age >= band.youngest) & (age < band.end)
            if (band := AGE_FACTS.get(name))
            else patients.answers[name] == 1
            for name in FACTS
        ]
    )


def at_their_worst(patients: Patients, facts: np.ndarray) -> np.ndarray:
    """Return the facts with every doubt at its worst: any age, an X-ray that was not normal, and otherwise yes."""
    doubts = _packed([patients.doubtful([name]) for name in FIELD_OF_FACT])
    return (facts | doubts) & ~(doubts & bits("normal_xray"))


def _holds(condition: AtLeast, facts: Any) -> Any:
    """Return whether the condition holds, for one patient's facts or an array of them."""
    return np.bitwise_count(facts & bits(*condition.facts)) >= condition.needed


@dataclass(frozen=True, eq=False)
class Met:
    """A criterion that a patient meets."""

    number: str
    kind: Kind
    source: str
    #: The answers that meet it, and the same in words.
    fields: tuple[str, ...]
    reason: str
    ground: Ground


@cache
def _met(criterion: Criterion, facts: int) -> Met | None:
    held = facts_in(facts)
    if criterion.unless in held or not all(_holds(part, facts) for part in criterion.conditions):
        return None
    if criterion.kind in XRAYS and "suspicious_xray" in held:
        return None
    ground = tuple(
        AtLeast(part.needed, tuple(name for name in part.facts if name in held))
        for part in criterion.conditions
        if part.facts[0] not in AGE_FACTS
    )
    fields = tuple(name for part in ground for name in part.facts)
    ages = "".join(f"{AGE_FACTS[name].words} with " for name in criterion.facts if name in AGE_FACTS)
    reason = ", ".join(filter(None, [ages + listed(fields), criterion.proviso]))
    is_answered = criterion.kind in XRAYS and "normal_xray" in held
    kind = Kind.REVIEW_AFTER_XRAY if is_answered else criterion.kind
    return Met(criterion.number, kind, criterion.source, fields, reason, ground)


#: Each criterion with the facts that bear on it. Many patients agree in those, and so share one `Met`.
_WITH_THEIR_FACTS = [
    (criterion, bits(*criterion.facts, *filter(None, [criterion.unless]), "normal_xray", "suspicious_xray"))
    for criterion in CRITERIA
]


def criteria_met(facts: int) -> list[Met]:
    """Return the criteria that one patient meets."""
    return [met for criterion, own in _WITH_THEIR_FACTS if (met := _met(criterion, facts & own))]


def steps_for(facts: int) -> list[Step]:
    """Return a step for each kind of criterion that one patient meets."""
    by_kind: dict[Kind, list[Met]] = {}
    for met in criteria_met(facts):
        by_kind.setdefault(met.kind, []).append(met)
    return [_step(*criteria) for criteria in by_kind.values()]


@lru_cache(maxsize=4096)
def _step(*criteria: Met) -> Step:
    """Return the one step for criteria of one kind."""
    kind = criteria[0].kind
    # 1.1.2 can be met in two ways, and the second lists every answer of the first.
    told = [
        met
        for met in criteria
        if not any(met.number == other.number and set(met.fields) < set(other.fields) for other in criteria)
    ]
    why = sentence("; ".join(met.reason for met in told))
    numbers = ", ".join(dict.fromkeys(n for met in told for n in met.number.split(", ")))
    source = f"{criteria[0].source} {numbers}".strip()
    if kind == Kind.REVIEW_AFTER_XRAY:
        why, source = f"{why}; the X-ray for {source} was normal", OWN_RULE
    step = worded_step(kind, why, source, tuple(met.ground for met in criteria))
    if any("suspicious_xray" in met.fields for met in criteria):
        plainly = f"Your X-ray shows something that needs a closer look. {step.for_the_patient}"
        return replace(step, for_the_patient=plainly)
    return step


def worth_asking(patients: Patients, facts: np.ndarray, strength: np.ndarray) -> np.ndarray:
    """Return, for each patient, the unknown facts that could raise their plan. `strength` is their action's."""
    unknown = _packed([np.isnan(patients.answers[name]) for name in FIELD_OF_FACT])
    possible, after_xray = facts | unknown, facts & bits("normal_xray") > 0
    could_hold = cache(lambda condition: _holds(condition, possible))
    is_wanted = cache(lambda condition: ~_holds(condition, facts))

    wanted = np.zeros_like(facts)
    for criterion in CRITERIA:
        raises = strength < WORDINGS[criterion.kind].action.strength
        if criterion.kind in XRAYS:
            raises = np.where(after_xray, strength < WORDINGS[Kind.REVIEW_AFTER_XRAY].action.strength, raises)
        if criterion.kind == Kind.SAME_DAY_CARE:
            # It is more urgent than any other referral, so it is always worth asking after haemoptysis.
            raises = raises | (facts & bits("haemoptysis") > 0)
        in_reach = np.logical_and.reduce([raises, *map(could_hold, criterion.conditions)])
        if not in_reach.any():
            continue
        for condition in criterion.conditions:
            rows = in_reach & is_wanted(condition)
            if criterion.moot_with and condition is criterion.conditions[-1]:
                rows &= patients.answers[criterion.moot_with] != 1
            wanted |= (unknown & bits(*condition.facts)) * rows
    return wanted
