"""The one error that pages and commands show to the user as it is."""

from enum import Enum, auto

WORKER_DIED = (
    "A worker process was stopped, perhaps for lack of memory. Nothing saved was lost; run it again."
)


class Remedy(Enum):
    """The choice that would settle a file's reading. Each interface says how to make it."""

    SHEET = auto()
    HEADER_ROW = auto()
    ENCODING = auto()
    COLUMN = auto()
    VALUE = auto()
    CODES = auto()
    SEX_CODES = auto()
    OUTCOME_CODES = auto()
    DATE_ORDER = auto()
    OUTCOME = auto()
    IDENTIFIER = auto()
    FEATURES = auto()


class LungRiskError(ValueError):
    """Something that the user can put right. The message says what, and names no interface's controls."""

    def __init__(self, message: str, remedy: Remedy | None = None) -> None:
        super().__init__(message)
        self.remedy = remedy


def reason(error: Exception) -> str:
    """A library's failure in its own words, on one line. An install hint can come several lines down."""
    if isinstance(error, MemoryError):
        return "there was too little memory."
    return " ".join(str(error).split())[:600] or "no reason was given."
