"""The tabs of the global explanations page."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from lungrisk.exhibits import table_model
from lungrisk.exhibits.tree_model import TreeExhibits
from lungrisk.patients.questions import LABELS
from lungrisk.research.explanations import OUTCOMES, Explanations, Subject, subject_label
from lungrisk.ui.charts import Row, show, show_all
from lungrisk.ui.controls import pick


def _subject(explanations: Explanations) -> Subject:
    if len(explanations.subjects) == 1:
        return explanations.subjects[0]
    return pick("Model", explanations.subjects, "explained_model", subject_label, width=240)


def _filter(patients: pd.DataFrame) -> pd.Series:
    youngest, oldest = int(patients["age"].min()), int(patients["age"].max())
    sex = pick("Sex", ["Both sexes", "Female", "Male"], "filter_sex", width=130)
    outcome = pick("Outcome", ["Any outcome", *OUTCOMES], "filter_outcome", width=140)
    with st.popover("Ages"):
        ages = st.slider(
            "Age", youngest, oldest, (youngest, oldest), key="filter_age", width=260, persist_state="session"
        )
    chosen = patients["age"].between(*ages)
    if sex in ("Female", "Male"):
        chosen &= patients["sex"] == (sex == "Male")
    if outcome in OUTCOMES:
        chosen &= patients["lung_cancer"] == OUTCOMES.index(outcome)
    return chosen


def _shap(explanations: Explanations) -> None:
    with Row() as row:
        subject = _subject(explanations)
        chosen = _filter(explanations.patients()) if explanations.cohort.is_survey else None
    if chosen is None:
        show(table_model.shap_summary(explanations, subject), row)
    elif not chosen.any():
        st.info("No patient matches. Widen the filter.")
    else:
        swarm = table_model.shap_by_patient(explanations, subject, chosen)
        event = show(swarm, row, on_select="rerun", selection_mode="points")
        if picked := [point["customdata"] for point in event.selection.points if "customdata" in point]:
            st.session_state["explained_patient"] = int(picked[0])
        number = st.session_state.get("explained_patient", 0)
        show(
            table_model.patient(explanations, subject, number if chosen.get(number) else int(chosen.idxmax()))
        )


def _importance(explanations: Explanations) -> None:
    with Row() as row:
        subject = _subject(explanations)
    show_all([*table_model.importance(explanations, subject), table_model.across_models(explanations)], row)


def _dependence(explanations: Explanations) -> None:
    names = explanations.cohort.names
    with Row() as row:
        subject, field = (
            _subject(explanations),
            pick("Answer", names, "dependence_field", LABELS.__getitem__, "age"),
        )
        colour = field
        if explanations.cohort.is_survey:
            colour = pick(
                "Coloured by", names, "dependence_colour", lambda n: f"Colour: {LABELS[n]}", "allergy", 230
            )
    exhibits = table_model.dependence(explanations, subject, field, colour)
    show_all([*exhibits, table_model.interactions(explanations, subject)], row)


def _tree_dependence(trees: TreeExhibits) -> None:
    with Row() as row:
        name = pick("Feature", trees.order, "dependence_feature", trees.labels.__getitem__, width=260)
    show(trees.dependence(name), row)


TABLE_VIEWS: dict[str, Callable[[Explanations], None]] = {
    "SHAP": _shap,
    "Importance": _importance,
    "Dependence": _dependence,
    "VIF": lambda explanations: show_all(table_model.collinearity(explanations)),
    "Data": lambda explanations: show_all(table_model.data(explanations)),
}
TREE_VIEWS: dict[str, Callable[[TreeExhibits], None]] = {
    "SHAP": lambda trees: show_all(trees.beeswarm()),
    "Importance": lambda trees: show_all(trees.importance()),
    "Dependence": _tree_dependence,
    "VIF": lambda trees: show_all(trees.collinearity()),
    "Data": lambda trees: show_all([*trees.data(), *trees.odds_ratios()]),
}
