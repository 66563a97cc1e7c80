"""Where a file's table is: its sheet, its header, and the rows that are not patients."""

import itertools
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lungrisk.errors import LungRiskError, Remedy
from lungrisk.patients.reading import words
from lungrisk.patients.reading.headers import stated_codes, tokens
from lungrisk.patients.reading.reading import Reading
from lungrisk.patients.reading.vocabulary import Vocabulary
from lungrisk.patients.sheets.grid import TOP, Book, Grid

_STARTS_WITH_A_NUMBER = re.compile(r"\s*[<>-]?\d")
_TOTAL = r"(?i)\s*((grand|sub|overall)\W?)?(totals?|average)( patients)?[\s:]*(\(.*\))?"
_MOST_NAMED = 5


@dataclass(frozen=True, eq=False)
class Sheet:
    #: A row a patient, as text. The index is the row's number in the file, as a spreadsheet shows it.
    cells: pd.DataFrame
    #: For each row, why its cells may not be where they belong, or "".
    faults: np.ndarray
    #: `Grid.typed` and `Grid.troubles`, by header. `typed` is None for text, where no cell has a type.
    typed: dict[str, pd.Series] | None
    troubles: dict[str, dict[int, str]]
    name: str
    header_rows: tuple[int, ...]
    description: str
    #: The rows under the header that are not patients: for each reason, their numbers.
    set_aside: dict[str, list[int]]
    #: Every sheet and row that holds something and is not in `cells`, in sentences.
    left_out: list[str]
    #: Whether a line near the header explains some codes, which may then not be the usual ones.
    has_key: bool


