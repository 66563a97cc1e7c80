"""Choosing a cohort's outcome, patient identifier and features. It stays in the visitor's session."""

from functools import cache
from typing import Any

import streamlit as st

from lungrisk.cohorts.building import ALL, Design, Prepared, candidates, chosen_features, prepare_cohort
from lungrisk.cohorts.example import invented_cohort
from lungrisk.patients.questions import LABELS
from lungrisk.patients.reading import PatientFile
from lungrisk.spreadsheets import to_csv
from lungrisk.ui import uploads
from lungrisk.ui.uploads import corrections
from lungrisk.ui.uploads.upload import Upload

_UPLOAD, _EXAMPLE, _PREPARED = "cohort_upload", "cohort_example", "prepared_cohort"


@cache
def example() -> bytes:
    return to_csv(invented_cohort())


def prepared() -> Prepared | None:
    """The cohort as the visitor last left it."""
    return st.session_state.get(_PREPARED, (None, None, None))[2]


def is_example() -> bool:
    return not uploads.has_upload(_UPLOAD)


def show() -> Prepared | None:
    """None while the file has a question open."""
    uploads.uploader("Your cohort, with a row a patient or a visit", _UPLOAD)
    key = _EXAMPLE if is_example() else _UPLOAD
    if is_example():
        st.session_state.setdefault(key, Upload("example", "example.csv", example()))
        st.markdown("Until you upload a table, this is an example with **invented patients**.")
    earlier = st.session_state.pop(_PREPARED, (None, None, None))
    if (file := uploads.uploaded_file(key, needs_outcome=True, brief=True)) is None:
        return None
    upload = st.session_state[key]
    with st.container(horizontal=True):
        corrections.outcome(upload, "chosen")
        corrections.positive(upload, "chosen")
        corrections.identifier(upload, "chosen")
    design = _design(file, f"{upload.identity}_{hash(tuple(candidates(file)))}")
    if earlier[0] is not file or earlier[1] != design:
        with st.spinner("Checking the cohort"):
            earlier = file, design, prepare_cohort(file, design)
    st.session_state[_PREPARED] = earlier
    return earlier[2]


def _design(file: PatientFile, identity: str) -> Design:
    def pick(label: str, options: list[str], default: list[str], name: str, **more: Any) -> list[str]:
        return st.multiselect(
            label,
            options,
            default,
            lambda n: LABELS.get(n, n),
            f"cohort_{name}_{identity}",
            persist_state="session",
            wrap=True,
            **more,
        )

    offered = list(candidates(file))
    features = pick("Features", offered, chosen_features(file, Design(ALL)), "features")
    with st.expander("Directions, categories, and overruling the audit"), st.container(horizontal=True):
        known = "Age, smoking, symptoms and findings have their known directions already."
        directions = {
            name: sign
            for label, sign in (
                ("More never lowers the risk", 1),
                ("More never raises the risk", -1),
                ("Either way", 0),
            )
            for name in pick(label, offered, [], f"direction_{sign}", help=known)
        }
        categories = pick(
            "Numbers that are codes", offered, [], "categories", help="Such as 1 to 5 for a region."
        )
        trusted = pick("Use despite the audit", offered, [], "trusted")
    return Design(tuple(features), directions, tuple(trusted), tuple(categories))
