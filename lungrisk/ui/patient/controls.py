"""The form's controls that are not simply one question, and the way from controls to answers and back."""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

from lungrisk.patients.answers import Fault, Patients, one_patient
from lungrisk.patients.body import body_mass_index
from lungrisk.patients.questions import LABELS, NODULE, QUESTIONS, SCREENING
from lungrisk.patients.schema import Feature, Schema
from lungrisk.patients.values import BadValue, in_words, parse
from lungrisk.ui.model import current_bundle


class Joint(NamedTuple):
    """One control that answers two questions."""

    label: str
    help: str
    fields: tuple[str, str]
    choices: dict[str, tuple[str, str]]
    #: For a loaded patient who is half-answered. These are offered only then.
    partial: dict[str, tuple[str, str]]


JOINTS = {
    "smoking": Joint(
        "Smoking",
        "Tobacco, now or in the past.",
        ("smoking", "ever_smoked"),
        {
            "Never": ("no", "no"),
            "Former": ("no", "yes"),
            "Current": ("yes", "yes"),
            "Unknown": ("unknown", "unknown"),
        },
        {"Not now": ("no", "unknown"), "At some time": ("unknown", "yes")},
    ),
    "xray": Joint(
        "Chest X-ray",
        "For these symptoms. Suspicious means that it suggests lung cancer or mesothelioma.",
        ("suspicious_xray", "normal_xray"),
        {"Not done": ("no", "no"), "Normal": ("no", "yes"), "Suspicious": ("yes", "no")},
        {"Not suspicious": ("no", "unknown"), "Not normal": ("unknown", "no")},
    ),
    "nodule": Joint(
        "Nodule on CT",
        "A non-calcified lung nodule, and how it was found. By chance means on any scan that was not for screening.",
        ("nodule", "nodule_setting"),
        {"None": ("no", "unknown"), "On screening": ("yes", "screening"), "By chance": ("yes", "incidental")},
        {"Found somehow": ("yes", "unknown")},
    ),
}
JOINT_OF = {field: name for name, joint in JOINTS.items() for field in joint.fields}
#: The fields that another's control answers.
_CONTROL_OF = JOINT_OF | {"nodule_short_mm": "nodule_mm"}


def _size(name: str, label: str, help: str, low: float, high: float) -> Feature:
    return Feature(name, label, help, SCREENING, "number", limits=(low, high))


#: The ways to give a BMI, and what each asks for.
MEASURES = {
    "BMI": [QUESTIONS["bmi"]],
    "cm and kg": [
        _size("height_cm", "Height (cm)", "In centimetres.", 90, 250),
        _size("weight_kg", "Weight (kg)", "In kilograms.", 20, 400),
    ],
    "ft, in and lb": [
        _size("height_ft", "Feet", "Height: the feet.", 3, 8),
        _size("height_in", "Inches", "Height: the inches beyond the feet, or 0.", 0, 12),
        _size("weight_lb", "Pounds", "Weight. A stone is 14 pounds.", 45, 900),
    ],
}
FORM_LABELS = LABELS | {question.name: question.label for asked in MEASURES.values() for question in asked}
_HISTORY = ("years_smoked", "pack_years", "years_quit")
#: Each is asked only after this answer to another question.
_FOLLOWS = {
    "nodule_solid_mm": ("nodule_type", "part-solid"),
    "nodule_stable_months": ("nodule_change", "stable"),
}
Held = Callable[[str], str | None]


def has_smoked(held: Held) -> bool:
    status = held("smoking")
    return status in ("Former", "Current", "At some time") or (
        status not in ("Never", "Unknown") and bool(held("cigarettes_per_day"))
    )


def has_nodule(held: Held) -> bool:
    return held("nodule") not in (None, "None")


def applies(question: Feature, held: Held) -> bool:
    """Whether the other answers leave it worth asking. An answer to one that is not is kept, and not counted."""
    if question.name in _FOLLOWS:
        name, level = _FOLLOWS[question.name]
        return has_nodule(held) and (
            held(name) == level or (held(name) in (None, "Unknown") and bool(held(question.name)))
        )
    if question.group == NODULE:
        return has_nodule(held) or (
            question.name == "emphysema" and question.name in current_bundle().model.names
        )
    if question.name == "family_lung_cancer" and has_nodule(held):
        return True
    if question.name == "cigarettes_per_day":
        return held("smoking") not in ("Never", "Unknown")
    if question.group != SCREENING:
        return True
    if question.name == "years_quit" and held("smoking") == "Current":
        return False
    # A site's model may need a BMI from someone who has never smoked.
    return has_smoked(held) or (
        question.name in current_bundle().model.names and question.name not in _HISTORY
    )


def labels(schema: Schema) -> dict[str, str]:
    return FORM_LABELS | {name: feature.label for name, feature in schema.items()}


def read(held: Held, schema: Schema, earlier: Fault | None = None) -> tuple[Patients, list[Fault]]:
    """The patient that the controls describe, and what is wrong with any answer.

    `earlier` is a fault from where the answers were loaded. It holds for each of its fields that is still blank.
    """
    given: dict[str, object] = {name: held(name) for name, q in schema.items() if applies(q, held)}
    for name, joint in JOINTS.items():
        answers = (joint.choices | joint.partial).get(held(name) or "", (None, None))
        given.update(zip(joint.fields, answers, strict=True))
    faults = []
    if "bmi" in given and (measure := held("measure") or "BMI") != "BMI":
        sizes = []
        for question in MEASURES[measure]:
            try:
                sizes.append(parse(question, held(question.name)))
            except BadValue as error:
                faults.append(Fault.of(error))
        low, high = QUESTIONS["bmi"].limits
        if not faults and ((bmi := _bmi(sizes)) < low or bmi > high):
            fields = tuple(question.name for question in MEASURES[measure])
            faults.append(Fault(fields, f"This height and weight give a BMI of {bmi:g}"))
        given["bmi"] = None if faults else bmi
    if earlier and (blank := [n for n in earlier.fields if n in given and not held(_CONTROL_OF.get(n, n))]):
        faults.append(earlier._replace(fields=tuple(blank)))
    return one_patient(given, faults, schema)


def _bmi(sizes: list[float]) -> float:
    if len(sizes) == 2:
        return round(body_mass_index(*sizes, imperial=False), 1)
    feet, inches, pounds = sizes
    return round(body_mass_index(12 * feet + inches, pounds, imperial=True), 1)


def filled_in(answers: Mapping[str, float], schema: Schema) -> dict[str, str]:
    """What each control holds for a patient with these answers."""
    held = {}
    for name, value in answers.items():
        if name not in JOINT_OF and not math.isnan(value):
            feature = schema[name]
            text = f"{value:.15g}" if feature.is_continuous else feature.in_words(value)
            held[name] = text if feature.kind == "category" else text.capitalize()
    if (short := held.pop("nodule_short_mm", None)) and "nodule_mm" in held:
        held["nodule_mm"] += f" x {short}"
    for name, joint in JOINTS.items():
        pair = tuple(in_words(field, answers[field]) for field in joint.fields)
        for choice, meaning in (joint.choices | joint.partial).items():
            if meaning == pair and choice != "Unknown":
                held[name] = choice
    return held
