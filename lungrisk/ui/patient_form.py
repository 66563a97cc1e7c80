"""The patient form."""

from itertools import groupby
from typing import Any

import streamlit as st

from lungrisk.patients.questions import PATIENT, QUESTIONS, SCREENING, Question
from lungrisk.ui import patient_state as state
from lungrisk.ui.patient_result import redraw

#: Two answers side by side fill the sidebar.
_CELL = 174


def show() -> None:
    with st.container(horizontal=True, gap="xsmall"):
        st.button(
            "Mark the rest “no”",
            on_click=state.mark_rest_no,
            help="Fills in blank symptoms, history and habits. It never answers smoking, asbestos, "
            "an examination finding or a test.",
        )
        st.button("Reset", on_click=state.load, args=({},), icon=":material/restart_alt:")
    for group, questions in groupby(QUESTIONS.values(), key=lambda question: question.group):
        if group == SCREENING:
            continue
        if group != PATIENT:
            st.subheader(group, anchor=False)
        with st.container(horizontal=True, gap="xsmall"):
            for question in questions:
                if question.name == "smoking":
                    _smoking()
                elif question.name not in state.SMOKING_FIELDS:
                    _ask(question)

    if state.has_smoked():
        _history()


def _history() -> None:
    st.subheader("Screening history", anchor=False)
    with st.container(horizontal=True, gap="xsmall"):
        for question in state.screening_questions():
            if question.name != "bmi":
                _ask(question)
    measure = st.selectbox("Body size as", state.MEASURES, key=state.key("measure"), persist_state="session")
    with st.container(horizontal=True, gap="xsmall"):
        for question in state.MEASURES[measure]:
            _ask(question)


def _ask(question: Question) -> None:
    common: dict[str, Any] = {
        "key": state.key(question.name),
        "help": question.help,
        "on_change": redraw,
        "persist_state": "session",
    }
    if question.levels:
        st.selectbox(question.label, question.levels, None, placeholder="Unknown", width=2 * _CELL, **common)
    elif question.kind == "number":
        width = _CELL if question.name in QUESTIONS and question.group == SCREENING else 112
        # A number input would keep its old value, and so the old result, until Enter is pressed.
        # A duration for `live` would import pandas, which doubles the server's memory.
        st.text_input(question.label, live=True, autocomplete="off", width=width, **common)
    elif question.kind == "sex":
        st.segmented_control(question.label, ["Female", "Male", "Unknown"], **common)
    else:
        st.segmented_control(
            question.label, ["Yes", "No", "Unknown"], size="small", width=_CELL, wrap=True, **common
        )


def _smoking() -> None:
    choices = list(state.SMOKING)[:4]
    st.segmented_control(
        "Smoking",
        list(dict.fromkeys([*choices, state.held("smoking") or choices[0]])),
        key=state.key("smoking"),
        help="The score uses whether the patient smokes now; NG12 and screening, whether they ever have.",
        size="small",
        width=2 * _CELL,
        persist_state="session",
    )
