"""Setting up a comparison, and saving and opening runs."""

from typing import Any, Final

import streamlit as st

from lungrisk import extras
from lungrisk.learning.learners import LEARNERS
from lungrisk.learning.models import BLEND_LABELS, MODELS, model_named
from lungrisk.learning.resampling import VARIANTS
from lungrisk.patients.cohort import Cohort, survey
from lungrisk.patients.labelled import labelled
from lungrisk.research.run import FILE_NAME, Run, shipped_run
from lungrisk.research.settings import DEFAULT_MODELS, FOLD_LIMITS, PROTOCOLS, TUNINGS, Settings
from lungrisk.ui import uploads
from lungrisk.ui.runs import Slot
from lungrisk.ui.shell import errors_shown, plain

RUN = Slot("run")
_UPLOAD = "cohort_upload"
_QUICK = ["lr", "rf", "voting", "stacking", "monotone", "always_cancer"]
_KEPT: Final = "session"


def current_run() -> Run:
    return RUN.result or shipped_run()


def show() -> None:
    what, how = st.columns(2, gap="large")
    with what:
        models = _models()
    with how:
        choices = _protocol(models)
    with errors_shown():
        cohort = _cohort()
        if st.button(
            "Run", icon=":material/play_arrow:", width=200, disabled=RUN.busy or cohort is None, key="start"
        ):
            for name in models:
                extras.require(model_named(name).needs)
            earlier = None if choices.pop("fresh") else current_run()
            RUN.start("lungrisk.research.comparison:compare", Settings(models, **choices), cohort, earlier)
            st.rerun()
    _save_and_open()


def _models() -> tuple[str, ...]:
    if st.toggle("Every model", key="setup_all", persist_state=_KEPT):
        models = list(DEFAULT_MODELS)
    else:
        models = st.multiselect(
            "Models", MODELS, _QUICK, _label, key="setup_models", wrap=True, persist_state=_KEPT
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
            "curves": models
            * st.toggle(
                "Learning curves (about three times as long)", key="setup_curves", persist_state=_KEPT
            ),
            "fresh": st.toggle("Refit what the shown run has fitted", key="setup_fresh", persist_state=_KEPT),
        }


def _cohort() -> Cohort | None:
    """The survey or the visitor's own file. Never a site's bundle, whose rows a saved run would hand out."""
    with st.expander("Your own cohort, instead of the survey"):
        uploads.uploader("A patient file with a lung_cancer column", _UPLOAD)
    if not uploads.has_upload(_UPLOAD):
        return survey()
    if (file := uploads.uploaded_file(_UPLOAD, needs_outcome=True)) is None:
        return None
    usable = labelled(file, to_train=True)
    st.markdown(usable.note)
    if usable.warning:
        st.warning(plain(usable.warning))
    return usable.cohort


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
