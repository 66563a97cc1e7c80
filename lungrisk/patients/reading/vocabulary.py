"""The roles that a file's columns can have under one schema, and the words that name them."""

import difflib
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from lungrisk.patients.nodules import FIELDS_OF
from lungrisk.patients.questions import NODULE, OUTCOME, QUESTIONS, SYMPTOMS
from lungrisk.patients.reading import roles, words
from lungrisk.patients.reading.headers import Spellings
from lungrisk.patients.reading.reading import UNKNOWN
from lungrisk.patients.reading.roles import Choice, Listing, Meaning, Number, Role, Size
from lungrisk.patients.schema import OTHER, OWN, Feature, Schema
from lungrisk.patients.values import expected

IDENTIFIER = "identifier"
#: Only a step on the way to the BMI.
HEIGHT = Feature("height", "Height", "", "", "number", limits=(120, 240))
WEIGHT = Feature("weight", "Weight", "", "", "number", limits=(20, 400), implausible=(99.9,))
_SMOKING: dict[str, Meaning] = {
    "never": {"smoking": 0, "ever_smoked": 0},
    "former": {"smoking": 0, "ever_smoked": 1},
    "current": {"smoking": 1, "ever_smoked": 1},
    "not now": {"smoking": 0},
    "at some time": {"ever_smoked": 1},
}
_XRAY: dict[str, Meaning] = {
    "not done": {"suspicious_xray": 0, "normal_xray": 0},
    "normal": {"suspicious_xray": 0, "normal_xray": 1},
    "suspicious": {"suspicious_xray": 1, "normal_xray": 0},
}
_A_SIZE = "a size in mm or cm, up to 200 mm"
_NONE_OF_THESE = "none of these"


def _is_another_level(text: str, levels: Iterable[str]) -> bool:
    """A spreadsheet's error is not, nor is what may be a level misspelt."""
    return not text.startswith("#") and not difflib.get_close_matches(text, list(levels), 1, 0.85)


def role_of(feature: Feature) -> Role:
    name = feature.name
    common: dict[str, Any] = {"name": name, "label": feature.label, "spellings": feature.spellings}
    if name in FIELDS_OF:
        return Size(**common, fields=FIELDS_OF[name], feature=feature, expected=_A_SIZE)
    if feature.kind == "number":
        return Number(
            **common,
            fields=(name,),
            feature=feature,
            expected=expected(feature),
        )
    if feature.kind == "category":
        levels = {words.unlabelled(words.tidy(level)).rstrip("."): level for level in feature.levels}
        return Choice(
            **common,
            fields=(name,),
            choices={level: {name: number} for number, level in enumerate(feature.levels)},
            choose=lambda text: (
                levels.get(text.rstrip("."))
                or feature.level_named(text)
                or (UNKNOWN if feature.group == NODULE and text in words.NO_NODULE else None)
                or (levels.get(OTHER) if _is_another_level(text, levels) else None)
            ),
            expected=expected(feature),
        )
    if feature.kind == "sex":
        sexes = {"female": {name: 0}, "male": {name: 1}}
        return Choice(
            **common, fields=(name,), choices=sexes, choose=words.SEX.get, expected="M, F or unknown"
        )
    choices: dict[str, Meaning] = {"no": {name: 0}, "yes": {name: 1}}
    if feature.group == OWN:  # A site's column of 1s and 0s was yes and no when its model learnt it.
        choose = (words.YES_NO | {"1": "yes", "0": "no"}).get
        return Choice(**common, fields=(name,), choices=choices, choose=choose, expected=expected(feature))
    if name in ("smoking", "ever_smoked"):
        return Choice(
            **common,
            fields=("smoking", "ever_smoked"),
            choices=choices | _SMOKING,
            choose=lambda text: words.YES_NO.get(text) or words.smoking_status(text),
            expected="yes, no, never, former, current or unknown",
        )
    return Choice(
        **common, fields=(name,), choices=choices, choose=words.YES_NO.get, expected="yes, no or unknown"
    )


