"""The 3,107 counties of the contiguous United States: names, neighbours and polygons."""

import unicodedata
from functools import cache

import pandas as pd

from lungrisk.paths import ASSETS

FOLDER = ASSETS / "geography"
POLYGONS = FOLDER / "counties_2016.geojson"
_NAMES = """AL Alabama, AZ Arizona, AR Arkansas, CA California, CO Colorado, CT Connecticut, DE Delaware,
DC District of Columbia, FL Florida, GA Georgia, ID Idaho, IL Illinois, IN Indiana, IA Iowa, KS Kansas, KY Kentucky,
LA Louisiana, ME Maine, MD Maryland, MA Massachusetts, MI Michigan, MN Minnesota, MS Mississippi, MO Missouri, MT Montana,
NE Nebraska, NV Nevada, NH New Hampshire, NJ New Jersey, NM New Mexico, NY New York, NC North Carolina, ND North Dakota,
OH Ohio, OK Oklahoma, OR Oregon, PA Pennsylvania, RI Rhode Island, SC South Carolina, SD South Dakota, TN Tennessee,
TX Texas, UT Utah, VT Vermont, VA Virginia, WA Washington, WV West Virginia, WI Wisconsin, WY Wyoming"""
STATES = {entry.strip()[:2]: entry.strip()[3:] for entry in _NAMES.split(",")}
#: From this number within its state, a FIPS code is an independent city's.
_FIRST_CITY = "510"


@cache
def counties() -> pd.DataFrame:
    """`state` and `label`, indexed by the five-digit FIPS code."""
    table = pd.read_csv(FOLDER / "county_names.csv", dtype=str, index_col="fips")
    return table.assign(label=table["name"] + ", " + table["state"])


@cache
def full_names() -> dict[str, str]:
    """By FIPS code, every way in which a county may be looked for, as in "Cook County, Illinois (IL) 17031"."""
    names = {}
    for fips, name, state in counties()[["name", "state"]].itertuples():
        kind = "" if fips[2:] >= _FIRST_CITY or state == "DC" else " Parish" if state == "LA" else " County"
        plain = (
            unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().replace("St. ", "Saint ")
        )
        names[fips] = f"{name}{kind}, {STATES[state]} ({state}) {fips}" + (
            f", or {plain}" if plain != name else ""
        )
    return names


def neighbours(fips: pd.Index) -> dict[str, list[str]]:
    """For each of these counties, those among them that it touches."""
    touching: dict[str, set[str]] = {code: set() for code in fips}
    for first, second in pd.read_csv(FOLDER / "county_adjacency_queen.csv", dtype=str).to_numpy():
        if first in touching and second in touching:
            touching[first].add(second)
            touching[second].add(first)
    return {code: sorted(others) for code, others in touching.items()}
