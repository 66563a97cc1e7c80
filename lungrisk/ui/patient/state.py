"""The patient in the form. They live in the visitor's session and nowhere else."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from lungrisk.patients.answers import Fault, Patients, one_patient
from lungrisk.patients.questions import QUESTIONS
from lungrisk.ui.examples import EXAMPLES
from lungrisk.ui.model import current_bundle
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
    #: What was wrong with them there.
    fault: Fault | None = None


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
    return controls.read(_holder(), current_bundle().schema, visit().fault)


def worded(faults: list[Fault]) -> list[str]:
    return [fault.worded(controls.labels(current_bundle().schema)) for fault in faults]


def has_typed_answers() -> bool:
    """Whether the form holds anything that loading an example would lose."""
    current = visit()
    names = [*controls.labels(current_bundle().schema), *controls.JOINTS, "reference", "review_by"]
    return any(held(name) != (current.loaded.get(name) if current.is_example else None) for name in names)


def _begin(new: Visit) -> None:
    for name in [name for name in st.session_state if str(name).startswith(_PREFIX)]:
        del st.session_state[name]
    st.session_state["visit"] = replace(new, number=visit().number + 1)


def new_patient() -> None:
    _begin(Visit())
    # A click that arrives together with a typed answer would redraw only what that answer does.
    st.rerun()


def load_example(name: str) -> None:
    _begin(
        Visit(loaded=controls.filled_in(one_patient(EXAMPLES[name])[0].first(), QUESTIONS), is_example=True)
    )


def load_row(row: Patients, problem: str, reference: str, origin: str, is_example: bool) -> None:
    """An answer in doubt is left blank, and is a fault until it is given. A yes stands."""
    answers, schema = row.first(), current_bundle().schema
    doubtful = [n for n in row.doubts if row.doubts[n][0] and (schema[n].kind != "yes_no" or answers[n] != 1)]
    loaded = controls.filled_in(answers | dict.fromkeys(doubtful, math.nan), schema)
    if "ever_smoked" in doubtful:
        loaded.pop("smoking", None)
    if "nodule_short_mm" in doubtful:
        loaded.pop("nodule_mm", None)
    if "suspicious_xray" in doubtful:
        loaded.pop("xray", None)
    fault = Fault.in_words(tuple(doubtful), f"In the list, {problem}") if doubtful else None
    _begin(Visit(loaded=loaded | {"reference": reference}, is_example=is_example, origin=origin, fault=fault))


def outline() -> tuple:
    """All that the page outside its fragments depends on."""
    holding = _holder()
    asked = [name for name, question in QUESTIONS.items() if controls.applies(question, holding)]
    return visit().number, asked, holding("measure"), patient()[1]


def mark_drawn(drawn: tuple) -> None:
    st.session_state["drawn"] = drawn


def redraw() -> None:
    """Every control's callback. It redraws the result alone, unless the rest of the page is out of date.

    A click can cut short the run that an earlier one began, so this goes by what was last drawn in full.
    """
    if st.session_state.get("drawn") != outline():
        st.rerun()
    st.rerun([RESULT, RECORDS] if st.session_state.get("records") else RESULT)
