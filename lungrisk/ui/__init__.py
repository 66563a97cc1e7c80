"""Streamlit parts and Plotly figures."""
