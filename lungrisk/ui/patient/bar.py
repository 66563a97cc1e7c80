"""The bar above the form: whose answers these are, and the ways to begin again."""

import streamlit as st

from lungrisk.clinical.records.record import MAX_REFERENCE
from lungrisk.ui.examples import EXAMPLES
from lungrisk.ui.patient import records, state

_WANTED = "example_wanted"


def show() -> None:
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key="visit_bar"):
        with st.container(width=212):
            _reference()
        st.button(
            "New patient", "new_patient", on_click=state.new_patient, icon=":material/person_add:", width=138
        )
        st.menu_button(
            "Examples", EXAMPLES, key="example", on_click=lambda: ask_for(st.session_state["example"])
        )
        records.show()
        if state.visit().is_example:
            st.badge("Example", color="violet", help="An invented patient. Records say so.")
    if wanted := st.session_state.pop(_WANTED, None):
        _confirm(wanted)


@st.fragment
def _reference() -> None:
    st.text_input(
        "Patient reference",
        state.visit().loaded.get("reference", ""),
        MAX_REFERENCE,
        state.key("reference"),
        autocomplete="off",
        on_change=state.redraw,
        placeholder="Patient reference",
        label_visibility="collapsed",
        live=True,
        persist_state="session",
    )


def ask_for(example: str) -> None:
    if state.has_typed_answers():
        st.session_state[_WANTED] = example
    else:
        state.load_example(example)


@st.dialog("Replace your answers?")
def _confirm(example: str) -> None:
    st.markdown(f"Loading “{example}” clears what is in the form.")
    with st.container(horizontal=True):
        keep, replace = st.button("Keep my answers"), st.button("Load the example")
    if replace:
        state.load_example(example)
    if keep or replace:
        st.rerun()
