"""A whole list of patients, in the order in which to act on them."""

import streamlit as st

from lungrisk.scoring.bundle import load_bundle
from lungrisk.ui import uploads
from lungrisk.ui.lists import samples, worklist
from lungrisk.ui.shell import enter

enter()

UPLOAD = "list_upload"
with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Patient list", anchor=False)
    for label, content, name in (
        ("Template", samples.template, "template.xlsx"),
        ("Example", samples.example, "example.csv"),
    ):
        st.download_button(
            label, content, name, on_click="ignore", type="tertiary", icon=":material/download:"
        )
uploads.uploader("Your list, as CSV, TSV or Excel", UPLOAD)

if not uploads.has_upload(UPLOAD):
    st.markdown("Until you upload a list, this is an example with **invented patients**.")
    worklist.show(samples.example_file(), load_bundle(), worklist.EXAMPLE)
elif (file := uploads.uploaded_file(UPLOAD)) is not None:
    worklist.show(file, load_bundle(), uploads.identity(UPLOAD))
