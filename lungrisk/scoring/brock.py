"""Brock's full model with spiculation (McWilliams and colleagues, NEJM 2013): the chance that a nodule is cancer."""

import numpy as np

from lungrisk.patients.answers import Answers
from lungrisk.scoring.model import Span

#: It was built on first screening scans of ever-smokers of these ages, for nodules of these sizes in millimetres.
AGES, SIZES = (50, 75), (3, 30)
_IF_YES = {
    "family_lung_cancer": 0.2961,
    "emphysema": 0.2953,
    "nodule_upper_lobe": 0.6581,
    "nodule_spiculated": 0.7729,
}
_FEMALE = 0.6011
#: Solid, part-solid and ground-glass.
_BY_TYPE = np.array([0, 0.3770, -0.1276])
INPUTS = ("age", "sex", "nodule_mm", "nodule_type", "nodule_count", *_IF_YES)


def risk(answers: Answers) -> Span:
    """Fractions; NaN without an age and a size. The value counts no unanswered risk factor, and one solid nodule."""
    a = {name: answers[name].astype(float) for name in INPUTS}
    size = np.where(a["nodule_mm"] > 0, a["nodule_mm"], np.nan)
    log_odds = (
        -6.7892
        + 0.0287 * (a["age"] - 62)
        + _FEMALE * (a["sex"] == 0)
        - 5.3854 * ((size / 10) ** -0.5 - 1.58113883)
        + _BY_TYPE[np.nan_to_num(a["nodule_type"]).astype(int)]
        - 0.0824 * (np.fmax(a["nodule_count"], 1) - 4)
        + sum(weight * (a[name] == 1) for name, weight in _IF_YES.items())
    )
    could_add = _IF_YES | {"sex": _FEMALE, "nodule_type": _BY_TYPE.max()}
    lowest = log_odds + _BY_TYPE.min() * np.isnan(a["nodule_type"])
    highest = log_odds + sum(weight * np.isnan(a[name]) for name, weight in could_add.items())
    return Span(*(1 / (1 + np.exp(-end)) for end in (log_odds, lowest, highest)))
