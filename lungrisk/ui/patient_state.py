"""The patient form's answers. They live in the visitor's session and nowhere else."""

import math
import re
from collections.abc import Mapping

import streamlit as st

from lungrisk.clinical.advice import listed
from lungrisk.clinical.screening import body_mass_index
from lungrisk.patients.questions import FINDINGS, LABELS, QUESTIONS, REFERRAL_SYMPTOMS, SCREENING, Question
from lungrisk.patients.values import in_words, parse

#: The form asks about smoking once: each choice is a pair of (smoking, ever_smoked).
SMOKING = {
    "Never": ("no", "no"),
    "Former": ("no", "yes"),
    "Current": ("yes", "yes"),
    "Unknown": ("unknown", "unknown"),
    # Only a loaded patient can be half-answered.
    "Not now": ("no", "unknown"),
    "At some time": ("unknown", "yes"),
}
SMOKING_FIELDS = ("smoking", "ever_smoked")
#: What one click may mark "no". Smoking history, exposure, findings and tests have to be asked.
_QUICK_NO = [
    name
    for name, question in QUESTIONS.items()
    if question.kind == "yes_no"
    and question.group not in (FINDINGS, SCREENING)
    and name not in SMOKING_FIELDS
]
_PREFIX = "answer_"
#: The ways to give a BMI, and what each asks for.
MEASURES = {
    "BMI": [QUESTIONS["bmi"]],
    "cm and kg": [
        Question("height_cm", "Height (cm)", "In centimetres.", SCREENING, "number", limits=(90, 250)),
        Question("weight_kg", "Weight (kg)", "In kilograms.", SCREENING, "number", limits=(20, 400)),
    ],
    "ft, in and lb": [
        Question("height_ft", "Feet", "Height: the feet.", SCREENING, "number", limits=(3, 8)),
        Question(
            "height_in",
            "Inches",
            "Height: the inches beyond the feet, or 0.",
            SCREENING,
            "number",
            limits=(0, 12),
        ),
        Question(
            "weight_lb", "Pounds", "Weight. A stone is 14 pounds.", SCREENING, "number", limits=(45, 900)
        ),
    ],
}


def key(name: str) -> str:
    return _PREFIX + name


def held(name: str) -> str | None:
    return st.session_state.get(key(name)) or None


def has_smoked() -> bool:
    return SMOKING[held("smoking") or "Unknown"][1] == "yes"


def answers() -> dict[str, object]:
    """The form as `assess` takes it, without the screening history."""
    given: dict[str, object] = {name: held(name) for name, q in QUESTIONS.items() if q.group != SCREENING}
    return given | dict(zip(SMOKING_FIELDS, SMOKING[held("smoking") or "Unknown"], strict=True))


def screening_questions() -> list[Question]:
    """Those that apply to the smoking status. Answers to the others are kept, and do not count."""
    moot = "years_quit" if held("smoking") == "Current" else None
    return [q for q in QUESTIONS.values() if q.group == SCREENING and q.name != moot and has_smoked()]


def history() -> dict[str, object]:
    given: dict[str, object] = {question.name: held(question.name) for question in screening_questions()}
    if given and (measure := held("measure") or "BMI") != "BMI":
        *height, weight = (parse(question, held(question.name)) for question in MEASURES[measure])
        imperial = len(height) == 2
        given["bmi"] = body_mass_index(
            12 * height[0] + height[1] if imperial else height[0], weight, imperial=imperial
        )
    return given


def load(patient: Mapping[str, object], origin: str = "") -> None:
    """Replace the whole form with this patient's answers. `origin` is shown above the result."""
    values = {name: parse(question, patient.get(name)) for name, question in QUESTIONS.items()}
    typed = ["reference", *(question.name for questions in MEASURES.values() for question in questions)]
    st.session_state.update(
        {key(name): "" for name in typed} | {key("measure"): "BMI", key("origin"): origin}
    )
    for name, value in values.items():
        question = QUESTIONS[name]
        if question.kind == "number" and not question.levels:
            st.session_state[key(name)] = "" if math.isnan(value) else f"{value:.10g}"
        else:
            st.session_state[key(name)] = None if math.isnan(value) else in_words(name, value).capitalize()
    pair = tuple(in_words(name, values[name]) for name in SMOKING_FIELDS)
    choice = next(choice for choice, meaning in SMOKING.items() if meaning == pair)
    st.session_state[key("smoking")] = None if choice == "Unknown" else choice


def mark_rest_no() -> None:
    """Fill in the blanks. An answer of "unknown" is an answer, and stays."""
    blank = [name for name in _QUICK_NO if not held(name)]
    st.session_state.update({key(name): "No" for name in blank})
    # Some of these are out of sight, further down the form.
    if decisive := [name for name in blank if QUESTIONS[name].group == REFERRAL_SYMPTOMS]:
        st.toast(
            f"Also marked “no”: {listed(decisive)}.",
            duration="long",
        )


def with_labels(error: Exception) -> str:
    """An error about the form, with its labels in place of the fields' names."""
    labels = LABELS | {
        question.name: question.label for questions in MEASURES.values() for question in questions
    }
    return re.sub(r"^\w+(?=:)|\w+_\w+", lambda name: labels.get(name[0], name[0]), str(error))
