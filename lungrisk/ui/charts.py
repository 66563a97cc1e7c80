"""Showing an exhibit: one row with its title, its controls and its downloads, then how to read it, then itself."""

from collections.abc import Iterable
from html import escape
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from lungrisk.exhibits.exhibit import Exhibit
from lungrisk.exhibits.figures.style import CONFIG, WIDE
from lungrisk.ui.shell import plain


class Row:
    """An exhibit's heading. Controls that are made within it stand beside the title."""

    def __init__(self) -> None:
        self.box = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
        self.title = self.box.container(width="content")
        self.box.space("stretch")

    def __enter__(self) -> "Row":
        self.box.__enter__()
        return self

    def __exit__(self, *error: Any) -> None:
        self.box.__exit__(*error)


def save_buttons(selector: str, file_name: str, title: str) -> str:
    """HTML that saves the chart, or the table of bars, that `selector` finds. charts.js does it, in the browser."""
    data = f'data-chart="{escape(selector)}" data-name="{escape(file_name)}" data-title="{escape(title)}"'
    buttons = (
        f'<button {data} aria-label="Save as {kind}: {escape(title)}">{kind}</button>'
        for kind in ("SVG", "PNG")
    )
    return f'<span class="save">{"".join(buttons)}</span>'


def draw(figure: go.Figure, description: str, key: str, **options: Any) -> Any:
    with st.container(key=f"{WIDE if figure.layout.meta == WIDE else 'fitted'}_{key}"):
        return st.plotly_chart(figure, key=key, alt=description, config=CONFIG, **options)


def heading(exhibit: Exhibit, row: Row | None = None) -> None:
    def csv() -> bytes:
        from lungrisk.spreadsheets import to_csv

        return to_csv(exhibit.download)

    row = row or Row()
    row.title.header(plain(exhibit.title), anchor=False, width="content")
    with row.box.container(
        horizontal=True, vertical_alignment="center", gap="xsmall", width="content", wrap=False
    ):
        if exhibit.figure:
            title = " · ".join(
                [exhibit.title, *exhibit.where.values(), *(["optimistic"] if exhibit.caveat else [])]
            )
            st.html(save_buttons(f".st-key-{exhibit.name}", exhibit.file_name, title), width="content")
        st.download_button(
            "CSV",
            csv,
            f"{exhibit.file_name}.csv",
            "text/csv",
            f"csv_{exhibit.name}",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
    caveat = f":yellow-background[**{plain(exhibit.caveat)}**] " if exhibit.caveat else ""
    st.markdown(caveat + plain(exhibit.reading))


def show(exhibit: Exhibit, row: Row | None = None, **options: Any) -> Any:
    """`options` are those of `st.plotly_chart`, whose selection is returned."""
    heading(exhibit, row)
    if exhibit.figure:
        return draw(exhibit.figure, exhibit.title, exhibit.name, **options)
    shown = exhibit.table
    columns = {
        name: st.column_config.NumberColumn(format=f"%.{exhibit.digits}f")
        for name in shown.select_dtypes(float)
    }
    height: Any = "content" if len(shown) <= 30 else 400
    st.dataframe(
        shown,
        hide_index=True,
        height=height,
        column_config=columns,
        alt=exhibit.title,
        placeholder="",
        row_height=30,
    )
    return None


def show_all(exhibits: Iterable[Exhibit], row: Row | None = None) -> None:
    """The first takes the row."""
    for exhibit in exhibits:
        show(exhibit, row)
        row = None


def in_columns(*exhibits: Exhibit) -> None:
    for column, exhibit in zip(st.columns(len(exhibits), gap="medium"), exhibits, strict=True):
        with column:
            show(exhibit)
