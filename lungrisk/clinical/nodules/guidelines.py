"""Three guidelines, each for one nodule of which everything is known.

Where a guideline gives no step, a cautious one of our own may stand in. It is never attributed to the guideline.
"""

import math
import re
from bisect import bisect_right
from typing import NamedTuple

from lungrisk.clinical.steps import NOW

SOLID, PART_SOLID, GROUND_GLASS = "solid", "part-solid", "ground-glass"
FIRST_SCAN, STABLE, NEW, GROWING, DENSER = "first scan", "stable", "new", "growing", "denser"
#: Above this many millimetres it is a mass.
MASS = 30
FLEISCHNER_AGE = 35
#: From this figure of Brock's, the British Thoracic Society asks for PET-CT.
HIGH_BROCK = 0.1
#: From this size, which is just over 8 mm, Fleischner investigates a solid part at once.
LARGE_SOLID_PART = 8.1
#: The stable months after which a high Brock figure no longer makes a nodule urgent. On screening, Lung-RADS steps
#: down after three. Otherwise BTS follows a nodule that is measured by its diameter for two years.
SETTLED_ON_SCREENING, SETTLED_OTHERWISE = 3, 24
CHANGED = (NEW, GROWING, DENSER)

#: No rule has a boundary, in millimetres or in months, but at one of these.
BOUNDARIES = (0, 3, 4, 5, 6, 8, LARGE_SOLID_PART, 9, 15, 30)


class Nodule(NamedTuple):
    """All that a guideline reads."""

    #: In millimetres: the longest axis; the mean of the two, to a tenth and to a whole; and a solid part, to a tenth.
    longest: float = 0
    mean: float = 0
    whole_mean: float = 0
    solid_part: float = 0
    is_mass: bool = False
    kind: str = SOLID
    change: str = FIRST_SCAN
    stable_months: float = 0
    is_spiculated: bool = False
    is_one_of_several: bool = False
    is_young: bool = False
    had_cancer: bool = False
    has_high_brock: bool = False
    #: Whether it has been stable for long enough to outweigh how it looked at first.
    has_settled: bool = False
    is_on_screening: bool = False


class Recommendation(NamedTuple):
    """A guideline's next step for a nodule."""

    #: The start of a sentence. It is "" where the guideline has no step, and none of ours stands in.
    text: str
    #: When it is due. It is "" where no scan is.
    when: str
    #: Its whole meaning for the patient.
    plainly: str
    #: Whether it asks for a specialist, or for tests now.
    is_urgent: bool = False
    #: Lung-RADS's.
    category: str = ""
    #: Why the guideline does not apply, if it does not. The step is then our own.
    reason: str = ""
    #: What else the guideline says of this step.
    remark: str = ""

    @property
    def months(self) -> float:
        """Return the months until its first scan, at the earliest. Infinite if it names none."""
        found = re.search(r"\d+", self.when)
        return int(found[0]) if found else math.inf


TESTS = "Your clinician advises that a lung specialist looks into it soon, with more scans or a sample."
_NO_SCAN = "A nodule of this size usually needs no further scan for its own sake. Ask your clinician whether that holds for you."
_MASS = f"over {MASS} mm it is a mass"
_REPEAT_SCAN = "this is a repeat scan"


def _scan(text: str, when: str, remark: str = "") -> Recommendation:
    """`when` is as the guideline has it, such as "at 3–6 months". The patient reads "in 3 to 6 months"."""
    interval = when.split(" ", 1)[1].replace("–", " to ")
    plainly = f"Your clinician advises another scan in {interval}, to see whether it changes."
    return Recommendation(text, when, plainly, remark=remark)


def _urgent(text: str, reason: str = "") -> Recommendation:
    return Recommendation(text, NOW, TESTS, is_urgent=True, reason=reason)


def _specialist(reason: str) -> Recommendation:
    return _urgent(
        "Refer to the lung cancer team" if reason == _MASS else "Refer to the specialist nodule team", reason
    )


