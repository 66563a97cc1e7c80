"""`lungrisk score`."""

import sys
from argparse import Namespace

from lungrisk.cli.output import tell
from lungrisk.cli.reading import patient_file
from lungrisk.clinical.worklist import assess_file, beside
from lungrisk.errors import LungRiskError
from lungrisk.files import replacing
from lungrisk.scoring.bundle import load_bundle
from lungrisk.spreadsheets import to_csv, to_excel


def run(arguments: Namespace) -> None:
    out, bundle = arguments.out, load_bundle()
    if out and out.exists() and out.samefile(arguments.file):
        raise LungRiskError("The output would replace the input and lose its answers. Choose another -o.")
    file = patient_file(arguments.file, arguments)
    results = assess_file(file, bundle, arguments.explain)
    if problems := (results["problem"] != "").sum():
        tell(f"{problems:,} of the rows need a look; see the problem column.")
    content = (to_excel if out and out.suffix.lower() == ".xlsx" else to_csv)(
        beside(file.other_columns, results)
    )
    if out:
        with replacing(out) as written:
            written.write(content)
    else:
        sys.stdout.buffer.write(content)
