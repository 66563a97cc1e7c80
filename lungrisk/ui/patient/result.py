"""The patient's result. It is redrawn with every answer, so it is never out of date."""

import math
from html import escape

import streamlit as st

from lungrisk.clinical.advice import advise
from lungrisk.clinical.assessment import Assessment
from lungrisk.clinical.records.record import left_out
from lungrisk.clinical.referral import Action, referrals
from lungrisk.clinical.results.explanation import Explanation
from lungrisk.clinical.results.types import Place, Result
from lungrisk.exhibits.figures.waterfall import waterfall
from lungrisk.patients.answers import Patients
from lungrisk.ui.charts import draw, save_buttons
from lungrisk.ui.examples import EXAMPLES
from lungrisk.ui.model import current_bundle
from lungrisk.ui.patient import bar, state
from lungrisk.ui.results import advice_html, bars, red_flag_html, result_html
from lungrisk.ui.shell import errors_shown
from lungrisk.ui.tabs import show_open


@st.fragment(key=state.RESULT)
def show() -> None:
    with errors_shown():
        bundle, (patient, faults) = current_bundle(), state.patient()
        if math.isnan(patient.answers["age"][0]):
            _without_an_age(patient)
            return
        assessment = Assessment(patient, bundle)
        # The first fitted model's explanations are in tabs. Every element costs a click some time, so all that is
        # above them is one.
        results = assessment.results
        explained = next((result for result in results if result.explanation), results[-1])
        count = results.index(explained) + 1
        st.html(
            _gist(assessment.advice.headline, results[0])
            + advice_html(assessment.advice, list(map(left_out, state.worded(faults))))
            + "".join(result_html(result, with_bars=not result.explanation) for result in results[:count])
        )
        if explained.explanation:
            views = {"LIME": _lime, "Shapley values": _shapley, "What if": _what_if}
            show_open(views, "patient_tab", explained.explanation, in_address=False)
        if last := results[count:]:
            st.html("".join(map(result_html, last)))


def _gist(headline: str, result: Result | None = None) -> str:
    figure = result.figures[0] if result and result.place == Place.LEADING and result.figures else None
    line = f"{figure.label or result.title}: {figure.text}" if figure and result else ""
    return f'<a class="gist" href="#result"><b>{escape(headline)}</b><br>{escape(line)} <u>See all</u></a>'


def _without_an_age(patient: Patients) -> None:
    """A blank or mistyped age must not hide a red flag."""
    advice, request, shown = advise(patient, referrals(patient)), "Enter the patient’s age", ""
    if patient.answers["haemoptysis"][0] == 1 and advice.action != Action.REFER:
        request = "Haemoptysis is a red flag: enter the patient’s age"
        shown = red_flag_html(request, "From 40, refer on the suspected cancer pathway (NG12 1.1.1).")
    elif advice.action != Action.NONE:
        request, shown = f"{advice.headline}. {request}", advice_html(advice)
    st.html(_gist(request) + shown)
    last = (
        "Your model’s risk" if current_bundle().model.is_probability else "The survey model’s stacking score"
    )
    st.title("Assess a patient", anchor=False)
    st.markdown(
        "Enter an **age** to begin. The result follows each answer:\n"
        "1. **Advice** from NICE NG12, and the next step for a nodule on CT.\n"
        "2. **The chance of lung cancer**: with symptoms, with a nodule, or for a smoker who is well.\n"
        f"3. **{last}**, with its LIME bars.\n\n"
        "A blank counts as unknown, never as “no”. Nothing that you enter is stored or sent anywhere.\n\n"
        "Or open an invented patient:"
    )
    with st.container(horizontal=True, gap="xsmall"):
        for name in EXAMPLES:
            if st.button(name):
                bar.ask_for(name)
                st.rerun()


def _saving(explanation: Explanation, name: str, title: str) -> str:
    model = explanation.bundle.model
    return save_buttons("[role=tabpanel]", f"{name}-{model.name}", f"{title} · {model.label}")


def _lime(explanation: Explanation) -> None:
    st.html(bars(explanation.lime_bars) + _saving(explanation, "lime", "LIME"))


def _shapley(explanation: Explanation) -> None:
    bundle, model = explanation.bundle, explanation.bundle.model
    reading = (
        f"From the {bundle.noun}'s mean, each answer adds or takes away {model.unit} to reach this patient's."
    )
    st.caption(reading)
    scale = ("Log-odds", 2) if model.is_probability else ("Score, out of 100", 1)
    start = f"{bundle.noun.capitalize()} mean"
    draw(waterfall(model.base, explanation.shapley_steps, start, "This patient", *scale), reading, "shapley")
    st.html(_saving(explanation, "shapley", "Shapley values"))


def _what_if(explanation: Explanation) -> None:
    st.html(bars(explanation.what_if()) + _saving(explanation, "what_if", "What if"))
