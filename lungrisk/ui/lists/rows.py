"""One page of the worklist. Clicking a row opens that patient."""

from html import escape
from pathlib import Path

import numpy as np
import pandas as pd
import streamlit as st

from lungrisk.clinical.assessment import Assessment
from lungrisk.clinical.results.types import View
from lungrisk.clinical.steps import Action, Kind
from lungrisk.patients.reading import PatientFile
from lungrisk.patients.reading.headers import tokens
from lungrisk.patients.values import in_words
from lungrisk.scoring.bundle import Bundle
from lungrisk.ui.patient import state
from lungrisk.ui.shell import script

WORDS = {
    "refer": "Refer",
    "check": "Check the row",
    "offer_xray": "Offer X-ray",
    "investigate": "Investigate",
    "consider_xray": "Consider X-ray",
    "review": "Review",
    "none": "No criterion met",
}
_STYLE = Path(__file__).with_suffix(".css").read_text("utf-8")
_HEAD = "<span>Action</span><span>Patient</span><span>Leading figure</span><span>Plan</span>"
_NAMES = {"name", "surname", "forename", "forenames", "firstname", "lastname"}
_NOT_THE_PATIENTS = {"gp", "doctor", "clinician", "practice", "site", "clinic", "ward", "drug", "user"}
_MOST_OTHERS = 3


def _name_headers(file: PatientFile) -> list[str]:
    words = {header: set(tokens(header)) for header in file.own_headers}
    return [header for header, found in words.items() if found & _NAMES and not found & _NOT_THE_PATIENTS]


def _who(file: PatientFile, position: int) -> tuple[str, str, str]:
    """The patient's identifier, their name, and the first of their other columns."""
    row, names = file.sheet.cells.iloc[position], _name_headers(file)
    others = [h for h in file.own_headers if h not in names and h != file.identifier and row[h].strip()]
    return (
        row[file.identifier].strip() if file.identifier else "",
        " ".join(row[header] for header in names).strip(),
        "; ".join(f"{header}: {row[header][:60]}" for header in others[:_MOST_OTHERS]),
    )


def _plan_html(assessment: Assessment) -> str:
    """Return the plan's steps and, for a row with no action, what could still be asked."""
    plan = assessment.plan
    lines = [str(step) for step in plan if step.kind != Kind.NOTHING]
    if plan.action == Action.NONE:
        lines.append(plan.still_to_ask)
    if assessment.bundle.model.is_probability:
        own = next(result for result in assessment.results_in(View.SYMPTOMS) if result.name == "score")
        lines += [f"Your model: {figure.text}." for figure in own.figures if not own.set_aside]
    return "".join(f"<small>{escape(line)}</small>" for line in lines if line)


def _figure_html(assessment: Assessment) -> str:
    figure = assessment.plan.figure
    return f"{figure.text}<small>{figure.label}</small>" if figure else "Not shown"


def show(
    file: PatientFile, bundle: Bundle, results: pd.DataFrame, positions: np.ndarray, is_example: bool
) -> None:
    """Draw the rows at these positions in the file."""
    with st.container(gap=None):
        st.html(f'<style>{_STYLE}</style><div class="row head">{_HEAD}</div>')
        for position in positions.tolist():
            result, number = results.iloc[position], file.sheet.cells.index[position]
            patient = file.patients.take(np.array([position]))
            assessment = Assessment(patient, bundle)
            identifier, name, others = _who(file, position)
            title = " · ".join(filter(None, [name, identifier])) or f"Row {number}"
            age, sex = (in_words(field, assessment.answers[field]) for field in ("age", "sex"))
            about = ", ".join([f"Age {age}", *([sex] if sex != "unknown" else []), f"row {number}"])
            problem = result["problem"] and f"<small><b>{escape(result['problem'])}.</b></small>"
            action = "Same-day care" if result["same_day"] == "yes" else WORDS[result["action"]]
            with st.container(gap=None, key=f"row_{number}"):
                st.html(
                    f'<div class="row"><span class="action {result["action"]}">{action}</span>'
                    f"<span><b>{escape(title)}</b><small>{about}</small><small>{escape(others)}</small></span>"
                    f"<span>{_figure_html(assessment)}</span><span>{problem}{_plan_html(assessment)}</span></div>"
                )
                if st.button(f"Open row {number}", f"open_{number}"):
                    origin = f"Opened from row {number} of the list" + (f": {name}." if name else ".")
                    state.load_row(patient, result["problem"], identifier or name, origin, is_example)
                    st.switch_page(script("patient"))
