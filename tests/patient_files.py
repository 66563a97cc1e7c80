"""What the tests of reading share."""

import io

import pandas as pd

from lungrisk.clinical.worklist import assess_file
from lungrisk.patients.reading import Hints, Reading, read_patients
from lungrisk.scoring.bundle import load_bundle


def read(data, columns=None, values=None, needs_outcome=False, layout=None, **hints):
    given = Reading(**layout or {})
    for header, role in (columns or {}).items():
        given = given.with_role(header, role or "keep")
    for header, answers in (values or {}).items():
        given = given.with_values(header, answers)
    return read_patients(
        data.encode() if isinstance(data, str) else data, given, Hints(**hints), needs_outcome
    )


def scored(data, **choices):
    return assess_file(read(data, **choices), load_bundle()).reset_index(drop=True)


def actions(data, **choices):
    return scored(data, **choices)["action"].tolist()


def own(file):
    return file.sheet.cells[file.own_headers]


def workbook(**tables):
    with pd.ExcelWriter(written := io.BytesIO(), engine="openpyxl") as book:
        for name, table in tables.items():
            table.to_excel(book, sheet_name=name, index=False, startrow=2, startcol=1)
    return written.getvalue()
