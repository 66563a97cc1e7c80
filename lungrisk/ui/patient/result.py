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
from lungrisk.points import signed
from lungrisk.ui.charts import draw
from lungrisk.ui.examples import EXAMPLES
from lungrisk.ui.figures.results import advice_html, bars, red_flag_html, result_html
from lungrisk.ui.figures.waterfall import waterfall
from lungrisk.ui.model import current_bundle
from lungrisk.ui.patient import bar, state
from lungrisk.ui.shell import errors_shown
from lungrisk.ui.tabs import show_open

_MOST_CHANGES = 30


@st.fragment(key=state.RESULT)
def show() -> None:
    with errors_shown():
        bundle, (patient, faults) = current_bundle(), state.patient()
        if math.isnan(patient.answers["age"][0]):
            _without_an_age(patient)
            return
        assessment = Assessment(patient, bundle)
        # Every element costs a click some time, so all that is above the tabs is one.
        first = [result for result in assessment.results if result.place <= Place.SCORE]
        st.html(
            _gist(assessment.advice.headline, first[0])
            + advice_html(assessment.advice, list(map(left_out, state.worded(faults))))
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
    last = (
        "Your model’s risk" if current_bundle().model.is_probability else "The survey model’s stacking score"
    )
    st.title("Assess a patient", anchor=False)
    st.markdown(
        "Enter an **age** to begin. The result follows each answer:\n"
        "1. **Advice** from NICE NG12.\n"
        "2. **The chance of lung cancer within 12 months**, or screening for a smoker without symptoms.\n"
        f"3. **{last}**, with its LIME bars.\n\n"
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
    bundle, model = assessment.bundle, assessment.bundle.model
    reading = (
        f"From the {bundle.noun}'s mean, each answer adds or takes away {model.unit} to reach this patient's."
    )
    st.caption(reading)
    labels = {
        f.name: f.labelled(assessment.answers[f.name]) if f in model.features else f.label
        for f in model.inputs
    }
    steps = {escape(labels[name], quote=False): value for name, value in assessment.shap.items()}
    scale = ("Log-odds", 2) if model.is_probability else ("Score, out of 100", 1)
    draw(
        waterfall(model.base, steps, f"{bundle.noun.capitalize()} mean", "This patient", *scale),
        reading,
        "shapley",
    )


def _what_if(assessment: Assessment, _: Result) -> None:
    schema, moved = assessment.bundle.schema, "risk" if assessment.bundle.model.is_probability else "score"
    reading = f"The points, out of 100, by which the {moved} moves if one answer differs. It is no benefit or harm of changing anything."
    changes = [
        Bar(
            f"{schema[name].labelled(assessment.answers[name])} → {schema[name].in_words(answer)}",
            points,
            signed(points),
        )
        for name, answer, _, points in assessment.what_if[:_MOST_CHANGES]
    ]
    st.html(bars(Bars(reading, changes)))
