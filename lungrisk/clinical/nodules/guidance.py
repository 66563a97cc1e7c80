"""The guidelines on the answers given. A rule needs an unknown answer only if its step depends on it."""

import itertools
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from lungrisk.clinical.nodules import guidelines
from lungrisk.clinical.nodules.guidelines import Nodule, Step
from lungrisk.patients.answers import Answers, Patients
from lungrisk.patients.nodules import short_axis
from lungrisk.patients.questions import NODULE_FIELDS, QUESTIONS
from lungrisk.prose import spoken
from lungrisk.scoring import brock

LUNG_RADS, FLEISCHNER, SOCIETY = "Lung-RADS v2022", "Fleischner 2017", "British Thoracic Society 2015"
#: Each rule, and the parts of a `Nodule` that it reads.
_RULES: dict[str, tuple[Callable[[Nodule], Step], str]] = {
    LUNG_RADS: (guidelines.lung_rads, "mean kind change solid_part stable_months is_spiculated"),
    FLEISCHNER: (
        guidelines.fleischner,
        "whole_mean mean solid_part is_mass kind change is_one_of_several is_young had_cancer",
    ),
    SOCIETY: (guidelines.british_thoracic_society, "longest is_mass kind change had_cancer has_high_brock"),
}
_LEADING = {"screening": LUNG_RADS, "incidental": FLEISCHNER}
_SETTINGS = {LUNG_RADS: "If found on screening", FLEISCHNER: "If found by chance"}
_KINDS, _CHANGES = (QUESTIONS[name].levels for name in ("nodule_type", "nodule_change"))
_YES_NO = (False, True)
#: For each part of a `Nodule` that may be unknown: what it is called, and values on each side of every boundary.
_UNKNOWNS: dict[str, tuple[str, Sequence[Any]]] = {
    "kind": ("its type", _KINDS),
    "change": ("its change since the last scan", _CHANGES),
    "solid_part": ("the size of its solid part", (1, 4, 6, 8)),
    "stable_months": ("the months for which it has been stable", (0, 3, 6, 9)),
    "is_one_of_several": ("the number of nodules", _YES_NO),
    "is_young": ("the patient’s age", _YES_NO),
    "had_cancer": ("whether the patient has had cancer", _YES_NO),
    "has_high_brock": ("the unanswered questions of Brock’s model", _YES_NO),
}


class Ruling(NamedTuple):
    """What one guideline says."""

    guideline: str
    #: Every step that the unknown answers allow.
    steps: tuple[Step, ...]
    #: In words, the unknown answers that would choose among them.
    needs: tuple[str, ...] = ()

    @property
    def step(self) -> Step | None:
        return None if self.needs else self.steps[0]

    @property
    def name(self) -> str:
        category = self.step and self.step.category
        return f"{self.guideline}, category {category}" if category else self.guideline

    @property
    def wanted(self) -> str:
        return spoken(self.needs)

    def __str__(self) -> str:
        if not (step := self.step):
            categories = sorted(step.category for step in self.steps if step.category)
            span = f" It is category {categories[0]} to {categories[-1]}." if len(set(categories)) > 1 else ""
            return f"{self.guideline} needs {self.wanted}.{span}"
        opening = f"{self.name} does not apply: {step.reason}." if step.reason else f"{self.name}:"
        return f"{opening} {step.text}. {step.remark}".strip()


