"""Guideline advice, in the words that the page, the lists and the records share."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from lungrisk.clinical.nodules.guidance import Guidance, first_guidance
from lungrisk.clinical.referral import (
    ACTIONS,
    AGE_FACTS,
    CRITERIA,
    GUIDELINE,
    LUNG_REFERRAL,
    NODULE_REVIEW,
    XRAYS,
    Action,
    Referrals,
    bits,
    facts_in,
    fields_of,
)
from lungrisk.patients.answers import Patients
from lungrisk.patients.values import listed

NO_CRITERION = "No referral criterion is met on the answers given"
CHECK = "Check the answers: one that was not understood could raise the advice"
_SOURCE = f"the chest and related rules for adults of {GUIDELINE}, not the whole guideline."
SAME_DAY = "Stridor, or signs of superior vena cava obstruction, need same-day care."
_AFTER_XRAY = "Plan a review: a normal X-ray does not exclude cancer"
_NEXT_STEP = "An X-ray misses about one lung cancer in four. If there are symptoms and they persist, arrange a CT scan or refer."
_SAFETY_NET = (
    "Safety net: tell the patient what is uncertain, which symptoms should bring them back, and by what date."
)
_FACTS_OF = [
    bits(*criterion.facts, *filter(None, [criterion.unless]), "normal_xray", "suspicious_xray")
    for criterion in CRITERIA
]


class Met(NamedTuple):
    number: str
    action: Action
    advice: str
    #: The answers that met the criterion.
    fields: list[str]
    reason: str


@dataclass(frozen=True)
class Advice:
    action: Action
    #: The strongest first. A nodule is not among them.
    criteria: list[Met]
    #: The unanswered questions that could raise the action.
    unasked: list[str]
    #: What to do besides, and what not to conclude.
    notes: list[str]
    #: Whether an answer that was not understood could raise the action.
    unclear: bool
    nodule: Guidance | None

    @property
    def headline(self) -> str:
        steps = [met.advice for met in self.criteria[:1]] + ([self.nodule.headline] if self.nodule else [])
        return ". ".join(steps) or (CHECK if self.unclear else NO_CRITERION)

    @property
    def reasons(self) -> list[str]:
        return reasons(self.criteria) + (self.nodule.lines if self.nodule else [])

    @property
    def source(self) -> str:
        return f"Advice on symptoms is from {_SOURCE}" if self.nodule else f"From {_SOURCE}"

    @property
    def still_to_ask(self) -> str:
        return f"Unanswered, and could raise the advice: {listed(self.unasked)}." if self.unasked else ""


def reasons(criteria: list[Met]) -> list[str]:
    """A line for each criterion met, with its own advice where that is not the line above's."""
    above = [criteria[0], *criteria] if criteria else []
    return [
        f"{met.number}: {met.reason}." + (f" {met.advice}." if met.advice != earlier.advice else "")
        for met, earlier in zip(criteria, above, strict=False)
    ]


@cache
def _described(row: int, held: int) -> Met | None:
    criterion, facts = CRITERIA[row], facts_in(held)
    if criterion.unless in facts or (criterion.is_xray and "suspicious_xray" in facts):
        return None
    fields = [name for name in criterion.facts if name in facts and name not in AGE_FACTS]
    reason = "".join(f"age {AGE_FACTS[name]} or over with " for name in criterion.facts if name in AGE_FACTS)
    reason += listed(fields) + (", if unexplained" if criterion.if_unexplained else "")
    if criterion.is_xray and "normal_xray" in facts:
        return Met(criterion.number, Action.REVIEW, _AFTER_XRAY, fields, f"{reason}; the X-ray was normal")
    return Met(criterion.number, criterion.action, criterion.advice, fields, reason)


def criteria_met(rows: Iterable[int], facts: int) -> list[Met]:
    """These rows of `CRITERIA` in words, for a patient of whom `facts` hold. The strongest comes first."""
    found: list[Met] = []
    for met in filter(None, (_described(row, facts & _FACTS_OF[row]) for row in rows)):
        # 1.1.2 can be met in two ways, and the later lists all the answers of the earlier.
        if found and found[-1].number == met.number and set(found[-1].fields) <= set(met.fields):
            found.pop()
        found.append(met)
    return sorted(found, key=lambda met: -met.action.strength)


def advise(patients: Patients, referrals: Referrals) -> Advice:
    """The advice for the first patient."""
    action, facts = ACTIONS[referrals.action[0]], int(referrals.facts[0])
    met = criteria_met(referrals.met[:, 0].nonzero()[0].tolist(), facts)
    met = [criterion for criterion in met if criterion.advice != NODULE_REVIEW]
    nodule = first_guidance(patients) if facts & bits("nodule") else None
    normal_xray = facts & bits("normal_xray")
    if any(criterion.advice == LUNG_REFERRAL for criterion in met):
        notes = ["A normal X-ray does not change this."] if normal_xray else []
    elif nodule and not met:
        notes = []
    elif normal_xray:
        notes = [_NEXT_STEP, _SAFETY_NET]
    elif action == Action.NONE:
        notes = ["This does not exclude cancer. Use clinical judgement, and review symptoms that persist."]
    elif action == Action.REVIEW:
        notes = [_SAFETY_NET]
    else:
        asks_for_xray = any(criterion.action in XRAYS for criterion in met)
        notes = ["A normal X-ray would not exclude cancer."] if asks_for_xray else []
    if (unclear := bool(referrals.unclear[0])) and (met or nodule):
        notes.insert(0, f"{CHECK}.")
    notes += nodule.notes if nodule else []
    return Advice(action, met, fields_of(facts_in(referrals.unasked[0])), notes, unclear, nodule)
