"""What every record is made from: an assessment, and the facts of the visit."""

import datetime
import math
import re
import unicodedata
from dataclasses import dataclass, field
from typing import NamedTuple

from lungrisk import __version__
from lungrisk.clinical.assessment import DISCLAIMER, Assessment
from lungrisk.clinical.figures import Figure
from lungrisk.clinical.records import summary
from lungrisk.clinical.results.explanation import Bars
from lungrisk.clinical.results.types import Result
from lungrisk.patients.questions import NODULE, SCREENING
from lungrisk.patients.values import listed
from lungrisk.prose import sentence

MAX_REFERENCE = 80
EXAMPLE = "Example: an invented patient, not for a real record."


class Section(NamedTuple):
    heading: str
    #: The answer, which comes first and stands out.
    lead: list[str]
    lines: list[str]
    bars: Bars | None = None

    @property
    def text(self) -> str:
        return " ".join([*self.lead, *self.lines])


@dataclass(frozen=True)
class Record:
    assessment: Assessment
    #: The patient's identifier as it was typed, and the URI of the system that it belongs to.
    typed_reference: str = ""
    system: str = ""
    is_example: bool = False
    review_by: datetime.date | None = None
    #: What is wrong with each answer that was left out.
    faults: list[str] = field(default_factory=list)

    @property
    def reference(self) -> str:
        """One line of printable text."""
        line = " ".join(unicodedata.normalize("NFC", self.typed_reference).split())
        return "".join(character for character in line if character.isprintable())[:MAX_REFERENCE]

    @property
    def byline(self) -> str:
        return f"{datetime.date.today()} · LungRisk {__version__} · model {self.assessment.bundle.version}"

    @property
    def subject(self) -> list[str]:
        """Whose record this is."""
        lines = [EXAMPLE] if self.is_example else []
        return [*lines, f"Patient reference: {self.reference}"] if self.reference else lines

    def file_name(self, kind: str, suffix: str) -> str:
        reference = re.sub(r"\W+", "-", self.reference).strip("-")
        parts = ["lungrisk", kind, "example" if self.is_example else "", reference]
        return "-".join(filter(None, parts)) + suffix

    @property
    def sections(self) -> list[Section]:
        """Return the plan, each model's result, and then the answers."""
        plan = self.assessment.plan
        review = [f"Review by {written(self.review_by)}."] if self.review_by else []
        return [
            Section("Plan", list(map(str, plan)), [*review, *plan.notes]),
            *map(_section, self.assessment.results),
            Section("Answers", list(map(left_out, self.faults)), self._answers()),
            Section("Limits", [], [f"{DISCLAIMER} No figure overrides a guideline."]),
        ]

    def _answers(self) -> list[str]:
        answers, schema = self.assessment.answers, self.assessment.bundle.schema
        xray = summary.xray(answers) or "unknown"
        answers = {name: value for name, value in answers.items() if not name.endswith("_xray")}
        ticked = {name: value for name, value in answers.items() if schema[name].kind == "yes_no"}
        values = [
            schema[n].labelled(value)
            for n, value in answers.items()
            if n not in ticked and not math.isnan(value)
        ]
        not_asked = [SCREENING] if self.assessment.nodule else [SCREENING, NODULE]
        groups = {
            "Yes": [name for name, value in ticked.items() if value == 1],
            "No": [name for name, value in ticked.items() if value == 0],
            "Unknown": [
                n for n, value in ticked.items() if math.isnan(value) and schema[n].group not in not_asked
            ],
        }
        return [
            "; ".join([*values, f"Chest X-ray: {xray}"]) + ".",
            *(f"{word}: {listed(names, schema)}." for word, names in groups.items() if names),
        ]


def written(day: datetime.date) -> str:
    """Return a date such as "3 February 2031", which no reader can take for another."""
    return f"{day.day} {day:%B %Y}"


def left_out(fault: str) -> str:
    """Return a sentence on an answer that could not be used."""
    return f"Not understood, and left out. {fault}."


def _figure(figure: Figure) -> str:
    return f"{sentence(figure.text)} ({figure.detail})." if figure.detail else f"{sentence(figure.text)}."


def _section(result: Result) -> Section:
    if result.set_aside:
        return Section(result.title, [], [f"Not given. {result.set_aside}"])
    lines = filter(None, [result.applies_to, result.caveat, *result.details])
    return Section(result.title, list(map(_figure, result.figures)), list(lines), result.bars)
