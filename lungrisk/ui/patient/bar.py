"""The bar above the form: the view, whose answers these are, their records, and the ways to begin again."""

import streamlit as st

from lungrisk.clinical.records.record import MAX_REFERENCE
from lungrisk.clinical.results.types import View
from lungrisk.ui.examples import EXAMPLES
from lungrisk.ui.patient import records, state
from lungrisk.ui.patient.widgets import CELL, WIDTH

_WANTED = "example_wanted"


def show() -> None:
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key="visit_bar"):
        state.draw_alone(state.VIEW, _view)
        state.draw_alone("reference", _reference)
        state.draw_alone("new_patient", _new_patient)
        state.draw_alone("examples", _examples)
        records.show()
        if state.visit().is_example:
            st.badge("Example", color="violet", help="An invented patient. Records say so.")
    if wanted := st.session_state.pop(_WANTED, None):
        _confirm(wanted)


def _view() -> None:
    st.segmented_control(
        "View",
        list(View),
        default=state.view(),
        key=state.key(state.VIEW),
        on_change=state.redraw,
        args=(state.VIEW,),
        required=True,
        label_visibility="collapsed",
        width=WIDTH,
    )


def _new_patient() -> None:
    st.button(
        "New patient",
        "new_patient",
        on_click=state.new_patient,
        icon=":material/person_add:",
        width=138,
    )


def _examples() -> None:
    st.menu_button("Examples", EXAMPLES, key="example", on_click=lambda: ask_for(st.session_state["example"]))


def _reference() -> None:
    st.text_input(
        "Patient reference",
        state.held("reference") or "",
        MAX_REFERENCE,
        state.key("reference"),
        autocomplete="off",
        on_change=state.redraw,
        args=("reference",),
        placeholder="Patient reference",
        label_visibility="collapsed",
        live=True,
        width=CELL + 20,
    )


def ask_for(example: str) -> None:
    """Load an example, but first ask if that would lose typed answers."""
    if state.has_typed_answers():
        st.session_state[_WANTED] = example
    else:
        state.load_example(example)
    st.rerun()


@st.dialog("Replace your answers?")
def _confirm(example: str) -> None:
    st.markdown(f"Loading “{example}” clears what is in the form.")
    with st.container(horizontal=True):
        keep, replace = st.button("Keep my answers"), st.button("Load the example")
    if replace:
        state.load_example(example)
    if keep or replace:
        st.rerun()
