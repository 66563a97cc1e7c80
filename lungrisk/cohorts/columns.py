"""What kind of feature one of a site's own columns is."""

import math
from collections import Counter

import pandas as pd

from lungrisk.patients.reading import words
from lungrisk.patients.reading.column import Column
from lungrisk.patients.schema import OTHER, OWN, THOUSANDS, Feature
from lungrisk.patients.values import as_number
from lungrisk.prose import sentence

#: Of a column's filled cells, this share must be of one kind. The rest are bad cells.
_NEARLY_ALL = 0.95
#: A level with fewer rows is pooled with the other rare ones, so that a bundle names nothing that is one patient's.
FEWEST_A_LEVEL = 10
MOST_LEVELS = 30
_SAMPLE = 5000
_NEGATIVE_CODES = {-7, -8, -9, -77, -88, -99, -888, -999, -9999}
_HIGH_CODES = {9, 88, 99, 777, 888, 999, 7777, 8888, 9999, 99999}


class Unusable(Exception):
    """The column cannot be a feature, and the message says why."""


def _label(header: str) -> str:
    spaced = header.replace("_", " ").strip()
    return sentence(spaced) if spaced.islower() else spaced


def _missing_codes(numbers: set[float]) -> tuple[float, ...]:
    """Those of the usual codes for "missing" that stand well apart from the column's other numbers."""
    real = numbers - _NEGATIVE_CODES - _HIGH_CODES - {-1}
    if len(real) < 2:
        return ()
    below = {*_NEGATIVE_CODES, *([-1] if min(real) > 0 else [])} if min(real) >= 0 else {-999, -9999}
    apart = {code for code in below if code < 2 * min(real)} | {c for c in _HIGH_CODES if c > 2 * max(real)}
    return tuple(sorted(numbers & apart))


def feature_of(name: str, header: str, cells: pd.Series, is_category: bool = False) -> Feature:
    # Evenly spaced rows judge the kind of a long column.
    sample = Column.of(cells.iloc[:: max(len(cells) // _SAMPLE, 1)])
    typed = Counter(dict(zip(sample.texts.str.strip().tolist(), sample.rows.tolist(), strict=True)))
    counts = Counter({value: rows for value, rows in sample.counts().items() if not words.is_unknown(value)})
    if not counts:
        raise Unusable("it is empty")

    def feature(kind: str, **details: object) -> Feature:
        return Feature(name, _label(header), "", OWN, kind, header.replace(",", " "), **details)  # type: ignore[arg-type]

    def share(values: list[str]) -> float:
        return sum(counts[value] for value in values) / counts.total()

    if share([value for value in counts if value in words.YES_NO]) >= _NEARLY_ALL or counts.keys() <= {
        "0",
        "1",
    }:
        return feature("yes_no")
    numbers = [v for v in counts if as_number(v.lstrip("<>≤≥= ")) is not None or THOUSANDS.fullmatch(v)]
    if share(numbers) >= _NEARLY_ALL and not is_category:
        with_commas = [text for text in typed if "," in text]
        # Three digits after every comma, and no small number with fewer, is how thousands look.
        grouped = all(map(THOUSANDS.fullmatch, with_commas)) if with_commas else None
        codes = _missing_codes({number for number in map(as_number, numbers) if number is not None})
        return feature("number", limits=(-math.inf, math.inf), groups_thousands=grouped, implausible=codes)
    levels = _levels(cells)
    return feature("category", limits=(0, len(levels) - 1), levels=levels)


def _levels(cells: pd.Series) -> tuple[str, ...]:
    """The commonest first, each as it is most often spelt."""
    column, rows, spellings = Column.of(cells), Counter[str](), dict[str, str]()
    for count, text in sorted(zip(column.rows.tolist(), column.texts.tolist(), strict=True), reverse=True)[
        :_SAMPLE
    ]:
        if not words.is_unknown(value := words.tidy(text).rstrip(".")):
            rows[value] += count
            spellings.setdefault(value, text.strip())
    common = [
        value for value, count in rows.most_common(MOST_LEVELS) if count >= FEWEST_A_LEVEL and value != OTHER
    ]
    if len(column.texts) > _SAMPLE or sum(rows[value] for value in common) < rows.total() / 2:
        raise Unusable("it has too many different texts, as an identifier, a date or a note does")
    return (*(spellings[value] for value in common), *([OTHER] if len(common) < len(rows) else []))
