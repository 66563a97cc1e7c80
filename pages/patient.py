"""One patient: the form in the sidebar, and beside it a result that follows every answer."""

import streamlit as st

from lungrisk.ui import patient_form, patient_result
from lungrisk.ui.shell import enter

enter()

with st.sidebar:
    patient_form.show()
patient_result.show()
