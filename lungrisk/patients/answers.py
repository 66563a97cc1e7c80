"""The gate that every patient passes, whether from the form, a file or Python.

Patients are held as columns, so that one piece of logic serves one patient and a million.
"""

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lungrisk.errors import LungRiskError
from lungrisk.patients import nodules
from lungrisk.patients.questions import NODULE_FIELDS, QUESTIONS
from lungrisk.patients.schema import Schema
from lungrisk.patients.values import BadValue, parse

#: For every question, an array with a value a patient. Unknown is NaN.
Answers = dict[str, np.ndarray]
#: Above zero, each shows that the patient has smoked.
_AMOUNTS = ("cigarettes_per_day", "years_smoked", "pack_years", "years_quit")


class Fault(NamedTuple):
    """Answers that were given and cannot be used."""

    fields: tuple[str, ...]
    #: With a question's name, or a position in `fields`, in braces, so that every interface can call the fields what its user does.
    template: str

    @classmethod
    def of(cls, error: BadValue) -> "Fault":
        return cls((error.field,), f"{{0}}: {cls.in_words((), error.complaint).template}")

    @classmethod
    def in_words(cls, fields: tuple[str, ...], text: str) -> "Fault":
        """From text that is to be shown as it is."""
        return cls(fields, text.replace("{", "{{").replace("}", "}}"))

    def worded(self, names: Mapping[str, str]) -> str:
        return self.template.format(
            *(names.get(name, name) for name in self.fields),
            **{name: names.get(name, name) for name in QUESTIONS},
        )


@dataclass(frozen=True, eq=False)
class Patients:
    answers: Answers
    #: For some fields, the patients who have an answer that was not understood. No figure may rest on it.
    doubts: Mapping[str, np.ndarray]

    def __len__(self) -> int:
        return len(self.answers["age"])

    def doubtful(self, fields: Iterable[str]) -> np.ndarray:
        """The patients with a doubt in any of these fields."""
        rows = np.zeros(len(self), bool)
        for name in self.doubts.keys() & set(fields):
            rows |= self.doubts[name]
        return rows

    def take(self, positions: np.ndarray) -> "Patients":
        answers, doubts = ({n: c[positions] for n, c in part.items()} for part in (self.answers, self.doubts))
        return Patients(answers, doubts)

    def first(self) -> dict[str, float]:
        return {name: float(column[0]) for name, column in self.answers.items()}


def _contradictions(a: Answers, described: np.ndarray) -> list[tuple[np.ndarray, Fault]]:
    never, current = a["ever_smoked"] == 0, a["smoking"] == 1
    smoked = current | (a["ever_smoked"] == 1)
    packs = a["cigarettes_per_day"] * a["years_smoked"] / 20
    # fmt: off
    checks = [
        (current & never, Fault(("smoking", "ever_smoked"), "{smoking} is yes, but {ever_smoked} is no")),
        (current & (a["years_quit"] > 0),
         Fault(("years_quit",), "{smoking} is yes, but {years_quit} is above zero")),
        *((never & (a[name] > 0),
           Fault(("ever_smoked", name), f"{{ever_smoked}} is no, but {{{name}}} is above zero"))
          for name in _AMOUNTS),
        (smoked & (a["cigarettes_per_day"] == 0),
         Fault(("cigarettes_per_day",), "{cigarettes_per_day} must be above zero for someone who has smoked")),
        (np.fmax(a["years_smoked"], 0) + np.fmax(a["years_quit"], 0) > a["age"],
         Fault(("years_smoked", "years_quit"), "{years_smoked} and {years_quit} add up to more than the age")),
        # Estimates of a habit differ a little. This is a slip, such as 2 a day for 20.
        (np.maximum(packs, a["pack_years"]) > 2 * np.minimum(packs, a["pack_years"]) + 5,
         Fault(("cigarettes_per_day", "pack_years"),
               "{pack_years} is far from what {cigarettes_per_day} and {years_smoked} give")),
        (a["pack_years"] > QUESTIONS["cigarettes_per_day"].limits[1] / 20 * a["years_smoked"] + 1,
         Fault(("years_smoked", "pack_years"), "{pack_years} is too high for {years_smoked}")),
        # The suspicious X-ray stands, so that its referral is not lost.
        ((a["normal_xray"] == 1) & (a["suspicious_xray"] == 1),
         Fault(("normal_xray",), "{normal_xray} and {suspicious_xray} are both yes")),
    ]
    # fmt: on
    if described.any():
        checks += [(rows & described, fault) for rows, fault in _nodule_contradictions(a)]
    return [(rows, fault) for rows, fault in checks if rows.any()]


