"""Applying a reading: from a sheet to answers. Whatever is not understood is a doubt, and its row says why."""

import datetime
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from lungrisk.errors import Remedy
from lungrisk.patients.answers import Answers, Patients, reconcile
from lungrisk.patients.body import body_mass_index
from lungrisk.patients.questions import QUESTIONS, SYMPTOM_FIELDS
from lungrisk.patients.reading import suspects, words
from lungrisk.patients.reading.column import Column
from lungrisk.patients.reading.layout import Sheet, find_sheet, rows_where
from lungrisk.patients.reading.proposal import Open, Proposal, propose
from lungrisk.patients.reading.reading import UNCLEAR, ColumnReading, Hints, Reading
from lungrisk.patients.reading.roles import DOUBT, Number, Role
from lungrisk.patients.reading.vocabulary import IDENTIFIER, PATIENT_FILES, Vocabulary, role_of
from lungrisk.patients.schema import THOUSANDS, Feature
from lungrisk.patients.sheets import open_book
from lungrisk.patients.values import listed, tidied

#: An unread column may say more about these, whatever the answer that was read.
_NEVER_SETTLED = ("age", "nodule")


class Outcomes(NamedTuple):
    #: 1, 0 or NaN.
    values: np.ndarray
    #: For each row, what is wrong with its outcome, or "".
    problems: np.ndarray


@dataclass(frozen=True, eq=False)
class PatientFile:
    sheet: Sheet
    reading: Reading
    vocabulary: Vocabulary
    patients: Patients
    #: For each row, what is wrong with the cells that were read, or "".
    faults: np.ndarray
    #: The same, followed by any column that was not read and may matter.
    problems: np.ndarray
    outcomes: Outcomes | None
    warnings: list[Open]
    #: By field, the rows whose own cell for it was not understood, or is contradicted.
    bad_cells: dict[str, np.ndarray]

    def has_bad_cell(self, fields: Iterable[str]) -> np.ndarray:
        return Patients(self.answers, self.bad_cells).doubtful(fields)

    def __len__(self) -> int:
        return len(self.problems)

    @property
    def answers(self) -> Answers:
        return self.patients.answers

    @cached_property
    def own_headers(self) -> list[str]:
        """The user's columns: those that are not simply the answers to a question."""
        return [header for header, how in self.reading.columns.items() if how.role not in QUESTIONS]

    @property
    def identifier(self) -> str | None:
        return next((header for header, how in self.reading.columns.items() if how.role == IDENTIFIER), None)

    def notes(self, with_kept: bool = True) -> list[str]:
        """How the file was read."""
        columns, roles = self.reading.columns, self.vocabulary.roles
        read = {header: how for header, how in columns.items() if how.role in roles}
        notes = [
            f"Read {len(self):,} rows and {len(read)} columns from {self.sheet.description}.",
        ]
        exact = self.vocabulary.spellings.exact
        if loose := [f"{h} as {how.role}" for h, how in read.items() if exact(h) != how.role]:
            notes.append(f"Read {', '.join(loose)}.")
        by_codes = defaultdict(list)
        for header, how in read.items():
            by_codes[
                " and ".join(f"{v} is {a}" for v, a in sorted(how.values.items()) if a != UNCLEAR)
            ].append(header)
        for meanings, headers in by_codes.items():
            if meanings:
                notes.append(
                    f"In {', '.join(headers) if len(headers) < 4 else f'{len(headers)} columns'}, {meanings}."
                )
        if (kept := [header for header in columns if header not in read]) and with_kept:
            notes.append(f"Not read, only kept: {', '.join(kept)}.")
        return notes


def add_problem(problems: np.ndarray, rows: np.ndarray, messages: str | np.ndarray) -> None:
    earlier = problems[rows]
    problems[rows] = np.where(earlier == "", "", earlier + "; ") + messages


class _Read(NamedTuple):
    """One column, with an entry for each of its distinct texts."""

    #: By field: a value, NaN or `DOUBT`.
    values: dict[str, np.ndarray]
    complaints: np.ndarray


def _complaint(role: Role, item: str, text: str) -> str:
    if item.startswith("#"):
        return f"the cell holds the spreadsheet error {text}"
    if (
        isinstance(role, Number)
        and item.replace(".", "").isdigit()
        and not np.isnan(tidied(role.feature, float(item)))
    ):
        return f"{item} is implausible, and may be a code for a missing value"
    return f"expected {role.expected}, got {(text if words.tidy(text) == item else item)[:40]!r}"


