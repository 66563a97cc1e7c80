"""From a file's table to validated answers, with each bad value reported on its own row."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from lungrisk.errors import LungRiskError
from lungrisk.patients.answers import Answers, Patients, reconcile
from lungrisk.patients.codes import CODINGS, Column, answer_codes, outcome_codes
from lungrisk.patients.headers import FIELDS, field_for, is_identifier, looks_like_a_question, recognised
from lungrisk.patients.questions import OUTCOME, QUESTIONS, Question
from lungrisk.patients.sheets import Sheet
from lungrisk.patients.values import BadValue, Codes, parse, tidied

#: A smoking status answers both (smoking, ever_smoked), whichever of the two columns holds it.
_STATUSES = {
    **dict.fromkeys(["never", "never smoker", "never smoked"], (0, 0)),
    **dict.fromkeys(["former", "former smoker", "ex", "ex smoker", "exsmoker", "past", "previous"], (0, 1)),
    **dict.fromkeys(["current", "current smoker", "smoker"], (1, 1)),
    **dict.fromkeys(["non smoker", "nonsmoker"], (0, np.nan)),
}
_MOST_SUSPECTS = 2000
_SMOKING = ("smoking", "ever_smoked")


@dataclass(frozen=True)
class Choices:
    """What the user has settled about a file."""

    #: From a header to its field, or to None for a column that is only to be kept.
    columns: Mapping[str, str | None] = field(default_factory=dict)
    #: Keys of `CODINGS`.
    coding: str | None = None
    sex_coding: str | None = None


@dataclass(frozen=True, eq=False)
class PatientFile:
    sheet: Sheet
    #: From a field to the header of its column.
    headers: dict[str, str]
    patients: Patients
    #: For each row, what is wrong with it, or "".
    problems: np.ndarray
    codes: Codes | None
    #: How the file was read, and the columns that were not although they look like questions.
    notes: list[str]
    warnings: list[str]

    def __len__(self) -> int:
        return len(self.problems)

    @property
    def answers(self) -> Answers:
        return self.patients.answers

    @property
    def other_columns(self) -> pd.DataFrame:
        return self.sheet.cells.drop(columns=[h for name, h in self.headers.items() if name in QUESTIONS])

    @property
    def identifier(self) -> str | None:
        """The header of the user's column that names the patient."""
        return next(filter(is_identifier, self.other_columns), None)

    def outcomes(self) -> tuple[np.ndarray, np.ndarray, Codes | None]:
        """Each row's outcome, the problems with any bad outcomes added, and the codes if it is in numbers."""
        if OUTCOME.name not in self.headers:
            raise LungRiskError(
                "There is no outcome column. Name it lung_cancer, or say which it is (--column)."
            )
        header, problems = self.headers[OUTCOME.name], self.problems.copy()
        column = Column.of(self.sheet.cells[header])
        numbers = column.numbers(OUTCOME)
        codes = outcome_codes(numbers, self.codes) if numbers else None
        return _values(OUTCOME, header, column, codes, problems), problems, codes


def fields_by_header(sheet: Sheet, chosen: Mapping[str, str | None]) -> dict[str, str | None]:
    for header, name in chosen.items():
        if header not in sheet.cells:
            raise LungRiskError(f"The file has no column {header!r}.")
        if name and name not in FIELDS:
            raise LungRiskError(f"Unknown field {name!r}. Choose from {', '.join(FIELDS)}.")
    return {h: chosen[h] if h in chosen else field_for(re.sub(r" \(\d+\)$", "", h)) for h in sheet.cells}


def _headers(sheet: Sheet, chosen: Mapping[str, str | None]) -> dict[str, str]:
    headers: dict[str, str] = {}
    for header, name in fields_by_header(sheet, chosen).items():
        if name and headers.setdefault(name, header) != header:
            raise LungRiskError(
                f"The columns {headers[name]!r} and {header!r} both look like {name}. "
                f"Set one of them to be only kept (--column '{header}=')."
            )
    if "age" not in headers or not headers.keys() - {"age", "sex", OUTCOME.name}:
        lacking = "no column is the age" if "age" not in headers else "no column is one of the questions"
        found = ", ".join(repr(header[:30]) for header in sheet.cells.columns[:8])
        raise LungRiskError(
            f"This does not look like a patient file: {lacking}. Its columns start {found}. "
            "If it is one, say what each column holds (--column 'HEADER=age')."
        )
    return headers


