"""The subgroups in which a card reports a model."""

from collections.abc import Mapping

import numpy as np

from lungrisk.patients.questions import QUESTIONS
from lungrisk.patients.schema import Feature
from lungrisk.scoring.bundle import band_cuts

_BAND_FOLDS = 10


def by_scan(answers: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    if (change := answers.get("nodule_change")) is None:
        return {}
    first = change == QUESTIONS["nodule_change"].levels.index("first scan")
    return {"First scans": first, "Repeat scans": ~first & ~np.isnan(change)}


def usual_subgroups(answers: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """By sex, age and kind of scan."""
    groups: dict[str, np.ndarray] = {}
    if (sex := answers.get("sex")) is not None:
        groups |= {"Female": sex == 0, "Male": sex == 1}
    if (age := answers.get("age")) is not None:
        groups |= {"Under 60": age < 60, "60 to 69": (age >= 60) & (age < 70), "70 or over": age >= 70}
    return groups | by_scan(answers)


def by_feature(feature: Feature, values: np.ndarray) -> dict[str, np.ndarray]:
    """Each answer or, for a number with many values, each third."""
    known = np.unique(values[~np.isnan(values)])
    groups = {feature.labelled(np.nan): np.isnan(values)}
    if not feature.is_continuous or len(known) <= 6:
        return {feature.labelled(value): values == value for value in known.tolist()} | groups
    low, high = np.nanpercentile(values, [100 / 3, 200 / 3], method="lower")
    thirds = {
        f"up to {low:g}": values <= low,
        f"over {low:g}, up to {high:g}": (values > low) & (values <= high),
        f"over {high:g}": values > high,
    }
    return {f"{feature.label}: {words}": rows for words, rows in thirds.items()} | groups


def held_out_bands(y: np.ndarray, scores: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each score's band (repeats, patients), by cuts that were chosen without that patient's fold."""
    fold, bands = np.unique(groups, return_inverse=True)[1] % _BAND_FOLDS, np.empty(scores.shape, int)
    for rows in (fold == number for number in range(_BAND_FOLDS)):
        bands[:, rows] = np.searchsorted(band_cuts(y[~rows], scores[:, ~rows]), scores[:, rows], side="right")
    return bands