class Guidance(NamedTuple):
    #: The guideline for how it was found or, if that is unknown, both.
    leading: tuple[Ruling, ...]
    beside: Ruling
    #: How the answers were taken.
    notes: tuple[str, ...] = ()

    @property
    def step(self) -> Step | None:
        steps = [ruling.step for ruling in self.leading]
        return steps[0] if len({step and step.text for step in steps}) == 1 else None

    @property
    def is_urgent(self) -> bool:
        return all(ruling.step and ruling.step.is_urgent for ruling in self.leading)

    @property
    def beside_is_urgent(self) -> bool:
        """Whether the Society asks for more than the leading guideline is known to."""
        return bool(self.beside.step and self.beside.step.is_urgent) and not self.is_urgent

    @property
    def category(self) -> str:
        return self.step.category if self.step and len(self.leading) == 1 else ""

    @property
    def headline(self) -> str:
        if self.beside_is_urgent:
            return f"{self._own_headline}. The British Thoracic Society goes further: {_uncapitalised(self.beside.steps[0].text)}"
        return self._own_headline

    @property
    def _own_headline(self) -> str:
        if self.step:
            return f"Nodule: {_uncapitalised(self.step.text)}"
        wanted = self.leading[0].wanted if len(self.leading) == 1 else "how it was found"
        if self.is_urgent:
            return "Nodule: refer it, or investigate it now"
        return f"Review the nodule: its next step needs {wanted}"

    @property
    def lines(self) -> list[str]:
        """A line a guideline."""
        if len(self.leading) > 1:
            return [*(f"{_SETTINGS[r.guideline]}, {r}" for r in self.leading), str(self.beside)]
        return [str(self.leading[0]), str(self.beside)]

    @property
    def next_step(self) -> str:
        """The leading guideline's line, or each one's if it is not known which leads; and the Society's if it goes further."""
        return " ".join(self.lines if self.beside_is_urgent else self.lines[:-1])


def _uncapitalised(text: str) -> str:
    return text if text[:2].isupper() else text[0].lower() + text[1:]


@cache
def _ruling(guideline: str, *values: Any) -> Ruling:
    rule, parts = _RULES[guideline]
    known = dict(zip(parts.split(), values, strict=True))
    unknown = [name for name, value in known.items() if value is None]
    if not set(unknown) <= _UNKNOWNS.keys():
        return Ruling(guideline, (), ("its size",))
    options = itertools.product(*(_UNKNOWNS[name][1] for name in unknown))
    nodules = [Nodule(**known | dict(zip(unknown, option, strict=True))) for option in options]
    # No solid part is larger than its nodule.
    steps = {
        n: rule(n._replace(solid_part=min(n.solid_part, n.mean)) if "solid_part" in unknown else n)
        for n in nodules
    }

    def decides(name: str) -> bool:
        first = {name: _UNKNOWNS[name][1][0]}
        others = ((step, steps[nodule._replace(**first)]) for nodule, step in steps.items())
        return any((one.text, one.category) != (other.text, other.category) for one, other in others)

    needed = list(filter(decides, unknown))
    # A solid part and a time are asked only of a nodule that is known to have one.
    follows = {"solid_part": "kind", "stable_months": "change"}
    needs = tuple(_UNKNOWNS[name][0] for name in needed if follows.get(name) not in needed)
    return Ruling(guideline, tuple(dict.fromkeys(steps.values())), needs)


def _guidance(facts: dict[str, Any]) -> Guidance:
    def ruling(guideline: str) -> Ruling:
        return _ruling(guideline, *(facts[name] for name in _RULES[guideline][1].split()))

    leading = [_LEADING[facts["setting"]]] if facts["setting"] else _LEADING.values()
    return Guidance(tuple(map(ruling, leading)), ruling(SOCIETY))


def _half_up(values: np.ndarray, digits: int) -> np.ndarray:
    """As a radiologist rounds. NumPy rounds a half to the even figure."""
    return np.floor((values * 10**digits).round(6) + 0.5) / 10**digits


def _mean_size(answers: Answers) -> np.ndarray:
    return (answers["nodule_mm"] + short_axis(answers)) / 2


def _understood(patients: Patients) -> Answers:
    """With a blank for whatever a doubt could change. A ground-glass nodule with a solid part is not one."""
    doubts = {name: patients.doubtful([name]) for name in NODULE_FIELDS}
    is_ground_glass = patients.answers["nodule_type"] == _KINDS.index(guidelines.GROUND_GLASS)
    doubts["nodule_type"] |= doubts["nodule_solid_mm"] & is_ground_glass
    return patients.answers | {
        name: np.where(rows, np.nan, patients.answers[name]) for name, rows in doubts.items()
    }


