"""County maps, drawn from the product's own polygons so that they work offline."""

import base64
from collections.abc import Mapping
from functools import cache
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from lungrisk.county.geography import POLYGONS, counties
from lungrisk.exhibits.figures.style import MAIN_HEIGHT, NEUTRAL, SEQUENTIAL, figure
from lungrisk.points import LOWERS, RAISES

_RISING = [[0, "#F3F7E8"], [0.35, "#7CC5BE"], [0.7, "#2277A8"], [1, "#1B2266"]]
_SIGNED = [[0, "#14508C"], [0.25, LOWERS], [0.5, "#F4F4F2"], [0.75, RAISES], [1, "#8C4200"]]
_GAP = "The gap in South Dakota is Oglala Lakota<br>County, which the table leaves out."


@cache
def _polygons() -> str:
    """As an address: Plotly then neither copies the polygons in Python nor parses them again in the browser."""
    return "data:application/json;base64," + base64.b64encode(POLYGONS.read_bytes()).decode()


def _map(values: pd.Series, text: pd.Series, style: dict[str, Any]) -> go.Figure:
    trace = {
        "type": "choropleth",
        "geojson": _polygons(),
        "locations": values.index.tolist(),
        "z": values.round(3).tolist(),
        "text": (counties()["label"][values.index] + ": " + text).tolist(),
        "hoverinfo": "text",
        "marker": {"line": {"width": 0}},
        "unselected": {"marker": {"opacity": 1}},
    } | style
    trace["colorbar"] = {"thickness": 12, "len": 0.8, "outlinewidth": 0} | trace.get("colorbar", {})
    geo = {"scope": "usa", "visible": False, "bgcolor": "rgba(0,0,0,0)"}
    note = {
        "text": _GAP,
        "x": 0,
        "y": 0,
        "xref": "paper",
        "yref": "paper",
        "showarrow": False,
        "align": "left",
    }
    note |= {"font": {"size": 12, "color": NEUTRAL}}
    return figure([trace], MAIN_HEIGHT, geo=geo, dragmode=False, annotations=[note])


def shaded(values: pd.Series, signed: bool = False, marked: str = "") -> go.Figure:
    """Values by FIPS code. The colours span all but the most extreme one in a hundred. `marked` is outlined."""
    low, high = values.quantile([0.005, 0.995])
    if signed:
        low, high = -max(-low, high), max(-low, high)
    style = {"colorscale": _SIGNED if signed else _RISING, "zmin": low, "zmax": high}
    if marked:
        style["marker"] = {"line": {"width": (3 * (values.index == marked)).tolist(), "color": "#B02A7C"}}
    return _map(values, values.map("{:.4g}".format), style)


def classed(codes: pd.Series, classes: Mapping[int, tuple[str, str]]) -> go.Figure:
    """`classes` gives each code its name and colour, in the legend's order from the bottom."""
    names, colours = zip(*classes.values(), strict=True)
    positions = codes.map({code: position for position, code in enumerate(classes)})
    style = {
        "colorscale": [
            [(i + end) / len(colours), colour] for i, colour in enumerate(colours) for end in (0, 1)
        ],
        "zmin": -0.5,
        "zmax": len(colours) - 0.5,
        "colorbar": {"tickvals": list(range(len(names))), "ticktext": list(names)},
    }
    return _map(positions, positions.map(dict(enumerate(names))), style)


def contour(grid: pd.DataFrame, titles: tuple[str, str]) -> go.Figure:
    """`grid` has the first factor's values as its columns and the second's as its index."""
    trace = {
        "type": "contour",
        "x": grid.columns.tolist(),
        "y": grid.index.tolist(),
        "z": grid.to_numpy().tolist(),
        "colorscale": SEQUENTIAL,
        "contours": {"showlabels": True, "labelfont": {"color": "#101A20", "size": 15}},
        "colorbar": {"thickness": 12, "outlinewidth": 0},
    }
    return figure([trace], 420, {"title": titles[0]}, {"title": titles[1]})
