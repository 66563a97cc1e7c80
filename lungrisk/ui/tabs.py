"""Tabs of which only the open one is computed."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st


def show_open(
    views: Mapping[str, Callable[..., None]], key: str, *arguments: Any, in_address: bool = True
) -> None:
    tabs = st.tabs(list(views), key=key, on_change="rerun", bind="query-params" if in_address else None)
    for tab, view in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab:
                view(*arguments)
