"""The guidelines together: one step for each patient's nodule."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from lungrisk.clinical.nodules import guidelines
from lungrisk.clinical.nodules.guidelines import Recommendation
from lungrisk.clinical.nodules.rulings import (
    BTS,
    CHANGES,
    FLEISCHNER,
    KINDS,
    LUNG_RADS,
    YES_NO,
    Ruling,
    ruling,
)
from lungrisk.clinical.steps import NOW, OWN_RULE, Action, AtLeast, Kind, Step
from lungrisk.patients.answers import Answers, Patients
from lungrisk.patients.nodules import short_axis
from lungrisk.patients.questions import NODULE_FIELDS, QUESTIONS
from lungrisk.prose import sentence, spoken, uncapitalised
from lungrisk.scoring import brock

#: The questions that the guidelines read.
FIELDS = tuple(dict.fromkeys(["nodule_setting", *NODULE_FIELDS, *brock.INPUTS, "personal_cancer"]))
_SETTINGS = QUESTIONS["nodule_setting"].levels
_LEADING = {"screening": LUNG_RADS, "incidental": FLEISCHNER}
_HOW_FOUND = {LUNG_RADS: "found on screening", FLEISCHNER: "found by chance"}
#: Findings that can set the step and that no model reads: the field, the part of a `Nodule`, and its value without it.
_FINDINGS = (("nodule_solid_mm", "solid_part", 0), ("personal_cancer", "had_cancer", False))
_URGENT_EITHER_WAY = Recommendation("Refer it, or investigate it now", NOW, guidelines.TESTS, is_urgent=True)
_NEEDS_A_PLAN = "It needs a plan. Ask your clinician what the next step is, and when."


@dataclass(frozen=True, eq=False)
class Guidance:
    """What the guidelines say of one nodule."""

    #: How it was found, and each part of a `Nodule`. An unknown one is None.
    parts: dict[str, Any]

    @cached_property
    def primary(self) -> tuple[Ruling, ...]:
        """Return the ruling of the guideline for how it was found or, if that is unknown, of both."""
        setting = self.parts["setting"]
        return tuple(
            ruling(name, self.parts) for name in ([_LEADING[setting]] if setting else _LEADING.values())
        )

    @cached_property
    def bts(self) -> Ruling:
        """Return the British Thoracic Society's ruling, which is for any nodule."""
        return ruling(BTS, self.parts)

    @cached_property
    def _deciding(self) -> tuple[Ruling, ...]:
        """Return the rulings that set the step: the leading ones, unless only the other is sure to be urgent."""
        if self.bts.is_urgent and not (_agreed(self.primary) and self.primary[0].is_urgent):
            return (self.bts,)
        return self.primary

    @property
    def is_urgent(self) -> bool:
        return all(each.is_urgent for each in self._deciding)

    @property
    def recommendation(self) -> Recommendation | None:
        """Return the step, or None if it needs an answer."""
        return _agreed(self._deciding) or (_URGENT_EITHER_WAY if self.is_urgent else None)

    @property
    def category(self) -> str:
        """Return the Lung-RADS category, or ""."""
        step = self.primary[0].recommendation
        return step.category if step and len(self.primary) == 1 else ""

    @cached_property
    def open_fields(self) -> frozenset[str]:
        """Return the questions that could yet make the step urgent."""
        if self.is_urgent:
            return frozenset()
        fields = {field for each in (*self.primary, self.bts) for field in each.open_fields}
        if len(self.primary) > 1 and any(step.is_urgent for each in self.primary for step in each.steps):
            fields.add("nodule_setting")
        return frozenset(fields)

    @property
    def lines(self) -> list[str]:
        """Return a line a guideline. A step of our own is given only where it is the one that is taken."""
        lines = [each.in_words(with_our_step=each in self._deciding) for each in self.primary]
        if len(self.primary) > 1:
            lines = [
                f"If {_HOW_FOUND[each.guideline]}, {line}"
                for each, line in zip(self.primary, lines, strict=True)
            ]
        return [*lines, self.bts.in_words(with_our_step=self.bts in self._deciding)]

    @property
    def next_step(self) -> str:
        """Return the leading guideline's line. Where the step is the other's, that line comes first."""
        *leading, beside = self.lines
        if self._deciding == self.primary:
            return " ".join(leading)
        return " ".join([beside, "That comes first.", *leading])

    @property
    def notes(self) -> list[str]:
        """Return how the answers were taken."""
        names = [each.guideline for each in self.primary]
        notes = [
            "Lung-RADS and Fleischner go by the mean of the two axes, and BTS by the longest. Without a short axis, "
            "the nodule is taken as round."
        ]
        if FLEISCHNER in names:
            notes.append(
                "Fleischner is not for known cancer or immunosuppression; a high risk is about 5% or more."
            )
        if LUNG_RADS in names and self.parts["change"] == guidelines.STABLE:
            notes.append(
                "A stable nodule steps down from its category as on a first scan; one that began as new may be higher."
            )
        return notes

    @property
    def warning(self) -> str:
        """Return what could make its step too late, or ""."""
        if self.parts["longest"] is not None and self.parts["longest"] < 4:
            return "The size is taken as millimetres. If the report is in centimetres, write “cm” after it."
        return self.sooner_scan

    @property
    def sooner_scan(self) -> str:
        """Return BTS's scan, if it is due before the step's own and Brock's figure is high; or ""."""
        ours, theirs = self.recommendation, self.bts.recommendation
        if (
            ours
            and theirs
            and self.parts["has_high_brock"]
            and not ours.is_urgent
            and theirs.months < ours.months
        ):
            return f"Brock’s figure is high, and BTS would scan sooner: {theirs.text}."
        return ""

    @cached_property
    def plan_step(self) -> Step:
        """Return the nodule's step in the patient's plan."""
        noun = "mass" if self.parts["is_mass"] else "nodule"
        seen = (
            "a mass in the lung: an area over 3 cm across"
            if noun == "mass"
            else "a spot in the lung, called a nodule"
        )
        grounds = (tuple(AtLeast(1, (field,)) for field in self._set_by),)
        if step := self.recommendation:
            kind = Kind.NODULE_FOLLOW_UP if step.when else Kind.NO_NODULE_FOLLOW_UP
            what, when, plainly = f"{sentence(noun)}: {uncapitalised(step.text)}", step.when, step.plainly
        else:
            needs = spoken(self.primary[0].needs) if len(self.primary) == 1 else "how it was found"
            kind = Kind.NODULE_UNSETTLED
            what, when, plainly = f"Review the nodule: its next step needs {needs}", NOW, _NEEDS_A_PLAN
        return Step(
            Kind.NODULE_REFERRAL if self.is_urgent else kind,
            Action.REFER if self.is_urgent else Action.REVIEW,
            what,
            when,
            self._description(noun),
            self._source,
            f"Your CT scan shows {seen}. {plainly}",
            grounds=grounds,
            referred_for="a CT finding that could be lung cancer" if self.is_urgent else "",
            is_awaited=bool(when),
        )

    def _description(self, noun: str) -> str:
        """Return words such as "Growing solid nodule, found on screening"."""
        change = self.parts["change"] if self.parts["change"] != guidelines.FIRST_SCAN else None
        what = " ".join(filter(None, [change, self.parts["kind"], noun]))
        how = _HOW_FOUND[self.primary[0].guideline] if len(self.primary) == 1 else "seen on CT"
        return sentence(f"{what}, {how}")

    @property
    def _source(self) -> str:
        """Return the guideline that gives the step. One that does not apply is never named."""
        if not self.recommendation or any(step.reason for each in self._deciding for step in each.steps):
            return OWN_RULE
        category = self.category if self._deciding == self.primary else ""
        return " and ".join(each.guideline for each in self._deciding) + (
            category and f", category {category}"
        )

    @property
    def _set_by(self) -> list[str]:
        """Return the answers that a model must see, for its figure to stand beside this step."""
        fields = ["nodule"]
        if self.parts["change"] in guidelines.CHANGED or self.parts["has_settled"]:
            fields.append("nodule_change")
        for field, part, absent in _FINDINGS:
            if self._differs_without(part, absent):
                fields.append(field)
        return fields

    @cached_property
    def is_set_by_brock(self) -> bool:
        """Return whether the step is what it is because Brock's figure is high."""
        return self._differs_without("has_high_brock", False)

    def _differs_without(self, part: str, absent: object) -> bool:
        return (
            bool(self.parts[part])
            and Guidance(self.parts | {part: absent}).recommendation != self.recommendation
        )


