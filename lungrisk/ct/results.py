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
        f"{grouping(study)}"
    )


def grouping(study: Archive) -> str:
    if study.meta["has_identifiers"]:
        return f"The honest protocol keeps each patient’s slices in one fold, in {study.meta['groups']:,} groups."
    return (
        f"There are no patient identifiers, so the honest protocol keeps look-alike slices in one fold, in "
        f"{study.meta['groups']:,} groups; one patient can still be in two."
    )
