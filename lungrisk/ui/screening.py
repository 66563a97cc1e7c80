"""The screening part of the patient's result."""

import streamlit as st

from lungrisk.clinical.screening_advice import Screening
from lungrisk.ui.figures.people import people


def show(screening: Screening) -> None:
    with st.container(border=True, key="screening"):
        st.header("Screening, for people without symptoms", anchor=False)
        smoked = f"**{screening.pack_years:.4g} pack-years.**\n" if screening.pack_years is not None else ""
        st.markdown(
            smoked + "\n".join(f"- **{p.programme}: {p.verdict}**; {p.reason}." for p in screening.programmes)
        )
        if screening.risk is None:
            st.markdown(" ".join(screening.notes))
            return
        headline, _, meaning = screening.risk_text.partition(". ")
        st.markdown(f"**{headline}.** {meaning}")
        st.html(people(*screening.people))
        st.caption(" ".join([*screening.notes, "This validated model is separate from the stacking score."]))
