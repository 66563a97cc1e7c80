"""Charts of a table, shared by the pages."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lungrisk.exhibits.figures.style import (
    ACCENT,
    DIVERGING,
    NEUTRAL,
    SEQUENTIAL,
    SERIES,
    WIDE,
    figure,
    padded,
    rows_high,
    text,
    texts,
)

_DASHES = ("solid", "dash", "dot", "dashdot")
SYMBOLS = ("circle", "diamond", "square", "triangle-up", "x")


def series(table: pd.DataFrame, by: str | None) -> list[tuple[Any, pd.DataFrame]]:
    return [(text(name), rows) for name, rows in table.groupby(by, sort=False)] if by else [("", table)]


def whiskers(rows: pd.DataFrame, value: str) -> dict[str, Any]:
    """Whiskers from the columns `low` and `high`, where the table has them."""
    if "low" not in rows:
        return {"visible": False}
    above, below = rows["high"] - rows[value], rows[value] - rows["low"]
    return {"array": above.tolist(), "arrayminus": below.tolist(), "thickness": 1.5, "width": 0}


def categories(labels: Sequence[str]) -> dict[str, Any]:
    order = list(dict.fromkeys(labels))
    limits = [len(order) - 0.5, -0.5]
    return {"type": "category", "categoryorder": "array", "categoryarray": order, "range": limits, "dtick": 1}


def dots(
    table: pd.DataFrame,
    label: str,
    title: str,
    by: str | None = None,
    value: str = "value",
    each: int = 24,
    digits: int | None = None,
) -> go.Figure:
    """A row of `each` pixels for each label, from the top down, with its value and interval. `digits` writes the value."""
    traces = [
        {
            "type": "scatter",
            "mode": "markers" if digits is None else "markers+text",
            "orientation": "h",
            "name": name,
            "x": rows[value].tolist(),
            "y": texts(rows[label]),
            "texttemplate": f"%{{x:.{digits or 0}f}}",
            "textposition": "top center" if "low" in rows else "middle right",
            "cliponaxis": False,
            "error_x": whiskers(rows, value) | {"color": colour},
            "marker": {"size": 10 if each < 40 else 15, "color": colour, "symbol": symbol},
            "hovertemplate": "%{y}: %{x:.3f}<extra>%{fullData.name}</extra>",
        }
        for (name, rows), colour, symbol in zip(series(table, by), cycle(SERIES), cycle(SYMBOLS))
    ]
    height = rows_high(table[label].nunique(), each) + (30 if by else 0)
    # Series that share a label sit side by side, so that their intervals do not hide each other.
    x, apart = {"title": title, "showgrid": True}, {}
    if table[label].duplicated().any():
        # Grouping would also stretch the axis to zero.
        x["range"] = padded(table.filter([value, "low", "high"]).stack().dropna().tolist(), 0.1)
        apart = {"scattermode": "group", "scattergap": 0.55}
    return figure(traces, height, x, categories(texts(table[label])), showlegend=bool(by), **apart)


def columns(
    table: pd.DataFrame,
    x: str,
    y: str,
    titles: tuple[str, str],
    by: str | None = None,
    horizontal: bool = False,
) -> go.Figure:
    """Bars of `y` for each `x`, side by side for each value of `by`."""
    across, along = ("y", "x") if horizontal else ("x", "y")
    traces = [
        {
            "type": "bar",
            "orientation": "h" if horizontal else "v",
            "name": name,
            across: texts(rows[x]),
            along: rows[y].tolist(),
            "marker": {
                "color": colour,
                "pattern": {"shape": pattern, "solidity": 0.15, "fillmode": "overlay"},
            },
        }
        for (name, rows), colour, pattern in zip(series(table, by), cycle(SERIES), cycle(["", "/", "."]))
    ]
    axes = {
        across: {"title": titles[0]} | (categories(texts(table[x])) if horizontal else {}),
        along: {"title": titles[1]},
    }
    height = rows_high(table[x].nunique(), 12 + 7 * len(traces)) if horizontal else 340
    return figure(traces, height, axes["x"], axes["y"], showlegend=bool(by), barmode="group")


def lines(
    table: pd.DataFrame,
    x: str,
    y: str,
    titles: tuple[str, str],
    by: str | None = None,
    mode: str = "lines",
    diagonal: bool = False,
    y_range: tuple[float, float] | None = None,
) -> go.Figure:
    """A line (or points) for each value of `by`, told apart by colour and by dash."""
    styles = zip(cycle(SERIES), cycle(_DASHES), cycle(SYMBOLS))
    traces: list[dict[str, Any]] = [
        {
            "type": "scatter",
            "mode": mode,
            "name": name,
            "x": rows[x].tolist(),
            "y": rows[y].tolist(),
            "error_y": whiskers(rows, y) | {"color": colour},
            "line": {"color": colour, "dash": dash, "width": 2.5},
            "marker": {"color": colour, "symbol": symbol, "size": 8 if len(rows) < 100 else 5},
            "opacity": 0.6 if mode == "markers" and len(rows) >= 100 else 1,
        }
        for (name, rows), (colour, dash, symbol) in zip(series(table, by), styles, strict=False)
    ]
    shapes = []
    if diagonal:
        low, high = float(table[[x, y]].min(axis=None)), float(table[[x, y]].max(axis=None))
        dotted = {"color": NEUTRAL, "dash": "dot", "width": 1}
        shapes = [{"type": "line", "x0": low, "y0": low, "x1": high, "y1": high, "line": dotted}]
    vertical = {"title": titles[1], "range": y_range}
    return figure(traces, 350, {"title": titles[0]}, vertical, showlegend=bool(by), shapes=shapes)


def heatmap(
    matrix: pd.DataFrame,
    digits: int = 2,
    signed: bool = False,
    reverse: bool = False,
    titles: tuple[str, str] = ("", ""),
) -> go.Figure:
    """A matrix with its values written in. A `signed` one is coloured either side of zero."""
    values = matrix.to_numpy(dtype=float)
    trace = {
        "type": "heatmap",
        "x": texts(matrix.columns),
        "y": texts(matrix.index),
        "z": values.tolist(),
        "text": np.where(np.isnan(values), "", np.char.mod(f"%.{digits}f", values)).tolist(),
        "texttemplate": "%{text}",
        "textfont": {"color": "#101A20", "size": 13},
        "colorscale": DIVERGING if signed else SEQUENTIAL,
        "zmid": 0 if signed else None,
        "reversescale": reverse,
        "showscale": False,
        "xgap": 1,
        "ygap": 1,
        "hoverongaps": False,
        "hovertemplate": "%{y}, %{x}: %{text}<extra></extra>",
    }
    x = {"title": titles[0], "side": "top", "type": "category", "showgrid": False, "dtick": 1}
    y = categories(trace["y"]) | {"title": titles[1], "showgrid": False}
    return figure(
        [trace], max(260, 70 + rows_high(len(matrix), 28)), x, y, meta=WIDE if matrix.shape[1] > 4 else ""
    )


def confusion(counts: np.ndarray) -> go.Figure:
    """From true positives, false positives, false negatives and true negatives."""
    classes = ["Cancer", "No cancer"]
    return heatmap(
        pd.DataFrame(counts.reshape(2, 2).T, classes, classes), 0, titles=("Classed as", "Recorded")
    )


def critical_difference(ranks: pd.Series, difference: float) -> go.Figure:
    """Demšar's diagram: mean ranks, under a bar for each group that cannot be told apart."""
    ranks = ranks.sort_values()
    values = ranks.to_numpy()
    reach = np.searchsorted(values, values + difference, side="right") - 1
    groups = [
        (values[i], values[end]) for i, end in enumerate(reach) if end > i and (i == 0 or end > reach[i - 1])
    ]
    bars = {f"Critical difference, {difference:.1f}": (1.0, 1 + difference)}
    ranks = ranks.rename(text)
    bars |= {f"Group {number}": span for number, span in enumerate(groups, 1)}
    traces: list[dict[str, Any]] = [
        {
            "type": "scatter",
            "mode": "lines",
            "x": list(span),
            "y": [name] * 2,
            "line": {"width": 6, "color": NEUTRAL},
        }
        for name, span in bars.items()
    ]
    points = {"x": values.tolist(), "y": list(ranks.index), "marker": {"size": 10, "color": ACCENT}}
    traces.append({"type": "scatter", "mode": "markers", "name": ""} | points)
    x, labels = {"title": "Mean rank (1 is best)", "showgrid": True}, [*bars, *ranks.index]
    return figure(traces, rows_high(len(labels), 22), x, categories(labels), showlegend=False)
