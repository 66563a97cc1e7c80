"""A finished CT study, which opens without PyTorch."""

from functools import cache

from lungrisk.archive import Archive
from lungrisk.paths import MODELS

KIND = "CT study"
FILE_NAME = "ct.zip"


@cache
def shipped_study() -> Archive:
    return Archive.load(MODELS / FILE_NAME, KIND, "`lungrisk ct` writes one.")


def audit_summary(study: Archive) -> str:
    """What the audit found, in a few sentences."""
    test = study.table("duplicates", split="test")
    shortcut = study.table("shortcuts").nlargest(1, "accuracy").iloc[0]
    return (
        f"Of {test['files'].sum():,} test slices, {test['copies_of_training'].sum():,} are exact copies of training "
        f"slices and {test['copies_or_near_training'].sum():,} are copies or near duplicates. "
        f"Trivial image statistics classify “{shortcut['task']}” with {shortcut['accuracy']:.1%} accuracy. "
        "There are no patient identifiers, so one patient's slices can fall on both sides of any split."
    )
