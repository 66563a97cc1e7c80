"""The stack as boxes and arrows."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import plotly.graph_objects as go

from lungrisk.exhibits.figures.style import ACCENT, MAIN_HEIGHT, NEUTRAL, WIDE, figure, text

_HALF_WIDTH, _HALF_HEIGHT = 0.37, 0.085


def layers(columns: Sequence[Sequence[tuple[str, str]]]) -> go.Figure:
    """Columns of boxes, each a title and a line, with an arrow from every box to each in the next column."""
    places = [[(x, (row + 0.5) / len(boxes)) for row in range(len(boxes))] for x, boxes in enumerate(columns)]
    shapes = [
        {
            "type": "rect",
            "x0": x - _HALF_WIDTH,
            "x1": x + _HALF_WIDTH,
            "y0": y - _HALF_HEIGHT,
            "y1": y + _HALF_HEIGHT,
        }
        | {"line": {"color": ACCENT, "width": 2}, "fillcolor": "rgba(27,154,170,0.12)", "layer": "below"}
        for column in places
        for x, y in column
    ]
    arrows: list[dict[str, Any]] = [
        {
            "ax": x + _HALF_WIDTH,
            "ay": y,
            "x": to_x - _HALF_WIDTH,
            "y": to_y + (y - to_y) * 0.15 * (len(after) == 1),
        }
        | {"axref": "x", "ayref": "y", "text": "", "arrowhead": 2, "arrowwidth": 2, "arrowcolor": NEUTRAL}
        for before, after in pairwise(places)
        for x, y in before
        for to_x, to_y in after
    ]
    x, y = zip(*(place for column in places for place in column), strict=True)
    words = [f"<b>{text(title)}</b><br>{text(line)}" for boxes in columns for title, line in boxes]
    trace = {
        "type": "scatter",
        "mode": "text",
        "x": x,
        "y": y,
        "text": words,
        "textfont": {"size": 17},
        "hoverinfo": "skip",
    }
    across = {"visible": False, "range": [-0.4, len(columns) - 0.6]}
    down = {"visible": False, "range": [1, 0]}
    return figure(
        [trace], MAIN_HEIGHT, across, down, shapes=shapes, annotations=arrows, showlegend=False, meta=WIDE
    )
