"""The choice between the survey and the nodule cohort. It holds on every page that offers it."""

import streamlit as st

from lungrisk.scoring.bundle import Bundle, nodule_bundle
from lungrisk.ui.model import current_bundle

_KEY, _NODULES = "shown_cohort", "nodules"


def shows_nodules(other: str) -> bool:
    """Show the choice. `other` is what the page calls the alternative."""
    labels = {"other": other, _NODULES: "Nodules (NLST)"}
    chosen = st.segmented_control(
        "Cohort",
        labels,
        default="other",
        format_func=labels.__getitem__,
        key=_KEY,
        required=True,
        label_visibility="collapsed",
        persist_state="session",
    )
    return chosen == _NODULES


def pick_bundle() -> Bundle:
    bundle = current_bundle()
    return nodule_bundle() if shows_nodules("Survey" if bundle.noun == "survey" else "Your model") else bundle
