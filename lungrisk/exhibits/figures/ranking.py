"""Charts that set many figures beside each other within one screen."""

from itertools import cycle
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from lungrisk.exhibits.figures.common import SYMBOLS, categories, series, whiskers
from lungrisk.exhibits.figures.style import (
    ACCENT,
    MAIN_HEIGHT,
    NEUTRAL,
    SERIES,
    WIDE,
    figure,
    padded,
    rows_high,
    texts,
)
from lungrisk.points import RAISES

_KINDS = {"The paper’s figure": NEUTRAL, "Optimistic": RAISES, "Honest": ACCENT}


def side_by_side(table: pd.DataFrame, label: str, by: str | None, title: str) -> go.Figure:
    """The labels from left to right, each with a point and an interval for every value of `by`."""
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": name,
            "x": texts(rows[label]),
            "y": rows["value"].tolist(),
            "error_y": whiskers(rows, "value") | {"color": colour},
            "marker": {"size": 10, "color": colour, "symbol": symbol},
            "hovertemplate": "%{x}: %{y:.3f}<extra>%{fullData.name}</extra>",
        }
        for (name, rows), colour, symbol in zip(series(table, by), cycle(SERIES), cycle(SYMBOLS))
    ]
    order = list(dict.fromkeys(texts(table[label])))
    x = categories(order) | {
        "range": [-0.6, len(order) - 0.4],
        "tickangle": -35 if len(order) > 4 else None,
    }
    ends = table[["value", "low", "high"]].astype(float).stack().dropna().tolist() or [0, 1]
    y = {"title": title, "range": padded(ends, 0.05), "zeroline": True, "zerolinecolor": NEUTRAL}
    return figure(
        traces, MAIN_HEIGHT, x, y, showlegend=bool(by), scattermode="group", scattergap=0.35, meta=WIDE
    )


def steps(table: pd.DataFrame, title: str, baseline: tuple[str, float]) -> go.Figure:
    """A bar for each `label`, coloured by its `kind`, with its `value` written in per cent.

    The baseline is marked on the bars that `is_real` says were scored on real patients.
    """
    name, level = baseline
    traces: list[dict[str, Any]] = [
        {
            "type": "bar",
            "orientation": "h",
            "name": kind,
            "x": rows["value"].tolist(),
            "y": texts(rows["label"]),
            "hoverinfo": "skip",
            "marker": {"color": colour, "opacity": 0.4},
        }
        for kind, colour in _KINDS.items()
        if len(rows := table[table["kind"] == kind])
    ]
    real = texts(table["label"][table["is_real"]])
    marker = {
        "symbol": "line-ns",
        "size": 20 if len(table) > 6 else 42,
        "line": {"color": "#B5589E", "width": 4},
    }
    traces.append(
        {"type": "scatter", "mode": "markers", "x": [level] * len(real), "y": real, "marker": marker}
        | {"name": f"{name}, on real patients: {level:.1%}", "hoverinfo": "skip"}
    )
    start = max(round(min(level, table["value"].min()) - 0.1, 2), 0)
    # The words lie on the bars, where a narrow screen has room for them.
    words = [
        f"  <b>{value:.1%}</b>  {label}"
        for value, label in zip(table["value"], texts(table["label"]), strict=True)
    ]
    traces.append(
        {
            "type": "scatter",
            "mode": "text",
            "x": [start] * len(table),
            "y": texts(table["label"]),
            "text": words,
        }
        | {"textposition": "middle right", "textfont": {"size": 16 if len(table) > 6 else 20}}
        | {"showlegend": False, "hoverinfo": "skip"}
    )
    x = {"title": f"{title} (the axis starts at {start:.0%})", "tickformat": ".0%", "showgrid": True}
    return figure(
        traces,
        min(rows_high(len(table), 70), MAIN_HEIGHT),
        x | {"range": [start, 1.002]},
        categories(texts(table["label"])) | {"visible": False},
        barmode="overlay",
        meta=WIDE,
    )
