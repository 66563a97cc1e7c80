"""Exact interventional Shapley values, read from the risk table.

Against one background row, only the d answers in which the patient differs are players, so that pair
needs 2^d look-ups. Pairs with the same d share one matrix of Shapley weights.
"""

from functools import cache
from math import comb

import numpy as np

from lungrisk.patients.survey.columns import AGE_COLUMN, SURVEY
from lungrisk.scoring.table.risk_table import BITS, CHUNK, PATTERNS, Distinct, RiskTable

#: The bits of a table position that each column owns.
_COLUMN_BITS = np.insert(1 << np.arange(BITS), AGE_COLUMN, -PATTERNS).astype(np.int32)


def shapley_values(table: RiskTable, X: np.ndarray) -> np.ndarray:
    """Points of shape (patients, 15), which sum to the score minus `table.mean`. NaN where unknown."""
    rows = Distinct.of(X)
    background, shares = table.background_cells
    values = np.empty((len(rows.cells), len(SURVEY)))
    step = max(1, CHUNK // len(background))
    for start in range(0, len(values), step):
        cells, unknown = rows.cells[start : start + step, None], rows.unknown[start : start + step, None]
        # An unanswered question takes each background row's own answer, so it is never a player.
        patients = cells | background & unknown
        pairs = _pair_values(table.points, patients.ravel(), np.tile(background, len(cells)))
        values[start : start + step] = shares @ pairs.reshape(len(cells), len(background), -1)
    return np.where(np.isnan(X), np.nan, values[rows.position])


def _pair_values(points: np.ndarray, patients: np.ndarray, references: np.ndarray) -> np.ndarray:
    """Shapley values (pairs, 15) of each patient's cell against one reference cell."""
    # Flipping these bits of the reference's position swaps one of its answers for the patient's.
    flips = (patients ^ references).astype(np.int32)[:, None] & _COLUMN_BITS
    sizes = np.count_nonzero(flips, axis=1)
    values = np.zeros(flips.shape)
    for size in np.unique(sizes[sizes > 0]).tolist():
        chosen = np.flatnonzero(sizes == size)
        players = np.flatnonzero(flips[chosen]).reshape(-1, size) % len(SURVEY)
        player_flips = flips[chosen[:, None], players].T.astype(np.intp)
        step = max(CHUNK >> size, 8)
        for start in range(0, len(chosen), step):
            part = slice(start, start + step)
            coalitions = np.empty((1 << size, len(chosen[part])), np.intp)
            coalitions[0] = references[chosen[part]]
            for player, flip in enumerate(player_flips[:, part]):
                np.bitwise_xor(coalitions[: 1 << player], flip, out=coalitions[1 << player : 2 << player])
            values[chosen[part, None], players[part]] = (_weights(size) @ points.take(coalitions)).T
    return values


@cache
def _weights(players: int) -> np.ndarray:
    """The matrix (players, 2^players) that turns the coalitions' values into Shapley values."""
    member = np.arange(1 << players) >> np.arange(players)[:, None] & 1
    by_others = np.array([1 / (players * comb(players - 1, others)) for others in range(players)])
    return by_others[member.sum(axis=0) - member] * (2 * member - 1)