def _agreed(rulings: Sequence[Ruling]) -> Recommendation | None:
    """Return the step, if every ruling has settled on the same one."""
    steps = [each.recommendation for each in rulings]
    return steps[0] if len({step and step.text for step in steps}) == 1 else None


def _half_up(values: np.ndarray, digits: int) -> np.ndarray:
    """Round as a radiologist does. NumPy rounds a half to the even figure."""
    return np.floor((values * 10**digits).round(6) + 0.5) / 10**digits


def _understood(patients: Patients) -> Answers:
    """Return the answers with a blank for whatever a doubt could change."""
    doubts = {name: patients.doubtful([name]) for name in FIELDS}
    # A ground-glass nodule with a solid part is not one.
    is_ground_glass = patients.answers["nodule_type"] == KINDS.index(guidelines.GROUND_GLASS)
    doubts["nodule_type"] |= doubts["nodule_solid_mm"] & is_ground_glass
    a = patients.answers | {
        name: np.where(rows, np.nan, patients.answers[name]) for name, rows in doubts.items() if rows.any()
    }
    # A solid part that is smaller than its nodule shows the type.
    is_part_solid = (
        np.isnan(a["nodule_type"]) & (a["nodule_solid_mm"] > 0) & (a["nodule_solid_mm"] < a["nodule_mm"])
    )
    return a | {"nodule_type": np.where(is_part_solid, KINDS.index(guidelines.PART_SOLID), a["nodule_type"])}


