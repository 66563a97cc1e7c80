"""One chart or table, with a sentence on how to read it and the numbers behind it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import plotly.graph_objects as go

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Exhibit:
    """Every text here is plain, and may be a user's."""

    name: str
    title: str
    reading: str
    rows: "pd.DataFrame"
    #: A figure, or the rows in words. None for the rows as they are.
    content: "go.Figure | pd.DataFrame | None" = None
    #: Its model, variant and protocol, as far as all its rows share them.
    where: Mapping[str, str] = field(default_factory=dict)
    #: Why its figures are too high, if they are.
    caveat: str = ""
    digits: int = 3

    @property
    def figure(self) -> go.Figure | None:
        return self.content if isinstance(self.content, go.Figure) else None

    @property
    def table(self) -> "pd.DataFrame":
        """As it is shown."""
        shown = self.rows if self.content is None or self.figure else self.content
        return shown.rename(columns=in_words)

    @property
    def file_name(self) -> str:
        """Without a suffix."""
        return re.sub(r"[^\w-]+", "_", "-".join([self.name, *self.where.values()]))

    @property
    def download(self) -> "pd.DataFrame":
        return self.rows.assign(**self.where)[[*self.where, *(c for c in self.rows if c not in self.where)]]


def in_words(column: str) -> str:
    """A column's name as a heading."""
    return column if column[:1].isupper() else column.replace("_", " ").capitalize()


def with_interval(rows: "pd.DataFrame", digits: int = 3, prefix: str = "") -> list[str]:
    """The columns `value`, `low` and `high` (or `prefix`, `prefix_low` and `prefix_high`) as text."""

    def text(value: float, low: float, high: float) -> str:
        if value != value:
            return ""
        if low != low:
            return f"{value:.{digits}f}"
        return f"{value:.{digits}f} ({low:.{digits}f}{' to ' if low < 0 else '–'}{high:.{digits}f})"

    names = [prefix, f"{prefix}_low", f"{prefix}_high"] if prefix else ["value", "low", "high"]
    return [text(*row) for row in rows[names].to_numpy(dtype=float).tolist()]


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"
