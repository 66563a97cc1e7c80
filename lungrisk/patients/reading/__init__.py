"""Reading a patient file: find its table, propose how to read it, and apply that without guessing."""

from lungrisk.patients.reading.layout import Sheet, distinct, find_sheet
from lungrisk.patients.reading.patient_file import PatientFile, apply_reading, read_cells, read_patients
from lungrisk.patients.reading.proposal import Proposal, propose
from lungrisk.patients.reading.reading import ColumnReading, Hints, Reading
from lungrisk.patients.reading.vocabulary import PATIENT_FILES, Vocabulary, vocabulary_for

__all__ = [
    "PATIENT_FILES",
    "ColumnReading",
    "Hints",
    "PatientFile",
    "Proposal",
    "Reading",
    "Sheet",
    "Vocabulary",
    "apply_reading",
    "distinct",
    "find_sheet",
    "propose",
    "read_cells",
    "read_patients",
    "vocabulary_for",
]
