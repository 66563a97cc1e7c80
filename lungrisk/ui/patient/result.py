"""The plan, and under it the cards of the view on show. It is redrawn with every answer, so it is never out of date."""

import math
from html import escape

import streamlit as st

from lungrisk.clinical.assessment import Assessment
from lungrisk.clinical.plan import Plan
from lungrisk.clinical.planning import Plans
from lungrisk.clinical.records.record import left_out
from lungrisk.clinical.results.explanation import Explanation
from lungrisk.clinical.results.types import Result, View
from lungrisk.clinical.steps import Action
from lungrisk.exhibits.figures.waterfall import waterfall
from lungrisk.patients.answers import Patients
from lungrisk.ui import results
from lungrisk.ui.charts import draw, save_buttons
from lungrisk.ui.examples import EXAMPLES
from lungrisk.ui.model import current_bundle
from lungrisk.ui.patient import bar, state
from lungrisk.ui.shell import errors_shown
from lungrisk.ui.tabs import show_open

_NO_NODULE = (
    "Describe a nodule from its CT report. Its next step then joins the plan, and its risk appears here."
)


@st.fragment(key=state.RESULT)
def show() -> None:
    with errors_shown():
        patient, faults = state.patient()
        if math.isnan(patient.answers["age"][0]):
            _without_an_age(patient)
            return
        assessment, view = Assessment(patient, current_bundle()), state.view()
        plan, leading = assessment.plan, assessment.leading
        elsewhere = leading.view if leading and leading.view != view else None
        head = _gist(plan) + results.plan_html(plan, list(map(left_out, state.worded(faults))), elsewhere)
        _cards(head, assessment.results_in(view), view)


def _cards(head: str, shown: list[Result], view: View) -> None:
    """Draw the plan's HTML and then the cards. Every element costs a click some time, so there are few."""
    if not any(result.explanation for result in shown):
        cards = "".join(map(results.card_html, shown))
        empty = f"<p>{_NO_NODULE}</p>" if view == View.NODULE else ""
        st.html(f'{head}<div class="cards">{cards or empty}</div>')
        return
    st.html(head)
    with st.container(horizontal=True, gap="xsmall", key="cards"):
        for result in shown:
            if result.explanation:
                with st.container(gap=None, key="explained"):
                    _explained_card(result, result.explanation)
            else:
                st.html(results.card_html(result))


def _explained_card(result: Result, explanation: Explanation) -> None:
    views = {"LIME": _lime, "Shapley values": _shapley, "What if": _what_if}
    if not result.set_aside:
        st.html(results.card_html(result))
        show_open(views, "patient_tab", explanation, in_address=False)
        return
    st.html(results.set_aside_html(result))
    fold = st.expander(
        results.SHOW_ANYWAY, key=state.key(f"fold_{result.name}"), on_change="rerun", type="compact"
    )
    if fold.open:
        with fold:
            st.html(results.figures_html(result))
            show_open(views, "patient_tab", explanation, in_address=False)


def _gist(plan: Plan) -> str:
    """Return the link that a phone shows at the foot of the screen."""
    return f'<a class="gist" href="#result"><b>{escape(plan.headline)}</b> <u>See all</u></a>'


def _without_an_age(patient: Patients) -> None:
    """Say how to begin. A blank or mistyped age must not hide a red flag, so any step is shown first."""
    plan = Plans(patient).first()
    st.html(
        _gist(plan) + results.plan_html(plan) if plan.action != Action.NONE or plan.unclear else "<p></p>"
    )
    score = "your model’s risk" if current_bundle().model.is_probability else "the stacking score"
    st.title("Assess a patient", anchor=False)
    st.markdown(
        "Enter an **age** to begin. One **plan** follows all your answers, and heads each of three views:\n"
        f"- **Symptoms**: the chance of lung cancer within a year, and {score} with its LIME bars.\n"
        "- **Screening**: whether a smoker who is well is eligible, and their risk.\n"
        "- **Nodule**: the next step and the risk for a nodule on CT.\n\n"
        "A blank counts as unknown, never as “no”. Nothing that you enter is stored or sent anywhere.\n\n"
        "Or open an invented patient:"
    )
    with st.container(horizontal=True, gap="xsmall"):
        for name in EXAMPLES:
            if st.button(name):
                bar.ask_for(name)


def _saving(explanation: Explanation, name: str, title: str) -> str:
    model = explanation.bundle.model
    return save_buttons("[role=tabpanel]", f"{name}-{model.name}", f"{title} · {model.label}")


def _lime(explanation: Explanation) -> None:
    st.html(results.bars(explanation.lime_bars) + _saving(explanation, "lime", "LIME"))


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
    st.html(results.bars(explanation.what_if()) + _saving(explanation, "what_if", "What if"))