def _own_judgement(text: str, reason: str) -> Recommendation:
    plainly = "Your clinician will agree with you how it is to be followed."
    return Recommendation(text, "by a date that you agree", plainly, reason=reason)


def _no_step(reason: str) -> Recommendation:
    return Recommendation("", "", "", reason=reason)


_CATEGORIES = ("2", "3", "4A", "4B")
#: Stable for this long, a 3 becomes a 2 and a 4A a 3.
_STEP_DOWN = {"4A": ("3", 3), "3": ("2", 6)}


def _from(size: float, *starts: float) -> str:
    """The category, given the sizes at which 3, 4A and 4B start."""
    return _CATEGORIES[bisect_right(starts, size)]


def _category(nodule: Nodule) -> str:
    size, solid = nodule.mean, nodule.solid_part
    is_new, has_grown = nodule.change == NEW, nodule.change in (GROWING, DENSER)
    if nodule.kind == GROUND_GLASS:
        return "2" if size < 30 or nodule.change == STABLE else "3"
    if nodule.kind == SOLID:
        category = _from(size, *((4, 6, 8) if is_new else (0, 0, 8) if has_grown else (6, 8, 15)))
    elif is_new or has_grown:
        category = _from(solid, 0, 4 if is_new and size < 6 else 0, 4)
    else:
        category = "2" if size < 6 else _from(solid, 0, 6, 8)
    months = nodule.stable_months if nodule.change == STABLE else 0
    while category in _STEP_DOWN and months >= _STEP_DOWN[category][1]:
        category, needed = _STEP_DOWN[category]
        months -= needed
    return category


def lung_rads(nodule: Nodule) -> Recommendation:
    """Version 2022, for a nodule that was found on screening."""
    if nodule.kind == GROUND_GLASS and nodule.change == DENSER:
        return _specialist(
            "it has no category for a denser ground-glass nodule, unless there is now a solid part"
        )
    if nodule.kind == GROUND_GLASS and nodule.change == GROWING and nodule.mean >= 30:
        return _specialist("it has no category for a growing ground-glass nodule of 30 mm or more")
    category = _category(nodule)
    solid = nodule.mean if nodule.kind == SOLID else nodule.solid_part
    step = {
        "2": _scan("Screening CT in 12 months", "in 12 months"),
        "3": _scan("CT in 6 months", "in 6 months"),
        "4A": _scan("CT in 3 months" + (", or PET-CT" if solid >= 8 else ""), "in 3 months"),
        "4B": _urgent("Diagnostic CT, PET-CT, biopsy or referral"),
    }[category]
    if nodule.is_spiculated and category in ("3", "4A"):
        step = step._replace(remark="A spiculated nodule may be called 4X and treated as 4B.")
    return step._replace(category=category)


def fleischner(nodule: Nodule) -> Recommendation:
    """2017, for a nodule that was found by chance. Whether the risk is high is the clinician's judgement."""
    if nodule.is_mass:
        return _specialist(_MASS)
    if nodule.change in CHANGED:
        return _specialist(f"the nodule is {nodule.change}")

    exclusion = ""
    if nodule.had_cancer:
        exclusion = "the patient has had cancer"
    elif nodule.is_young:
        exclusion = f"the patient is under {FLEISCHNER_AGE}"
    # A patient whom the guideline excludes is no safer for it, so an urgent step stays, as our own.
    if nodule.kind == PART_SOLID and nodule.solid_part >= LARGE_SOLID_PART:
        return _urgent("PET-CT, biopsy or resection", exclusion)
    if nodule.kind == PART_SOLID and nodule.solid_part >= 6 and nodule.change == STABLE:
        return _specialist("it calls a lasting solid part from 6 mm highly suspicious, and names no step")
    if nodule.had_cancer:
        return _own_judgement("Agree its follow-up with the cancer or nodule team", exclusion)
    if nodule.is_young:
        return _own_judgement("Decide its follow-up case by case", exclusion)
    if nodule.change == STABLE:
        return _own_judgement("Go on with the follow-up that was set at its first scan", _REPEAT_SCAN)
    return _fleischners_first_step(nodule)


