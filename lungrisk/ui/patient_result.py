"""The patient's result. It is redrawn with every answer, so it is never out of date."""

import streamlit as st

from lungrisk.clinical.advice import Advice
from lungrisk.clinical.assessment import Assessment, assess
from lungrisk.clinical.referral import GUIDELINE
from lungrisk.patients.questions import QUESTIONS
from lungrisk.patients.values import in_words
from lungrisk.scoring.bundle import load_bundle
from lungrisk.ui import patient_state as state
from lungrisk.ui.charts import draw
from lungrisk.ui.examples import EXAMPLES
from lungrisk.ui.figures.bars import bars
from lungrisk.ui.figures.waterfall import waterfall
from lungrisk.ui.shell import errors_shown

_FRAGMENT = "result"


def redraw() -> None:
    """A form widget's callback: redraw the result, and leave the form as it is."""
    st.rerun(_FRAGMENT)


def show() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown("Example patients:", width="content")
        for name, patient in EXAMPLES.items():
            st.button(name, on_click=state.load, args=(patient,), size="medium")
    _result()


@st.fragment(key=_FRAGMENT)
def _result() -> None:
    with errors_shown():
        load_bundle()
        if not (state.held("age") or "").strip():
            st.title("Assess a patient", anchor=False)
            st.markdown(
                "Enter an **age** in the form on the left, or load an example. The result follows each answer:\n"
                "1. **Guideline advice** from NICE NG12, which never depends on the score.\n"
                "2. **A score out of 100** for likeness to known cancer cases. It is not a chance of cancer.\n"
                "3. **Why the score is what it is**, and how it would move with other answers.\n\n"
                "A blank counts as unknown, never as “no”. Nothing that you enter is stored or sent anywhere."
            )
            return
        assessment = assess(state.answers())
        _advice(assessment.advice)
        _score(assessment)
        if assessment.band:
            _explanations(assessment)
            _what_if(assessment)


def _advice(advice: Advice) -> None:
    reasons = "\n".join(f"- {reason}" for reason in advice.reasons)
    source = " ".join([*advice.notes, f"From {GUIDELINE}."])
    body = "\n\n".join(
        filter(None, [f"#### {advice.headline}", reasons, advice.still_to_ask, f":small[{source}]"])
    )
    with st.container(key="advice"):
        if advice.action == "none":
            st.container(border=True).markdown(body)
        elif advice.action == "refer":
            st.error(body, icon=":material/emergency:")
        else:
            st.warning(body, icon=":material/radiology:")


def _score(assessment: Assessment) -> None:
    notes = [f":material/info: {note}" for note in assessment.score_notes]
    with st.container(border=True, horizontal=True, gap="medium", vertical_alignment="center", key="score"):
        if assessment.band is None:
            st.markdown(notes[0])
            return
        band = (
            "Band undetermined"
            if assessment.band == "undetermined"
            else f"{assessment.band.capitalize()} band"
        )
        st.metric(
            "Stacking score, out of 100", assessment.score_text, band, "off", delta_arrow="off", width=170
        )
        warning = assessment.follow_the_advice and f"**{assessment.follow_the_advice}**"
        st.container().markdown("  \n".join(filter(None, [warning, assessment.score_meaning, *notes])))


def _explanations(assessment: Assessment) -> None:
    lime, shapley = st.tabs(["Why this score: LIME", "Shapley values"], key="explanation", on_change=redraw)
    mean, noun = assessment.bundle.table.mean, assessment.bundle.cohort.noun
    if shapley.open:
        with shapley:
            reading = f"From the {noun}'s mean score, each answer adds or takes away points to reach this patient's."
            st.caption(reading)
            steps = {assessment.label(name): points for name, points in assessment.shap.items()}
            draw(waterfall(mean, steps, f"{noun.capitalize()} mean", "This patient"), reading, "shapley")
    else:
        with lime:
            reading = (
                "Each bar shows how far this answer, instead of another, moves the score of similar patients."
            )
            st.caption(f"{reading} The bars explain {assessment.lime_fit:.2f} of the local variation (R²).")
            st.html(bars(assessment.lime_bars))


def _what_if(assessment: Assessment) -> None:
    st.subheader("What if one answer were different?", anchor=False)
    st.caption(
        "These are the model's associations. They do not show a benefit or harm from changing anything. "
        "Modifiable answers (✎) come first."
    )
    changes = {
        f"{'✎ ' * QUESTIONS[name].modifiable}{assessment.label(name)} → {in_words(name, answer)}": points
        for name, answer, _, points in assessment.what_if
    }
    st.html(bars(changes, "Change"))
