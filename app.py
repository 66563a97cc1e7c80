"""The dashboard's entry point: `streamlit run app.py`."""

from lungrisk.ui.shell import navigate

navigate()
