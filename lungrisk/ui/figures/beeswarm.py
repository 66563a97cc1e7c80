"""The SHAP beeswarm, and the dependence plot that shares its colours."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lungrisk.patients.questions import LABELS
from lungrisk.patients.values import in_words, labelled
from lungrisk.ui.figures.style import NEUTRAL, figure, rows_high

_BINS = 110
# Not the pair that means "raises" and "lowers": here colour is the answer.
_LOW, _HIGH = "#45C2CF", "#B02A7C"


def swarm_offsets(values: np.ndarray, width: float) -> np.ndarray:
    """Offsets within ±0.42 that stack the points of each bin alternately above and below the line."""
    bins = pd.Series(np.round(values / width))
    layer = bins.groupby(bins).cumcount().to_numpy()
    offsets = np.ceil(layer / 2) * (-1.0) ** layer
    return offsets * 0.42 / max(abs(offsets).max(), 5)


def _marker(shade: np.ndarray, low: str, high: str) -> dict[str, Any]:
    colourbar = {
        "tickvals": [0, 1],
        "ticktext": [low, high],
        "thickness": 10,
    }
    return {
        "color": shade,
        "colorscale": [[0, _LOW], [1, _HIGH]],
        "cmin": 0,
        "cmax": 1,
        "size": 6,
        "colorbar": colourbar | {"len": 0.5, "outlinewidth": 0},
    }


def _shades(answers: pd.DataFrame) -> pd.DataFrame:
    low, high = answers["age"].quantile([0.05, 0.95])
    return answers.assign(age=((answers["age"] - low) / max(high - low, 1)).clip(0, 1))


def beeswarm(shap: pd.DataFrame, patients: pd.DataFrame, identify: bool) -> go.Figure:
    """A row a field, by falling mean absolute value. With `identify`, a point names its patient."""
    order = list(shap.abs().mean().sort_values(ascending=False).index)
    values = shap[order].to_numpy().T
    # Without `identify`, each row is sorted by itself so that its points cannot be joined into patients.
    shown = np.tile(np.arange(len(shap)), (len(order), 1)) if identify else values.argsort(axis=1)
    values, shades = (
        np.take_along_axis(m, shown, 1) for m in (values, _shades(patients)[order].to_numpy().T)
    )
    width = max(np.ptp(values), 1e-6) / _BINS
    trace: dict[str, Any] = {
        "type": "scatter",
        "mode": "markers",
        "x": values.ravel().round(3).tolist(),
        "y": np.concatenate([row + swarm_offsets(v, width) for row, v in enumerate(values)])
        .round(3)
        .tolist(),
        "marker": _marker(shades.ravel().round(2), "No, female,<br>younger", "Yes, male,<br>older"),
        "hoverinfo": "skip",
    }
    if identify:
        who = [
            f"Patient {number}: {in_words('sex', sex)}, {age:g}, {'with' if cancer else 'without'} cancer"
            for number, sex, age, cancer in patients[["sex", "age", "lung_cancer"]].itertuples()
        ]
        text = [
            f"{w}<br>{labelled(name, a)}" for name in order for w, a in zip(who, patients[name], strict=True)
        ]
        trace |= {"customdata": list(shap.index) * len(order), "text": text, "hoverinfo": "text+x"}
    x = {"title": "← lowers · SHAP value, in points · raises →", "zeroline": True, "zerolinecolor": NEUTRAL}
    y = {"tickvals": list(range(len(order))), "ticktext": [LABELS[name] for name in order]}
    y_axis = y | {"range": [len(order) - 0.4, -0.6], "zeroline": False}
    return figure([trace], rows_high(len(order), 32), x, y_axis, hovermode="closest", dragmode=False)


def dependence(shap: pd.DataFrame, patients: pd.DataFrame, field: str, colour: str) -> go.Figure:
    values, x = shap[field].to_numpy(), patients[field].to_numpy().copy()
    axis: dict[str, Any] = {"title": LABELS[field], "zeroline": False}
    if field != "age":
        for answer in (0, 1):
            if (rows := patients[field].to_numpy() == answer).any():
                x[rows] += swarm_offsets(values[rows], max(np.ptp(values), 1e-6) / 60) * 0.8
        axis |= {"tickvals": [0, 1], "ticktext": [in_words(field, answer).capitalize() for answer in (0, 1)]}
    ends = ["Younger", "Older"] if colour == "age" else [labelled(colour, answer) for answer in (0, 1)]
    marker = _marker(_shades(patients)[colour].to_numpy(), *ends)
    trace = {
        "type": "scatter",
        "mode": "markers",
        "x": x.tolist(),
        "y": values.tolist(),
        "marker": marker,
        "hoverinfo": "y",
    }
    return figure([trace], 380, axis, {"title": "SHAP value, in points"})
