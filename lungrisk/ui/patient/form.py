"""The patient form, in the order in which a clinician needs it.

Each control is a fragment. A click then neither marks the other controls as stale, which is slow, nor begins a
whole run, which would drop whatever the last one had not yet sent.
"""

from dataclasses import replace
from typing import Any

import streamlit as st

from lungrisk.clinical.advice import SAME_DAY
from lungrisk.patients.answers import Fault
from lungrisk.patients.questions import FINDINGS, NODULE, QUESTIONS, SCREENING, SURVEY_ONLY, SYMPTOMS
from lungrisk.patients.schema import OWN, Feature
from lungrisk.prose import sentence
from lungrisk.ui.model import current_bundle
from lungrisk.ui.patient import state
from lungrisk.ui.patient.controls import JOINTS, MEASURES, applies, has_nodule
from lungrisk.ui.shell import plain

#: Two answers side by side fill a phone's screen.
_CELL, WIDTH = 175, 358


def show() -> None:
    faults = state.patient()[1]
    with _row():
        _type(QUESTIONS["age"], faults, 84)
        _choose(QUESTIONS["sex"])
    with _row():
        _joint("smoking", width=250, size="large")
        _type(QUESTIONS["cigarettes_per_day"], faults, 100, help=None)
    _explain(faults, ["age", "cigarettes_per_day"])

    # page.js looks for these three keys.
    with _row("in_view"):
        for question in [*_group(SYMPTOMS), QUESTIONS["copd"]]:
            _choose(question)
        _mark_the_rest()
    _joint("xray")
    _joint("nodule")
    _nodule(faults)

    if own := [feature for feature in current_bundle().model.features if feature.group == OWN]:
        _own(own, faults)
    st.subheader(FINDINGS, anchor=False)
    st.markdown(f":small[{SAME_DAY}]")
    with _row():
        for question in _group(FINDINGS):
            _choose(question)
    bundle, questions = current_bundle(), [q for q in _group(SCREENING) if applies(q, state.held)]
    if has_nodule(state.held):  # It has its own place for the family history.
        questions.remove(QUESTIONS["family_lung_cancer"])
    if questions:
        _screening(questions, faults)
    if asked := [question for question in _group(SURVEY_ONLY) if question.name in bundle.model.names]:
        st.subheader("More for your model" if bundle.model.is_probability else SURVEY_ONLY, anchor=False)
        with _row("survey_only"):
            for question in asked:
                _choose(question)


def _nodule(faults: list[Fault]) -> None:
    """In the order of a CT report. The container is always there, so that the controls below keep their place."""
    asked = {q.name: q for q in _group(NODULE) if applies(q, state.held)}
    with st.container(gap="xsmall", key="nodule"):
        if "nodule_mm" in asked:
            with _row():
                size = replace(asked["nodule_mm"], help=f"One axis or both. {asked['nodule_mm'].help}")
                _type(size, faults, placeholder="8 x 6")
                _type(asked["nodule_count"], faults)
            _levels(asked["nodule_type"])
            _levels(asked["nodule_change"])
            with _row():
                for name in ("nodule_solid_mm", "nodule_stable_months"):
                    if name in asked:
                        _type(asked[name], faults)
            _explain(faults, list(asked))
        with _row():
            for question in asked.values():
                if question.kind == "yes_no":
                    _choose(question)
            if has_nodule(state.held):
                _choose(replace(QUESTIONS["family_lung_cancer"], label="Family lung cancer"))


def _levels(question: Feature) -> None:
    _segments(
        question.name, question.label, question.help, [*question.levels, "Unknown"], format_func=sentence
    )


def _own(features: list[Feature], faults: list[Fault]) -> None:
    """A site's own columns."""
    st.subheader(OWN, anchor=False)
    with _row():
        for feature in features:
            # Its label is the user's text.
            feature = replace(feature, label=plain(feature.label))
            if feature.is_continuous:
                _type(feature, faults)
            elif feature.levels:
                with st.container(width=_CELL):
                    _pick(feature)
            else:
                _choose(feature)
    _explain(faults, [feature.name for feature in features])


