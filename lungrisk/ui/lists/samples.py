"""The list that the page opens on, and the template for one's own."""

import io
from functools import cache

import pandas as pd

from lungrisk.patients.questions import QUESTIONS
from lungrisk.patients.reading import PatientFile, read_patients, vocabulary_for
from lungrisk.patients.schema import Feature, Schema
from lungrisk.scoring.bundle import Bundle
from lungrisk.spreadsheets import to_csv
from lungrisk.ui.examples import EXAMPLES, LIST_ONLY_EXAMPLES

_ROWS = 5000
#: One column each says all that a pair of fields does: its help, and its list.
_JOINT = {
    "smoking": ("Smoking status", "Tobacco, now or in the past.", ["never", "former", "current", "unknown"]),
    "suspicious_xray": (
        "Chest X-ray",
        "Suspicious means that it suggests lung cancer or mesothelioma.",
        ["not done", "normal", "suspicious", "unknown"],
    ),
}


def example() -> bytes:
    patients = pd.DataFrame([*EXAMPLES.values(), *LIST_ONLY_EXAMPLES], columns=list(QUESTIONS), dtype=object)
    patients.insert(0, "id", [f"{number:04}" for number in range(1, len(patients) + 1)])
    return to_csv(patients)


def example_file(bundle: Bundle) -> PatientFile:
    return (
        read_patients(example(), vocabulary=vocabulary_for(bundle.schema))
        if bundle.model.is_probability
        else _plain_example()
    )


@cache
def _plain_example() -> PatientFile:
    return read_patients(example())


def _column(feature: Feature) -> tuple[str, str, dict]:
    """Its header, its help, and what its cells take."""
    if feature.name in _JOINT:
        label, help, choices = _JOINT[feature.name]
        return label, help, {"validate": "list", "source": choices}
    if feature.kind == "number" and not feature.levels:
        low, high = (max(min(limit, 1e300), -1e300) for limit in feature.limits)
        rule = {"validate": "decimal", "criteria": "between", "minimum": low, "maximum": high}
        return feature.label, feature.help, rule
    choices = list(feature.levels) or (["female", "male"] if feature.kind == "sex" else ["yes", "no"])
    return feature.label, feature.help, {"validate": "list", "source": [*choices, "unknown"]}


def template(schema: Schema = QUESTIONS) -> bytes:
    """A workbook with a list or a range for each column. Its help shows in each cell, and on a second sheet."""
    import xlsxwriter

    columns = [
        (
            "ID",
            "Your identifier for the patient. It is kept as text, with any leading zeros.",
            {"validate": "any"},
        ),
        (
            "Name",
            "Optional. Add any other columns that you like; they come back unchanged.",
            {"validate": "any"},
        ),
        *(_column(feature) for name, feature in schema.items() if name not in ("ever_smoked", "normal_xray")),
    ]
    with xlsxwriter.Workbook(written := io.BytesIO(), {"in_memory": True}) as book:
        patients, guide = book.add_worksheet("Patients"), book.add_worksheet("Help")
        bold, text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
        patients.freeze_panes(1, 1)
        guide.write_row(0, 0, ["Column", "Only the age is required. A blank is unknown, never no."], bold)
        guide.set_column(0, 0, 30)
        guide.set_column(1, 1, 100)
        for position, (label, help, rule) in enumerate(columns):
            patients.write_string(0, position, label, bold)
            patients.set_column(position, position, max(len(label) + 2, 12), text if label == "ID" else None)
            patients.data_validation(
                1, position, _ROWS, position, rule | {"input_title": label[:32], "input_message": help}
            )
            guide.write_row(position + 1, 0, [label, help])
    return written.getvalue()
