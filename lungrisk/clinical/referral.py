"""NICE NG12's referral criteria. Nothing here sees the score."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lungrisk.patients.answers import Answers

GUIDELINE = "NICE NG12 (version of 12 January 2026)"
#: From weakest to strongest.
ACTIONS = ("none", "consider_xray", "offer_xray", "refer")
AGE_THRESHOLD = 40
YOUNG_HAEMOPTYSIS = f"Haemoptysis is below NG12's age threshold of {AGE_THRESHOLD}, but still needs a cause."

_LISTED = ("coughing", "fatigue", "shortness_of_breath", "chest_pain", "weight_loss", "appetite_loss")
_SIGNS = ("recurrent_chest_infection", "finger_clubbing", "lymphadenopathy", "chest_signs", "thrombocytosis")


class AtLeast(NamedTuple):
    """So many of these answers are yes. An age counts as a yes from `AGE_THRESHOLD`."""

    needed: int
    fields: tuple[str, ...]


@dataclass(frozen=True)
class Criterion:
    number: str
    action: str
    advice: str
    conditions: tuple[AtLeast, ...]
    #: Whether NG12 counts its symptoms only where they are unexplained.
    if_unexplained: bool = False
    #: With a yes here another criterion gives the same action, so the last condition is not worth asking.
    moot_with: str | None = None


def _yes(name: str) -> AtLeast:
    return AtLeast(1, (name,))


_REFER = "Refer on the suspected cancer pathway"
_XRAY = "an urgent chest X-ray (within two weeks)"
_AGE, _SYMPTOM = _yes("age"), AtLeast(1, _LISTED)

# fmt: off
CRITERIA = (
    Criterion("1.1.1, 1.1.4", "refer", _REFER, (_yes("suspicious_xray"),)),
    Criterion("1.1.1", "refer", _REFER, (_AGE, _yes("haemoptysis")), True),
    Criterion("1.2.1", "refer", "Refer on the suspected oesophageal cancer pathway",
              (_yes("swallowing_difficulty"),)),
    Criterion("1.1.2", "offer_xray", f"Offer {_XRAY}", (_AGE, AtLeast(2, _LISTED)), True),
    Criterion("1.1.2", "offer_xray", f"Offer {_XRAY}", (_AGE, _SYMPTOM, _yes("ever_smoked")), True,
              "asbestos"),
    Criterion("1.1.5", "offer_xray", f"Offer {_XRAY} for mesothelioma", (_AGE, _SYMPTOM, _yes("asbestos")),
              True, "ever_smoked"),
    Criterion("1.1.3, 1.1.6", "consider_xray", f"Consider {_XRAY}", (_AGE, AtLeast(1, _SIGNS))),
)
# fmt: on

#: The questions that the criteria use, the most decisive first.
FIELDS = tuple(dict.fromkeys(name for c in CRITERIA for part in c.conditions for name in part.fields))


class Referrals(NamedTuple):
    #: For each patient, a position in `ACTIONS`.
    action: np.ndarray
    #: (criteria, patients): whether the criterion is met.
    met: np.ndarray
    #: For each patient, a bit for each of `FIELDS` that is unanswered and could raise the action.
    unasked: np.ndarray


def _bits(fields: tuple[str, ...]) -> int:
    return sum(1 << FIELDS.index(name) for name in fields)


def fields_in(bits: int) -> list[str]:
    return [name for position, name in enumerate(FIELDS) if bits >> position & 1]


def _answer_bits(answers: Answers) -> tuple[np.ndarray, np.ndarray]:
    """For each patient, a bit for each yes and a bit for each unanswered question."""
    values = np.array([answers[name] for name in FIELDS], dtype=np.float32)
    lowest_yes = np.array([[AGE_THRESHOLD if name == "age" else 1] for name in FIELDS])
    worth = (1 << np.arange(len(FIELDS))).astype(np.float32)
    return (worth @ (values >= lowest_yes)).astype(np.int32), (worth @ np.isnan(values)).astype(np.int32)


def young_haemoptysis(answers: Answers) -> np.ndarray:
    """It meets no criterion, and is pointed out all the same."""
    return (answers["haemoptysis"] == 1) & (answers["age"] < AGE_THRESHOLD)


def referrals(answers: Answers) -> Referrals:
    yes, unknown = _answer_bits(answers)

    def holds(condition: AtLeast, bits: np.ndarray) -> np.ndarray:
        return np.bitwise_count(bits & _bits(condition.fields)) >= condition.needed

    conditions = {part for criterion in CRITERIA for part in criterion.conditions}
    now = {part: holds(part, yes) for part in conditions}
    possibly = {part: holds(part, yes | unknown) for part in conditions}
    met = np.array([np.logical_and.reduce([now[part] for part in c.conditions]) for c in CRITERIA])
    strengths = np.array([ACTIONS.index(criterion.action) for criterion in CRITERIA], dtype=np.int8)
    action = (met * strengths[:, None]).max(axis=0)

    unasked = np.zeros_like(yes)
    for criterion, strength in zip(CRITERIA, strengths, strict=True):
        in_reach = np.logical_and.reduce([action < strength, *(possibly[p] for p in criterion.conditions)])
        worth_asking = unknown * in_reach
        for part in criterion.conditions:
            wanted = ~now[part]
            if criterion.moot_with and part is criterion.conditions[-1]:
                wanted &= answers[criterion.moot_with] != 1
            unasked |= (worth_asking & _bits(part.fields)) * wanted
    return Referrals(action, met, unasked)