def _fleischners_first_step(nodule: Nodule) -> Recommendation:
    size, soon, later = nodule.whole_mean, "at 3–6 months", "at 6–12 months"
    if nodule.kind == SOLID:
        if size < 6:
            return Recommendation(
                "No routine follow-up; if the risk is high, CT at 12 months is optional", "", _NO_SCAN
            )
        second = "With a low risk, the second scan is only to be considered."
        if nodule.is_one_of_several:
            return _scan(f"CT {soon}, then at 18–24 months", soon, second)
        if size < 9:
            return _scan(f"CT {later}, then at 18–24 months", later, second)
        return Recommendation(
            "Consider CT at 3 months, PET-CT or biopsy",
            "at 3 months",
            "Your clinician will talk with you about another scan within 3 months, or a sample.",
        )
    if nodule.is_one_of_several:
        then = (
            "if stable, consider CT at 2 and 4 years" if size < 6 else "then go by the most suspicious nodule"
        )
        return _scan(f"CT {soon}; {then}", soon)
    if size < 6:
        return Recommendation("No routine follow-up", "", _NO_SCAN)
    if nodule.kind == GROUND_GLASS:
        return _scan(f"CT {later}, then every 2 years to year 5", later)
    return _scan(
        f"CT {soon}",
        soon,
        "If it is unchanged with a solid part under 6 mm, yearly for 5 years. A lasting solid part from 6 mm is "
        "highly suspicious.",
    )


def british_thoracic_society(nodule: Nodule) -> Recommendation:
    """Its 2015 guideline, by the longest axis: the first step, and the step after growth."""
    if nodule.is_mass:
        return _specialist(_MASS)
    needs_pet = nodule.kind == SOLID and nodule.longest >= 8 and nodule.has_high_brock
    if nodule.change == STABLE:
        if nodule.has_settled or not nodule.has_high_brock:
            return _no_step(_REPEAT_SCAN)
        if needs_pet:
            months = SETTLED_ON_SCREENING if nodule.is_on_screening else SETTLED_OTHERWISE
            return _urgent(
                f"PET-CT, as at its first scan, unless it has been stable for {months} months", _REPEAT_SCAN
            )
        if nodule.kind != SOLID and nodule.longest >= 5:
            return _urgent(f"Discuss CT, biopsy or resection, as Brock’s figure is {HIGH_BROCK:.0%} or more")
        return _no_step(_REPEAT_SCAN)
    if needs_pet:
        return _urgent(f"PET-CT, as Brock’s figure is {HIGH_BROCK:.0%} or more")

    if nodule.longest < 5:
        reason = f"it has no schedule for a {nodule.change} nodule under 5 mm"
        if nodule.kind != SOLID and nodule.change in (GROWING, DENSER):
            return _specialist(reason)
        if nodule.change in CHANGED:
            return _no_step(reason)
        if nodule.had_cancer:
            return _own_judgement("Do not discharge on its size alone", "the patient has had cancer")
        return Recommendation("Discharge, unless there is an earlier cancer", "", _NO_SCAN)
    if nodule.kind != SOLID:
        if nodule.change in (GROWING, DENSER):
            return _urgent("Discuss resection with the specialist team")
        return _scan("CT at 3 months", "at 3 months")
    if nodule.change == GROWING:
        return _urgent("Work it up, unless its volume doubling time is over 400 days")
    if nodule.change == DENSER:
        return _no_step("it has no step for a denser solid nodule")
    if nodule.longest < 6:
        return _scan("CT at 12 months", "at 12 months")
    return _scan("CT at 3 and 12 months", "at 3 months")
