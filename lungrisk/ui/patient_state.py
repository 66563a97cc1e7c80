"""The patient form's answers. They live in the visitor's session and nowhere else."""

import math
from collections.abc import Mapping

import streamlit as st

from lungrisk.patients.questions import FINDINGS, QUESTIONS, SCREENING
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


def key(name: str) -> str:
    return _PREFIX + name


def held(name: str) -> str | None:
    return st.session_state.get(key(name)) or None


def has_smoked() -> bool:
    return SMOKING[held("smoking") or "Unknown"][1] == "yes"


def answers() -> dict[str, object]:
    """The form as `assess` takes it."""
    given: dict[str, object] = {
        n: held(n) for n, q in QUESTIONS.items() if q.group != SCREENING or has_smoked()
    }
    given |= dict(zip(SMOKING_FIELDS, SMOKING[held("smoking") or "Unknown"], strict=True))
    if held("smoking") == "Current":
        given["years_quit"] = None
    return given


def load(patient: Mapping[str, object]) -> None:
    """Replace the whole form with this patient's answers."""
    values = {name: parse(question, patient.get(name)) for name, question in QUESTIONS.items()}
    for stale in [name for name in st.session_state if str(name).startswith(_PREFIX)]:
        st.session_state[stale] = "" if isinstance(st.session_state[stale], str) else None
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
    for name in _QUICK_NO:
        st.session_state[key(name)] = held(name) or "No"
