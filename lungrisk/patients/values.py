"""One answer, from what a person typed to a number and back. Unknown is NaN; yes and male are 1."""

import math
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np

from lungrisk.errors import LungRiskError
from lungrisk.patients.questions import QUESTIONS
from lungrisk.patients.schema import OWN, THOUSANDS, Feature, Schema

Codes = tuple[int, int]

UNKNOWN_WORDS = {
    "",
    "unknown",
    "unk",
    "?",
    "-",
    "na",
    "n/a",
    ".",
    "--",
    "dk",
    "nk",
    "n/k",
    "missing",
    "not assessed",
    "not stated",
    "not applicable",
    "nan",
    "<na>",
    "null",
    "not known",
    "don't know",
    "not recorded",
    "not asked",
}
_YES_NO = dict.fromkeys(["yes", "y", "true", "t"], 1.0) | dict.fromkeys(["no", "n", "false", "f"], 0.0)
_SEX = dict.fromkeys(["m", "male", "man"], 1.0) | dict.fromkeys(["f", "female", "woman"], 0.0)
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]\d\d?)?", re.ASCII)


class BadValue(LungRiskError):
    """An answer that its question does not take."""

    def __init__(self, field: str, complaint: str) -> None:
        super().__init__(f"{field}: {complaint}")
        self.field, self.complaint = field, complaint

    def __reduce__(self) -> tuple:
        return type(self), (self.field, self.complaint)


def as_number(text: str) -> float | None:
    """A comma is a decimal one."""
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def tidied(question: Feature, numbers: Any) -> Any:
    """Numbers as the question takes them, with NaN for any that it does not. Age is in completed years."""
    low, high = question.limits
    whole = np.floor(numbers)
    accepted = (numbers >= low) & (numbers <= high) & ((numbers == whole) | (not question.is_whole))
    return np.where(accepted, whole if question.name == "age" else numbers, np.nan)


def parse(question: Feature, value: object, codes: Codes | None = None) -> float:
    """The answer as a number. `codes` are the numbers that stand for no and yes, or for female and male."""
    if value is None:
        return math.nan
    text = unicodedata.normalize("NFKC", str(value)).strip().lower()
    if text in UNKNOWN_WORDS:
        return math.nan
    if question.kind in ("yes_no", "sex"):
        if (word := (_SEX if question.kind == "sex" else _YES_NO).get(text)) is not None:
            return word
        if codes and (code := as_number(text)) in codes:
            return float(codes.index(code))
    elif level := question.level_named(text):
        return question.limits[0] + question.levels.index(level)
    elif question.kind == "number" and not (question.groups_thousands is None and THOUSANDS.fullmatch(text)):
        number = as_number(text.replace(",", "") if question.groups_thousands else text)
        if question.group == OWN and number in question.implausible:
            complaint = (
                f"{number:g} was the cohort’s code for a missing value; leave it blank if it is unknown"
            )
            raise BadValue(question.name, complaint)
        if number is not None and not math.isnan(accepted := float(tidied(question, number))):
            return accepted
    raise BadValue(question.name, f"expected {expected(question, codes)}, got {str(value)[:40]!r}")


def expected(question: Feature, codes: Codes | None = None) -> str:
    """What it takes, for a message."""
    if question.kind == "number":
        kind = "a whole number" if question.is_whole else "a number"
        return (
            "{} from {} to {}".format(kind, *question.limits) if math.isfinite(question.limits[1]) else kind
        )
    words = {"sex": ["M", "F"], "yes_no": ["yes", "no"]}.get(question.kind)
    return ", ".join([*words, *map(str, codes or ())] if words else question.levels) + " or unknown"


def in_words(name: str, value: float) -> str:
    """An answer as reports and charts show it."""
    return QUESTIONS[name].in_words(value)


def labelled(name: str, value: float) -> str:
    return QUESTIONS[name].labelled(value)


def listed(fields: Iterable[str], schema: Schema = QUESTIONS) -> str:
    """Questions' labels as the running text of a sentence."""
    labels = [schema[name].label for name in fields]
    return ", ".join(label if label.isupper() else label[0].lower() + label[1:] for label in labels)