def _parts(patients: Patients) -> dict[str, tuple[np.ndarray, Sequence[Any]]]:
    """Return how it was found, and each part of a `Nodule`.

    Each is given as every patient's position among its values, or NaN if it is unknown; and those values.
    """
    a = _understood(patients)
    figure, mean = brock.risk(a), (a["nodule_mm"] + short_axis(a)) / 2

    def amount(values: np.ndarray) -> tuple[np.ndarray, Sequence[Any]]:
        positions = np.searchsorted(guidelines.BOUNDARIES, values, "right") - 1
        return np.where(np.isnan(values), np.nan, positions), guidelines.BOUNDARIES

    def whether(holds: np.ndarray, is_unknown: np.ndarray | bool = False) -> tuple[np.ndarray, Sequence[Any]]:
        return np.where(is_unknown, np.nan, holds), YES_NO

    is_high = figure.lowest >= guidelines.HIGH_BROCK
    on_screening = a["nodule_setting"] == _SETTINGS.index("screening")
    settles = np.where(on_screening, guidelines.SETTLED_ON_SCREENING, guidelines.SETTLED_OTHERWISE)
    return {
        "setting": (a["nodule_setting"], _SETTINGS),
        "longest": amount(a["nodule_mm"]),
        "mean": amount(_half_up(mean, 1)),
        "whole_mean": amount(_half_up(mean, 0)),
        "solid_part": amount(_half_up(a["nodule_solid_mm"], 1)),
        "is_mass": whether(a["nodule_mm"] > guidelines.MASS),
        "kind": (a["nodule_type"], KINDS),
        "change": (a["nodule_change"], CHANGES),
        "stable_months": amount(a["nodule_stable_months"]),
        "is_spiculated": whether((a["nodule_spiculated"] == 1) | patients.doubtful(["nodule_spiculated"])),
        "is_one_of_several": whether(a["nodule_count"] > 1, np.isnan(a["nodule_count"])),
        "is_young": whether(a["age"] < guidelines.FLEISCHNER_AGE, np.isnan(a["age"])),
        # Unanswered, it is left to the guidelines' own words. An answer that was not understood must be given.
        "had_cancer": whether(a["personal_cancer"] == 1, patients.doubtful(["personal_cancer"])),
        "has_high_brock": whether(is_high, ~is_high & ~(figure.highest < guidelines.HIGH_BROCK)),
        "has_settled": whether(
            (a["nodule_change"] == CHANGES.index(guidelines.STABLE)) & (a["nodule_stable_months"] >= settles)
        ),
        "is_on_screening": whether(on_screening),
    }


@lru_cache(maxsize=4096)
def _shared(names: tuple[str, ...], values: tuple[Any, ...]) -> Guidance:
    """Return one `Guidance` for equal nodules, so that each is worked out once."""
    return Guidance(dict(zip(names, values, strict=True)))


def guidance(patients: Patients) -> tuple[list[Guidance | None], np.ndarray]:
    """Return None and then each distinct guidance; and each patient's position among them, 0 without a nodule."""
    has_one, position = patients.answers["nodule"] == 1, np.zeros(len(patients), int)
    if not has_one.any():
        return [None], position
    parts = _parts(patients if has_one.all() else patients.take(has_one))
    # A blank comes after the values.
    options = [[*values, None] for _, values in parts.values()]
    codes = [np.fmin(positions, len(values)).astype(int) for positions, values in parts.values()]
    sizes = list(map(len, options))
    keys, own_key = np.unique(np.ravel_multi_index(codes, sizes), return_inverse=True)
    position[has_one] = 1 + own_key
    columns = [
        [values[code] for code in own.tolist()]
        for values, own in zip(options, np.unravel_index(keys, sizes), strict=True)
    ]
    return [None, *(_shared(tuple(parts), row) for row in zip(*columns, strict=True))], position
