"""What all figures share. Text and grid colours come from the theme, light or dark."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

import plotly.graph_objects as go

NEUTRAL = "#7D8894"
ACCENT = "#1B9AAA"
SERIES = (ACCENT, "#B5589E", "#8A8F1E", "#7A6FD0", NEUTRAL, "#A5603A", "#3E9B5F")
#: Light enough throughout for dark text.
SEQUENTIAL = [[0, "#F0F7F8"], [1, "#35A9B8"]]
DIVERGING = [[0, "#5A9FDB"], [0.5, "#F4F4F2"], [1, "#E8923C"]]
_TEXT = {"size": 15}
#: A chart of this height, under a page's controls, ends within a screen of 720 pixels.
MAIN_HEIGHT = 420
#: As a figure's `meta`: on a phone it scrolls sideways, and is not squeezed.
WIDE = "wide"
# Plotly would fetch a base map from a CDN. The maps bring their own polygons, so it gets an empty one.
CONFIG = {
    "displayModeBar": False,
    "scrollZoom": False,
    "topojsonURL": 'data:application/json,{"type":"Topology","objects":{},"arcs":[]}#',
}
_AXIS = {"gridcolor": "#E3E7EA", "zerolinecolor": "#E3E7EA", "title": {"standoff": 12}}
#: In place of the page's theme, for a saved chart and a report.
ON_PAPER = {
    "template": {"layout": {"xaxis": _AXIS | {"showgrid": False}, "yaxis": _AXIS}},
    "paper_bgcolor": "white",
    "plot_bgcolor": "white",
    "font": {"family": "Helvetica, Arial, sans-serif", "color": "#0A1216"} | _TEXT,
}


def text(label: object) -> str:
    """Plotly reads some HTML in a label, and a label may be a user's."""
    return escape(str(label), quote=False)


def texts(labels: Iterable[object]) -> list[str]:
    return list(map(text, labels))


def figure(
    traces: Sequence[dict[str, Any]],
    height: int = 380,
    x: dict[str, Any] | None = None,
    y: dict[str, Any] | None = None,
    **layout: Any,
) -> go.Figure:
    """A figure from plain traces. An axis's `title` is a string."""

    def axis(given: dict[str, Any] | None) -> dict[str, Any]:
        settings = {"tickfont": _TEXT, "automargin": True, "fixedrange": True} | (given or {})
        return settings | {"title": {"text": text(settings.get("title", "")), "font": _TEXT}}

    defaults = {
        "height": height,
        "margin": {"l": 0, "r": 10, "t": 10, "b": 0},
        "font": _TEXT,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": _TEXT},
        "xaxis": axis(x),
        "yaxis": axis(y),
    }
    return go.Figure({"data": list(traces), "layout": defaults | layout})


def rows_high(rows: int, each: int = 24) -> int:
    return 60 + each * rows


def padded(values: Sequence[float], share: float = 0.12) -> list[float]:
    """An axis range with room for labels beyond the ends of bars."""
    room = share * max(max(values) - min(values), 1e-3)
    return [min(values) - room, max(values) + room]
