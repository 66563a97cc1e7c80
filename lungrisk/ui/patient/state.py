"""The patient in the form. They live in the visitor's session and nowhere else."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from lungrisk.clinical.assessment import Assessment
from lungrisk.clinical.results.types import View
from lungrisk.patients.answers import Fault, Patients, one_patient
from lungrisk.patients.questions import QUESTIONS
from lungrisk.ui.examples import EXAMPLES
from lungrisk.ui.model import current_bundle
from lungrisk.ui.patient import controls

_PREFIX, _NEXT = "answer_", "next_visit"
#: The name of the control that chooses the view.
VIEW = "view"
#: The keys of the fragments that follow the answers.
RESULT, RECORDS = "result", "record_panel"


@dataclass(frozen=True)
class Visit:
    """One patient's time in the form."""

    #: It is in every control's key. A late click on the last patient's form then reaches nothing.
    number: int = 0
    loaded: controls.Loaded = field(default_factory=controls.Loaded)
    is_example: bool = False
    #: Where the answers came from, if they were not typed.
    origin: str = ""
    #: What each control holds, by name. Streamlit forgets a control that is not drawn. Its own way to keep one sends
    #: the server's value back to the browser, which on a slow link undoes a later click.
    held: dict[str, Any] = field(default_factory=dict)


def visit() -> Visit:
    return st.session_state.setdefault("visit", Visit())


def view() -> View:
    return View(held(VIEW) or View.SYMPTOMS)


def key(name: str) -> str:
    """Return a control's key in the session."""
    return f"{_PREFIX}{name}-{visit().number}"


def holder() -> controls.ControlReader:
    """Return a function that reads any control. Each look into the session takes a lock, so this looks once."""
    values = visit().held
    return lambda name: values.get(name) or None


def held(name: str) -> Any:
    """Return what one control holds."""
    return holder()(name)


def keep(name: str) -> None:
    """Note what a control now holds. Every control's callback does this."""
    if key(name) in st.session_state:
        visit().held[name] = st.session_state[key(name)]


def keep_all() -> None:
    """Note what every control holds. A button needs this, as its callback can run before that of the last answer."""
    for name in _control_names():
        keep(name)


def _control_names() -> list[str]:
    return [*controls.labels(current_bundle().schema), *controls.JOINTS, "reference", "review_by"]


def patient() -> tuple[Patients, list[Fault]]:
    """Return the patient in the form, and what is wrong with any answer."""
    bundle = current_bundle()
    return controls.read(holder(), bundle.schema, visit().loaded, bundle.model.never_smoker_zeros)


def is_asked(name: str) -> bool:
    """Return whether a control is switched on."""
    return visit().loaded.is_asked(name, holder())


def worded(faults: list[Fault]) -> list[str]:
    """Return the faults with the form's own names for their fields."""
    return [fault.worded(controls.labels(current_bundle().schema)) for fault in faults]


def has_typed_answers() -> bool:
    """Return whether the form holds anything that loading an example would lose."""
    keep_all()
    start = visit().loaded.controls if visit().is_example else {}
    return any(held(name) != start.get(name) for name in _control_names())


def begin_any_new_visit() -> None:
    """Replace the patient, if that has been asked for. The page calls this before it draws anything.

    By then every click's callback has run, so a record that was asked for just before is of the earlier patient.
    """
    if not (wanted := st.session_state.pop(_NEXT, None)):
        return
    new, opening_view = wanted
    values = {**new.loaded.controls, VIEW: opening_view}
    st.session_state["visit"] = replace(new, number=visit().number + 1, held=values)


def new_patient() -> None:
    """Ask for an empty form, in the same view."""
    st.session_state[_NEXT] = Visit(), view()
    st.rerun()


def _load(new: Visit, patient: Patients) -> None:
    """Ask for this patient, in the view of their nodule or their leading figure."""
    leading = Assessment(patient, current_bundle()).leading
    opening_view = leading.view if leading else View.SYMPTOMS
    st.session_state[_NEXT] = new, View.NODULE if patient.answers["nodule"][0] == 1 else opening_view


def load_example(name: str) -> None:
    example, _ = one_patient(EXAMPLES[name], schema=current_bundle().schema)
    _load(
        Visit(loaded=controls.loaded_from(example.first(), current_bundle().schema), is_example=True), example
    )


def load_row(row: Patients, problem: str, reference: str, origin: str, is_example: bool) -> None:
    """Ask for a list's patient. An answer in doubt is left blank, and is a fault until it is given."""
    answers, schema = row.first(), current_bundle().schema
    in_doubt = [name for name, rows in row.doubts.items() if rows[0]]
    # A doubt could only hide a yes, so a yes stands. An unread report could still say more of a nodule.
    is_yes = [name for name in in_doubt if schema[name].kind == "yes_no" and answers[name] == 1]
    blank = [name for name in in_doubt if name not in is_yes]
    faulty = (*blank, "nodule") if "nodule" in is_yes else tuple(blank)
    fault = Fault.in_words(faulty, f"In the list, {problem}") if faulty else None
    loaded = controls.loaded_from(answers | dict.fromkeys(blank, math.nan), schema, fault)
    loaded = replace(loaded, controls={**loaded.controls, "reference": reference})
    _load(Visit(loaded=loaded, is_example=is_example, origin=origin), row)


def outline() -> tuple:
    """Return all that the page outside its fragments depends on."""
    current, holding = visit(), holder()
    asked = [name for name in QUESTIONS if current.loaded.is_asked(name, holding)]
    return current.number, _NEXT in st.session_state, view(), asked, holding("measure"), patient()[1]


def mark_drawn(drawn: tuple) -> None:
    st.session_state["drawn"] = drawn


def draw_alone(name: str, draw: Callable[[], object]) -> None:
    """Draw a control as a fragment, which `redraw` then knows by this name.

    A click on a fragment neither marks the other controls as stale, which is slow, nor stops the run in progress,
    which would drop whatever that had not yet sent.
    """

    @st.fragment(key=_fragment_key(name))
    def control() -> None:
        draw()

    control()


def _fragment_key(name: str) -> str:
    return f"control_{name}"


def redraw(name: str) -> None:
    """Redraw the result and the named control, or the whole page if that is out of date. It is every control's callback.

    A click can cut short the run that an earlier one began, so this goes by what was last drawn in full.
    The control is redrawn because the browser may remove a fragment whose run began and then drew nothing.
    """
    keep(name)
    if st.session_state.get("drawn") != outline():
        st.rerun()
    st.rerun([RESULT, _fragment_key(name), *([RECORDS] if st.session_state.get("records") else [])])