def _facts(patients: Patients) -> dict[str, tuple[np.ndarray, Sequence[Any]]]:
    """How it was found, and each part of a `Nodule`: each patient's position among its values, or NaN; and those values."""
    a = _understood(patients)
    figure = brock.risk(a)

    def amount(values: np.ndarray) -> tuple[np.ndarray, Sequence[Any]]:
        positions = np.searchsorted(guidelines.BOUNDARIES, values, "right") - 1
        return np.where(np.isnan(values), np.nan, positions), guidelines.BOUNDARIES

    def whether(holds: np.ndarray, is_unknown: np.ndarray | bool = False) -> tuple[np.ndarray, Sequence[Any]]:
        return np.where(is_unknown, np.nan, holds), _YES_NO

    is_high = figure.lowest >= guidelines.HIGH_BROCK
    return {
        "setting": (a["nodule_setting"], QUESTIONS["nodule_setting"].levels),
        "longest": amount(a["nodule_mm"]),
        "mean": amount(_half_up(_mean_size(a), 1)),
        "whole_mean": amount(_half_up(_mean_size(a), 0)),
        "solid_part": amount(_half_up(a["nodule_solid_mm"], 1)),
        "is_mass": whether(a["nodule_mm"] > guidelines.MASS),
        "kind": (a["nodule_type"], _KINDS),
        "change": (a["nodule_change"], _CHANGES),
        "stable_months": amount(a["nodule_stable_months"]),
        "is_spiculated": whether((a["nodule_spiculated"] == 1) | patients.doubtful(["nodule_spiculated"])),
        "is_one_of_several": whether(a["nodule_count"] > 1, np.isnan(a["nodule_count"])),
        "is_young": whether(a["age"] < guidelines.FLEISCHNER_AGE, np.isnan(a["age"])),
        # Unanswered, it is left to the guidelines' own words. An answer that was not understood must be given.
        "had_cancer": whether(a["personal_cancer"] == 1, patients.doubtful(["personal_cancer"])),
        "has_high_brock": whether(is_high, ~is_high & ~(figure.highest < guidelines.HIGH_BROCK)),
    }


def guidance(patients: Patients) -> tuple[list[Guidance], np.ndarray]:
    """For patients with a nodule: each distinct guidance, and each patient's position among them."""
    facts = _facts(patients)
    # A blank comes after the values.
    options = [[*values, None] for _, values in facts.values()]
    codes = [np.fmin(positions, len(values)).astype(int) for positions, values in facts.values()]
    sizes = list(map(len, options))
    keys, position = np.unique(np.ravel_multi_index(codes, sizes), return_inverse=True)
    columns = [
        [values[code] for code in own.tolist()]
        for values, own in zip(options, np.unravel_index(keys, sizes), strict=True)
    ]
    return [_guidance(dict(zip(facts, row, strict=True))) for row in zip(*columns, strict=True)], position


def first_guidance(patients: Patients) -> Guidance:
    """With notes on how the answers were taken."""
    distinct, position = guidance(patients)
    found, a, notes = distinct[position[0]], _understood(patients), []
    names = [ruling.guideline for ruling in found.leading]
    if (size := _half_up(_mean_size(a), 1)[0]) > 0:
        how = (
            ", the mean of the axes"
            if a["nodule_short_mm"][0] > 0
            else "; with no short axis, it is taken as round"
        )
        notes.append(f"Size: {size:g} mm{how}. The Society goes by the longest axis.")
    if size < 4:
        notes.append("If the report is in centimetres, write “cm” after the size.")
    if FLEISCHNER in names:
        notes.append(
            "Fleischner is not for known cancer or immunosuppression; a high risk is about 5% or more."
        )
    if LUNG_RADS in names and a["nodule_change"][0] == _CHANGES.index(guidelines.STABLE):
        notes.append(
            "A stable nodule steps down from its category as on a first scan; one that began as new may be higher."
        )
    return found._replace(notes=tuple(notes))
