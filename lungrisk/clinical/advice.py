"""One patient's guideline advice, in the words that the page and the exports share."""

from dataclasses import dataclass
from typing import NamedTuple

from lungrisk.clinical.referral import (
    ACTIONS,
    CRITERIA,
    YOUNG_HAEMOPTYSIS,
    fields_in,
    referrals,
    young_haemoptysis,
)
from lungrisk.patients.answers import Answers
from lungrisk.patients.questions import LABELS

NO_CRITERION = "No referral criterion is met on the answers given"


class Met(NamedTuple):
    number: str
    advice: str
    #: The answers that met the criterion.
    fields: list[str]
    reason: str


@dataclass(frozen=True)
class Advice:
    action: str
    #: The strongest first.
    criteria: list[Met]
    #: The unanswered questions that could raise the action.
    unasked: list[str]
    #: Something that meets no criterion and must not be missed, or "".
    alert: str
    notes: list[str]

    @property
    def headline(self) -> str:
        return self.criteria[0].advice if self.criteria else NO_CRITERION

    @property
    def reasons(self) -> list[str]:
        """A line for each criterion met, with its own advice where that is not the headline."""
        return [
            f"{met.number}: {met.reason}." + (f" {met.advice}." if met.advice != self.headline else "")
            for met in self.criteria
        ]

    @property
    def still_to_ask(self) -> str:
        return f"Unanswered, and could raise the advice: {listed(self.unasked)}." if self.unasked else ""


def listed(fields: list[str]) -> str:
    """Questions' labels as the running text of a sentence."""
    labels = [LABELS[name] for name in fields]
    return ", ".join(label if label.isupper() else label[0].lower() + label[1:] for label in labels)


def advise(answers: Answers) -> Advice:
    """The advice for the first patient in `answers`."""
    result = referrals(answers)
    age = answers["age"][0]
    met: dict[str, Met] = {}
    for criterion in (c for c, is_met in zip(CRITERIA, result.met[:, 0], strict=True) if is_met):
        asked = [name for part in criterion.conditions for name in part.fields]
        fields = [name for name in asked if name != "age" and answers[name][0] == 1]
        reason = (f"age {age:g} with " if "age" in asked else "") + listed(fields)
        if criterion.if_unexplained:
            reason += " (where symptoms are unexplained)"
        # 1.1.2 can be met in two ways. The later one lists all the answers of the earlier.
        met[criterion.number] = Met(criterion.number, criterion.advice, fields, reason)

    action = ACTIONS[result.action[0]]
    notes = []
    alert = YOUNG_HAEMOPTYSIS if young_haemoptysis(answers)[0] else ""
    if action == "none":
        notes.append(
            "This does not exclude cancer. Use clinical judgement, and review symptoms that persist."
        )
    elif action != "refer" or answers["suspicious_xray"][0] == 0:
        notes.append("A normal X-ray does not exclude cancer.")
    return Advice(action, list(met.values()), fields_in(result.unasked[0]), alert, notes)
