"""The patient's result. It is redrawn with every answer, so it is never out of date."""

import math
from html import escape

import streamlit as st

from lungrisk.clinical.advice import advise
from lungrisk.clinical.assessment import Assessment
from lungrisk.clinical.records.record import left_out
from lungrisk.clinical.referral import Action, referrals
from lungrisk.clinical.results.types import Bar, Bars, Place, Result
from lungrisk.patients.answers import Patients
from lungrisk.patients.values import in_words, labelled
from lungrisk.points import signed
from lungrisk.scoring.bundle import load_bundle
from lungrisk.ui.charts import draw
from lungrisk.ui.examples import EXAMPLES
from lungrisk.ui.figures.results import advice_html, bars, red_flag_html, result_html
from lungrisk.ui.figures.waterfall import waterfall
from lungrisk.ui.patient import bar, state
from lungrisk.ui.patient.controls import FORM_LABELS
from lungrisk.ui.shell import errors_shown
from lungrisk.ui.tabs import show_open


@st.fragment(key=state.RESULT)
def show() -> None:
    with errors_shown():
        bundle, (patient, faults) = load_bundle(), state.patient()
        if math.isnan(patient.answers["age"][0]):
            _without_an_age(patient)
            return
        assessment = Assessment(patient, bundle)
        # Every element costs a click some time, so all that is above the tabs is one.
        first = [result for result in assessment.results if result.place <= Place.SCORE]
        st.html(
            _gist(assessment.advice.headline, first[0])
            + advice_html(assessment.advice, [left_out(fault.worded(FORM_LABELS)) for fault in faults])
            + "".join(result_html(result, with_bars=result.place != Place.SCORE) for result in first)
        )
        if first[-1].bars:
            views = {"LIME": _lime, "Shapley values": _shapley, "What if": _what_if}
            show_open(views, "patient_tab", assessment, first[-1])
        if last := assessment.results[len(first) :]:
            st.html("".join(map(result_html, last)))


def _gist(headline: str, result: Result | None = None) -> str:
    figure = result.figures[0] if result and result.place == Place.LEADING and result.figures else None
    line = f"{figure.label or result.title}: {figure.text}" if figure and result else ""
    return f'<a class="gist" href="#result"><b>{escape(headline)}</b><br>{escape(line)} ↓</a>'


def _without_an_age(patient: Patients) -> None:
    """A blank or mistyped age must not hide a red flag."""
    advice, request, shown = advise(referrals(patient)), "Enter the patient’s age", ""
    if patient.answers["haemoptysis"][0] == 1 and advice.action != Action.REFER:
        request = "Haemoptysis is a red flag: enter the patient’s age"
        shown = red_flag_html(request, "From 40, refer on the suspected cancer pathway (NG12 1.1.1).")
    elif advice.criteria:
        request, shown = f"{advice.headline}. {request}", advice_html(advice)
    st.html(_gist(request) + shown)
    st.title("Assess a patient", anchor=False)
    st.markdown(
        "Enter an **age** to begin. The result follows each answer:\n"
        "1. **Advice** from NICE NG12.\n"
        "2. **The chance of lung cancer within 12 months**, or screening for a smoker without symptoms.\n"
        "3. **The survey model’s stacking score**, with its LIME bars.\n\n"
        "A blank counts as unknown, never as “no”. Nothing that you enter is stored or sent anywhere.\n\n"
        "Or open an invented patient:"
    )
    with st.container(horizontal=True, gap="xsmall"):
        for name in EXAMPLES:
            if st.button(name):
                bar.ask_for(name)
                st.rerun()


def _lime(_: Assessment, result: Result) -> None:
    assert result.bars
    st.html(bars(result.bars))


def _shapley(assessment: Assessment, _: Result) -> None:
    mean, noun = assessment.bundle.table.mean, assessment.bundle.cohort.noun
    reading = f"From the {noun}'s mean score, each answer adds or takes away points to reach this patient's."
    st.caption(reading)
    steps = {labelled(name, assessment.answers[name]): points for name, points in assessment.shap.items()}
    draw(waterfall(mean, steps, f"{noun.capitalize()} mean", "This patient"), reading, "shapley")


def _what_if(assessment: Assessment, _: Result) -> None:
    reading = "The points by which the score moves if one answer differs. It is no benefit or harm of changing anything."
    changes = [
        Bar(f"{labelled(name, assessment.answers[name])} → {in_words(name, answer)}", points, signed(points))
        for name, answer, _, points in assessment.what_if
    ]
    st.html(bars(Bars(reading, changes)))
