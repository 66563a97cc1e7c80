"""Reading the patient file that a command names, and saying on standard error how it was read."""

from argparse import Namespace
from pathlib import Path

from lungrisk.cli.output import tell
from lungrisk.patients.cohort import Cohort, survey
from lungrisk.patients.labelled import labelled
from lungrisk.patients.reading import Choices, PatientFile, read_patients
from lungrisk.patients.sheets import read_sheet


def patient_file(path: Path, arguments: Namespace) -> PatientFile:
    choices = Choices(dict(arguments.column), arguments.coding, arguments.sex_coding)
    file = read_patients(read_sheet(path, arguments.sheet), choices)
    tell(" ".join(file.notes), *file.warnings)
    return file


def training_cohort(path: Path | None, arguments: Namespace) -> Cohort:
    if path is None:
        return survey()
    usable = labelled(patient_file(path, arguments), to_train=True)
    tell(usable.note, usable.warning)
    return usable.cohort
