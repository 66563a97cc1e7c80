"""The options that settle what a file leaves open."""

from lungrisk.errors import Remedy

_ONE_VALUE = "--value HEADER VALUE ANSWER"
_OPTIONS = {
    Remedy.SHEET: "Choose one with --sheet NAME.",
    Remedy.HEADER_ROW: "Give the header's row with --header-row N.",
    Remedy.ENCODING: "Name its encoding with --encoding, as in --encoding cp1252.",
    Remedy.COLUMN: "Say what a column holds with --column 'HEADER=FIELD', or only keep it with --column 'HEADER='.",
    Remedy.VALUE: f"Say what each means with {_ONE_VALUE}, as in --value cough 1 yes.",
    Remedy.CODES: f"Give the codes as no/yes (--coding 0/1, 1/2 or 2/1), or one at a time ({_ONE_VALUE}).",
    Remedy.SEX_CODES: "Give the codes as female/male: --sex-coding 0/1, 1/0, 1/2 or 2/1.",
    Remedy.OUTCOME_CODES: "Say which value means cancer with --positive VALUE.",
    Remedy.OUTCOME: "Name it with --outcome COLUMN.",
    Remedy.IDENTIFIER: "Name the right one with --id COLUMN, or only keep it with --column 'HEADER='.",
    Remedy.FEATURES: "Choose them with --features A,B, or use every column with --features all.",
    Remedy.DATE_ORDER: "Say which comes first with --date-order dmy or mdy.",
}


def with_remedy(message: str, remedy: Remedy | None) -> str:
    return f"{message} {_OPTIONS[remedy]}" if remedy else message
