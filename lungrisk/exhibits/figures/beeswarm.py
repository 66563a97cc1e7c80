"""The SHAP beeswarm, and the dependence plot that shares its colours."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lungrisk.exhibits.figures.style import MAIN_HEIGHT, NEUTRAL, figure, rows_high, texts
from lungrisk.patients.questions import LABELS
from lungrisk.patients.values import in_words, labelled

_BINS = 110
# Not the pair that means "raises" and "lowers": here colour is the answer.
_COLOURS = ("#45C2CF", "#609CBA", "#7A76A6", "#955091", "#B02A7C")


def swarm_offsets(values: np.ndarray, width: float) -> np.ndarray:
    """Offsets within ±0.42 that stack the points of each bin alternately above and below the line."""
    bins = pd.Series(np.round(values / width))
    layer = bins.groupby(bins).cumcount().to_numpy()
    offsets = np.ceil(layer / 2) * (-1.0) ** layer
    return offsets * 0.42 / max(abs(offsets).max(), 5)


def _steps(shades: np.ndarray) -> np.ndarray:
    """Each shade from 0 to 1 as a position in `_COLOURS`. NaN comes after the last."""
    return np.nan_to_num(np.rint(shades * (len(_COLOURS) - 1)), nan=len(_COLOURS))


def _coloured(steps: np.ndarray, ends: tuple[str, str], points: dict[str, Any], **common: Any) -> list[dict]:
    """A trace for each colour. Plotly draws one colour a trace much faster than one a point."""
    names = {0: ends[0], len(_COLOURS) - 1: ends[1]}
    return [
        {"type": "scatter", "mode": "markers", "marker": {"color": colour, "size": 6}}
        | {"name": names.get(step, ""), "showlegend": step in names}
        | {name: np.asarray(values)[steps == step].tolist() for name, values in points.items()}
        | common
        for step, colour in enumerate([*_COLOURS, NEUTRAL])
    ]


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
    details: dict[str, Any] = {}
    if identify:
        who = [
            f"Patient {number}: {in_words('sex', sex)}, {age:g}, {'with' if cancer else 'without'} cancer"
            for number, sex, age, cancer in patients[["sex", "age", "lung_cancer"]].itertuples()
        ]
        text = [
            f"{w}<br>{labelled(name, a)}" for name in order for w, a in zip(who, patients[name], strict=True)
        ]
        details = {"customdata": list(shap.index) * len(order), "hovertext": text}
    ends = ("No, female or younger", "Yes, male or older")
    return swarm([LABELS[name] for name in order], values, shades, ends, "points", **details)


def swarm(
    labels: list[str],
    values: np.ndarray,
    shades: np.ndarray,
    ends: tuple[str, str],
    unit: str,
    **details: Any,
) -> go.Figure:
    """`values` and `shades` are (labels, points). `details` are Plotly's attributes, with an entry a point."""
    width = max(np.ptp(values), 1e-6) / _BINS
    heights = np.concatenate([row + swarm_offsets(v, width) for row, v in enumerate(values)])
    points, steps = {"x": values.ravel().round(3), "y": heights.round(2)} | details, _steps(shades.ravel())
    # The browser's time goes with the number of points, so one that another of its colour covers is not sent.
    places = {"x": np.rint(points["x"] / width * 3), "y": np.rint(heights * 10), "colour": steps}
    seen = ~pd.DataFrame(places).duplicated().to_numpy()
    points = {name: np.asarray(each)[seen] for name, each in points.items()}
    traces = _coloured(steps[seen], ends, points, hoverinfo="text+x" if details else "skip")
    x = {"title": f"← lowers · SHAP value, in {unit} · raises →", "zeroline": True, "zerolinecolor": NEUTRAL}
    y = {
        "tickvals": list(range(len(labels))),
        "ticktext": texts(labels),
        "range": [len(labels) - 0.4, -0.6],
        "zeroline": False,
    }
    # To fit the margins itself, Plotly would draw every point twice.
    fixed, margin = (
        {"automargin": False},
        {"l": min(24 + 7.2 * max(map(len, labels)), 240), "r": 10, "t": 30, "b": 56},
    )
    return figure(
        traces,
        min(rows_high(len(labels), 40) + 30, MAIN_HEIGHT + 20),
        x | fixed,
        y | fixed,
        margin=margin,
        hovermode="closest",
        dragmode=False,
    )


def dependence(shap: pd.DataFrame, patients: pd.DataFrame, field: str, colour: str) -> go.Figure:
    values, x = shap[field].to_numpy(), patients[field].to_numpy().copy()
    axis: dict[str, Any] = {"title": LABELS[field], "zeroline": False}
    if field != "age":
        for answer in (0, 1):
            if (rows := patients[field].to_numpy() == answer).any():
                x[rows] += swarm_offsets(values[rows], max(np.ptp(values), 1e-6) / 60) * 0.8
        axis |= {"tickvals": [0, 1], "ticktext": [in_words(field, answer).capitalize() for answer in (0, 1)]}
    ends = ("Younger", "Older") if colour == "age" else (labelled(colour, 0), labelled(colour, 1))
    steps = _steps(_shades(patients)[colour].to_numpy())
    traces = _coloured(steps, ends, {"x": x, "y": values}, hoverinfo="y")
    return figure(traces, 380, axis, {"title": "SHAP value, in points"})