def _read_column(
    column: Column, role: Role, how: ColumnReading, on: datetime.date, vocabulary: Vocabulary
) -> _Read:
    count = len(column.texts)
    if isinstance(role, Number) and role.feature.groups_thousands:
        column = Column(column.texts.str.replace(",", ""), column.position)
    values: dict[str, np.ndarray] = defaultdict(lambda: np.full(count, np.nan))
    complaints, left = np.full(count, "", dtype=object), np.ones(count, bool)
    if isinstance(role, Number) and role.is_plain:
        # A column can have a million distinct numbers, so the plain ones are read together.
        plain = column.texts.where(column.texts.str.fullmatch(r"-?\d+([.,]\d+)?([eE][+-]?\d+)?"), "nan")
        numbers = plain.str.replace(",", ".").astype(float).to_numpy()
        special = [
            *role.feature.implausible,
            *(float(v) for v in how.values if v.replace(".", "", 1).isdecimal()),
        ]
        values[role.name] = np.where(np.isin(numbers, special), np.nan, tidied(role.feature, numbers))
        left = np.isnan(values[role.name])
        if role.feature.groups_thousands is None:
            unsure = np.asarray(column.texts.str.strip().str.fullmatch(THOUSANDS.pattern))
            values[role.name][unsure], left[unsure] = DOUBT, False
            complaints[unsure] = (
                "its comma could mark thousands or decimals; write it with a point, or with neither"
            )
    for position, text in zip(np.flatnonzero(left).tolist(), column.texts[left].tolist(), strict=True):
        meaning: dict[str, float] = {}
        for item in role.items(words.tidy(text)):
            answer = role.answer(item, how, on)
            found = dict(role.meaning(answer))
            if answer == UNCLEAR:
                # "Coughing blood" under Cough puts haemoptysis in doubt too.
                found |= dict.fromkeys(vocabulary.named_in(item), DOUBT)
                complaints[position] = complaints[position] or _complaint(role, item, text.strip())
            # Within one cell a yes stands, and then a doubt.
            for name, value in found.items():
                meaning[name] = max(value, meaning.get(name, value), key=lambda v: (v == 1, v == DOUBT))
        for name, value in meaning.items():
            values[name][position] = value
    return _Read(dict(values), complaints)


def read_feature(sheet: Sheet, header: str, feature: Feature) -> tuple[np.ndarray, np.ndarray]:
    """One column as a feature that no reading names: its values, and the rows that were not understood."""
    column = Column.of(sheet.cells[header])
    read = _read_column(column, role_of(feature), ColumnReading(), datetime.date.today(), PATIENT_FILES)
    values = read.values.get(feature.name, np.full(len(column.texts), np.nan))[column.position]
    bad = (values == DOUBT) | sheet.cells.index.isin(sheet.troubles.get(header, ()))
    return np.where(bad, np.nan, values), bad


class _Gathered:
    """The answers of the columns read so far."""

    def __init__(self, sheet: Sheet, vocabulary: Vocabulary, on: datetime.date) -> None:
        self.sheet, self.vocabulary, self.on = sheet, vocabulary, on
        self.answers: Answers = {}
        self.doubts: dict[str, np.ndarray] = {}
        self.problems = np.full(len(sheet.cells), "", dtype=object)
        #: By field, the first column that answers it.
        self.headers: dict[str, str] = {}

    def doubt(self, name: str, rows: np.ndarray) -> None:
        if rows.any():
            self.doubts[name] = self.doubts.get(name, False) | rows

    def add_column(self, header: str, how: ColumnReading) -> None:
        role, column = self.vocabulary.roles[str(how.role)], Column.of(self.sheet.cells[header])
        read = _read_column(column, role, how, self.on, self.vocabulary)
        bad = (read.complaints != "")[column.position]
        if troubles := self.sheet.troubles.get(header):
            troubled = self.sheet.cells.index.isin(troubles)
            causes = [f"{header}: {troubles[row]}" for row in self.sheet.cells.index[troubled]]
            add_problem(self.problems, troubled, np.array(causes, dtype=object))
            bad &= ~troubled
            for name in role.fields:
                self.doubt(name, troubled)
        add_problem(self.problems, bad, (f"{header}: " + read.complaints)[column.position[bad]])
        for name, values in read.values.items():
            if (in_doubt := values == DOUBT).any():
                self.doubt(name, in_doubt[column.position])
            is_number = isinstance(role, Number) and name in role.fields
            known = np.where(in_doubt, np.nan, values).astype(float if is_number else np.float32)
            self._combine(name, header, known[column.position])

    def _combine(self, name: str, header: str, values: np.ndarray) -> None:
        first = self.headers.setdefault(name, header)
        if name not in self.answers:
            self.answers[name] = values
            return
        clash = abs(self.answers[name] - values) > 0
        add_problem(self.problems, clash, f"{header} contradicts {first}")
        self.doubt(name, clash)
        self.answers[name] = np.where(clash, np.nan, np.fmax(self.answers[name], values))

    def add_bmi(self) -> None:
        if {"height", "weight"} & self.vocabulary.schema.keys():  # They are a site's own features.
            return
        height, weight = self.answers.pop("height", None), self.answers.pop("weight", None)
        in_doubt = [self.doubts.pop(name) for name in ("height", "weight") if name in self.doubts]
        if height is None or weight is None:
            return
        bmi = body_mass_index(height, weight, imperial=False).round(1)
        accepted = tidied(self.vocabulary.schema["bmi"], bmi)
        impossible = np.isnan(accepted) & ~np.isnan(bmi)
        add_problem(self.problems, impossible, "the height and weight give an impossible BMI")
        self.doubt("bmi", np.logical_or.reduce([impossible, *in_doubt]))
        self._combine("bmi", self.headers["weight"], accepted)

    def require(self, name: str) -> np.ndarray:
        """Returns the rows in which it is blank."""
        blank = np.isnan(self.answers[name]) & ~self.doubts.get(name, np.False_)
        add_problem(self.problems, blank, f"{self.headers[name]}: an {name} is required")
        self.doubt(name, blank)
        return blank


