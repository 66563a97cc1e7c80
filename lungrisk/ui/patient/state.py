"""The patient in the form. They live in the visitor's session and nowhere else."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from lungrisk.clinical.results.survey import scored
from lungrisk.patients.answers import Fault, Patients, one_patient
from lungrisk.ui.examples import EXAMPLES
from lungrisk.ui.patient import controls

_PREFIX = "answer_"
#: The keys of the fragments that follow the answers.
RESULT, RECORDS = "result", "record_panel"


@dataclass(frozen=True)
class Visit:
    #: It is in every control's key. A late click on the last patient's form then reaches nothing.
    number: int = 0
    #: What the controls start with.
    loaded: Mapping[str, str] = field(default_factory=dict)
    is_example: bool = False
    #: Where the answers came from, if they were not typed.
    origin: str = ""


def visit() -> Visit:
    return st.session_state.get("visit") or Visit()


def key(name: str) -> str:
    return f"{_PREFIX}{name}-{visit().number}"


def _holder() -> controls.Held:
    """Each look into the session takes a lock, so the visit is looked up once for the whole form."""
    number, loaded = visit().number, visit().loaded
    return lambda name: st.session_state.get(f"{_PREFIX}{name}-{number}", loaded.get(name)) or None


def held(name: str) -> Any:
    return _holder()(name)


def patient() -> tuple[Patients, list[Fault]]:
    return controls.read(_holder())


def has_typed_answers() -> bool:
    """Whether the form holds anything that loading an example would lose."""
    current = visit()
    names = [*controls.FORM_LABELS, *controls.JOINTS, "reference", "review_by"]
    return any(held(name) != (current.loaded.get(name) if current.is_example else None) for name in names)


def _begin(loaded: Mapping[str, str], is_example: bool = False, origin: str = "") -> None:
    for name in [name for name in st.session_state if str(name).startswith(_PREFIX)]:
        del st.session_state[name]
    st.session_state["visit"] = Visit(visit().number + 1, loaded, is_example, origin)


def new_patient() -> None:
    _begin({})


def load_example(name: str) -> None:
    _begin(controls.filled_in(one_patient(EXAMPLES[name])[0].first()), is_example=True)


def load_row(answers: Mapping[str, float], reference: str, origin: str, is_example: bool) -> None:
    _begin(controls.filled_in(answers) | ({"reference": reference} if reference else {}), is_example, origin)


def has_score(answers: Patients) -> bool:
    return bool(scored(answers)[0])


def outline() -> tuple:
    """All that the page outside its fragments depends on."""
    answers, faults = patient()
    age = answers.answers["age"][0]
    sections = held("smoking"), controls.has_smoked(held), held("measure")
    return visit().number, sections, faults, math.isnan(age), has_score(answers)


def mark_drawn(drawn: tuple) -> None:
    st.session_state["drawn"] = drawn


def redraw() -> None:
    """Every control's callback. It redraws the result alone, unless the rest of the page is out of date.

    A click can cut short the run that an earlier one began, so this goes by what was last drawn in full.
    """
    if st.session_state.get("drawn") != outline():
        st.rerun()
    st.rerun([RESULT, RECORDS] if st.session_state.get("records") else RESULT)
