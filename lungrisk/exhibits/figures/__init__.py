"""Plotly figures. Each is a function of a result, and none imports Streamlit."""
