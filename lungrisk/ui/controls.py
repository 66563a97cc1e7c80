"""Controls whose choice outlasts a change of tab or page, and the downloads that every kind of result has."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import streamlit as st

Option = TypeVar("Option")


def pick(
    label: str,
    options: Iterable[Option],
    key: str,
    words: Callable[[Option], str] = str,
    first: Option | None = None,
    width: int = 200,
    **more: Any,
) -> Option:
    """For a row of controls, so its label is only read aloud. It starts at `first`, if that is an option."""
    options = list(options)
    start = options.index(first) if first in options else 0
    return st.selectbox(
        label,
        options,
        start,
        words,
        key,
        width=width,
        label_visibility="collapsed",
        persist_state="session",
        **more,
    )


def remembered(name: str) -> str | None:
    """A choice that the address holds, so that a link or a reload keeps it, and the session, for the other pages."""
    if value := st.query_params.get(name):
        st.session_state[f"remembered_{name}"] = value
    return st.session_state.get(f"remembered_{name}")


def remember(name: str, value: str | None) -> None:
    st.session_state[f"remembered_{name}"] = value
    if not value:
        st.query_params.pop(name, None)
    elif st.query_params.get(name) != value:
        st.query_params[name] = value


def report_button(function: str, result: Any, key: str = "report") -> None:
    """`function` makes the result's `Report`. It is named as `module:name`, so that only a click imports it."""

    def html() -> bytes:
        from pkgutil import resolve_name

        from lungrisk.reports.page import to_html

        return to_html(resolve_name(f"lungrisk.reports.{function}")(result))

    st.download_button(
        "Report", html, "report.html", "text/html", key, on_click="ignore", icon=":material/description:"
    )
