"""What a file's numbers mean. A 1 is "no" beside a 2 and "yes" beside a 0, so a file has one coding for all."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from lungrisk.errors import LungRiskError
from lungrisk.patients.questions import Question
from lungrisk.patients.values import Codes, as_number, in_two_words

#: Written as no/yes, or as female/male.
CODINGS: dict[str, Codes] = {"0/1": (0, 1), "1/2": (1, 2), "2/1": (2, 1), "1/0": (1, 0)}
#: A column in which more than this share of the numbers are not 0, 1 or 2 is a scale of some other kind.
_STRAY_SHARE = 0.1
#: The 0s or 2s decide what a 1 means only if there are at least this many of them for each 1.
_DECIDING_SHARE = 0.05


class Column(NamedTuple):
    """A column as its distinct texts, so that each is read once."""

    texts: list[str]
    position: np.ndarray

    @classmethod
    def of(cls, cells: pd.Series) -> "Column":
        # A category that no row has, such as the header, is read and never used.
        position, texts = (
            (cells.cat.codes.to_numpy(), cells.cat.categories)
            if cells.dtype == "category"
            else cells.factorize()
        )
        return cls(texts.astype(str).str.normalize("NFKC").str.strip().tolist(), position)

    def numbers(self, question: Question) -> dict[float, int]:
        """How often each number occurs. Nothing if words are commoner: there a number is a slip."""
        numbers: dict[float, int] = {}
        words = 0
        for text, count in zip(
            self.texts, np.bincount(self.position, minlength=len(self.texts)).tolist(), strict=True
        ):
            if count and (number := as_number(text)) is not None:
                numbers[number] = numbers.get(number, 0) + count
            elif in_two_words(question, text.lower()) is not None:
                words += count
        return numbers if sum(numbers.values()) > words else {}


def answer_codes(columns: Mapping[str, dict[float, int]]) -> Codes | None:
    """The coding that the numbers of these yes/no columns (by header) imply, if they hold any."""

    def ambiguous(cause: str) -> LungRiskError:
        return LungRiskError(
            f"{cause}, so it is not clear which number means yes. Set the answer codes, as no/yes "
            "(--coding 0/1, 1/2 or 2/1)."
        )

    holding = {code: [header for header, numbers in columns.items() if code in numbers] for code in (0, 1, 2)}
    for header, numbers in columns.items():
        strays = [number for number in numbers if number not in holding]
        if (count := sum(numbers[n] for n in strays)) > 2 and count > _STRAY_SHARE * sum(numbers.values()):
            raise ambiguous(f"The column {header!r} looks like a scale, with values such as {strays[0]:g}")
    if holding[0] and holding[2]:
        raise ambiguous(f"The answers hold both 0 (in {holding[0][0]!r}) and 2 (in {holding[2][0]!r})")
    # In a list of ticks, a single slip must not turn every 1 into a no.
    ones, others = (
        sum(numbers.get(code, 0) for numbers in columns.values() for code in codes) for codes in ([1], [0, 2])
    )
    if others < _DECIDING_SHARE * ones:
        raise ambiguous(
            f"{'Almost the' if others else 'The'} only code in the answers is 1 (as in {holding[1][0]!r})"
        )
    return (0, 1) if holding[0] else (1, 2) if holding[2] else None


def outcome_codes(numbers: dict[float, int], answers: Codes | None) -> Codes | None:
    """The outcome follows the answers, unless its own numbers cannot be theirs: 0/1 beside 1/2 is common."""
    if answers and not ({0, 2} & set(numbers)) - set(answers):
        return answers
    return (
        (0, 1) if 0 in numbers and 2 not in numbers else (1, 2) if 2 in numbers and 0 not in numbers else None
    )
