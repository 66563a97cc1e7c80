"""One answer, from what a person typed to a number and back. Unknown is NaN; yes and male are 1."""

import math
import numbers
import re

import numpy as np

from lungrisk.errors import LungRiskError
from lungrisk.patients.questions import QUESTIONS, Question

_UNKNOWN = {
    "",
    "unknown",
    "unk",
    "?",
    "-",
    "na",
    "n/a",
    "#n/a",
    "nan",
    "<na>",
    "null",
    "not known",
    "not asked",
}
_YES_NO = dict.fromkeys(["yes", "y", "true", "t"], 1.0) | dict.fromkeys(["no", "n", "false", "f"], 0.0)
_SEX = dict.fromkeys(["m", "male", "man"], 1.0) | dict.fromkeys(["f", "female", "woman"], 0.0)
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)", re.ASCII)


def as_number(text: str) -> float | None:
    """No answer reaches a thousand, so a comma is always a decimal one."""
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def parse(question: Question, value: object, *, one_means: float = 1.0) -> float:
    """The answer as a number. `one_means` is what a numeric 1 stands for in a two-valued question.

    With `one_means=0` the codes are 1 and 2; otherwise they are 0 and 1.
    """
    if value is None:
        return math.nan
    if isinstance(value, bool | np.bool_):
        if question.kind == "yes_no":
            return float(value)
        raise _refusal(question, value)
    text = str(value).strip().lower()
    if text in _UNKNOWN:
        return math.nan
    number = float(value) if isinstance(value, numbers.Real) and len(text) < 30 else as_number(text)
    if question.kind == "number":
        low, high = question.limits
        levels = [level.lower() for level in question.levels]
        if text in levels:
            return low + levels.index(text)
        if number is not None and low <= number <= high and (not levels or number.is_integer()):
            return float(math.floor(number)) if question.name == "age" else number
    elif text in (words := _SEX if question.kind == "sex" else _YES_NO):
        return words[text]
    elif question.kind == "yes_no" and number is not None and (code := number - 1 + one_means) in (0, 1):
        return code
    raise _refusal(question, value)


def _refusal(question: Question, value: object) -> LungRiskError:
    low, high = question.limits
    expected = {
        "yes_no": "yes, no or unknown",
        "sex": "M, F or unknown",
        "number": f"a {'whole ' * bool(question.levels)}number from {low} to {high}",
    }[question.kind]
    return LungRiskError(f"{question.name}: expected {expected}, got {str(value)[:40]!r}")


def in_words(name: str, value: float) -> str:
    """An answer as reports and charts show it."""
    question = QUESTIONS[name]
    if math.isnan(value):
        return "unknown"
    if question.levels:
        return question.levels[int(value - question.limits[0])].lower()
    if question.kind == "number":
        return f"{round(value, 1):g}"
    return (("female", "male") if question.kind == "sex" else ("no", "yes"))[int(value)]
