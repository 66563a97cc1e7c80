"""`lungrisk score`."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from lungrisk.cli.output import tell
from lungrisk.cli.reading import patient_file
from lungrisk.clinical.worklist import CHECK, assess_file, beside
from lungrisk.errors import LungRiskError
from lungrisk.files import check_writable, replacing, same_file
from lungrisk.patients.reading.own import as_typed
from lungrisk.scoring.bundle import load_bundle
from lungrisk.spreadsheets import delimited, to_excel

#: A name that promises one of these formats is refused. Any other gets CSV.
_OTHER_FORMATS = """.xls .xlsm .xlsb .ods .numbers .json .jsonl .xml .html .htm .pdf .doc .docx .parquet .feather .arrow
.dta .sav .rds .sas7bdat .db .sqlite .zip .gz .bz2 .xz .zst .pkl"""


def _check(out: Path, arguments: Namespace) -> None:
    check_writable(out)
    if same_file(out, [arguments.file, arguments.reading]):
        raise LungRiskError("The output would replace the input and lose its answers. Choose another -o.")
    if out.suffix.lower() in _OTHER_FORMATS.split():
        raise LungRiskError(f"{out}: that format cannot be written. End the name with .csv, .tsv or .xlsx.")


def _write(table: pd.DataFrame, stream: BinaryIO, delimiter: str) -> None:
    for piece in delimited(table, delimiter):
        # An unbuffered stream may take only a part, and says so by its count alone.
        rest = memoryview(piece)
        while rest:
            rest = rest[stream.write(rest) :]
    stream.flush()


def run(arguments: Namespace) -> None:
    out, bundle = arguments.out, load_bundle(arguments.model)
    if out:
        _check(out, arguments)
    file = patient_file(arguments.file, arguments, bundle.schema)
    tell(*bundle.model.misfits(file.answers))
    results = assess_file(file, bundle, arguments.explain)
    if problems := (results["problem"] != "").sum():
        to_check = (results["action"] == CHECK).sum()
        tell(
            f"{problems:,} of the rows have a problem, and in {to_check:,} it could raise the action ({CHECK})."
        )
    if out is None:
        _write(beside(file.sheet.cells[file.own_headers], results), sys.stdout.buffer, ",")
        return
    with replacing(out) as written:
        if out.suffix.lower() == ".xlsx":
            written.write(to_excel(beside(as_typed(file.sheet, file.own_headers), results)))
        else:
            delimiter = "\t" if out.suffix.lower() in (".tsv", ".tab") else ","
            _write(beside(file.sheet.cells[file.own_headers], results), written, delimiter)
