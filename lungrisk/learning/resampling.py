"""The stacking paper's three variants of a data set."""

from collections.abc import Sequence

import numpy as np

VARIANTS = ("actual", "balanced", "upsampled")
NEIGHBOURS = 5
UPSAMPLED_ROWS = 2387
#: A cohort that is larger already is upsampled to this many times its commoner outcome.
_UPSAMPLED_FACTOR = 3


def resample(
    X: np.ndarray,
    y: np.ndarray,
    variant: str,
    seed: int,
    share: float = 1.0,
    flags: Sequence[bool] | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """The real rows followed by SMOTE's. `share` is the part of the whole data set that `X` is.

    The paper's SMOTE measures distance on the raw columns, and blends yes with no. Given which columns are `flags`,
    it measures on scaled ones, and a new row takes all its flags from the nearer of its two parents.
    """
    if variant == "actual":
        return X, y
    from imblearn.over_sampling import SMOTE

    larger = int(np.bincount(y).max())
    rows = max(round(UPSAMPLED_ROWS * share), _UPSAMPLED_FACTOR * larger) if variant == "upsampled" else 0
    sizes = {0: max(larger, rows // 2), 1: max(larger, rows - rows // 2)}
    smote = SMOTE(sampling_strategy=sizes, k_neighbors=NEIGHBOURS, random_state=seed)
    if flags is None:
        return smote.fit_resample(X, y)
    spread = np.where(flags, 1, np.ptp(X, axis=0)).clip(1e-12)
    scaled, outcomes = smote.fit_resample(X / spread, y)
    made = scaled[len(X) :] * spread
    return np.vstack([X, np.where(flags, np.rint(made), made)]), outcomes
