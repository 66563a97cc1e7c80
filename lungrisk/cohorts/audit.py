"""Finding the columns that a model must not learn from: identifiers, and those that give the outcome away."""

import numpy as np

from lungrisk.learning.metrics import auc
from lungrisk.patients.reading.headers import IDENTIFYING, tokens
from lungrisk.patients.schema import Feature

#: No single measurement made beforehand ranks people this well.
_GIVEAWAY_AUC = 0.97
#: Nor does one value mark this share of an outcome, and almost no one else, as a stage or a treatment does.
_MARKED_SHARE, _FEWEST_MARKED, _LIKELIHOOD_RATIO, _PURITY = 0.2, 10, 100, 0.8
_SAMPLE = 20_000


def _marks_the_outcome(rows: np.ndarray, y: np.ndarray) -> bool:
    rarer = y == int(y.mean() <= 0.5)
    found = (rows & rarer).sum()
    likelihood_ratio = found / max(rarer.sum(), 1) / ((rows.sum() - found + 0.5) / (~rarer).sum())
    enough = max(_FEWEST_MARKED, _MARKED_SHARE * rarer.sum(), _PURITY * rows.sum())
    return bool(found >= enough and likelihood_ratio >= _LIKELIHOOD_RATIO)


def _auc(values: np.ndarray, y: np.ndarray) -> float:
    if np.bincount(y, minlength=2).min() < _FEWEST_MARKED:
        return 0.5
    area = auc(y, values, np.ones((1, len(y)))).item()
    return max(area, 1 - area)


def finding(feature: Feature, values: np.ndarray, y: np.ndarray) -> str | None:
    """Why the column should be left out, if it should."""
    blank = np.isnan(values)
    known, outcomes = values[~blank], y[~blank]
    if feature.is_continuous:
        sample = known[:_SAMPLE]
        distinct = len(np.unique(sample)) / max(len(sample), 1)
        is_named = distinct > 0.1 and IDENTIFYING & set(tokens(feature.name))
        if is_named or (distinct > 0.995 and len(sample) >= 100 and (sample == sample.round()).all()):
            return "it looks like an identifier"
    if (
        any(_marks_the_outcome(rows, y) for rows in (blank, ~blank))
        or _auc(blank.astype(float), y) >= _GIVEAWAY_AUC
    ):
        return "whether it is blank gives the outcome away"
    if feature.is_continuous:
        # A tail that only the rarer outcome reaches is how a follow-up time leaks.
        commoner = known[outcomes != int(y.mean() <= 0.5)]
        ends = np.percentile(commoner, [0, 50, 100]) if len(commoner) else ()
        marks = [side(values, end) for end in ends for side in (np.less, np.greater)]
    else:
        marks = [values == level for level in np.unique(known)]
        marks += [~blank & ~rows for rows in marks]
        if feature.kind == "category":
            position = known.astype(int)
            known = (np.bincount(position, outcomes) / np.bincount(position).clip(1))[position]
    if (area := _auc(known, outcomes)) >= _GIVEAWAY_AUC:
        return f"its values give the outcome away: alone, it has an AUC of {area:.2f}"
    if any(_marks_the_outcome(rows, y) for rows in marks):
        return "its values give the outcome away: some occur with one outcome only"
    return None
