"""Setting up a comparison, and saving and opening runs."""

from typing import Any, Final

import streamlit as st

from lungrisk import extras
from lungrisk.learning.learners import LEARNERS
from lungrisk.learning.models import BLEND_LABELS, MODELS, model_named
from lungrisk.learning.resampling import VARIANTS
from lungrisk.patients.cohort import Cohort
from lungrisk.patients.survey import survey
from lungrisk.research.run import FILE_NAME, Run, shipped_run
from lungrisk.research.settings import (
    FOLD_LIMITS,
    FOR_OTHERS,
    FOR_THE_SURVEY,
    PROTOCOLS,
    TUNINGS,
    Settings,
    default_models,
)
from lungrisk.ui.cohort import choices
from lungrisk.ui.runs import Slot
from lungrisk.ui.shell import errors_shown, script

RUN = Slot("run")
_OWN, SETUP_OPEN = "setup_own_cohort", "setup_open"
_QUICK = ["lr", "rf", "voting", "stacking"]
_KEPT: Final = "session"


def current_run() -> Run:
    return RUN.result or shipped_run()


def show() -> None:
    cohort = _cohort()
    what, how = st.columns(2, gap="large")
    with what:
        models = _models(cohort.is_survey)
    with how:
        settings = _protocol(models)
    with errors_shown():
        if st.button("Run", icon=":material/play_arrow:", width=200, disabled=RUN.busy, key="start"):
            for name in models:
                extras.require(model_named(name).needs)
            earlier = None if settings.pop("fresh") else current_run()
            RUN.start("lungrisk.research.comparison:compare", Settings(models, **settings), cohort, earlier)
            st.rerun()
    _save_and_open()


def _models(is_survey: bool) -> tuple[str, ...]:
    if st.toggle("Every model", key="setup_all", persist_state=_KEPT):
        models = list(default_models(is_survey))
    else:
        models = st.multiselect(
            "Models",
            MODELS,
            [*_QUICK, *(FOR_THE_SURVEY if is_survey else FOR_OTHERS)],
            _label,
            key=f"setup_models_{is_survey}",
            wrap=True,
            persist_state=_KEPT,
        )
    with st.expander("Compose an ensemble"):
        members = st.multiselect(
            "Members", LEARNERS, None, _label, key="setup_members", wrap=True, persist_state=_KEPT
        )
        blend = st.selectbox(
            "Combined by", BLEND_LABELS, 1, BLEND_LABELS.__getitem__, key="setup_blend", persist_state=_KEPT
        )
        st.caption("With two or more members, it joins the run.")
    return (*models, f"{blend}:{'+'.join(members)}") if len(members) > 1 else tuple(models)


def _protocol(models: tuple[str, ...]) -> dict[str, Any]:
    """The rest of the settings, and whether to start `fresh`."""
    variants = st.pills(
        "Variants",
        VARIANTS,
        selection_mode="multi",
        default=VARIANTS,
        format_func=str.capitalize,
        key="setup_variants",
        persist_state=_KEPT,
    )
    protocols = st.multiselect(
        "Protocols",
        PROTOCOLS,
        ["honest"],
        PROTOCOLS.__getitem__,
        key="setup_protocols",
        wrap=True,
        persist_state=_KEPT,
    )
    with st.expander("Tuning, folds and seed"):
        return {
            "variants": variants,
            "protocols": [name for name in PROTOCOLS if name in protocols],
            "tuning": st.selectbox(
                "Tuning", TUNINGS, 0, TUNINGS.__getitem__, key="setup_tuning", persist_state=_KEPT
            ),
            "folds": st.number_input("Folds", *FOLD_LIMITS, 10, key="setup_folds", persist_state=_KEPT),
            "seed": st.number_input("Seed", 0, 2**31, 0, key="setup_seed", persist_state=_KEPT),
            "threshold": st.number_input(
                "Threshold",
                0.0001,
                0.9999,
                None,
                0.01,
                "%.4f",
                "setup_threshold",
                "From here a prediction counts as positive. If blank: one half on the survey, and on another cohort each "
                "fit's mean prediction for its training rows.",
                persist_state=_KEPT,
            ),
            "curves": models
            * st.toggle(
                "Learning curves (about three times as long)", key="setup_curves", persist_state=_KEPT
            ),
            "fresh": st.toggle("Refit what the shown run has fitted", key="setup_fresh", persist_state=_KEPT),
        }


def choose_own_cohort() -> None:
    st.session_state.update({_OWN: True, SETUP_OPEN: True})


def _cohort() -> Cohort:
    """The survey or the visitor's own cohort."""
    own = choices.prepared()
    with st.container(horizontal=True, vertical_alignment="center"):
        if own:
            label = f"On {'the invented example' if choices.is_example() else 'your cohort'} ({len(own.cohort):,} rows), not the survey"
            st.toggle(label, key=_OWN, persist_state=_KEPT)
        st.page_link(
            script("cohort"),
            label="Change your cohort" if own else "Bring your own cohort",
            icon=":material/upload:",
        )
    return own.cohort if own and st.session_state[_OWN] else survey()


def _label(name: str) -> str:
    return model_named(name).label


def _save_and_open() -> None:
    with st.expander("Save or open a run"), errors_shown():
        archive = current_run().archive
        st.download_button(
            "Save the shown run", archive.to_bytes, FILE_NAME, "application/zip", on_click="ignore"
        )
        st.button("Back to the shipped run", on_click=RUN.clear, disabled=RUN.result is None)
        upload = st.file_uploader("Open a saved run", "zip")
        if upload and upload.file_id != st.session_state.get("opened_run"):
            RUN.keep(Run.load(upload.getvalue()))
            st.session_state["opened_run"] = upload.file_id
            st.rerun()
