"""Training the stack on a cohort, comparing models on it, and putting the result to use."""

import streamlit as st

from lungrisk.cohorts.building import Prepared
from lungrisk.research.bundle_card import card_tables
from lungrisk.research.verdicts import verdicts
from lungrisk.scoring.bundle import FILE_NAME, Bundle
from lungrisk.ui import cohorts, model
from lungrisk.ui.cohort import choices
from lungrisk.ui.comparison import setup
from lungrisk.ui.controls import report_button
from lungrisk.ui.runs import Runs
from lungrisk.ui.shell import errors_shown, script

TRAINING = Runs("training")


def start(prepared: Prepared) -> None:
    with errors_shown(), st.container(horizontal=True):
        if st.button("Train the stack", type="primary", icon=":material/play_arrow:", disabled=TRAINING.busy):
            outcome = f"{prepared.outcome} (invented)" if choices.is_example() else prepared.outcome
            TRAINING.start(
                f"{len(prepared.cohort):,} rows, {len(prepared.cohort.features)} features",
                "lungrisk.research.training:build_bundle",
                prepared.cohort,
                outcome,
            )
            st.rerun()
        if st.button("Compare models", icon=":material/leaderboard:"):
            setup.ask_for_own_cohort()
            st.switch_page(script("comparison"))


def result() -> None:
    TRAINING.show_status()
    bundle: Bundle | None = TRAINING.result or model.own_bundle()
    with st.container():
        if bundle is None:
            return
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.header(f"Your model, from {bundle.people:,} rows", anchor=False)
                TRAINING.show_list()
            st.markdown(" ".join(verdicts(card_tables(bundle))))
            with st.container(horizontal=True, vertical_alignment="center"):
                if model.own_bundle() is not bundle:
                    st.button("Use it on every page", on_click=model.use, args=(bundle,), type="primary")
                else:
                    for page, label in (
                        ("patient", "Assess a patient"),
                        ("explanations", "Explain it"),
                        ("card", "Its model card"),
                    ):
                        address = {} if page == "patient" else {cohorts.PARAMETER: cohorts.USUAL}
                        st.page_link(
                            script(page), label=label, icon=":material/arrow_forward:", query_params=address
                        )
                report_button("models:bundle_report", bundle)
                st.download_button(
                    "Save the model",
                    bundle.archive.to_bytes,
                    FILE_NAME,
                    "application/zip",
                    help="It holds no patient's row. Unless you save it, it goes two hours after training, or with this session if that is later.",
                    on_click="ignore",
                    icon=":material/download:",
                )
