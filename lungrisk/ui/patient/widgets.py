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
    """Draw one control. None has a container of its own, because the browser redraws every container on each click."""
    if name == "bmi":
        _body_size(faults)
    elif name in JOINTS:
        joint, loaded = JOINTS[name], state.visit().loaded.controls.get(name)
        choices = [*joint.choices, *(choice for choice in joint.partial if choice == loaded)]
        state.draw_alone(name, partial(_segments, name, joint.label, joint.help, choices, WIDTH))
    else:
        question = replace(schema[name], **_ON_THE_FORM.get(name, {}))
        state.draw_alone(name, partial(_question, question, _WIDTHS.get(name, CELL), faults))


def mark_the_rest() -> None:
    """Draw a section's button. page.js does the marking, so the server need not hear of the click."""
    st.html('<button class="mark-rest">Mark the rest “no”</button>', width=CELL)


def _question(question: Feature, width: int, faults: list[Fault]) -> None:
    if question.group == OWN:  # Its label is the user's text.
        question = replace(question, label=plain(question.label))
    name, label, help = question.name, question.label, question.help
    if question.is_continuous:
        _text_box(question, width, is_wrong=any(name in fault.fields for fault in faults))
    elif question.kind == "sex":
        _segments(name, label, help, ["Female", "Male", "Unknown"], width)
    elif question.kind == "yes_no":
        _segments(name, label, help, ["Yes", "No", "Unknown"], width)
    elif question.group == OWN or len(question.levels) > _MOST_SEGMENTS:
        _pick(name, label, help, [*question.levels, "Unknown"])
    else:
        _segments(name, label, help, [*question.levels, "Unknown"], WIDTH)


def _body_size(faults: list[Fault]) -> None:
    state.draw_alone("measure", partial(_pick, "measure", "Body size as", "", list(MEASURES), "BMI"))
    for question in MEASURES[state.held("measure") or "BMI"]:
        state.draw_alone(question.name, partial(_question, question, 104, faults))


def _common(name: str, help: str) -> dict[str, Any]:
    return {
        "key": state.key(name),
        "help": help or None,
        "on_change": state.redraw,
        "args": (name,),
        # It stays on the form, so that no other control moves from under the pointer.
        "disabled": not state.is_asked(name),
    }


def _segments(name: str, label: str, help: str, choices: list[str], width: int) -> None:
    st.segmented_control(
        label,
        choices,
        default=state.held(name),
        # Unless a choice is required, the second click of a double click clears it.
        required=True,
        format_func=sentence,
        size="small",
        width=width,
        wrap=True,
        **_common(name, help),
    )


def _pick(name: str, label: str, help: str, choices: list[str], first: str | None = None) -> None:
    held = state.held(name) or first
    position = choices.index(held) if held in choices else None
    st.selectbox(label, choices, position, placeholder="Unknown", width=WIDTH, **_common(name, help))


def _text_box(question: Feature, width: int, is_wrong: bool) -> None:
    """Draw a text box. A number input would keep its old value, and so the old result, until Enter is pressed."""
    st.text_input(
        question.label,
        state.held(question.name) or "",
        # A duration here would import pandas, which doubles the server's memory.
        live=True,
        autocomplete="off",
        icon=":material/error:" if is_wrong else None,
        placeholder="8 x 6" if question.name == "nodule_mm" else None,
        width=width,
        **_common(question.name, question.help),
    )
