"""A whole list of patients, in the order in which to act on them."""

import streamlit as st

from lungrisk.patients.reading import vocabulary_for
from lungrisk.ui import uploads
from lungrisk.ui.lists import samples, worklist
from lungrisk.ui.model import current_bundle
from lungrisk.ui.shell import enter

enter()

UPLOAD, bundle = "list_upload", current_bundle()
with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Patient list", anchor=False)
    for label, content, name in (
        ("Template", lambda: samples.template(bundle.schema), "template.xlsx"),
        ("Example", samples.example, "example.csv"),
    ):
        st.download_button(
            label, content, name, on_click="ignore", type="tertiary", icon=":material/download:"
        )
uploads.uploader("Your list, with a row a patient", UPLOAD)

if not uploads.has_upload(UPLOAD):
    st.markdown("Until you upload a list, this is an example with **invented patients**.")
    worklist.show(samples.example_file(bundle), bundle, worklist.EXAMPLE)
elif (file := uploads.uploaded_file(UPLOAD, vocabulary_for(bundle.schema))) is not None:
    worklist.show_misfits(file, bundle)
    worklist.show(file, bundle, uploads.identity(UPLOAD))
