"""A whole list of patients, in the order in which to act on them."""

import streamlit as st

from lungrisk.scoring.bundle import load_bundle
from lungrisk.ui import uploads, worklist
from lungrisk.ui.shell import enter

enter()

UPLOAD = "list_upload"
with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Patient list", anchor=False)
    for label, content in (("Template", worklist.template), ("Example", worklist.example)):
        st.download_button(
            label,
            content,
            f"{label.lower()}.csv",
            "text/csv",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
uploads.uploader("Your list, as CSV, TSV or Excel", UPLOAD)

if not uploads.has_upload(UPLOAD):
    st.markdown("Until you upload a list, this is an example with **invented patients**.")
    worklist.show(worklist.example_file(), load_bundle())
elif (file := uploads.uploaded_file(UPLOAD)) is not None:
    worklist.show(file, load_bundle())
