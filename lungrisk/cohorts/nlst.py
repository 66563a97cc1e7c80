"""The nodule cohort, from the National Lung Screening Trial's four public tables."""

from pathlib import Path

import numpy as np
import pandas as pd

from lungrisk.errors import LungRiskError
from lungrisk.patients.reading import read_cells

SOURCE = "https://doi.org/10.7937/TCIA.HMQ8-J677"
_SCAN = ["pid", "study_yr"]
_NODULE = [*_SCAN, "sct_ab_num"]
_COLUMNS = {
    "prsn": ["pid", "age", "gender", "cigsmok"],
    "ctab": [*_NODULE, "sct_ab_desc", "sct_long_dia", "sct_perp_dia", "sct_margins", "sct_pre_att", "sct_epi_loc"],
    "ctabc": [*_NODULE, "sct_ab_code", "sct_ab_preexist", "sct_ab_gwth", "sct_ab_attn"],
    "canc": [*_SCAN, "first_lc"],
}  # fmt: skip
#: The trial's code for a non-calcified nodule of 4 mm or more.
_NON_CALCIFIED = 51
#: SAS writes a missing value as a dot, with a letter for its reason.
_MISSING = ["", ".", *(f".{letter}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ_")]
_TYPES = {1: "solid", 2: "ground_glass", 3: "part_solid"}
_SPICULATED = {1: "yes", 2: "no", 3: "no"}
_UPPER_LOBE = {1: "yes", 4: "yes", 5: "yes", 2: "no", 3: "no", 6: "no"}


def table_files(folder: Path) -> dict[str, Path]:
    """By each table's short name, which is a word of its file's name."""
    files = [path for path in folder.iterdir() if path.suffix.lower() == ".csv"]
    found = {}
    for name in _COLUMNS:
        named = [path for path in files if name in path.stem.lower().split("_")]
        if len(named) != 1:
            raise LungRiskError(
                f"{folder} needs one CSV file for the trial's {name} table, such as "
                f"nlst_780_{name}_idc_20210527.csv, and has {len(named)}. The tables are published at {SOURCE}."
            )
        found[name] = named[0]
    return found


def _table(path: Path, columns: list[str]) -> pd.DataFrame:
    try:
        cells = read_cells(path).rename(columns=str.lower)
        if missing := [name for name in columns if name not in cells]:
            raise LungRiskError(f"It has no column {missing[0]}.")
        texts = cells[columns].astype(str).apply(lambda column: column.str.strip())
        return texts.mask(texts.isin(_MISSING)).astype(float)
    except ValueError as error:
        raise LungRiskError(f"{path} is not the trial's table as it was published. {error}") from None


def _scans(abnormalities: pd.DataFrame, comparisons: pd.DataFrame) -> pd.DataFrame:
    """A row for each scan with a measured nodule: its largest changed nodule, or else its largest."""
    nodules = abnormalities[abnormalities["sct_ab_desc"] == _NON_CALCIFIED]
    nodules = nodules.assign(count=nodules.groupby(_SCAN)["pid"].transform("size"))
    nodules = nodules[nodules["sct_long_dia"] > 0].merge(
        comparisons[comparisons["sct_ab_code"] == _NON_CALCIFIED].drop_duplicates(_NODULE), "left", _NODULE
    )
    changes = {
        "first_scan": nodules["study_yr"] == 0,
        "growing": nodules["sct_ab_gwth"] == 2,
        "new": nodules["sct_ab_preexist"] == 1,
        "denser": nodules["sct_ab_attn"] == 2,
    }
    nodules = nodules.assign(
        change=np.select(list(changes.values()), list(changes), "stable"),
        is_stable=lambda table: table["change"] == "stable",
    )
    order = {"pid": True, "study_yr": True, "is_stable": True, "sct_long_dia": False, "sct_ab_num": True}
    return nodules.sort_values(list(order), ascending=list(order.values())).drop_duplicates(_SCAN)


def nodule_cohort(folder: Path) -> pd.DataFrame:
    """As a patient file. The outcome is a diagnosis in the scan's study year or the next."""
    tables = {name: _table(path, _COLUMNS[name]) for name, path in table_files(folder).items()}
    diagnosed = tables["canc"][tables["canc"]["first_lc"] == 1].groupby("pid")["study_yr"].min()
    scans = _scans(tables["ctab"], tables["ctabc"]).merge(tables["prsn"].drop_duplicates("pid"), on="pid")
    scans["years_to_cancer"] = scans["pid"].map(diagnosed) - scans["study_yr"]
    scans = scans[~(scans["years_to_cancer"] < 0)].reset_index(drop=True)
    if scans.empty:
        raise LungRiskError(f"The tables in {folder} hold no scan with a measured nodule.")
    short = scans["sct_perp_dia"].where(scans["sct_perp_dia"] > 0)
    return pd.DataFrame(
        {
            "id": scans["pid"],
            "age": scans["age"] + scans["study_yr"],
            "sex": scans["gender"].map({1: "M", 2: "F"}),
            "smoking": scans["cigsmok"].map({1: "yes", 0: "no"}),
            "ever_smoked": "yes",
            "nodule_mm": scans["sct_long_dia"],
            "nodule_short_mm": np.minimum(short, scans["sct_long_dia"]),
            "nodule_type": scans["sct_pre_att"].map(_TYPES),
            "nodule_spiculated": scans["sct_margins"].map(_SPICULATED),
            "nodule_upper_lobe": scans["sct_epi_loc"].map(_UPPER_LOBE),
            "nodule_count": scans["count"],
            "nodule_change": scans["change"],
            "lung_cancer": np.where(scans["years_to_cancer"] <= 1, "yes", "no"),
        }
    ).convert_dtypes()
