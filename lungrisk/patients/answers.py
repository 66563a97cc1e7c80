"""The gate that every patient passes, whether from the form, a file or Python.

Patients are held as columns, so that one piece of logic serves one patient and a million.
"""

import difflib
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from lungrisk.errors import LungRiskError
from lungrisk.patients.questions import QUESTIONS, SURVEY
from lungrisk.patients.values import parse

#: For every question, an array with a value a patient. Unknown is NaN.
Answers = dict[str, np.ndarray]


class Conflict(NamedTuple):
    rows: np.ndarray
    fields: tuple[str, ...]
    message: str


def reconcile(answers: Answers) -> list[Conflict]:
    """Blank the answers that contradict each other, and fill in those that others imply, in place."""
    a = answers
    history = ("cigarettes_per_day", "years_smoked", "years_quit")
    never, current = a["ever_smoked"] == 0, a["smoking"] == 1
    # fmt: off
    checks = [
        Conflict(current & never, ("smoking", "ever_smoked"), "smoking is yes, but ever_smoked is no"),
        Conflict(current & (a["years_quit"] > 0), ("years_quit",),
                 "smoking is yes, but years_quit is above zero"),
        *(Conflict(never & (a[name] > 0), ("ever_smoked", name),
                   f"ever_smoked is no, but {name} is above zero") for name in history),
        Conflict((current | (a["ever_smoked"] == 1)) & (a["cigarettes_per_day"] == 0),
                 ("cigarettes_per_day",), "cigarettes_per_day must be above zero for someone who has smoked"),
        Conflict(np.fmax(a["years_smoked"], 0) + np.fmax(a["years_quit"], 0) > a["age"],
                 ("years_smoked", "years_quit"), "years_smoked and years_quit add up to more than the age"),
    ]
    # fmt: on
    # A history whose years do not add up still shows that the patient has smoked.
    smoked = ((a[history[0]] > 0) | (a[history[1]] > 0) | (a[history[2]] > 0) | current) & ~never
    conflicts = [check for check in checks if check.rows.any()]
    for conflict in conflicts:
        for name in conflict.fields:
            a[name] = np.where(conflict.rows, np.nan, a[name])

    a["ever_smoked"] = np.where(smoked, 1, a["ever_smoked"])
    a["smoking"] = np.where((a["ever_smoked"] == 0) | (a["years_quit"] > 0), 0, a["smoking"])
    return conflicts


def one_patient(given: Mapping[str, object]) -> Answers:
    """Validate one patient's answers. The error names the field at fault."""
    if not isinstance(given, Mapping):
        raise LungRiskError(f"Expected a mapping from field to answer, got {type(given).__name__}.")
    for name in given:
        if name not in QUESTIONS:
            near = difflib.get_close_matches(str(name).lower(), QUESTIONS, n=1)
            raise LungRiskError(f"Unknown field {name!r}." + (f" Did you mean {near[0]!r}?" if near else ""))
    # In Python 0 and 1 are False and True, but they say nothing about sex.
    values = np.array(
        [[parse(q, given.get(name), None if name == "sex" else (0, 1))] for name, q in QUESTIONS.items()]
    )
    answers = dict(zip(QUESTIONS, values, strict=True))
    if conflicts := reconcile(answers):
        raise LungRiskError("Contradictory answers: " + "; ".join(c.message for c in conflicts) + ".")
    return answers


def survey_matrix(answers: Answers) -> np.ndarray:
    """The model's inputs, of shape (patients, 15)."""
    return np.array([answers[name] for name in SURVEY], dtype=np.float32).T
