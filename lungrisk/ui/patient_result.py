"""The patient's result. It is redrawn with every answer, so it is never out of date."""

import streamlit as st

from lungrisk.clinical.advice import Advice, advise
from lungrisk.clinical.assessment import Assessment, assess
from lungrisk.clinical.referral import GUIDELINE
from lungrisk.errors import LungRiskError
from lungrisk.patients.answers import one_patient
from lungrisk.patients.questions import QUESTIONS
from lungrisk.patients.values import in_words
from lungrisk.scoring.bundle import load_bundle
from lungrisk.ui import patient_state as state
from lungrisk.ui import record, screening
from lungrisk.ui.charts import draw
from lungrisk.ui.examples import EXAMPLES
from lungrisk.ui.figures.bars import bars
from lungrisk.ui.figures.waterfall import waterfall
from lungrisk.ui.shell import errors_shown, plain
from lungrisk.ui.tabs import show_open

_FRAGMENT = "result"


def redraw() -> None:
    """A form widget's callback: redraw the result, and leave the form as it is."""
    st.rerun(_FRAGMENT)


def show() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown("Example patients:", width="content")
        for name, patient in EXAMPLES.items():
            st.button(name, on_click=state.load, args=(patient,), size="medium")
    if origin := state.held("origin"):
        st.info(plain(origin))
    _result()


@st.fragment(key=_FRAGMENT)
def _result() -> None:
    with errors_shown():
        load_bundle()
        try:
            assessment, refusal = _assess()
        except LungRiskError as error:
            _without_an_age(error)
            return
        _advice(assessment.advice)
        # Screening comes up beside the advice once it is what there is to act on.
        found = assessment.screening
        leads = bool(found and assessment.action == "none" and found.pack_years is not None)
        with st.container():
            if refusal:
                st.error(
                    f"The screening history is refused, and left out. {plain(refusal)}",
                    icon=":material/error:",
                )
            elif found and leads:
                screening.show(found)
            _score(assessment)
        _details(assessment)
        if found and not leads and not refusal:
            screening.show(found)


def _without_an_age(error: LungRiskError) -> None:
    """Some criteria hold at any age, so a blank or mistyped one must not hide them."""
    advice = advise(one_patient(state.answers() | {"age": None}))
    if advice.criteria:
        _advice(advice)
    if (state.held("age") or "").strip():
        st.error(plain(state.with_labels(error)), icon=":material/error:")
        return
    st.title("Assess a patient", anchor=False)
    st.markdown(
        "Enter an **age** in the form on the left, or load an example. The result follows each answer:\n"
        "1. **Guideline advice** from NICE NG12, which never depends on the score.\n"
        "2. **A score out of 100** for likeness to known cancer cases. It is not a chance of cancer.\n"
        "3. **Why the score is what it is**, and how it would move with other answers.\n\n"
        "A blank counts as unknown, never as “no”. Nothing that you enter is stored or sent anywhere."
    )


def _assess() -> tuple[Assessment, str]:
    """A mistake in the screening history must not take away the advice."""
    try:
        return assess(state.answers() | state.history()), ""
    except LungRiskError as error:
        return assess(state.answers()), state.with_labels(error)


def _advice(advice: Advice) -> None:
    reasons = "\n".join(f"- {reason}" for reason in advice.reasons)
    source = " ".join([*advice.notes, f"From {GUIDELINE}."])
    body = "\n\n".join(
        filter(
            None,
            [
                f"#### {advice.headline}",
                advice.alert and f"**{advice.alert}**",
                reasons,
                advice.still_to_ask,
                f":small[{source}]",
            ],
        )
    )
    neutral = advice.action == "none" and not advice.alert
    with st.container(border=neutral, key="advice"):
        if neutral:
            st.markdown(body)
        elif advice.action == "refer":
            st.error(body, icon=":material/emergency:")
        else:
            st.warning(body, icon=":material/warning:")


def _score(assessment: Assessment) -> None:
    notes = [f":material/info: {note}" for note in assessment.score_notes]
    with st.container(border=True, horizontal=True, gap="medium", vertical_alignment="center", key="score"):
        if assessment.band is None:
            st.markdown(notes[0])
            return

        st.metric(
            "Stacking score, out of 100",
            assessment.score_text,
            assessment.band_text,
            "off",
            delta_arrow="off",
            width=170,
        )
        warning = assessment.caution and f"**{assessment.caution}**"
        check = assessment.bundle.external_check and f":small[{plain(assessment.bundle.external_check)}]"
        st.markdown("  \n".join(filter(None, [warning, assessment.score_meaning, *notes, check])), width=545)


def _details(assessment: Assessment) -> None:
    views = (
        {"Why this score: LIME": _lime, "Shapley values": _shapley, "What if": _what_if}
        if assessment.band
        else {}
    )
    show_open(views | {"For the record": lambda a: record.show(a, redraw)}, "patient_tab", assessment)


def _lime(assessment: Assessment) -> None:
    reading = "Each bar is how far this answer, instead of another, moves the score of similar patients."
    st.html(bars(assessment.lime_bars, caption=f"{reading} Local fit: R² {assessment.lime_fit:.2f}."))


def _shapley(assessment: Assessment) -> None:
    mean, noun = assessment.bundle.table.mean, assessment.bundle.cohort.noun
    reading = f"From the {noun}'s mean score, each answer adds or takes away points to reach this patient's."
    st.caption(reading)
    steps = {assessment.label(name): points for name, points in assessment.shap.items()}
    draw(waterfall(mean, steps, f"{noun.capitalize()} mean", "This patient"), reading, "shapley")


def _what_if(assessment: Assessment) -> None:
    reading = (
        "How the score moves if one answer is different. This is the model's association, not a benefit or harm of changing anything. "
        "Modifiable answers (✎) come first."
    )
    changes = {
        f"{'✎ ' * QUESTIONS[name].modifiable}{assessment.label(name)} → {in_words(name, answer)}": points
        for name, answer, _, points in assessment.what_if
    }
    st.html(bars(changes, "Change", reading))
