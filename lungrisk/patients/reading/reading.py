"""How one file is read. It is proposed from the file, corrected by the user, saved and reused."""

import datetime
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Literal, Self

from lungrisk.errors import LungRiskError

#: The role of a column that the user has said only to keep.
KEEP = "keep"
#: The answers that any column can give: nothing is known, or something is there that was not understood.
UNKNOWN, UNCLEAR = "unknown", "unclear"
#: Two numbers, written as no/yes or as female/male.
CODINGS = ("0/1", "1/2", "2/1", "1/0")
DateOrder = Literal["dmy", "mdy"]
_KIND, _FORMAT = "LungRisk reading", 1
MAX_BYTES = 5 * 2**20


@dataclass(frozen=True)
class ColumnReading:
    #: A role's name, or `KEEP`. None for a column that is not read, and that no one has decided about.
    role: str | None = None
    #: The answer of each value that has no fixed meaning of its own, such as a code.
    values: Mapping[str, str] = field(default_factory=dict)
    #: In a column of ticks for one choice of a question, the answer that a tick gives.
    ticked: str | None = None
    date_order: DateOrder | None = None


@dataclass(frozen=True)
class Reading:
    """Whatever is None or left out is still to be found from the file."""

    sheet: str | None = None
    #: As a spreadsheet numbers it.
    header_row: int | None = None
    encoding: str | None = None
    #: By header.
    columns: Mapping[str, ColumnReading] = field(default_factory=dict)

    def with_role(self, header: str, role: str) -> Self:
        column = self.columns.get(header, ColumnReading())
        kept = column if column.role in (None, role) else ColumnReading()
        return replace(self, columns={**self.columns, header: replace(kept, role=role)})

    def with_values(self, header: str, values: Mapping[str, str]) -> Self:
        column = self.columns.get(header, ColumnReading())
        return replace(
            self, columns={**self.columns, header: replace(column, values={**column.values, **values})}
        )

    def to_bytes(self) -> bytes:
        content = asdict(self)
        content["columns"] = {
            header: {part: value for part, value in column.items() if value}
            for header, column in content["columns"].items()
            if column["role"]
        }
        return json.dumps({"kind": _KIND, "format": _FORMAT} | content, indent=1, ensure_ascii=False).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            content = json.loads(data[:MAX_BYTES])
            kind, is_newer = content.pop("kind"), content.pop("format") > _FORMAT
            if kind == _KIND and is_newer:
                raise LungRiskError("This reading is from a newer LungRisk. Upgrade LungRisk to use it.")
            columns = {header: ColumnReading(**column) for header, column in content.pop("columns").items()}
            reading = cls(**content, columns=columns)
            texts = [reading.sheet, reading.encoding]
            for column in columns.values():
                texts += [column.role, column.ticked, column.date_order, *column.values.values()]
            well_typed = all(isinstance(t, str | None) for t in texts) and isinstance(
                reading.header_row, int | None
            )
        except LungRiskError:
            raise
        except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
            kind = None
        if kind != _KIND or not well_typed:
            raise LungRiskError("This is not a saved reading, or it is damaged.")
        return reading


@dataclass(frozen=True)
class Hints:
    """What the user has said of the whole file. It settles only what a column leaves open."""

    #: Each is one of `CODINGS`.
    coding: str | None = None
    sex_coding: str | None = None
    #: The outcome's value for cancer.
    positive: str | None = None
    date_order: DateOrder | None = None
    #: The day on which ages and years since quitting are counted.
    on: datetime.date = field(default_factory=datetime.date.today)
