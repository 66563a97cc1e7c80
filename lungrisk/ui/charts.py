"""Showing figures and tables. Each comes with a sentence on how to read it, and its numbers as a download."""

from typing import TYPE_CHECKING, Any

import plotly.graph_objects as go
import streamlit as st

if TYPE_CHECKING:
    import pandas as pd


def draw(figure: go.Figure, description: str, key: str, **options: Any) -> Any:
    return st.plotly_chart(figure, key=key, alt=description, config=_CONFIG, **options)


# Plotly would fetch a base map from a CDN. The maps bring their own polygons, so it gets an empty one.
_EMPTY_MAP = 'data:application/json,{"type":"Topology","objects":{},"arcs":[]}#'
_CONFIG = {"displayModeBar": False, "scrollZoom": False, "topojsonURL": _EMPTY_MAP}


def heading(title: str, reading: str, table: "pd.DataFrame", name: str) -> None:
    """A title, a download of the table behind what follows, and how to read it."""

    def csv() -> bytes:
        from lungrisk.spreadsheets import to_csv

        return to_csv(table)

    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.header(title, anchor=False)
        st.download_button(
            "CSV",
            csv,
            f"{name}.csv",
            "text/csv",
            f"csv_{name}",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
    st.markdown(reading)


def chart(
    title: str, reading: str, figure: go.Figure, table: "pd.DataFrame", name: str, **options: Any
) -> Any:
    heading(title, reading, table, name)
    return draw(figure, title, name, **options)


def table(
    title: str,
    reading: str,
    rows: "pd.DataFrame",
    name: str,
    shown: "pd.DataFrame | None" = None,
    digits: int = 3,
) -> None:
    """`rows` is what downloads; `shown` is the same in words, if that differs."""
    heading(title, reading, rows, name)
    shown = (rows if shown is None else shown).rename(columns=in_words)
    numbers = {
        column: st.column_config.NumberColumn(format=f"%.{digits}f") for column in shown.select_dtypes(float)
    }
    height: Any = "content" if len(shown) <= 30 else 400
    st.dataframe(
        shown, hide_index=True, height=height, column_config=numbers, alt=title, placeholder="", row_height=30
    )


def profile_chart(profiles: "pd.DataFrame", titles: tuple[str, str]) -> None:
    from lungrisk.ui.figures.common import lines

    kinds = {"partial": "Partial dependence", "local": "Local dependence", "accumulated": "Accumulated local"}
    long = profiles.rename(columns=kinds).melt("value", list(kinds.values()), "profile", "prediction")
    chart(
        "Profiles",
        "Partial dependence sets this input for everyone. Local dependence averages over those who have that value, "
        "so it includes what goes with it. Accumulated local effects leave that out without inventing unlikely rows.",
        lines(
            long, "value", "prediction", titles, "profile", "lines+markers" if len(profiles) < 8 else "lines"
        ),
        profiles,
        "profiles",
    )


def curve_charts(points: "pd.DataFrame", by: str, download: "pd.DataFrame") -> None:
    """ROC and precision-recall curves, a line for each value of `by`."""
    from lungrisk.ui.figures.common import lines

    roc = lines(points, "false_positive_rate", "recall", ("False positive rate", "Recall"), by, diagonal=True)
    chart(
        "ROC curves",
        "The nearer the top left corner, the better. The dotted line is chance.",
        roc,
        download,
        "roc",
    )
    precision = lines(points, "recall", "precision", ("Recall", "Precision"), by)
    chart(
        "Precision and recall",
        "The nearer the top right corner, the better.",
        precision,
        download,
        "precision_recall",
    )


def in_words(column: str) -> str:
    """A column's name as a heading."""
    return column if column[:1].isupper() else column.replace("_", " ").capitalize()


def with_interval(rows: "pd.DataFrame", digits: int = 3, prefix: str = "") -> list[str]:
    """The columns `value`, `low` and `high` (or `prefix`, `prefix_low` and `prefix_high`) as text."""
    names = [prefix, f"{prefix}_low", f"{prefix}_high"] if prefix else ["value", "low", "high"]
    return [
        ""
        if value != value
        else f"{value:.{digits}f}"
        + f" ({low:.{digits}f}{' to ' if low < 0 else '–'}{high:.{digits}f})" * (low == low)
        for value, low, high in rows[names].to_numpy(dtype=float).tolist()
    ]
