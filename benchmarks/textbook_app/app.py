"""The textbook dashboard: a bare form over a pickled stack and `lime`, both cached."""

import os
import pickle
from pathlib import Path

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from benchmarks.textbook import lime_explainer, score_and_explain
from lungrisk.patients.survey.columns import BINARY


@st.cache_resource
def load():
    return pickle.loads(Path(os.environ["TEXTBOOK_STACK"]).read_bytes()), lime_explainer()


stack, explainer = load()
with st.sidebar:
    age = st.text_input("Age", key="answer_age-0")
    answers = [st.segmented_control(name, ["Yes", "No"], key=f"answer_{name}-0") == "Yes" for name in BINARY]
if age:
    score, weights = score_and_explain(stack, explainer, np.insert(np.array(answers, float), 1, float(age)))
    st.metric("Score", f"{score:.0f}")
    labels, points = zip(*weights, strict=True)
    st.plotly_chart(go.Figure(go.Bar(x=points, y=labels, orientation="h")), key="lime")
