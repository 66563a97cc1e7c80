"""Columns that are not read, and that may hold an answer on which the advice rests."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from lungrisk.patients.reading import words
from lungrisk.patients.reading.column import Column
from lungrisk.patients.reading.headers import tokens
from lungrisk.patients.reading.layout import rows_where
from lungrisk.patients.reading.vocabulary import Vocabulary

_SAMPLE = 2000


class Suspicion(NamedTuple):
    fields: list[str]
    rows: np.ndarray


def holds_answers(cells: pd.Series) -> bool:
    """Whether a column looks like a yes/no question."""
    values = {words.tidy(text) for text in cells.head(_SAMPLE).unique()}
    given = {value for value in values if not words.is_unknown(value)}
    return bool(given) and given <= {*words.YES_NO, *words.MARKS, *"0123456789"}


def suspicions(header: str, cells: pd.Series, vocabulary: Vocabulary) -> Iterator[Suspicion]:
    """For each such question that the header or a value names, the rows that may answer it."""
    named = set(vocabulary.named_in(" ".join(tokens(header)))) | vocabulary.spellings.resembled(header)
    if holds_answers(cells):
        named |= vocabulary.spellings.abbreviated(header)
    if fields := vocabulary.behind_the_advice(named):
        filled = rows_where(cells, lambda texts: texts.str.strip() != "")
        yield Suspicion(fields, filled)

    rows = np.flatnonzero(rows_where(cells, lambda texts: texts.str.contains(vocabulary.any_cue, case=False)))
    if len(rows):
        column = Column.of(cells.iloc[rows])
        by_text = [_asserted(words.tidy(text), vocabulary) for text in column.texts.tolist()]
        for name in sorted(set().union(*by_text) - set(fields)):
            found = np.zeros(len(cells), bool)
            found[rows] = np.array([name in names for names in by_text])[column.position]
            yield Suspicion([name], found)


def _asserted(text: str, vocabulary: Vocabulary) -> set[str]:
    """The questions that free text names, other than in a phrase that is a plain denial, like "no cough"."""
    phrases = [phrase.strip() for phrase in re.split(r"[,;.]", text)]
    kept = [
        phrase
        for phrase in phrases
        if not (vocabulary.listed_answer(phrase) or "").startswith("no ")
        and words.smoking_status(phrase) != "never"
    ]
    return set(vocabulary.named_in(", ".join(kept)))
