"""The form's controls, and the way from controls to answers and back.

Most controls are named after the one question that they answer. `JOINTS` answer two, and a body size takes several.
"""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from lungrisk.patients.answers import Fault, Patients, one_patient
from lungrisk.patients.body import body_mass_index
from lungrisk.patients.questions import LABELS, NODULE_FIELDS, QUESTIONS, SCREENING
from lungrisk.patients.schema import Feature, Schema
from lungrisk.patients.smoking import FIGURES
from lungrisk.patients.values import BadValue, in_words, parse

#: Returns the text that a control holds, or None if it is blank.
ControlReader = Callable[[str], str | None]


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
_CONTROL_OF = {field: name for name, joint in JOINTS.items() for field in joint.fields}
_CONTROL_OF["nodule_short_mm"] = "nodule_mm"


def control_of(field: str) -> str:
    """Return the name of the control that answers a question."""
    return _CONTROL_OF.get(field, field)


def _size(name: str, label: str, help: str, low: float, high: float) -> Feature:
    return Feature(name, label, help, SCREENING, "number", limits=(low, high))


#: The ways to give a BMI, and what each asks for. The control "measure" chooses one.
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

#: For a question that is not always asked: each control that can switch it off, with the choices that do.
_SWITCHED_OFF_BY: dict[str, dict[str, tuple[str, ...]]] = {
    **{name: {"smoking": ("Never", "Unknown")} for name in FIGURES},
    "years_quit": {"smoking": ("Never", "Unknown", "Current")},
    **{name: {"nodule": ("None",)} for name in NODULE_FIELDS},
    "nodule_solid_mm": {"nodule": ("None",), "nodule_type": ("solid", "ground-glass")},
    "nodule_stable_months": {
        "nodule": ("None",),
        "nodule_change": ("first scan", "new", "growing", "denser"),
    },
}


def labels(schema: Schema) -> dict[str, str]:
    """Return what the form calls each field."""
    return FORM_LABELS | {name: feature.label for name, feature in schema.items()}


@dataclass(frozen=True)
class Loaded:
    """A patient who came from an example or a list."""

    #: What each control starts with.
    controls: Mapping[str, str] = field(default_factory=dict)
    #: Every answer in words, including those that no control shows.
    answers: Mapping[str, str] = field(default_factory=dict)
    #: What was not understood there. It holds for each of its fields until that is answered.
    fault: Fault | None = None

    def is_asked(self, name: str, held: ControlReader) -> bool:
        """Return whether the other answers leave a question worth asking. If not, its answer is kept, and not counted."""
        switches = _SWITCHED_OFF_BY.get(name, {})
        if (
            self.fault
            and name in self.fault.fields
            and all(held(each) == self.controls.get(each) for each in switches)
        ):
            return True  # Only an answer can clear its doubt.
        return not any(held(control) in choices for control, choices in switches.items())


def loaded_from(answers: Mapping[str, float], schema: Schema, fault: Fault | None = None) -> Loaded:
    """Return what the form holds for a patient with these answers."""
    known = {}
    for name, value in answers.items():
        if not math.isnan(value):
            known[name] = f"{value:.15g}" if schema[name].is_continuous else schema[name].in_words(value)
    controls = {
        name: text if schema[name].kind == "category" else text.capitalize()
        for name, text in known.items()
        if name not in _CONTROL_OF
    }
    if "nodule_short_mm" in known and "nodule_mm" in known:
        controls["nodule_mm"] += f" x {known['nodule_short_mm']}"
    for name, joint in JOINTS.items():
        pair = tuple(in_words(field, answers[field]) for field in joint.fields)
        for choice, meaning in (joint.choices | joint.partial).items():
            if meaning == pair and choice != "Unknown":
                controls[name] = choice
    # A control in doubt starts blank, so that answering it is what clears the doubt.
    for name in fault.fields if fault else ():
        controls.pop(control_of(name), None)
    return Loaded(controls, known, fault)


def read(
    held: ControlReader, schema: Schema, loaded: Loaded, zeros: Collection[str] = ()
) -> tuple[Patients, list[Fault]]:
    """Return the patient that the controls describe, and what is wrong with any answer.

    `zeros` are the smoking amounts that the model in use must be given as 0 for a never-smoker.
    """
    given: dict[str, object] = {name: held(name) for name in schema if loaded.is_asked(name, held)}
    if held("smoking") == "Never":
        given = dict.fromkeys(zeros, 0) | given
    for name, joint in JOINTS.items():
        answers = (joint.choices | joint.partial).get(held(name) or "", (None, None))
        given.update(zip(joint.fields, answers, strict=True))
    # A loaded answer stands as it was until one of its controls changes. So a patient has the same figures here
    # as on the list, even with an answer that the form has switched off, such as a never-smoker's 0 pack-years.
    for name in schema if loaded.answers else ():
        controls = [control_of(name), *_SWITCHED_OFF_BY.get(name, ())]
        if all(held(each) == loaded.controls.get(each) for each in controls):
            given[name] = loaded.answers.get(name)

    faults: list[Fault] = []
    if (measure := held("measure") or "BMI") != "BMI":
        given["bmi"], faults = _measured_bmi(MEASURES[measure], held)
    if loaded.fault:
        blank = [
            name for name in loaded.fault.fields if loaded.is_asked(name, held) and not held(control_of(name))
        ]
        faults += [loaded.fault._replace(fields=tuple(blank))] if blank else []
    patient, faults = one_patient(given, faults, schema)

    # As in a list, no other answer settles a missing age, or what an unread report says of a nodule.
    unsettled = ["age"] if math.isnan(patient.answers["age"][0]) else []
    if loaded.fault and "nodule" in loaded.fault.fields and not held("nodule"):
        unsettled.append("nodule")
    return Patients(patient.answers, {**patient.doubts, **dict.fromkeys(unsettled, np.ones(1, bool))}), faults


def _measured_bmi(questions: list[Feature], held: ControlReader) -> tuple[float | None, list[Fault]]:
    """Return the BMI from a height and a weight, or None with what is wrong."""
    sizes, faults = [], []
    for question in questions:
        try:
            sizes.append(parse(question, held(question.name)))
        except BadValue as error:
            faults.append(Fault.of(error))
    if not faults:
        if len(sizes) == 2:
            bmi = round(body_mass_index(*sizes, imperial=False), 1)
        else:
            feet, inches, pounds = sizes
            bmi = round(body_mass_index(12 * feet + inches, pounds, imperial=True), 1)
        low, high = QUESTIONS["bmi"].limits
        if not (bmi < low or bmi > high):
            return bmi, []
        fields = tuple(question.name for question in questions)
        faults.append(Fault(fields, f"This height and weight give a BMI of {bmi:g}"))
    return None, faults
