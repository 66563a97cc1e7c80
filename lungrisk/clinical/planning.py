"""From the answers of any number of patients to their plans."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from lungrisk.clinical import referral, screening
from lungrisk.clinical.nodules import guidance
from lungrisk.clinical.plan import Plan, Situation, plan_for
from lungrisk.clinical.steps import Action, Kind, Step
from lungrisk.patients.answers import Patients
from lungrisk.patients.questions import SYMPTOM_FIELDS

_SYMPTOMS_AND_SIGNS = referral.bits(*SYMPTOM_FIELDS, *referral.SIGNS)
_NORMAL_XRAY, _SUSPICIOUS_XRAY = referral.bits("normal_xray"), referral.bits("suspicious_xray")
_EVER_SMOKED, _HAEMOPTYSIS = referral.bits("ever_smoked"), referral.bits("haemoptysis")
#: The question behind each bit of `Plans.unasked`.
_ASKABLE = (*referral.FIELD_OF_FACT, *guidance.FIELDS)
_NO_NODULE = 0


def _distinct(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return a row that has each distinct key, and each row's position among those."""
    if len(keys) == 1:
        return np.zeros(1, int), np.zeros(1, int)
    return np.unique(keys, return_index=True, return_inverse=True)[1:]


def _urgency(facts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the strength of the action that the facts alone call for, and whether they call for same-day care."""
    rows, position = _distinct(facts)
    steps = [referral.steps_for(each) for each in facts[rows].tolist()]
    strength = [max((step.action.strength for step in own), default=0) for own in steps]
    same_day = [any(step.kind == Kind.SAME_DAY_CARE for step in own) for own in steps]
    return np.array(strength)[position], np.array(same_day)[position]


def unasked_fields(unasked: int) -> list[str]:
    """Return the questions in one entry of `Plans.unasked`."""
    return list(dict.fromkeys([name for position, name in enumerate(_ASKABLE) if unasked >> position & 1]))


class Plans:
    """Every patient's plan. A million patients are in a few thousand situations, and each is planned once."""

    def __init__(self, patients: Patients) -> None:
        self._patients = patients
        self._facts = referral.facts_of(patients)
        #: What the guidelines say of each distinct nodule, after a None; and each patient's position among those.
        self.nodules, self.nodule_position = guidance.guidance(patients)

        is_unclear = self._is_unclear()
        #: The patients with a symptom or a sign, and those with a symptom unanswered.
        self.has_symptom: np.ndarray = self._facts & _SYMPTOMS_AND_SIGNS > 0
        self.has_unanswered_symptom: np.ndarray = np.isnan(
            sum(patients.answers[name] for name in SYMPTOM_FIELDS)
        )
        # An X-ray was done for a symptom, unless it was normal and every symptom is denied.
        xray_shows_symptoms = (self._facts & _SUSPICIOUS_XRAY > 0) | (
            (self._facts & _NORMAL_XRAY > 0) & self.has_unanswered_symptom
        )
        #: The ever-smokers with nothing to act on and no known symptom. Screening is for them.
        self.is_well: np.ndarray = (
            (self._facts & _EVER_SMOKED > 0)
            & ~(self.has_symptom | xray_shows_symptoms | is_unclear)
            & (self.nodule_position == _NO_NODULE)
        )
        situations, self._position = self._situations(is_unclear)
        self._plans = list(map(plan_for, situations))

    def _situations(self, is_unclear: np.ndarray) -> tuple[list[Situation], np.ndarray]:
        """Return the distinct situations, and each patient's position among them."""
        # Many nodules that differ have the same step, so the steps are numbered.
        numbers: dict[Step | None, int] = {}
        of_nodules = [
            numbers.setdefault(each.plan_step if each else None, len(numbers)) for each in self.nodules
        ]
        step_number, nodule_steps = np.array(of_nodules, np.int64)[self.nodule_position], list(numbers)

        has_age = ~np.isnan(self._patients.answers["age"])
        denies_symptoms = ~self.has_symptom & ~self.has_unanswered_symptom
        eligible = self._eligible()
        flags = [is_unclear, has_age, denies_symptoms, *eligible.values()]
        # Write each situation as one integer: the step's number, then the facts, then a bit for each flag.
        key = step_number << len(referral.FACTS) | self._facts
        for flag in flags:
            key = 2 * key + flag
        rows, position = _distinct(key)

        situations = []
        columns = (column[rows].tolist() for column in (self._facts, step_number, *flags))
        for facts, number, unclear, aged, denies, *is_eligible in zip(*columns, strict=True):
            programmes = tuple(compress(eligible, is_eligible))
            situations.append(Situation(facts, nodule_steps[number], unclear, aged, denies, programmes))
        return situations, position

    def _eligible(self) -> dict[str, np.ndarray]:
        """Return, by programme, the well patients who are eligible."""
        rows = self.is_well & screening.has_pack_years(self._patients.answers)
        if not rows.any():
            return {}
        smokers = self._patients.take(rows)
        eligible = {programme.name: rows.copy() for programme in screening.PROGRAMMES}
        for programme in screening.PROGRAMMES:
            eligible[programme.name][rows] = screening.eligible(smokers, programme) == 1
        return eligible

    def where_nodule(self, holds: Callable[[guidance.Guidance], bool]) -> np.ndarray:
        """Return the patients who have a nodule of whose guidance this holds."""
        return np.array([each is not None and holds(each) for each in self.nodules])[self.nodule_position]

    def _could_make_the_nodule_urgent(self, field: str) -> np.ndarray:
        return self.where_nodule(lambda nodule: field in nodule.open_fields)

    def _is_unclear(self) -> np.ndarray:
        """Return the patients whose plan would be more urgent if each doubt were at its worst."""
        patients, is_unclear = self._patients, np.zeros(len(self._facts), bool)
        if not patients.doubts:
            return is_unclear
        rows = patients.doubtful([*referral.FIELDS, *guidance.FIELDS, "nodule"])
        if not rows.any():
            return is_unclear
        known, same_day = _urgency(self._facts[rows])
        worst_case, worst_same_day = _urgency(referral.at_their_worst(patients, self._facts)[rows])

        by_nodule = np.array([each.plan_step.action.strength if each else 0 for each in self.nodules])
        known = np.maximum(known, by_nodule[self.nodule_position[rows]])
        # A doubt on the nodule as a whole, such as an unread report, could hide a mass.
        may_be_urgent = patients.doubtful(["nodule"])
        for field in guidance.FIELDS:
            may_be_urgent |= patients.doubtful([field]) & self._could_make_the_nodule_urgent(field)
        worst_case[may_be_urgent[rows]] = Action.REFER.strength

        is_unclear[rows] = (worst_case > known) | (worst_same_day & ~same_day)
        return is_unclear

    def each(self, value: Callable[[Plan], Any]) -> np.ndarray:
        """Return a number or a flag for each patient, from their plan."""
        return np.array([value(plan) for plan in self._plans])[self._position]

    def in_words(self, text: Callable[[Plan], str]) -> tuple[np.ndarray, list[str]]:
        """Return each patient's position among the texts of the distinct plans, and those texts."""
        return self._position, [text(plan) for plan in self._plans]

    @cached_property
    def strength(self) -> np.ndarray:
        """Return each patient's action as a position in `ACTIONS`."""
        return self.each(lambda plan: plan.action.strength)

    @cached_property
    def needs_nothing(self) -> np.ndarray:
        """Return the patients who have no action, and no unclear answer that could give them one."""
        return self.each(lambda plan: plan.action == Action.NONE and not plan.unclear)

    def object_to(self, inputs: frozenset[str]) -> np.ndarray:
        """Return the patients beside whose plan a model with these inputs may not stand."""
        return self.each(lambda plan: bool(plan.objection_to(inputs)))

    @cached_property
    def unasked(self) -> np.ndarray:
        """Return the unanswered questions that could raise each patient's action. See `unasked_fields`."""
        unasked = referral.worth_asking(self._patients, self._facts, self.strength).astype(np.int64)
        if any(self.nodules):
            could_rise = self.strength < Action.REFER.strength
            for position, field in enumerate(guidance.FIELDS, len(referral.FACTS)):
                is_open = np.isnan(self._patients.answers[field]) & self._could_make_the_nodule_urgent(field)
                unasked |= (could_rise & is_open).astype(np.int64) << position
        return unasked

    @property
    def may_need_same_day(self) -> np.ndarray:
        """Return the patients for whom same-day care is not ruled out, because of a doubt or a blank."""
        could_decide = self.unasked & referral.bits(*referral.SAME_DAY_WITH_HAEMOPTYSIS) > 0
        return self.each(lambda plan: plan.unclear) | ((self._facts & _HAEMOPTYSIS > 0) & could_decide)

    @property
    def first_shared_plan(self) -> Plan:
        """Return the first patient's plan, with only what it shares with others in the same situation."""
        return self._plans[self._position[0]]

    @property
    def first_nodule(self) -> guidance.Guidance | None:
        return self.nodules[self.nodule_position[0]]

    def first(self) -> Plan:
        """Return the first patient's plan, without its figure."""
        return replace(
            self.first_shared_plan, unasked=unasked_fields(int(self.unasked[0])), nodule=self.first_nodule
        )
