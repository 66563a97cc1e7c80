"""The stacking paper's three variants of a data set."""

import numpy as np

VARIANTS = ("actual", "balanced", "upsampled")
NEIGHBOURS = 5
UPSAMPLED_ROWS = 2387


def resample(
    X: np.ndarray, y: np.ndarray, variant: str, seed: int, share: float = 1.0
) -> tuple[np.ndarray, np.ndarray]:
    """The real rows followed by SMOTE's. `share` is the part of the whole data set that `X` is."""
    if variant == "actual":
        return X, y
    from imblearn.over_sampling import SMOTE

    rows = round(UPSAMPLED_ROWS * share) if variant == "upsampled" else 0
    larger = int(np.bincount(y).max())
    sizes = {0: max(larger, rows // 2), 1: max(larger, rows - rows // 2)}
    return SMOTE(sampling_strategy=sizes, k_neighbors=NEIGHBOURS, random_state=seed).fit_resample(X, y)
