"""One patient's plan: what to do, the most urgent first, and the one figure that leads.

The page, the worklist, the notes, both PDFs, FHIR and `score` only display a plan.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

from lungrisk.clinical import referral
from lungrisk.clinical.figures import Figure
from lungrisk.clinical.nodules.guidance import Guidance
from lungrisk.clinical.steps import OWN_RULE, REPLACED_BY, XRAYS, Action, Kind, Step, worded_step
from lungrisk.patients.values import listed
from lungrisk.prose import spoken

SAME_DAY_SIGNS = "Stridor, or signs of superior vena cava obstruction, need same-day care."
_SAME_DAY_BLEEDING = "It needs same-day care if the blood is more than streaks, or comes with chest pain, breathlessness or a racing heart."
_SOURCE = f"Advice on symptoms is from the chest and related rules of {referral.GUIDELINE}, not the whole guideline."
#: The answers whose labels do not read well as what set a plan.
_FINDINGS = {
    "nodule": "the nodule",
    "nodule_change": "the change since the last scan",
    "nodule_solid_mm": "the size of the solid part",
    "ever_smoked": "the smoking history",
}
_HAEMOPTYSIS, _NORMAL_XRAY = referral.bits("haemoptysis"), referral.bits("normal_xray")


class Situation(NamedTuple):
    """All that a patient's steps depend on. Patients in one situation share their steps."""

    #: See `referral.FACTS`.
    facts: int
    nodule_step: Step | None
    #: Whether an answer that was not understood could raise the action, or call for same-day care.
    is_unclear: bool
    has_age: bool
    #: Whether every symptom is answered, and no symptom or sign is present.
    denies_symptoms: bool
    #: The screening programmes for which the patient is eligible and well enough.
    programmes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Plan(Sequence[Step]):
    """A list of steps, the most urgent first. There is always at least one."""

    steps: tuple[Step, ...]
    #: The steps that a stronger one has made pointless. They are for the clinician, and not told to the patient.
    replaced: tuple[Step, ...]
    #: The strongest step's action.
    action: Action
    situation: Situation
    #: The unanswered questions that could raise the action, or call for same-day care.
    unasked: Sequence[str] = ()
    #: What each guideline says of the patient's nodule, if there is one.
    nodule: Guidance | None = None
    #: The figure that leads. None if no model that applies can see what set the plan.
    figure: Figure | None = None

    def __getitem__(self, position: Any) -> Any:
        return self.steps[position]

    def __len__(self) -> int:
        return len(self.steps)

    def __repr__(self) -> str:
        return f"Plan({[step.instruction for step in self.steps]})"

    def __str__(self) -> str:
        return " ".join(self.reasons)

    def has(self, *kinds: Kind) -> bool:
        """Return whether a step is of one of these kinds."""
        return any(step.kind in kinds for step in self.steps)

    @property
    def headline(self) -> str:
        return self.steps[0].what

    @property
    def same_day(self) -> bool:
        return self.steps[0].kind == Kind.SAME_DAY_CARE

    @property
    def unclear(self) -> bool:
        return self.situation.is_unclear

    @property
    def criteria(self) -> list[referral.Met]:
        """Return every criterion on symptoms and findings that is met, the most urgent first."""
        return sorted(referral.criteria_met(self.situation.facts), key=lambda met: met.kind)

    @property
    def reasons(self) -> list[str]:
        """Return each step in full, and then each that was replaced."""
        return [*map(str, self.steps), *self._replacements]

    @property
    def _replacements(self) -> list[str]:
        return [f"Also met, and replaced by a stronger step: {step}" for step in self.replaced]

    @property
    def warning(self) -> str:
        """Return what could make the plan more urgent and is not among the answers, or ""."""
        if self.situation.facts & _HAEMOPTYSIS and not self.same_day:
            return _SAME_DAY_BLEEDING
        return self.nodule.warning if self.nodule and self.action != Action.REFER else ""

    @property
    def still_to_ask(self) -> str:
        return f"Unanswered, and could raise the plan: {listed(self.unasked)}." if self.unasked else ""

    @property
    def notes(self) -> list[str]:
        """Return all else that the clinician should know, in sentences."""
        notes = [self.warning, self.still_to_ask, *self._replacements]
        notes += [note for step in self.steps for note in step.notes]
        if self.has(Kind.LUNG_REFERRAL) and self.situation.facts & _NORMAL_XRAY:
            notes.append("A normal X-ray does not change the referral.")
        if self.nodule:
            notes += [*self.nodule.lines, *self.nodule.notes]
        return list(dict.fromkeys(filter(None, [*notes, _SOURCE])))

    def objection_to(self, inputs: frozenset[str]) -> str:
        """Return why a model with these inputs may not have its figure beside the plan, or "" if it may.

        A figure that is blind to what set the plan would seem to argue against it. For example, a 5 mm nodule
        has a small risk, and the model does not know that the patient is being referred for haemoptysis.
        """
        if self.unclear:
            return "An answer that was not understood could raise the plan."
        if self.same_day and not self.has(Kind.LUNG_REFERRAL):
            return "Same-day care does not depend on the risk of cancer."
        unseen = [name for step in self.steps for name in step.unseen_by(inputs)]
        # A step that was replaced by one no stronger would have set the same action.
        unseen += [
            name for step in self.replaced if step.action == self.action for name in step.unseen_by(inputs)
        ]
        return _cannot_see(*unseen) if unseen else ""


