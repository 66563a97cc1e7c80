"""The papers' own figures, each with the protocol that its paper states. Nothing here is measured by us."""

from typing import NamedTuple


class Reported(NamedTuple):
    model: str
    variant: str
    accuracy: float
    protocol: str


REPORTED = (
    Reported("stacking", "actual", 0.9353, "75/25 split, no SMOTE"),
    Reported("stacking", "balanced", 0.9378, "SMOTE before the split"),
    Reported("stacking", "balanced", 0.9567, "SMOTE after the split"),
    Reported("stacking", "upsampled", 0.9994, "SMOTE after the split"),
    Reported("convxgb", "balanced", 0.9826, "SMOTE first, 90/10 split, five folds"),
    Reported("cnn", "balanced", 0.9513, "SMOTE first, then a 90/10 split"),
)