def _nodule_contradictions(a: Answers) -> list[tuple[np.ndarray, Fault]]:
    """Of patients with a described nodule."""
    size, short, solid = (a[name] for name in nodules.SIZES)
    kind, change = (QUESTIONS[name].levels.index for name in ("nodule_type", "nodule_change"))
    # fmt: off
    return [
        (a["nodule"] == 0, Fault(("nodule",), "{nodule} is no, but one is described")),
        *((a[name] == 0, Fault((name,), f"{{{name}}} is 0, but a nodule is described"))
          for name in ("nodule_mm", "nodule_count")),
        ((size > 0) & (size < nodules.SMALLEST_MM),
         Fault(("nodule_mm", "nodule_short_mm"),
               f"{{nodule_mm}} is under {nodules.SMALLEST_MM}, so it may be in centimetres")),
        ((solid > 0) & (solid < nodules.SMALLEST_MM),
         Fault(("nodule_solid_mm",), f"{{nodule_solid_mm}} is under {nodules.SMALLEST_MM}, so it may be in centimetres")),
        ((short < 1) & (size >= nodules.SMALLEST_MM), Fault(("nodule_short_mm",), "{nodule_short_mm} is under 1")),
        (short > size, Fault(("nodule_mm", "nodule_short_mm"), "{nodule_short_mm} is more than {nodule_mm}")),
        (solid > size, Fault(("nodule_mm", "nodule_solid_mm"), "{nodule_solid_mm} is more than {nodule_mm}")),
        (((solid > 0) & (a["nodule_type"] == kind("ground-glass"))) | ((solid == 0) & (a["nodule_type"] == kind("part-solid"))),
         Fault(("nodule_type", "nodule_solid_mm"), "{nodule_solid_mm} does not fit {nodule_type}")),
        ((a["nodule_stable_months"] > 0) & np.isin(a["nodule_change"], [change("first scan"), change("new")]),
         Fault(("nodule_change", "nodule_stable_months"), "{nodule_stable_months} does not fit {nodule_change}")),
    ]
    # fmt: on


def reconcile(
    answers: Answers, doubts: Mapping[str, np.ndarray]
) -> tuple[Patients, list[tuple[np.ndarray, Fault]]]:
    """Set aside the answers that contradict each other, and fill in those that others imply.

    Also returns each contradiction, with its patients.
    """
    a, doubts = dict(answers), dict(doubts)
    # A history whose years do not add up still shows that the patient has smoked.
    smoked = np.logical_or.reduce([a[name] > 0 for name in ("smoking", *_AMOUNTS)]) & (a["ever_smoked"] != 0)
    described = nodules.is_described(a)
    contradictions = _contradictions(a, described)
    for rows, fault in contradictions:
        for name in fault.fields:
            a[name] = np.where(rows, np.nan, a[name])
            doubts[name] = doubts.get(name, False) | rows

    a["ever_smoked"] = np.where(smoked, 1, a["ever_smoked"])
    a["smoking"] = np.where((a["ever_smoked"] == 0) | (a["years_quit"] > 0), 0, a["smoking"])
    a["suspicious_xray"] = np.where(a["normal_xray"] == 1, 0, a["suspicious_xray"])
    a["normal_xray"] = np.where(a["suspicious_xray"] == 1, 0, a["normal_xray"])
    a["nodule"] = np.where(described, 1, a["nodule"])
    if doubts:
        unsure = Patients(a, doubts)
        doubts["nodule"] = unsure.doubtful(["nodule", *NODULE_FIELDS])
        doubts["ever_smoked"] = unsure.doubtful(["ever_smoked", "smoking"]) | (
            unsure.doubtful(_AMOUNTS) & np.isnan(a["ever_smoked"])
        )
    # A doubt could only hide a yes, so it ends where another answer says yes.
    for name in doubts:
        if name in QUESTIONS and QUESTIONS[name].kind == "yes_no":
            doubts[name] = doubts[name] & (a[name] != 1)
    return Patients(a, doubts), contradictions


def one_patient(
    given: Mapping[str, object], faults: Iterable[Fault] = (), schema: Schema = QUESTIONS
) -> tuple[Patients, list[Fault]]:
    """One patient's usable answers, and what is wrong with the others. `faults` are those already known."""
    if not isinstance(given, Mapping):
        raise LungRiskError(f"Expected a mapping from field to answer, got {type(given).__name__}.")
    for name in given:
        if name not in schema:
            near = difflib.get_close_matches(str(name).lower(), schema, n=1)
            raise LungRiskError(f"Unknown field {name!r}." + (f" Did you mean {near[0]!r}?" if near else ""))
    answers, faults = dict(zip(schema, np.full((len(schema), 1), np.nan), strict=True)), list(faults)
    for name, value in nodules.with_sizes_read(given).items():
        try:
            # In Python 0 and 1 are False and True, but they say nothing about sex.
            answers[name][0] = parse(schema[name], value, None if name == "sex" else (0, 1))
        except BadValue as error:
            faults.append(Fault.of(error))
    doubts = {name: np.ones(1, bool) for fault in faults for name in fault.fields if name in schema}
    patient, contradictions = reconcile(answers, doubts)
    return patient, faults + [fault for _, fault in contradictions]
