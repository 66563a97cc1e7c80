"""Showing a figure."""

import plotly.graph_objects as go
import streamlit as st


def draw(figure: go.Figure, description: str, key: str) -> None:
    st.plotly_chart(figure, key=key, alt=description, config={"displayModeBar": False})
