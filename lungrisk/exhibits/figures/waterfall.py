"""What each input adds to one prediction."""

from collections.abc import Mapping
from itertools import accumulate

import plotly.graph_objects as go

from lungrisk.exhibits.figures.style import NEUTRAL, figure, padded, rows_high, texts
from lungrisk.points import LOWERS, RAISES, signed


def waterfall(
    start: float,
    steps: Mapping[str, float],
    first: str,
    last: str,
    unit: str = "Score, out of 100",
    digits: int = 1,
) -> go.Figure:
    """From `start`, step by step, to the prediction."""
    values = list(steps.values())
    levels = list(accumulate(values, initial=start))
    moves = {
        "type": "bar",
        "orientation": "h",
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "skip",
        "base": levels[:-1],
        "x": values,
        "y": texts(steps),
        "text": [signed(value, digits) for value in values],
        "marker": {"color": [RAISES if value > 0 else LOWERS for value in values]},
    }
    ends = {
        "type": "scatter",
        "mode": "markers+text",
        "x": [start, levels[-1]],
        "y": [first, last],
        "text": [f"<b>{start:.{digits}f}</b>", f"<b>{levels[-1]:.{digits}f}</b>"],
        "textposition": "middle right",
        "marker": {"color": NEUTRAL, "size": 13, "symbol": "diamond"},
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    order = [first, *texts(steps), last]
    y = {
        "categoryarray": order,
        "categoryorder": "array",
        "range": [len(order) - 0.5, -0.5],
        "showgrid": False,
    }
    x = {"title": unit, "range": padded(levels, 0.16), "showgrid": True}
    return figure([moves, ends], rows_high(len(order), 21), x, y, showlegend=False)


def signed_bars(weights: Mapping[str, float], unit: str) -> go.Figure:
    values, order = list(weights.values()), texts(weights)
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": values,
        "y": order,
        "text": list(map(signed, values)),
        "textposition": "outside",
        "hoverinfo": "skip",
        "marker": {"color": [RAISES if value > 0 else LOWERS for value in values]},
    }
    x = {"title": unit, "range": padded([0, *values], 0.16), "showgrid": True}
    return figure(
        [trace], rows_high(len(order), 21), x, {"autorange": "reversed", "dtick": 1}, showlegend=False
    )