@lru_cache(maxsize=1024)
def _cannot_see(*fields: str) -> str:
    words = (_FINDINGS.get(name) or listed([name]) for name in dict.fromkeys(fields))
    return f"It cannot see what set the plan: {', '.join(words)}."


@lru_cache(maxsize=1024)
def plan_for(situation: Situation) -> Plan:
    """Return the steps for a situation. The unanswered questions, the nodule's guidance and the figure are each patient's own."""
    candidates = sorted(_candidates(situation), key=lambda step: step.kind)
    kinds = {step.kind for step in candidates}
    steps, replaced = [], []
    for step in candidates:
        if not kinds.isdisjoint(REPLACED_BY.get(step.kind, ())):
            replaced.append(step)
        elif situation.nodule_step and step.kind in XRAYS:
            steps.append(_unless_scanned(step))
        else:
            steps.append(step)
    action = max((step.action for step in steps), key=lambda action: action.strength)
    # Without an action of its own, a replaced step tells the clinician nothing.
    replaced = [step for step in replaced if step.action != Action.NONE]
    return Plan(tuple(steps), tuple(replaced), action, situation)


_NOT_UNDERSTOOD = worded_step(
    Kind.CHECK_ANSWERS, "An answer that was not understood could raise the plan", OWN_RULE
)
_NO_AGE = replace(_NOT_UNDERSTOOD, what="Give the patient’s age", why="It could raise the plan")
_WATCH = worded_step(Kind.WATCH_AFTER_XRAY, "An X-ray misses about one lung cancer in four", OWN_RULE)
_NOTHING = worded_step(
    Kind.NOTHING,
    "This does not exclude cancer: use your judgement, and review symptoms that persist",
    referral.NG12,
)


def _candidates(situation: Situation) -> list[Step]:
    """Return every step that some rule calls for."""
    steps = referral.steps_for(situation.facts)
    if situation.nodule_step:
        steps.append(situation.nodule_step)
    if situation.is_unclear:
        steps.append(_NOT_UNDERSTOOD if situation.has_age else _NO_AGE)
    if situation.facts & _NORMAL_XRAY and not situation.denies_symptoms:
        steps.append(_WATCH)
    if situation.programmes:
        steps.append(_screening(situation.programmes, situation.denies_symptoms))
    return steps or [_NOTHING]


def _screening(programmes: Sequence[str], denies_symptoms: bool) -> Step:
    step = worded_step(
        Kind.SCREENING, "Eligible for low-dose CT by age and smoking history", spoken(programmes)
    )
    if denies_symptoms:
        return step
    plainly = f"Screening is for people without symptoms. {step.for_the_patient}"
    return replace(step, what=f"{step.what}, if there are no symptoms", for_the_patient=plainly)


def _unless_scanned(xray: Step) -> Step:
    """Return an X-ray step for a patient whose nodule needs no referral.

    A CT has answered the X-ray's question, but only if it came after the symptoms. The answers do not say when it was.
    """
    return replace(
        xray,
        what=f"{xray.what}, unless the CT was done since this began",
        for_the_patient=f"{xray.for_the_patient} You may not need it if your CT scan was recent.",
        notes=(
            "If the CT was done since, plan a review instead, and refer if the symptoms or signs persist.",
        ),
    )
