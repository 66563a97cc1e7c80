"""The 3,107 counties of the contiguous United States: names, neighbours and polygons."""

from functools import cache

import pandas as pd

from lungrisk.paths import ASSETS

FOLDER = ASSETS / "geography"
POLYGONS = FOLDER / "counties_2016.geojson"


@cache
def counties() -> pd.DataFrame:
    """`state` and `label`, indexed by the five-digit FIPS code."""
    table = pd.read_csv(FOLDER / "county_names.csv", dtype=str, index_col="fips")
    return table.assign(label=table["name"] + ", " + table["state"])


def neighbours(fips: pd.Index) -> dict[str, list[str]]:
    """For each of these counties, those among them that it touches."""
    touching: dict[str, set[str]] = {code: set() for code in fips}
    for first, second in pd.read_csv(FOLDER / "county_adjacency_queen.csv", dtype=str).to_numpy():
        if first in touching and second in touching:
            touching[first].add(second)
            touching[second].add(first)
    return {code: sorted(others) for code, others in touching.items()}
