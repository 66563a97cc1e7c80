"""`lungrisk validate`."""

from argparse import Namespace

from lungrisk.cli.folder import OutFolder
from lungrisk.cli.output import tell
from lungrisk.cli.reading import patient_file
from lungrisk.errors import LungRiskError
from lungrisk.patients.labelled import labelled
from lungrisk.research.external import validate
from lungrisk.scoring.bundle import (
    FILE_NAME,
    VALIDATION_FILE,
    VALIDATION_KIND,
    describe_validation,
    load_bundle,
)


def run(arguments: Namespace) -> None:
    bundle = load_bundle()
    if (arguments.out / FILE_NAME).exists() and load_bundle(arguments.out).version != bundle.version:
        raise LungRiskError(
            f"{arguments.out} holds another model than the one to be validated. To validate that one, add "
            f"--model {arguments.out}; otherwise choose another --out."
        )
    out = OutFolder(arguments.out, "validate", VALIDATION_FILE, [arguments.cohort, arguments.reading])
    out.prepare((VALIDATION_FILE, VALIDATION_KIND), not arguments.archive_only)
    usable = labelled(patient_file(arguments.cohort, arguments, needs_outcome=True), to_train=False)
    result = validate(bundle, usable)
    tell(usable.note, usable.warning, result.warning)
    archive = result.archive(arguments.name, arguments.note)
    if not arguments.archive_only:
        rows = {"repeats": result.repeats_table, "left_out": usable.left_out}
        out.write_tables({name: archive.table(name) for name in archive.tables} | rows)
    out.save(VALIDATION_FILE, archive)
    print(f"{describe_validation(archive.meta)} Wrote to {arguments.out}.")
