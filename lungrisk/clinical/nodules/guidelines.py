"""Three guidelines, each for one nodule of which everything is known."""

from bisect import bisect_right
from typing import NamedTuple

SOLID, PART_SOLID, GROUND_GLASS = "solid", "part-solid", "ground-glass"
FIRST_SCAN, STABLE, NEW, GROWING, DENSER = "first scan", "stable", "new", "growing", "denser"
#: Above this many millimetres it is a mass.
MASS = 30
FLEISCHNER_AGE = 35
#: From this figure of Brock's, the British Thoracic Society asks for PET-CT.
HIGH_BROCK = 0.1


#: No rule has a boundary, in millimetres or in months, but at one of these.
BOUNDARIES = (0, 3, 4, 5, 6, 8, 9, 15, 30)


class Nodule(NamedTuple):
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


class Step(NamedTuple):
    #: The start of a sentence.
    text: str
    #: Its whole meaning for the patient.
    plainly: str
    is_urgent: bool = False
    #: Lung-RADS's.
    category: str = ""
    #: Why the guideline does not apply, if it does not.
    reason: str = ""
    #: What else the guideline says of this step.
    remark: str = ""


_TESTS = "Your clinician advises that a lung specialist looks into it soon, with more scans or a sample."
_NO_SCAN = "A nodule of this size usually needs no further scan for its own sake. Ask your clinician whether that holds for you."


def _scan(text: str, when: str, remark: str = "") -> Step:
    return Step(
        text, f"Your clinician advises another scan {when}, to see whether it changes.", remark=remark
    )


def _specialist(reason: str) -> Step:
    return Step("Refer to the specialist nodule team", _TESTS, True, reason=reason)


def _own_judgement(text: str, reason: str) -> Step:
    return Step(text, "Your clinician will agree with you how it is to be followed.", reason=reason)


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


def lung_rads(nodule: Nodule) -> Step:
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
        "2": _scan("Screening CT in 12 months", "in a year"),
        "3": _scan("CT in 6 months", "in six months"),
        "4A": _scan("CT in 3 months" + (", or PET-CT" if solid >= 8 else ""), "within three months"),
        "4B": Step("Diagnostic CT, PET-CT, biopsy or referral", _TESTS, True),
    }[category]
    if nodule.is_spiculated and category in ("3", "4A"):
        step = step._replace(remark="A spiculated nodule may be called 4X and treated as 4B.")
    return step._replace(category=category)


def _past_the_first_step(nodule: Nodule) -> Step | None:
    if nodule.change in (NEW, GROWING, DENSER):
        return _specialist(f"the nodule is {nodule.change}")
    if nodule.is_mass:
        return _specialist(f"over {MASS} mm it is a mass")
    if nodule.change == STABLE:
        return _own_judgement(
            "Go on with the follow-up that was set at its first scan", "this is a repeat scan"
        )
    return None


def fleischner(nodule: Nodule) -> Step:
    """2017, for a nodule that was found by chance. Whether the risk is high is the clinician's judgement."""
    past = _past_the_first_step(nodule)
    if past and past.is_urgent:
        return past
    if nodule.had_cancer:
        return _own_judgement(
            "Agree its follow-up with the cancer or nodule team", "the patient has had cancer"
        )
    if nodule.is_young:
        return _own_judgement("Decide its follow-up case by case", f"the patient is under {FLEISCHNER_AGE}")
    if past and nodule.kind == PART_SOLID and nodule.solid_part >= 6:
        return _specialist("")._replace(remark="A lasting solid part from 6 mm is highly suspicious.")
    if past:
        return past
    size = nodule.whole_mean
    if nodule.kind == SOLID:
        if size < 6:
            return Step("No routine follow-up; if the risk is high, CT at 12 months is optional", _NO_SCAN)
        second = "With a low risk, the second scan is only to be considered."
        if nodule.is_one_of_several:
            return _scan("CT at 3–6 months, then at 18–24 months", "in three to six months", second)
        if size < 9:
            return _scan("CT at 6–12 months, then at 18–24 months", "in six to twelve months", second)
        return Step(
            "Consider CT at 3 months, PET-CT or biopsy",
            "Your clinician will talk with you about another scan within three months, or a sample.",
        )
    if nodule.is_one_of_several:
        then = (
            "if stable, consider CT at 2 and 4 years" if size < 6 else "then go by the most suspicious nodule"
        )
        return _scan(f"CT at 3–6 months; {then}", "in three to six months")
    if size < 6:
        return Step("No routine follow-up", _NO_SCAN)
    if nodule.kind == GROUND_GLASS:
        return _scan("CT at 6–12 months, then every 2 years to year 5", "in six to twelve months")
    return _scan(
        "CT at 3–6 months",
        "in three to six months",
        "If it is unchanged with a solid part under 6 mm, yearly for 5 years. A lasting solid part from 6 mm is "
        "highly suspicious.",
    )


def british_thoracic_society(nodule: Nodule) -> Step:
    """The first step of its 2015 guideline, by the longest axis."""
    if past := _past_the_first_step(nodule):
        return past
    if nodule.longest < 5:
        if nodule.had_cancer:
            return _own_judgement("Do not discharge on its size alone", "the patient has had cancer")
        return Step("Discharge, unless there is an earlier cancer", _NO_SCAN)
    if nodule.kind != SOLID:
        return _scan("CT at 3 months", "in three months")
    if nodule.longest < 6:
        return _scan("CT at 12 months", "in a year")
    if nodule.longest >= 8 and nodule.has_high_brock:
        return Step(f"PET-CT, as Brock’s figure is {HIGH_BROCK:.0%} or more", _TESTS, True)
    return _scan("CT at 3 and 12 months", "in three months")
