"""`lungrisk validate`."""

from argparse import Namespace

from lungrisk.cli.folder import OutFolder
from lungrisk.cli.output import tell
from lungrisk.cli.reading import patient_file
from lungrisk.errors import LungRiskError
from lungrisk.reports.models import validation_report
from lungrisk.research.external import Request, validate
from lungrisk.scoring.bundle import (
    FILE_NAME,
    VALIDATION_FILE,
    VALIDATION_KIND,
    describe_validation,
    load_bundle,
)


def run(arguments: Namespace) -> None:
    bundle = load_bundle(arguments.model)
    if (arguments.out / FILE_NAME).exists() and (
        arguments.prediction or load_bundle(arguments.out).version != bundle.version
    ):
        raise LungRiskError(
            f"{arguments.out} holds another model than the one to be validated. To validate that one, use "
            f"--model {arguments.out}; otherwise choose another --out."
        )
    out = OutFolder(arguments.out, "validate", VALIDATION_FILE, [arguments.cohort, arguments.reading])
    out.prepare((VALIDATION_FILE, VALIDATION_KIND), not arguments.archive_only)
    file = patient_file(arguments.cohort, arguments, bundle.schema, needs_outcome=True)
    result = validate(bundle, file, Request(arguments.prediction, arguments.subgroups, arguments.threshold))
    tell(*result.notes)
    archive = result.archive(arguments.name, arguments.note)
    if not arguments.archive_only:
        out.write(
            validation_report(archive),
            result.tables.by_name() | {"repeats": result.repeats, "left_out": result.left_out},
        )
    out.save(VALIDATION_FILE, archive)
    print(f"{describe_validation(archive.meta)} Wrote to {arguments.out}.")
