"""Tabs of which only the open one is computed."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st


def show_open(views: Mapping[str, Callable[..., None]], key: str, *arguments: Any) -> None:
    for tab, view in zip(st.tabs(list(views), key=key, on_change="rerun"), views.values(), strict=True):
        if tab.open:
            with tab:
                view(*arguments)
