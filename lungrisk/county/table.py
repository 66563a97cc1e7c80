"""The county table: finding it, downloading it on request, and reading it."""

import hashlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from lungrisk.county.geography import counties
from lungrisk.errors import LungRiskError
from lungrisk.paths import cache_folder, data_folder
from lungrisk.patients.reading import read_cells
from lungrisk.patients.reading.headers import simplified
from lungrisk.patients.schema import Feature, Schema

FILE_NAME = "USA_LBC_Data_raw.csv"
URL = f"https://raw.githubusercontent.com/zia207/Python_for_Beginners/0b286eaa591b916c65353e9e8ba528bb703b68e7/Data/{FILE_NAME}"
SHA256 = "8e2753528593076694e894bf83ca6b154caaf9381de78808518e3e39639f8a4d"
_FEWEST_COUNTIES, _FEWEST_STATES = 400, 10


def _column(label: str, header: str, levels: tuple[str, ...] = ()) -> Feature:
    """`header` is the published table's. The column's own name is accepted too."""
    return Feature(
        "", label, "", "County", "category" if levels else "number", header, (-np.inf, np.inf), levels
    )


def _schema(**columns: Feature) -> Schema:
    return {name: replace(column, name=name) for name, column in columns.items()}


FACTORS = _schema(
    smoking=_column("Smoking (%)", "Smoking"),
    poverty=_column("Poverty (%)", "Poverty %"),
    uninsured=_column("Uninsured (%)", "Uninsured"),
    white=_column("White (%)", "Pop White"),
    black=_column("Black (%)", "Pop Black"),
    hispanic=_column("Hispanic (%)", "Pop Hipanic"),
    over_65=_column("Aged 65 or over (%)", "Pop 65"),
    pm25=_column("PM2.5", "PM 25"),
    no2=_column("NO₂", "NO2"),
    so2=_column("SO₂", "SO2"),
    ozone=_column("Ozone", "Ozone"),
    elevation=_column("Elevation (m)", "DEM"),
    radon=_column("Radon zone", "Radon Zone Class", ("Zone-1", "Zone-2", "Zone-3")),
    urban_rural=_column(
        "Urban–rural",
        "Urban Rural",
        ("Large central metro", "Large fringe metro", "Medium/small metro", "Nonmetro"),
    ),
    coal=_column("Coal production", "Coal Production", ("No", "Yes")),
)
RATE = "Deaths per 100,000"
COLUMNS = _schema(
    rate=_column(RATE, "LCB Mortality Rate"), **FACTORS, x=_column("X", "X"), y=_column("Y", "Y")
)


def find_table() -> Path | None:
    """Under `LUNGRISK_DATA`, or from an earlier download that is still whole."""
    if (folder := data_folder("county")) and (folder / FILE_NAME).exists():
        return folder / FILE_NAME
    downloaded = cache_folder() / FILE_NAME
    return (
        downloaded
        if downloaded.exists() and hashlib.sha256(downloaded.read_bytes()).hexdigest() == SHA256
        else None
    )


def download_table() -> Path:
    import pooch

    try:
        return Path(pooch.retrieve(URL, f"sha256:{SHA256}", FILE_NAME, cache_folder()))
    except ValueError:
        raise LungRiskError(
            "The download is not the published table: its hash differs, so it was discarded."
        ) from None
    except OSError:
        raise LungRiskError(f"The table could not be downloaded and cached. Fetch it from {URL}") from None


def read_table(source: Path | bytes) -> pd.DataFrame:
    """`COLUMNS` as numbers, indexed by FIPS code. Rows that are exact repeats count once."""
    cells = read_cells(source).rename(columns=simplified)
    values = {}
    for name, column in _schema(fips=_column("FIPS", "Fips"), **COLUMNS).items():
        found = cells.loc[:, cells.columns.isin([simplified(column.spellings), simplified(name)])]
        if found.shape[1] != 1:
            raise LungRiskError(
                f"This is not the county table: it needs exactly one column {column.spellings!r}."
            )
        texts = found.iloc[:, 0].astype(str).str.normalize("NFKC").str.strip()
        codes = {simplified(level): float(code) for code, level in enumerate(column.levels)}
        values[name] = (
            texts.map(simplified).map(codes)
            if codes
            else pd.to_numeric(texts.str.replace(",", "."), errors="coerce")
        )
        if len(bad := texts[~np.isfinite(values[name])]):
            expected = f"one of {', '.join(column.levels)}" if codes else "a number"
            raise LungRiskError(
                f"Row {bad.index[0]}, {column.spellings}: expected {expected}, got {bad.iloc[0][:40]!r}."
            )
    table = pd.DataFrame(values, dtype=float).drop_duplicates()
    table.index = pd.Index([f"{code:05.0f}" for code in table.pop("fips")], name="fips")
    for wrong, reason in [
        (table.index[table.index.duplicated()], "has two rows that disagree"),
        (table.index.difference(counties().index), "is not a 2016 county of the contiguous United States"),
    ]:
        if len(wrong):
            raise LungRiskError(f"FIPS code {wrong[0]} {reason}.")
    if len(table) < _FEWEST_COUNTIES or counties()["state"][table.index].nunique() < _FEWEST_STATES:
        raise LungRiskError(
            f"The study needs at least {_FEWEST_COUNTIES} counties in {_FEWEST_STATES} states; the table has {len(table)} counties."
        )
    return table.sort_index()


def fingerprint(table: pd.DataFrame) -> str:
    return hashlib.sha256(
        "".join(table.index).encode() + table.to_numpy("<f8").round(6).tobytes()
    ).hexdigest()