def read_patients(sheet: Sheet, choices: Choices | None = None) -> PatientFile:
    choices = choices or Choices()
    headers = _headers(sheet, choices.columns)
    columns = {name: Column.of(sheet.cells[header]) for name, header in headers.items() if name in QUESTIONS}
    numbers = {
        n: column.numbers(QUESTIONS[n]) for n, column in columns.items() if QUESTIONS[n].kind != "number"
    }
    if numbers.pop("sex", None) and not choices.sex_coding:
        raise LungRiskError(
            f"The column {headers['sex']!r} holds numbers, so it is not clear which sex is which. "
            "Set the sex codes, as female/male (--sex-coding 0/1, 1/0, 1/2 or 2/1)."
        )
    codes = (
        CODINGS[choices.coding]
        if choices.coding
        else answer_codes({headers[n]: c for n, c in numbers.items()})
    )
    sex_codes = CODINGS.get(choices.sex_coding or "")

    problems = sheet.faults.copy()
    answers = dict.fromkeys(QUESTIONS, np.broadcast_to(np.float32(np.nan), len(problems)))
    for name, column in columns.items():
        own_codes = sex_codes if name == "sex" else codes if choices.coding or numbers.get(name) else None
        answers[name] = _values(QUESTIONS[name], headers[name], column, own_codes, problems)
    _refuse_second_header(sheet, problems)
    _apply_statuses(answers, columns, problems)
    patients, contradictions = reconcile(answers, {})
    for rows, fault in contradictions:
        add_problem(problems, rows, fault.worded({}))
    patients = Patients(patients.answers, dict.fromkeys(QUESTIONS, problems != ""))

    kept = [header for header in sheet.cells if header not in headers.values()]
    notes = [f"Read {len(problems):,} rows and {len(columns)} questions from {sheet.description}."]
    notes += ["{} is no and {} is yes.".format(*codes)] if codes else []
    notes += ["{} is female and {} is male.".format(*sex_codes)] if sex_codes else []
    notes += [f"The outcome is {headers[OUTCOME.name]}."] if OUTCOME.name in headers else []
    notes += [f"Not read, only kept: {', '.join(kept)}."] if kept else []
    warnings = [
        f"The column {header!r} looks like a question, but was not read. Say what it holds (--column)."
        for header in kept
        if header not in choices.columns
        and (looks_like_a_question(header) or _holds_yes_and_no(sheet.cells[header]))
    ]
    return PatientFile(sheet, headers, patients, problems, codes, notes, warnings)


def _refuse_second_header(sheet: Sheet, problems: np.ndarray) -> None:
    """Below a header with its columns in another order, every row would be misread."""
    own = [field_for(header) for header in sheet.cells]
    suspects = sheet.cells.iloc[np.flatnonzero(problems != "")[:_MOST_SUSPECTS]]
    for number, cells in zip(suspects.index, suspects.to_numpy(), strict=True):
        if recognised(cells) > 1 and [field_for(cell) for cell in cells] != own:
            raise LungRiskError(
                f"Row {number} is a second header, with other columns than the first. Save each table as a file of its own."
            )


def _holds_yes_and_no(cells: pd.Series) -> bool:
    texts = {text.strip().lower() for text in cells.head(_MOST_SUSPECTS).unique()} - {""}
    return bool(texts) and texts <= {"yes", "no", "y", "n", "true", "false", "unknown"}


def add_problem(problems: np.ndarray, rows: np.ndarray, messages: str | np.ndarray) -> None:
    earlier = problems[rows]
    problems[rows] = np.where(earlier == "", "", earlier + "; ") + messages


def _status(text: str) -> tuple[float, float]:
    return _STATUSES.get(text.lower().replace("-", " ").replace("_", " "), (np.nan, np.nan))


def _values(
    question: Question, header: str, column: Column, codes: Codes | None, problems: np.ndarray
) -> np.ndarray:
    """The column's answers. A bad one is unknown, and is added to `problems`."""
    values = np.full(len(column.texts), np.nan, np.float32)
    if question.kind == "number":
        texts = pd.Series(column.texts, dtype="str").str.replace(",", ".")
        values = tidied(question, pd.to_numeric(texts, errors="coerce").to_numpy(float))
    messages = np.full(len(values), "", dtype=object)
    for position in np.flatnonzero(np.isnan(values)):
        text = column.texts[position]
        try:
            is_status = question.name in _SMOKING and _status(text)[0] in (0, 1)
            values[position] = np.nan if is_status else parse(question, text, codes)
        except BadValue as error:
            messages[position] = f"{header}: {error.complaint}"
        if question.name == "age" and np.isnan(values[position]) and not messages[position]:
            messages[position] = f"{header}: an age is required"
    bad = (messages != "")[column.position]
    add_problem(problems, bad, messages[column.position[bad]])
    return values[column.position]


def _apply_statuses(answers: Answers, columns: Mapping[str, Column], problems: np.ndarray) -> None:
    for column in (columns[name] for name in _SMOKING if name in columns):
        statuses = np.array([_status(text) for text in column.texts], dtype=np.float32)[column.position]
        for name, stated in zip(_SMOKING, statuses.T, strict=True):
            clash = abs(answers[name] - stated) == 1
            add_problem(problems, clash, f"the smoking status contradicts {name}")
            answers[name] = np.where(clash, np.nan, np.fmax(answers[name], stated))
