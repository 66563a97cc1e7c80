"""The choice between the survey and the nodule cohort. It holds on every page that offers it."""

from collections.abc import Callable

import streamlit as st

from lungrisk.scoring.bundle import Bundle, nodule_bundle
from lungrisk.ui.controls import remember, remembered
from lungrisk.ui.model import current_bundle

PARAMETER, USUAL, NODULES = "cohort", "survey", "nodules"
_KEY = "shown_cohort"


def is_nodules() -> bool:
    return remembered(PARAMETER) == NODULES


def leave_nodules() -> None:
    remember(PARAMETER, None)


def show_choice(usual: str, is_either: bool = True, on_change: Callable[[], None] = lambda: None) -> None:
    """`usual` is what the page calls the other one. Without `is_either`, something else is on show."""

    def chosen() -> None:
        remember(PARAMETER, NODULES if st.session_state[_KEY] == NODULES else None)
        on_change()

    labels = {USUAL: usual, NODULES: "Nodules (NLST)"}
    if is_nodules():
        remember(PARAMETER, NODULES)
    st.session_state[_KEY] = (NODULES if is_nodules() else USUAL) if is_either else None
    st.segmented_control(
        "Cohort",
        labels,
        format_func=labels.__getitem__,
        key=_KEY,
        on_change=chosen,
        required=True,
        label_visibility="collapsed",
    )


def pick_bundle() -> Bundle:
    bundle = current_bundle()
    show_choice("Survey" if bundle.noun == "survey" else "Your model")
    return nodule_bundle() if is_nodules() else bundle