def apply_reading(sheet: Sheet, proposal: Proposal, on: datetime.date, vocabulary: Vocabulary) -> PatientFile:
    reading, count = proposal.settled(), len(sheet.cells)
    gathered, outcome = _Gathered(sheet, vocabulary, on), _Gathered(sheet, vocabulary, on)
    gathered.problems = sheet.faults.copy()
    for header, how in reading.columns.items():
        if how.role in vocabulary.roles:
            (outcome if how.role == vocabulary.outcome.name else gathered).add_column(header, how)
    gathered.add_bmi()
    unanswered = dict.fromkeys(vocabulary.schema, np.broadcast_to(np.float32(np.nan), count))
    ages = (header for header, how in reading.columns.items() if vocabulary.gives_age(how.role))
    gathered.headers.setdefault("age", next(ages, "age"))
    gathered.answers = unanswered | gathered.answers
    no_age = gathered.require("age")
    patients, contradictions = reconcile(gathered.answers, gathered.doubts)
    for rows, fault in contradictions:
        add_problem(gathered.problems, rows, fault.worded({}))

    bad_cells = dict(patients.doubts) | {"age": patients.doubtful(["age"]) & ~no_age}

    # These doubts are added last, since no other answer settles them.
    gathered.doubts, faults, warnings = (
        dict(patients.doubts),
        gathered.problems.copy(),
        list(proposal.warnings),
    )
    for name in {*gathered.headers, *SYMPTOM_FIELDS} & vocabulary.schema.keys():
        gathered.doubt(name, sheet.faults != "")
    for header, how in reading.columns.items():
        if how.role in (None, IDENTIFIER, vocabulary.outcome.name):
            warnings += _look_into(header, gathered, patients.answers, is_unread=how.role is None)
    values = outcome.answers.get(vocabulary.outcome.name, unanswered["age"])
    outcomes = (
        Outcomes(values, outcome.problems)
        if any(how.role == vocabulary.outcome.name for how in reading.columns.values())
        else None
    )
    patients = Patients(patients.answers, gathered.doubts)
    return PatientFile(
        sheet, reading, vocabulary, patients, faults, gathered.problems, outcomes, warnings, bad_cells
    )


def _look_into(header: str, gathered: _Gathered, answers: Answers, is_unread: bool) -> list[Open]:
    """Put in doubt whatever a column that gives no answers may hold, and say so."""
    cells, named = gathered.sheet.cells[header], list[str]()
    vocabulary, found = gathered.vocabulary, list[suspects.Suspicion]()
    if is_unread:
        found += suspects.by_header(header, cells, answers, vocabulary)
        found += suspects.by_unit(cells, answers)
        found += suspects.by_age(header, cells, answers, gathered.on, vocabulary)
    for fields, rows in [*found, *suspects.by_values(cells, vocabulary)]:
        if not rows.any() or set(fields) <= set(named):
            continue
        unsettled = {name: rows & ((answers[name] != 1) | (name in _NEVER_SETTLED)) for name in fields}
        for name in fields:
            gathered.doubt(name, unsettled[name])
        problem = f"{header} is not read, and may answer {listed(fields)}"
        add_problem(gathered.problems, np.logical_or.reduce(list(unsettled.values())), problem)
        named += fields
    if named:
        # An error cell in such a column could have held any of the same.
        lost = rows_where(cells, lambda texts: texts.str.match(r"#(N/A|[A-Z/0]+[!?])"))
        lost = lost | cells.index.isin(gathered.sheet.troubles.get(header, ()))
        for name in named:
            gathered.doubt(name, lost & (answers[name] != 1))
        add_problem(gathered.problems, lost, f"{header} is not read, and its cell is in error")
        message = f"The column {header!r} is not read, and may answer: {listed(named)}."
    elif is_unread and suspects.holds_answers(cells):
        message = f"The column {header!r} looks like a question, but is not read."
    else:
        return []
    return [Open(message, Remedy.COLUMN, (header,))]


def read_cells(source: Path | bytes) -> pd.DataFrame:
    """Any table as text under its headers, from the same kinds of file."""
    return find_sheet(open_book(source, PATIENT_FILES.known_headers), Reading(), PATIENT_FILES).cells


def read_patients(
    source: Path | bytes,
    given: Reading | None = None,
    hints: Hints | None = None,
    needs_outcome: bool = False,
    vocabulary: Vocabulary = PATIENT_FILES,
) -> PatientFile:
    """Every step at once. The error names the first thing that the file, `given` and `hints` leave open."""
    given, hints = given or Reading(), hints or Hints()
    sheet = find_sheet(open_book(source, vocabulary.known_headers, given.encoding), given, vocabulary)
    return apply_reading(sheet, propose(sheet, given, hints, vocabulary, needs_outcome), hints.on, vocabulary)
