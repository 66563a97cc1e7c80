"""One guideline on the answers given. It needs an unknown answer only if its step depends on it."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from lungrisk.clinical.nodules import guidelines
from lungrisk.clinical.nodules.guidelines import Nodule, Recommendation
from lungrisk.clinical.steps import OWN_RULE
from lungrisk.patients.questions import QUESTIONS
from lungrisk.prose import spoken, uncapitalised
from lungrisk.scoring import brock

LUNG_RADS, FLEISCHNER, BTS = "Lung-RADS v2022", "Fleischner 2017", "British Thoracic Society 2015"
#: Each rule, and the parts of a `Nodule` that it reads.
_RULES: dict[str, tuple[Callable[[Nodule], Recommendation], str]] = {
    LUNG_RADS: (guidelines.lung_rads, "mean kind change solid_part stable_months is_spiculated"),
    FLEISCHNER: (
        guidelines.fleischner,
        "whole_mean mean solid_part is_mass kind change is_one_of_several is_young had_cancer",
    ),
    BTS: (
        guidelines.british_thoracic_society,
        "longest is_mass kind change had_cancer has_high_brock has_settled is_on_screening",
    ),
}
KINDS, CHANGES = (QUESTIONS[name].levels for name in ("nodule_type", "nodule_change"))
YES_NO = (False, True)


class Unknown(NamedTuple):
    """A part of a `Nodule` that the answers may leave open."""

    words: str
    #: The questions that would settle it.
    fields: tuple[str, ...]
    #: Values on each side of every boundary.
    values: Sequence[Any] = ()


_SIZE = Unknown("its size", ("nodule_mm",))
_UNKNOWNS = {
    "kind": Unknown("its type", ("nodule_type",), KINDS),
    "change": Unknown("its change since the last scan", ("nodule_change",), CHANGES),
    "solid_part": Unknown(
        "the size of its solid part", ("nodule_solid_mm",), (1, 4, 6, 8, guidelines.LARGE_SOLID_PART)
    ),
    "stable_months": Unknown(
        "the months for which it has been stable", ("nodule_stable_months",), (0, 3, 6, 9)
    ),
    "is_one_of_several": Unknown("the number of nodules", ("nodule_count",), YES_NO),
    "is_young": Unknown("the patient’s age", ("age",), YES_NO),
    "had_cancer": Unknown("whether the patient has had cancer", ("personal_cancer",), YES_NO),
    "has_high_brock": Unknown(
        "the unanswered questions of Brock’s model",
        tuple(name for name in brock.INPUTS if name != "nodule_count"),
        YES_NO,
    ),
}
#: A solid part and a time are asked only of a nodule that is known to have one.
_ASKED_AFTER = {"solid_part": "kind", "stable_months": "change"}


class Ruling(NamedTuple):
    """What one guideline says."""

    guideline: str
    #: Every step that the unknown answers allow. There is none without a size.
    steps: tuple[Recommendation, ...]
    #: In words, the unknown answers that would choose among them.
    needs: tuple[str, ...] = ()
    #: The questions whose answers decide whether the step is urgent.
    open_fields: tuple[str, ...] = ()

    @property
    def recommendation(self) -> Recommendation | None:
        """Return the step, if it is settled."""
        return None if self.needs else self.steps[0]

    @property
    def is_urgent(self) -> bool:
        """Return whether the step is urgent however the unknown answers turn out."""
        return bool(self.steps) and all(step.is_urgent for step in self.steps)

    def __str__(self) -> str:
        return self.in_words()

    def in_words(self, with_our_step: bool = True) -> str:
        """Return what the guideline says, or what it needs, or why it does not apply."""
        if not (step := self.recommendation):
            categories = sorted(step.category for step in self.steps if step.category)
            span = f" It is category {categories[0]} to {categories[-1]}." if len(set(categories)) > 1 else ""
            return f"{self.guideline} needs {spoken(self.needs)}.{span}"
        if step.reason:
            own = f" {OWN_RULE}: {uncapitalised(step.text)}." if step.text and with_our_step else ""
            return f"{self.guideline} does not apply: {step.reason}.{own}"
        category = f", category {step.category}" if step.category else ""
        return f"{self.guideline}{category}: {step.text}. {step.remark}".strip()


def ruling(guideline: str, parts: Mapping[str, Any]) -> Ruling:
    """Return what a guideline says of a nodule with these parts. An unknown part is None."""
    return _ruling(guideline, *(parts[name] for name in _RULES[guideline][1].split()))


@cache
def _ruling(guideline: str, *values: Any) -> Ruling:
    rule, names = _RULES[guideline]
    parts = dict(zip(names.split(), values, strict=True))
    unknown = [name for name, value in parts.items() if value is None]
    if sizes := [name for name in unknown if name not in _UNKNOWNS]:
        # No step weakens with size, so one that is urgent for the smallest nodule holds for any.
        smallest = ruling(guideline, parts | dict.fromkeys(sizes, 0))
        return (
            smallest
            if smallest.is_urgent
            else Ruling(guideline, (), (_SIZE.words,), (*_SIZE.fields, *smallest.open_fields))
        )

    steps = {}
    for option in itertools.product(*(_UNKNOWNS[name].values for name in unknown)):
        nodule = Nodule(**parts | dict(zip(unknown, option, strict=True)))
        # No solid part is larger than its nodule.
        solid_part = min(nodule.solid_part, nodule.mean) if "solid_part" in unknown else nodule.solid_part
        steps[nodule] = rule(nodule._replace(solid_part=solid_part))

    def deciding(aspect: Callable[[Recommendation], object]) -> list[str]:
        """Return the unknown parts that can change this aspect of the step."""
        return [
            name
            for name in unknown
            if any(
                aspect(step) != aspect(steps[nodule._replace(**{name: _UNKNOWNS[name].values[0]})])
                for nodule, step in steps.items()
            )
        ]

    needed = deciding(lambda step: (step.text, step.category))
    needs = tuple(_UNKNOWNS[name].words for name in needed if _ASKED_AFTER.get(name) not in needed)
    open_fields = tuple(
        field for name in deciding(lambda step: step.is_urgent) for field in _UNKNOWNS[name].fields
    )
    return Ruling(guideline, tuple(dict.fromkeys(steps.values())), needs, open_fields)
