"""One control of the form for each kind of question."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from lungrisk.patients.answers import Fault
from lungrisk.patients.questions import QUESTIONS
from lungrisk.patients.schema import OWN, Feature, Schema
from lungrisk.prose import sentence
from lungrisk.ui.patient import state
from lungrisk.ui.patient.controls import JOINTS, MEASURES
from lungrisk.ui.shell import plain

#: In pixels. Two answers side by side fill a phone's screen of 360.
CELL, WIDTH = 160, 328
#: A category with more levels than this, or a site's own, is a list to pick from.
_MOST_SEGMENTS = 5
#: The controls that share a line and are not one cell wide.
_WIDTHS = {"age": 84, "sex": 236}
#: Where a question's label or help is otherwise on the form, mostly to fit its width.
_ON_THE_FORM: dict[str, dict[str, Any]] = {
    "family_lung_cancer": {"label": "Family lung cancer"},
    "recurrent_chest_infection": {"label": "Recurrent infection"},
    "nodule_mm": {"help": f"One axis or both, as in 8 x 6. {QUESTIONS['nodule_mm'].help}"},
}


def ask(name: str, schema: Schema, faults: list[Fault]) -> None:
    """Draw one control."""
    if name == "bmi":
        _body_size(faults)
        return
    is_wide = name in JOINTS or bool(schema[name].levels)
    is_yes_no = name not in JOINTS and schema[name].kind == "yes_no"
    # A fragment takes whatever width there is, so its container sets it. page.css finds a yes or no by the key.
    with st.container(
        width=_WIDTHS.get(name, WIDTH if is_wide else CELL), key=f"yes_no_{name}" if is_yes_no else None
    ):
        if name in JOINTS:
            joint, loaded = JOINTS[name], state.visit().loaded.controls.get(name)
            choices = [*joint.choices, *(choice for choice in joint.partial if choice == loaded)]
            draw = partial(_segments, name, joint.label, joint.help, choices, wrap=loaded in joint.partial)
        else:
            draw = partial(_question, replace(schema[name], **_ON_THE_FORM.get(name, {})), faults)
        state.draw_alone(name, draw)


def _question(question: Feature, faults: list[Fault]) -> None:
    if question.group == OWN:  # Its label is the user's text.
        question = replace(question, label=plain(question.label))
    name, label, help = question.name, question.label, question.help
    if question.is_continuous:
        _text_box(question, _is_wrong(name, faults))
    elif question.kind == "sex":
        _segments(name, label, help, ["Female", "Male", "Unknown"])
    elif question.kind == "yes_no":
        _segments(name, label, help, ["Yes", "No", "Unknown"])
    elif question.group == OWN or len(question.levels) > _MOST_SEGMENTS:
        _pick(question)
    else:
        _segments(name, label, help, [*question.levels, "Unknown"], format_func=sentence)


def mark_the_rest(section: str) -> None:
    """Draw a section's button. page.js does the marking. A tooltip would cover the answers above it."""
    key = f"mark_rest_{section}"
    button = partial(st.button, "Mark the rest “no”", key, on_click=state.redraw, args=(key,), width=CELL)
    with st.container(width=CELL):
        state.draw_alone(key, button)


def _common(name: str, help: str | None) -> dict[str, Any]:
    return {
        "key": state.key(name),
        "help": help or None,
        "on_change": state.redraw,
        "args": (name,),
        # It stays on the form, so that no other control moves from under the pointer.
        "disabled": not state.is_asked(name),
    }


def _segments(name: str, label: str, help: str, choices: list[str], **options: Any) -> None:
    # Unless a choice is required, the second click of a double click clears it.
    settings: dict[str, Any] = (
        _common(name, help) | {"size": "small", "wrap": False, "width": "stretch"} | options
    )
    st.segmented_control(label, choices, default=state.held(name), required=True, **settings)


def _pick(question: Feature) -> None:
    held, choices = state.held(question.name), [*question.levels, "Unknown"]
    position = choices.index(held) if held in choices else None
    settings = _common(question.name, question.help)
    st.selectbox(question.label, choices, position, placeholder="Unknown", **settings)


def _body_size(faults: list[Fault]) -> None:
    measure = state.held("measure") or "BMI"
    position = list(MEASURES).index(measure)
    with st.container(width=WIDTH):
        state.draw_alone(
            "measure", partial(st.selectbox, "Body size as", MEASURES, position, **_common("measure", None))
        )
    for question in MEASURES[measure]:
        with st.container(width=104):
            state.draw_alone(question.name, partial(_text_box, question, _is_wrong(question.name, faults)))


def _is_wrong(name: str, faults: list[Fault]) -> bool:
    return any(name in fault.fields for fault in faults)


def _text_box(question: Feature, is_wrong: bool) -> None:
    """Draw a text box. A number input would keep its old value, and so the old result, until Enter is pressed."""
    st.text_input(
        question.label,
        state.held(question.name) or "",
        # A duration here would import pandas, which doubles the server's memory.
        live=True,
        autocomplete="off",
        icon=":material/error:" if is_wrong else None,
        placeholder="8 x 6" if question.name == "nodule_mm" else None,
        **_common(question.name, question.help),
    )