@st.fragment
def _mark_the_rest() -> None:
    """page.js does the marking. It has no tooltip, which would cover the answers above it."""
    st.button("Mark the rest “no”", "mark_rest", on_click=state.redraw, size="small", width=_CELL)


def _row(key: str | None = None) -> Any:
    return st.container(horizontal=True, gap="xsmall", vertical_alignment="bottom", key=key)


def _group(group: str) -> list[Feature]:
    return [question for question in QUESTIONS.values() if question.group == group]


def _screening(questions: list[Feature], faults: list[Fault]) -> None:
    st.subheader(SCREENING, anchor=False)
    numbers = [q for q in questions if q.kind == "number" and not q.levels and q.name != "bmi"]
    with _row():
        for question in numbers:
            _type(question, faults)
    _explain(faults, [question.name for question in numbers])
    if QUESTIONS["family_lung_cancer"] in questions:
        _choose(QUESTIONS["family_lung_cancer"], width=WIDTH)
    if QUESTIONS["education"] in questions:
        _pick(QUESTIONS["education"])
    if QUESTIONS["bmi"] not in questions:
        return
    measure = st.selectbox("Body size as", MEASURES, key=state.key("measure"), persist_state="session")
    with _row():
        for question in MEASURES[measure]:
            _type(question, faults, 112)
    _explain(faults, ["bmi", *(question.name for question in MEASURES[measure])])


def _common(name: str, help: str | None) -> dict[str, Any]:
    return {
        "key": state.key(name),
        "help": help or None,
        "on_change": state.redraw,
        "persist_state": "session",
    }


@st.fragment
def _segments(name: str, label: str, help: str, choices: list[str], **options: Any) -> None:
    # Unless a choice is required, the second click of a double click clears it.
    settings: dict[str, Any] = _common(name, help) | {"size": "small", "wrap": True} | options
    st.segmented_control(label, choices, default=state.visit().loaded.get(name), required=True, **settings)


def _choose(question: Feature, width: int = _CELL) -> None:
    if question.kind == "sex":
        _segments(question.name, question.label, question.help, ["Female", "Male", "Unknown"], size="large")
    else:
        _segments(question.name, question.label, question.help, ["Yes", "No", "Unknown"], width=width)


def _joint(name: str, **options: Any) -> None:
    joint, loaded = JOINTS[name], state.visit().loaded.get(name)
    choices = [*joint.choices, *(choice for choice in joint.partial if choice == loaded)]
    _segments(name, joint.label, joint.help, choices, **options)


@st.fragment
def _pick(question: Feature) -> None:
    loaded, choices = state.visit().loaded.get(question.name), [*question.levels, "Unknown"]
    position = choices.index(loaded) if loaded in choices else None
    st.selectbox(
        question.label, choices, position, placeholder="Unknown", **_common(question.name, question.help)
    )


def _type(question: Feature, faults: list[Fault], width: int = _CELL, **options: Any) -> None:
    is_wrong = any(question.name in fault.fields for fault in faults)
    with st.container(width=width):
        _text_box(question, is_wrong, **options)


@st.fragment
def _text_box(question: Feature, is_wrong: bool, **options: Any) -> None:
    """A text box, since a number input keeps its old value, and so the old result, until Enter is pressed."""
    settings: dict[str, Any] = _common(question.name, question.help) | options
    st.text_input(
        question.label,
        state.visit().loaded.get(question.name, ""),
        # A duration here would import pandas, which doubles the server's memory.
        live=True,
        autocomplete="off",
        disabled=not applies(question, state.held),
        icon=":material/error:" if is_wrong else None,
        **settings,
    )


def _explain(faults: list[Fault], fields: list[str]) -> None:
    """The place is always taken, so that the controls below keep theirs, and the keyboard's focus."""
    place = st.empty()
    if messages := state.worded([fault for fault in faults if set(fault.fields) & set(fields)]):
        place.error(plain(". ".join(messages)))
