"""Reading the patient file that a command names, and saying on standard error how it was read."""

import datetime
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from lungrisk.cli.output import tell
from lungrisk.cli.remedies import with_remedy
from lungrisk.cohorts.building import ALL, Design, prepare_cohort
from lungrisk.cohorts.describing import events_note
from lungrisk.errors import LungRiskError
from lungrisk.files import replacing, same_file
from lungrisk.patients.cohort import Cohort
from lungrisk.patients.questions import OUTCOME, QUESTIONS
from lungrisk.patients.reading import Hints, PatientFile, Reading, read_patients, vocabulary_for
from lungrisk.patients.reading.codes import CODES
from lungrisk.patients.reading.reading import KEEP, MAX_BYTES
from lungrisk.patients.reading.vocabulary import IDENTIFIER
from lungrisk.patients.schema import Schema
from lungrisk.patients.survey import survey


def _load(path: Path) -> Reading:
    with path.open("rb") as file:
        try:
            return Reading.from_bytes(file.read(MAX_BYTES))
        except LungRiskError as error:
            raise LungRiskError(f"{path}: {error}") from None


def _given(arguments: Namespace) -> Reading:
    """The saved reading, with any other option laid over it."""
    reading = _load(arguments.reading) if arguments.reading else Reading()
    layout = {"sheet": arguments.sheet, "header_row": arguments.header_row, "encoding": arguments.encoding}
    reading = replace(reading, **{part: value for part, value in layout.items() if value is not None})
    codings = {"sex": arguments.sex_coding, OUTCOME.name: arguments.positive}
    for header, column in reading.columns.items():
        coding = codings.get(str(column.role), arguments.coding)
        if coding and {"yes", "male"} & {column.values.get(code) for code in CODES}:
            others = {value: answer for value, answer in column.values.items() if value not in CODES}
            reading = replace(reading, columns={**reading.columns, header: replace(column, values=others)})
    for header, role in arguments.column:
        reading = reading.with_role(header, role or KEEP)
    for header, role in ((arguments.id, IDENTIFIER), (arguments.outcome, OUTCOME.name)):
        reading = reading.with_role(header, role) if header else reading
    for header, value, answer in arguments.value:
        reading = reading.with_values(header.strip(), {value: answer.strip().lower()})
    return reading


def _save(reading: Reading, path: Path, output: Path) -> None:
    if same_file(path, [output]):
        raise LungRiskError("The reading and the output are the same file. Choose another --save-reading.")
    if path.is_file() and path.stat().st_size:
        try:
            _load(path)
        except LungRiskError:
            raise LungRiskError(
                f"{path} is not a reading, so it is not replaced. Choose another --save-reading."
            ) from None
    with replacing(path) as file:
        file.write(reading.to_bytes())


def patient_file(
    path: Path,
    arguments: Namespace,
    schema: Schema = QUESTIONS,
    needs_outcome: bool = False,
    brief: bool = False,
) -> PatientFile:
    """`brief` leaves out what is said of unread columns, for a command in which they are features."""
    hints = Hints(
        arguments.coding,
        arguments.sex_coding,
        arguments.positive,
        arguments.date_order,
        arguments.on or datetime.date.today(),
    )
    file = read_patients(path, _given(arguments), hints, needs_outcome, vocabulary_for(schema))
    tell(
        " ".join(file.notes(with_kept=not brief)),
        *file.sheet.left_out,
        *(with_remedy(warning.message, warning.remedy) for warning in file.warnings if not brief),
    )
    if arguments.id and arguments.id not in file.sheet.cells:
        raise LungRiskError(f"The file has no column {arguments.id!r}.")
    if arguments.save_reading:
        _save(file.reading, arguments.save_reading, arguments.out)
    return file


def training_cohort(path: Path | None, arguments: Namespace) -> tuple[Cohort, str]:
    """With the name of its outcome."""
    if path is None:
        return survey(), OUTCOME.label
    features = arguments.features and (ALL if arguments.features == [ALL] else tuple(arguments.features))
    design = Design(features, dict(arguments.direction), tuple(arguments.trust), tuple(arguments.categories))
    prepared = prepare_cohort(patient_file(path, arguments, needs_outcome=True, brief=True), design)
    tell(*prepared.notes, events_note(prepared.cohort))
    return prepared.cohort, prepared.outcome
