"""One page of the worklist. Clicking a row opens that patient."""

from html import escape
from pathlib import Path

import numpy as np
import pandas as pd
import streamlit as st

from lungrisk.clinical.referral import referrals
from lungrisk.clinical.results import ChanceModel, NoduleModel
from lungrisk.clinical.wording import frequency
from lungrisk.patients.reading import PatientFile
from lungrisk.patients.reading.headers import tokens
from lungrisk.patients.values import in_words, listed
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
_HEAD = "<span>Advice</span><span>Patient</span><span>Chance of lung cancer</span><span>Why</span>"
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


def _details(result: pd.Series, is_risk: bool) -> list[str]:
    """Screening and, for a row with no action, what could still be asked."""
    screening = "Eligible for screening (USPSTF)." if result["uspstf"] == "yes" else ""
    six_year = result["plco_6y"] >= 0 and f"Six-year risk: {frequency(result['plco_6y'])}."
    unasked = result["unasked"] and f"Unanswered: {listed(result['unasked'].split(';'))}."
    own = is_risk and result["score"] >= 0 and f"Your model: {frequency(result['score'] / 100)}."
    return [own or "", screening, six_year or "", unasked if result["action"] == "none" else ""]


def show(
    file: PatientFile, bundle: Bundle, results: pd.DataFrame, positions: np.ndarray, is_example: bool
) -> None:
    patients = file.patients.take(positions)
    found = referrals(patients)
    chances, nodules = ChanceModel(patients, found, bundle), NoduleModel(patients, found, bundle).texts()
    with st.container(gap=None):
        st.html(f'<style>{_STYLE}</style><div class="row head">{_HEAD}</div>')
        for place, position in enumerate(positions.tolist()):
            result, number = results.iloc[position], file.sheet.cells.index[position]
            identifier, name, others = _who(file, position)
            title = " · ".join(filter(None, [name, identifier])) or f"Row {number}"
            age, sex = (in_words(field, patients.answers[field][place]) for field in ("age", "sex"))
            about = ", ".join([f"Age {age}", *([sex] if sex != "unknown" else []), f"row {number}"])
            problem = result["problem"] and f"<small><b>{escape(result['problem'])}.</b></small>"
            why = "".join(
                f"<small>{escape(line)}</small>"
                for line in [
                    result["reason"],
                    result["nodule_next_step"],
                    *_details(result, bundle.model.is_probability),
                ]
                if line
            )
            chance, meaning = nodules[place] or (chances.text(place), "within 12 months")
            figure = f"{chance}<small>{meaning}</small>" if chance else "withheld"
            urgent = "<small>Urgent nodule</small>" if result["nodule_urgent"] == "yes" else ""
            with st.container(gap=None, key=f"row_{number}"):
                st.html(
                    f'<div class="row"><span class="action {result["action"]}">{WORDS[result["action"]]}{urgent}</span>'
                    f"<span><b>{escape(title)}</b><small>{about}</small><small>{escape(others)}</small></span>"
                    f"<span>{figure}</span><span>{problem}{why}</span></div>"
                )
                if st.button(f"Open row {number}", f"open_{number}"):
                    origin = f"Opened from row {number} of the list" + (f": {name}." if name else ".")
                    patient = file.patients.take(np.array([position]))
                    state.load_row(patient, result["problem"], identifier or name, origin, is_example)
                    st.switch_page(script("patient"))
