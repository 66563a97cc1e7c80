"""The patient form: who the patient is, and then the questions of the view on show."""

from collections.abc import Sequence

import streamlit as st

from lungrisk.clinical.plan import SAME_DAY_SIGNS
from lungrisk.clinical.results.types import View
from lungrisk.patients.answers import Fault
from lungrisk.patients.questions import FINDINGS, QUESTIONS, SURVEY_ONLY, SYMPTOM_FIELDS
from lungrisk.ui.model import current_bundle
from lungrisk.ui.patient import state, widgets
from lungrisk.ui.patient.controls import MEASURES, control_of
from lungrisk.ui.shell import plain


def _group(group: str) -> tuple[str, ...]:
    return tuple(name for name, question in QUESTIONS.items() if question.group == group)


# The controls of each section, in order.
_WHO = ("age", "sex", "smoking", "cigarettes_per_day", "years_quit")
_SYMPTOMS = (*SYMPTOM_FIELDS, "copd")
_SURVEY, _FINDINGS = _group(SURVEY_ONLY), _group(FINDINGS)
_SMOKING_HISTORY = ("years_smoked", "pack_years")
_RISK_FACTORS = ("copd", "personal_cancer", "family_lung_cancer", "asbestos")
_NODULE_SIZE = ("nodule", "nodule_mm", "nodule_count")
_NODULE_COURSE = ("nodule_type", "nodule_change", "nodule_solid_mm", "nodule_stable_months")
_NODULE_FACTORS = (
    "nodule_spiculated",
    "nodule_upper_lobe",
    "emphysema",
    "family_lung_cancer",
    "personal_cancer",
)

_BODY_SIZES = tuple(question.name for questions in MEASURES.values() for question in questions)


def show() -> None:
    faults = state.patient()[1]
    _section("who", _WHO, faults)
    # Each view has a place of its own, so that no control is drawn over one of another view's.
    with st.container(gap="xsmall", key=f"view_{state.view()}"):
        {View.SYMPTOMS: _symptoms, View.SCREENING: _screening, View.NODULE: _nodule}[state.view()](faults)


def _symptoms(faults: list[Fault]) -> None:
    model = current_bundle().model
    _section("symptoms", _SYMPTOMS, faults, can_mark=True)
    _section("xray", ["xray"], faults)

    needed = dict.fromkeys(map(control_of, model.names))
    if survey := [name for name in _SURVEY if name in needed]:
        st.subheader("For your model" if model.is_probability else "For the stacking score", anchor=False)
        _section("survey", survey, faults, can_mark=True)
    if others := [name for name in needed if name not in (*_WHO, *_SYMPTOMS, "xray", *_SURVEY, *_FINDINGS)]:
        if not survey:
            st.subheader("For your model", anchor=False)
        _section("own", others, faults)

    st.subheader(FINDINGS, anchor=False)
    st.markdown(f":small[{SAME_DAY_SIGNS}]")
    _section("findings", _FINDINGS, faults, can_mark=True)


def _screening(faults: list[Fault]) -> None:
    _section("history", _SMOKING_HISTORY, faults)
    _section("factors", _RISK_FACTORS, faults)
    _section("body", ["education", "bmi"], faults)


def _nodule(faults: list[Fault]) -> None:
    """Draw the questions in the order of a CT report."""
    _section("nodule_size", _NODULE_SIZE, faults)
    _section("nodule_course", _NODULE_COURSE, faults)
    _section("nodule_factors", _NODULE_FACTORS, faults)


def _section(key: str, names: Sequence[str], faults: list[Fault], can_mark: bool = False) -> None:
    """Draw some controls side by side, and under them what is wrong with their answers."""
    schema = current_bundle().schema
    # page.js finds a section by this key.
    section = st.container(horizontal=True, gap="xsmall", vertical_alignment="bottom", key=f"section_{key}")
    with section:
        for name in names:
            widgets.ask(name, schema, faults)
        if can_mark:
            widgets.mark_the_rest()

    here = {*names, *(_BODY_SIZES if "bmi" in names else ())}
    if messages := state.worded([fault for fault in faults if here & set(map(control_of, fault.fields))]):
        section.error(plain(". ".join(messages)), width=widgets.WIDTH)