def distinct(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Names, with "(2)" and so on after each that is repeated or taken."""
    seen, result = set(taken), []
    for name in names:
        options = itertools.chain([name], (f"{name} ({count})" for count in itertools.count(2)))
        result.append(next(option for option in options if option not in seen))
        seen.add(result[-1])
    return result


def _filled(row: Sequence[str]) -> list[int]:
    return [column for column, cell in enumerate(row) if cell.strip()]


def _has_numbers(row: Sequence[str]) -> bool:
    return any(map(_STARTS_WITH_A_NUMBER.match, row))


def _sheet_name(book: Book, wanted: str | None, vocabulary: Vocabulary) -> str:
    """A sheet of notes is left out by name. Where a second one could hold patients, the user chooses."""
    if wanted in book.tops:
        return str(wanted)
    if wanted is not None and list(book.tops) != [""]:
        raise LungRiskError(
            f"There is no sheet {wanted!r}, only {', '.join(map(repr, book.tops))}.", Remedy.SHEET
        )

    def could_hold_patients(top: list[list[str]]) -> bool:
        return any(
            vocabulary.known_headers(row) > 1 or (len(_filled(row)) > 1 and _has_numbers(row)) for row in top
        )

    likely = [name for name, top in book.tops.items() if could_hold_patients(top)] or list(book.tops)
    if len(likely) > 1:
        raise LungRiskError(
            f"Several sheets could hold patients: {', '.join(map(repr, likely))}.", Remedy.SHEET
        )
    return likely[0]


def _is_header(row: Sequence[str], vocabulary: Vocabulary) -> bool:
    """Free text can name a question or two, but not the age as well."""
    named = vocabulary.roles_named(row)
    return len(named) > 1 and any(map(vocabulary.gives_age, named))


def _header_position(top: list[list[str]], vocabulary: Vocabulary) -> int:
    """The first row that names the age and a question, or else the first full row without a number."""
    fullest = max(len(_filled(row)) for row in top)

    def rank(row: list[str]) -> tuple[bool, bool, bool]:
        is_full = len(_filled(row)) > 0.6 * fullest
        return _is_header(row, vocabulary), is_full and not _has_numbers(row), is_full

    first_data = next((p for p, row in enumerate(top) if rank(row) == (False, False, True)), len(top))
    best = max(range(len(top)), key=lambda position: rank(top[position]))
    # Under a row of data, a row of words is a patient too, unless it is plainly a header.
    if (
        best > first_data
        and not _is_header(top[best], vocabulary)
        and not vocabulary.known_headers(top[best]) > 1
    ):
        return first_data
    return best


def _names(upper: Sequence[str], lower: Sequence[str], vocabulary: Vocabulary) -> list[str]:
    """One name a column, from a row of groups and the row under it. A group spans the blanks to its right."""
    names, group = [], ""
    for above, own in zip(map(str.strip, upper), map(str.strip, lower), strict=True):
        group = above or group
        matters = _asks_something(group, vocabulary) and not vocabulary.gives_age(
            vocabulary.spellings.exact(own)
        )
        names.append(f"{group}: {own}" if own and matters and group != own else own or above)
    return names


def _asks_something(group: str, vocabulary: Vocabulary) -> bool:
    """Whether a group's name changes the meaning of the columns under it. A title does not."""
    role, found = vocabulary.spellings.with_fillers(group), tokens(group)
    return role not in (None, "symptoms") or (
        found[:1] in [("family",), ("previous",), ("past",)] and "history" in found
    )


def _is_subheader(header: Sequence[str], row: Sequence[str], vocabulary: Vocabulary) -> bool:
    """It names columns that the header leaves blank. Under each group it has names, or both yes and no."""
    under = _filled(row)
    ages = [
        column for column, cell in enumerate(header) if vocabulary.gives_age(vocabulary.spellings.exact(cell))
    ]
    if set(under) <= set(_filled(header)) or {0, *ages} & set(under) or _has_numbers(row):
        return False
    groups = list(itertools.accumulate(bool(cell.strip()) for cell in header))
    for _, columns in itertools.groupby(under, groups.__getitem__):
        answers = {words.YES_NO.get(words.tidy(row[column])) for column in columns}
        if answers != {None} and not answers >= {"yes", "no"}:
            return False
    return True


def _header(grid: Grid, position: int, vocabulary: Vocabulary) -> tuple[list[str], tuple[int, ...]]:
    """The columns' names, and the positions of the one or two rows that they come from."""
    first = max(position - 1, 0)
    rows = dict(enumerate(grid.cells.iloc[first : position + 2].to_numpy().tolist(), first))
    own, above, below = rows[position], rows.get(position - 1, []), rows.get(position + 1, [])
    if _is_subheader(own, below, vocabulary):
        return _names(own, below, vocabulary), (position, position + 1)
    # A title is in the first column alone.
    if any(_filled(above)) and not _has_numbers(above):
        names = _names(above, own, vocabulary)
        if names != [cell.strip() for cell in own]:
            return names, (position - 1, position)
    return [cell.strip() for cell in own], (position,)


def rows_where(column: pd.Series, test: Callable[[pd.Series], pd.Series]) -> np.ndarray:
    """The rows whose text passes. Each of a category's texts is tested once."""
    if column.dtype != "category":
        return test(column).to_numpy(bool)
    return test(column.cat.categories.astype("str").to_series()).to_numpy(bool)[column.cat.codes]


def _faults(
    grid: Grid, body: pd.DataFrame, filled: np.ndarray, header: list[str], last_row: int
) -> np.ndarray:
    """For each row of a text file's `body`, why its cells may have slipped. Delimiters that end most rows are no fault."""
    faults = np.full(len(body), "", dtype=object)
    if grid.widths is None:
        return faults
    widths, header_width = grid.widths[last_row:], int(grid.widths[last_row - 1])
    named = max(_filled(header), default=0) + 1
    header_width = max(header_width, named)
    usual = int(np.bincount(widths[widths >= header_width], minlength=1).argmax())
    faults[widths < named] = (
        "the row has fewer cells than the header, so its answers may be missing or out of place"
    )
    too_long = (widths > max(header_width, usual)) | filled[header_width:].any(axis=0)
    faults[too_long] = "the row has more cells than the header, so its answers may be out of place"
    if delimiter := grid.quoted_delimiter:
        rows_within = rf"(?s)^(?=.*[\r\n])(?:[^{delimiter}]*[{delimiter}]){{{named - 1}}}"
        for _, column in body.items():
            broken = np.flatnonzero(rows_where(column, lambda texts: texts.str.contains("[\r\n]")))
            swallowed = [row for row in broken if re.match(rows_within, column.iloc[row])]
            faults[swallowed] = (
                "a quoted cell runs over what look like other patients' rows; check its quotes"
            )
    return faults


def _not_patients(
    body: pd.DataFrame, filled: np.ndarray, header: Sequence[str], vocabulary: Vocabulary
) -> dict[str, list[int]]:
    """The rows that repeat the header or add the others up. Under a different header, every row would be misread."""
    first = body.iloc[:, int(filled.any(axis=1).argmax())]
    totals = body.index[rows_where(first, lambda texts: texts.str.fullmatch(_TOTAL))].tolist()
    ages = r"(?i)\W*(age|dob|d\.o\.b|date of birth|patient age)\b.*"
    suspects = np.logical_or.reduce(
        [rows_where(c, lambda texts: texts.str.fullmatch(ages)) for _, c in body.items()]
    )
    own, repeats = list(map(words.tidy, header)), []
    for number, row in zip(body.index[suspects], body[suspects].to_numpy().tolist(), strict=True):
        if list(map(words.tidy, row)) == own:
            repeats.append(number)
        elif _is_header(row, vocabulary) and not _has_numbers(row):
            raise LungRiskError(
                f"Row {number} is a second header, with other columns than the first. Save each table as a file of its own."
            )
    return {
        reason: rows
        for reason, rows in {"a row of totals": totals, "the header again": repeats}.items()
        if rows
    }


def _rows_named(numbers: Sequence[int]) -> str:
    more = f" and {len(numbers) - _MOST_NAMED:,} more" if len(numbers) > _MOST_NAMED else ""
    return f"{'row' if len(numbers) == 1 else 'rows'} {', '.join(map(str, numbers[:_MOST_NAMED]))}{more}"


def find_sheet(book: Book, reading: Reading, vocabulary: Vocabulary) -> Sheet:
    grid = book.grid(name := _sheet_name(book, reading.sheet, vocabulary))
    filled = np.array(
        [rows_where(column, lambda texts: texts.str.strip() != "") for _, column in grid.cells.items()]
    )
    in_use = np.flatnonzero(filled.any(axis=0))
    if not len(in_use):
        raise LungRiskError("The file is empty.")
    if reading.header_row is None:
        top = in_use[:TOP]
        position = int(top[_header_position(grid.cells.iloc[top].to_numpy().tolist(), vocabulary)])
    elif (position := reading.header_row - 1) not in in_use:
        raise LungRiskError(f"Row {reading.header_row} is empty, so it is not the header.", Remedy.HEADER_ROW)
    header, positions = _header(grid, position, vocabulary)
    last_row = positions[-1] + 1
    body, filled = grid.cells.iloc[last_row:], filled[:, last_row:]
    if not filled.any():
        raise LungRiskError("The file has no rows under its header.")

    set_aside = _not_patients(body, filled, grid.cells.iloc[position].tolist(), vocabulary)
    rows = filled.any(axis=0) & ~body.index.isin([row for numbers in set_aside.values() for row in numbers])
    if not rows.any():
        raise LungRiskError("The file has no patients under its header.")
    kept = [column for column, text in enumerate(header) if text or filled[column].any()]
    names = dict(zip(kept, distinct(header[c] or f"column {c + 1}" for c in kept), strict=True))
    cells = (body if rows.all() else body[rows])[kept].rename(columns=names)

    near_header = (
        grid.cells.iloc[[*in_use[in_use < positions[0]][-TOP:], *in_use[in_use >= last_row][:1]]]
        .to_numpy()
        .tolist()
    )
    near_header = [row for row in near_header if "=" in "".join(row) or len(_filled(row)) <= 2]
    above = (in_use[in_use < positions[0]] + 1).tolist()
    reasons = ({"above the header": above} if above else {}) | set_aside
    left_out = [f"Left out {_rows_named(numbers)}: {reason}." for reason, numbers in reasons.items()]
    if others := [repr(other) for other in book.tops if other != name]:
        left_out.append(
            f"Left out the other {'sheet' if len(others) == 1 else 'sheets'}: {', '.join(others)}."
        )
    return Sheet(
        cells,
        _faults(grid, body, filled, header, last_row)[rows],
        None if grid.typed is None else {names[c]: held for c, held in grid.typed.items() if c in names},
        {names[column]: causes for column, causes in grid.troubles.items() if column in names},
        name,
        tuple(position + 1 for position in positions),
        grid.description,
        set_aside,
        left_out,
        any(stated_codes(" ".join(row))[1] for row in near_header),
    )
