"""Columns that are not read, and that may hold an answer on which the advice rests."""

import datetime
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from lungrisk.patients.answers import Answers
from lungrisk.patients.questions import ADVICE_AGES
from lungrisk.patients.reading import words
from lungrisk.patients.reading.column import Column
from lungrisk.patients.reading.headers import tokens
from lungrisk.patients.reading.layout import rows_where
from lungrisk.patients.reading.reading import ColumnReading
from lungrisk.patients.reading.vocabulary import Vocabulary

_SAMPLE = 2000
#: A platelet count within these, in thousands per microlitre, is not thrombocytosis.
_PLATELETS = (10, 400)


class Suspicion(NamedTuple):
    fields: list[str]
    rows: np.ndarray


def holds_answers(cells: pd.Series) -> bool:
    """Whether a column looks like a yes/no question."""
    values = {words.tidy(text) for text in cells.head(_SAMPLE).unique()}
    given = {value for value in values if not words.is_unknown(value)}
    return bool(given) and given <= {*words.YES_NO, *words.MARKS, *"0123456789"}


def by_header(header: str, cells: pd.Series, answers: Answers, vocabulary: Vocabulary) -> Iterator[Suspicion]:
    """Every filled row of a column whose header names such a question, or that has answers and no header."""
    named = set(vocabulary.named_in(" ".join(tokens(header)))) | vocabulary.spellings.resembled(header)
    if holds_answers(cells):
        named |= (
            {"symptoms"} if re.fullmatch(r"column \d+", header) else vocabulary.spellings.abbreviated(header)
        )
    fields = vocabulary.behind_the_advice(named & vocabulary.roles.keys())
    if not fields:
        return
    rows = rows_where(cells, lambda texts: texts.str.strip() != "")
    if fields == ["ever_smoked"]:  # Dates, advice and passive smoking do not put a stated history in doubt.
        rows = rows & np.isnan(answers["ever_smoked"])
    if fields == ["thrombocytosis"]:
        rows = rows & ~rows_where(
            cells, lambda texts: pd.to_numeric(texts, errors="coerce").between(*_PLATELETS)
        )
    yield Suspicion(fields, rows)


def by_age(
    header: str, cells: pd.Series, answers: Answers, on: datetime.date, vocabulary: Vocabulary
) -> Iterator[Suspicion]:
    """The rows in which a second age, or a date of birth, reaches a threshold that the age does not."""
    if vocabulary.gives_age(name := vocabulary.spellings.with_fillers(header)):
        role, column, how = vocabulary.roles[str(name)], Column.of(cells), ColumnReading(date_order="dmy")
        meanings = (role.meaning(role.answer(words.tidy(text), how, on)) for text in column.texts.tolist())
        other = np.array([meaning.get("age", 0) for meaning in meanings])[column.position]
        if (rows := np.digitize(other, ADVICE_AGES) > np.digitize(answers["age"], ADVICE_AGES)).any():
            yield Suspicion(["age"], rows)


def by_unit(cells: pd.Series, answers: Answers) -> Iterator[Suspicion]:
    """The rows in which a nodule's size stands beside a cell that says "cm"."""
    if (has_size := answers["nodule_mm"] > 0).any():
        yield Suspicion(
            ["nodule_mm"], has_size & rows_where(cells, lambda texts: texts.str.strip().str.lower() == "cm")
        )


def by_values(cells: pd.Series, vocabulary: Vocabulary) -> Iterator[Suspicion]:
    """For each such question, the rows whose text names it."""
    rows = np.flatnonzero(rows_where(cells, lambda texts: texts.str.contains(vocabulary.any_cue, case=False)))
    if len(rows):
        column = Column.of(cells.iloc[rows])
        by_text = [_asserted(words.tidy(text), vocabulary) for text in column.texts.tolist()]
        for name in sorted(set().union(*by_text)):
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
