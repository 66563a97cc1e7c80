"""The patient page's layout: a bar, then the form with the result beside it or, on a phone, below it."""

from pathlib import Path

import streamlit as st

from lungrisk.ui.patient import bar, form, result, state
from lungrisk.ui.results import STYLE
from lungrisk.ui.shell import plain, script

_LAYOUT, _SCRIPT = (Path(__file__).with_suffix(suffix).read_text("utf-8") for suffix in (".css", ".js"))


def show() -> None:
    state.mark_drawn(())
    st.html(f"<style>{STYLE}{_LAYOUT}</style>")
    bar.show()
    with st.container(horizontal=True, gap="xsmall"):
        with st.container(width=form.WIDTH, gap="xsmall", key="form"):
            form.show()
        with st.container(gap="xsmall", key="outcome"):
            if origin := state.visit().origin:
                with st.container(horizontal=True, vertical_alignment="center"):
                    st.markdown(plain(origin))
                    st.page_link(
                        script("patient_list"), label="Back to the list", icon=":material/arrow_back:"
                    )
            result.show()
    st.html(f"<script>{_SCRIPT}</script>", unsafe_allow_javascript=True)
    state.mark_drawn(state.outline())