class Vocabulary:
    def __init__(self, schema: Schema, outcome: Feature) -> None:
        self.schema, self.outcome = schema, outcome
        #: By name: one for each feature and for the outcome, then those that features can be worked out from.
        self.roles = {feature.name: role_of(feature) for feature in [*schema.values(), outcome]}
        self.roles |= {role.name: role for role in self._sources() if role.name not in schema}
        #: Whether a file must have an age and a question. One for a site's own model need not.
        self.is_clinical = all(feature.group != OWN for feature in schema.values())
        # A site's own header comes last, so that it wins over a spelling of one of ours.
        ordered = sorted(
            self.roles.values(), key=lambda role: role.name in schema and schema[role.name].group == OWN
        )
        self.spellings = Spellings({r.name: [r.name, r.label, *r.spellings.split(",")] for r in ordered})
        self._cues = {name: re.compile(feature.cue) for name, feature in schema.items() if feature.cue}

    @cached_property
    def any_cue(self) -> str:
        return re.sub(r"\((?!\?)", "(?:", "|".join(cue.pattern for cue in self._cues.values()))

    def named_in(self, text: str) -> list[str]:
        """The questions behind the advice that this lower-case text names."""
        return [name for name, cue in self._cues.items() if cue.search(text)]

    def behind_the_advice(self, roles: Iterable[str]) -> list[str]:
        """The questions of that kind that these roles can answer."""
        fields = {name for role in roles for name in self.roles[role].fields}
        return [name for name in self._cues if name in fields]

    def known_headers(self, cells: Sequence[str]) -> int:
        return len(self.roles_named(cells))

    def roles_named(self, cells: Iterable[str]) -> set[str]:
        """The roles of which some cell is exactly a spelling."""
        return {name for cell in cells if (name := self.spellings.exact(cell[:100]))}

    def gives_age(self, role: str | None) -> bool:
        return role in self.roles and "age" in self.roles[role].fields

    def listed_answer(self, item: str) -> str | None:
        """One item of a list of symptoms, as in "cough" or "no haemoptysis"."""
        if item in words.NO_SYMPTOM:
            return _NONE_OF_THESE
        denial = re.match(r"(no|denies|nil) ", item)
        name = None if "?" in item else self.spellings.with_fillers(item[denial.end() if denial else 0 :])
        if not name or name not in self.schema or self.schema[name].kind != "yes_no":
            return None
        return f"no {name}" if denial else name

    def _sources(self) -> Iterator[Role]:
        schema = self.schema
        if "age" in schema:
            yield Number(
                name="date_of_birth",
                label="Date of birth",
                spellings="dob, d o b, birth date, birthdate, born, year of birth, birth year",
                fields=("age",),
                feature=schema["age"],
                convert=roles.age_from_birth,
                expected="a date that gives one age",
                yields_to="age",
            )
        if {"years_quit", "ever_smoked"} <= schema.keys():
            yield Number(
                name="quit_date",
                label="Quit date",
                spellings="date quit, quit year, year quit, date stopped smoking, smoking quit date, smoking stop date",
                fields=("years_quit",),
                feature=schema["years_quit"],
                convert=roles.years_since,
                expected="a past date",
                yields_to="years_quit",
            )
        if "bmi" in schema:
            yield from _body_sizes()
        if "nodule_mm" in schema:
            yield from _nodule_sources(schema)
        if _XRAY["normal"].keys() <= schema.keys():
            yield Choice(
                name="chest_xray",
                label="Chest X-ray",
                spellings="cxr, xray, x ray, chest xray result, cxr result, xray result",
                fields=tuple(_XRAY["normal"]),
                choices=_XRAY,
                choose=words.xray_result,
                expected="not done, normal or suspicious",
            )
        if symptoms := tuple(name for name, feature in schema.items() if feature.group == SYMPTOMS):
            asked = [name for name, feature in schema.items() if feature.kind == "yes_no"]
            choices: dict[str, Meaning] = {name: {name: 1} for name in asked}
            yield Listing(
                name="symptoms",
                label="List of symptoms",
                spellings="symptom, presenting complaint, presenting symptoms, chief complaint, red flags",
                fields=symptoms,
                choices={_NONE_OF_THESE: {}} | choices | {f"no {name}": {name: 0} for name in asked},
                choose=self.listed_answer,
                expected="a list of symptoms",
            )


def _nodule_sources(schema: Schema) -> Iterator[Role]:
    for name, fields in FIELDS_OF.items():
        size = schema[name]
        headers = [
            re.sub(r"\W*mm\W*$", "", text) + " cm" for text in (size.label, *size.spellings.split(","))
        ]
        yield Size(
            name=name.replace("_mm", "_cm"),
            label=size.label.replace("mm", "cm"),
            spellings=",".join(headers),
            fields=fields,
            feature=size,
            unit="cm",
            expected=_A_SIZE,
        )
    for name, spellings, field, yes, choose, example in (
        (
            "nodule_lobe",
            "nodule location, nodule site",
            "nodule_upper_lobe",
            "upper",
            words.lobe,
            "a lobe, such as RUL",
        ),
        (
            "nodule_margin",
            "nodule margins",
            "nodule_spiculated",
            "spiculated",
            words.margin,
            "spiculated or smooth",
        ),
    ):
        yield Choice(
            name=name,
            label=name.replace("_", " ").capitalize(),
            spellings=spellings,
            fields=(field,),
            choices={"other": {field: 0}, yes: {field: 1}},
            choose=choose,
            expected=example,
        )


def _body_sizes() -> Iterator[Role]:
    yield Number(
        name="height",
        label="Height",
        spellings="height cm, height m, height in, height inches, ht",
        fields=("height",),
        feature=HEIGHT,
        convert=roles.centimetres,
        expected="a height",
        yields_to="bmi",
    )
    for name, label, spellings, unit in [
        ("weight", "Weight, with its unit in each cell", "wt", None),
        ("weight_kg", "Weight in kg", "weight kgs, wt kg", "kg"),
        ("weight_lb", "Weight in pounds", "weight lbs, weight pounds, wt lb", "lb"),
    ]:
        yield Number(
            name=name,
            label=label,
            spellings=spellings,
            fields=("weight",),
            feature=WEIGHT,
            convert=roles.kilograms(unit),
            expected="a weight" if unit else "a weight with its unit",
            yields_to="bmi",
        )


PATIENT_FILES = Vocabulary(QUESTIONS, OUTCOME)


def vocabulary_for(schema: Schema) -> Vocabulary:
    return PATIENT_FILES if schema == QUESTIONS else Vocabulary(schema, OUTCOME)
