"""`lungrisk validate`."""

from argparse import Namespace

from lungrisk.cli.output import tell, write_tables
from lungrisk.cli.reading import patient_file
from lungrisk.patients.labelled import labelled
from lungrisk.research.external import validate
from lungrisk.scoring.bundle import VALIDATION_FILE, describe_validation, load_bundle


def run(arguments: Namespace) -> None:
    usable = labelled(patient_file(arguments.cohort, arguments), to_train=False)
    result = validate(load_bundle(), usable)
    tell(usable.note, usable.warning, result.warning)
    archive = result.archive(arguments.name, arguments.note)
    archive.save(arguments.out / VALIDATION_FILE)
    if not arguments.archive_only:
        rows = {"repeats": result.repeats_table, "left_out": usable.left_out}
        write_tables({name: archive.table(name) for name in archive.tables} | rows, arguments.out)
    print(f"{describe_validation(archive.meta)} Wrote to {arguments.out}.")
