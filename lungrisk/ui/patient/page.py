"""The patient page's layout: a bar, then the form with the result beside it or, on a phone, below it."""

from pathlib import Path

import streamlit as st

from lungrisk.ui.patient import bar, form, outbox, result, state, widgets
from lungrisk.ui.results import STYLE
from lungrisk.ui.shell import plain, script

_HERE = Path(__file__).parent
_LAYOUT = (_HERE / "page.css").read_text("utf-8")
_SCRIPTS = "".join((_HERE / name).read_text("utf-8") for name in ("page.js", "new_patient.js", "outbox.js"))


def show() -> None:
    state.begin_any_new_visit()
    state.mark_drawn(())
    st.html(f"<style>{STYLE}{_LAYOUT}</style>")
    with st.container(gap="xsmall", key="patient_page"):
        bar.show()
        with st.container(horizontal=True, gap="xsmall", key="columns"):
            with st.container(width=widgets.WIDTH, gap="xsmall", key="form"):
                form.show()
            with st.container(gap="xsmall", key="outcome"):
                _origin()
                result.show()
    with st.container(key="scripts"):
        st.html(f"<script>{_SCRIPTS}</script>", unsafe_allow_javascript=True)
        outbox.show()
    state.mark_drawn(state.outline())


def _origin() -> None:
    """Say which row of a list the patient came from, if any."""
    if origin := state.visit().origin:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(plain(origin))
            st.page_link(script("patient_list"), label="Back to the list", icon=":material/arrow_back:")
