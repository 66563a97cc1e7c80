"""An uploaded file, what its visitor has said about it, and how far it can be read."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from lungrisk.errors import LungRiskError
from lungrisk.patients.reading import (
    PATIENT_FILES,
    Hints,
    PatientFile,
    Proposal,
    Reading,
    Sheet,
    Vocabulary,
    apply_reading,
    find_sheet,
    propose,
)
from lungrisk.patients.sheets import Book, open_book
from lungrisk.scoring.bundle import Bundle

Result = TypeVar("Result")


@dataclass
class Upload:
    identity: str
    name: str
    data: bytes
    given: Reading = field(default_factory=Reading)
    #: The saved reading that `given` started from, if any.
    saved: Reading | None = None
    hints: Hints = field(default_factory=Hints)
    vocabulary: Vocabulary = PATIENT_FILES
    #: It is in the key of every control that shows the reading, so each starts again from the corrected one.
    revision: int = 0

    #: The steps of the reading. Each is None from the first that fails, and `error` then says why.
    book: Book | None = None
    sheet: Sheet | None = None
    proposal: Proposal | None = None
    file: PatientFile | None = None
    error: LungRiskError | None = None
    _read_revision: int = -1

    def correct(self, given: Reading | None = None, hints: Hints | None = None) -> None:
        before, self.given, self.hints = self.given, given or self.given, hints or self.hints
        if self.given.encoding != before.encoding:
            self.book = None
        if not self.book or (self.given.sheet, self.given.header_row) != (before.sheet, before.header_row):
            self.sheet = None
        self.revision += 1

    @property
    def is_read(self) -> bool:
        return self._read_revision == self.revision

    def read(self, needs_outcome: bool) -> None:
        if self.saved and not self.revision:
            self.correct(self.saved)
            self._read(needs_outcome)
            if self.sheet and set(self.saved.columns) <= set(self.sheet.cells):
                return
            self.saved = None
            self.correct(Reading())
        self._read(needs_outcome)

    def _read(self, needs_outcome: bool) -> None:
        self.proposal = self.file = self.error = None
        try:
            self.book = self.book or open_book(self.data, self.vocabulary.known_headers, self.given.encoding)
            self.sheet = self.sheet or find_sheet(self.book, self.given, self.vocabulary)
            self.proposal = propose(self.sheet, self.given, self.hints, self.vocabulary, needs_outcome)
            if not self.proposal.questions:
                self.file = apply_reading(self.sheet, self.proposal, self.hints.on, self.vocabulary)
        except LungRiskError as error:
            self.error = error.with_traceback(None)
        self._read_revision = self.revision


#: What has been computed from a file. It goes when the file does.
_derived: WeakKeyDictionary[PatientFile, dict[tuple, Any]] = WeakKeyDictionary()


def derived(file: PatientFile, bundle: Bundle, compute: Callable[[PatientFile, Bundle], Result]) -> Result:
    results = _derived.setdefault(file, {})
    if (bundle, compute) not in results:
        results[bundle, compute] = compute(file, bundle)
    return results[bundle, compute]
