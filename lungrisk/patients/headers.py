"""Which question a file's column holds."""

import difflib
import re
import unicodedata
from collections.abc import Iterable

from lungrisk.patients.questions import OUTCOME, QUESTIONS

#: What a column can be read as.
FIELDS = QUESTIONS | {OUTCOME.name: OUTCOME}
#: A note on how to fill a column in. One that defines codes or units, like "(1=yes)", does not match.
_HINT = re.compile(r"[(\[]\s*(y(es)?\s*/\s*no?|m\s*/\s*f|years|yrs)\s*[)\]]\W*$")
_STEMS = re.compile(
    "smok|cig|cough|breath|dyspn|chest|wheez|fatig|swallow|^ha?em|sputum|blood|tobacco|anorex|letharg|appetite|weightl|wtloss|asbest|clubb|lymph|"
    "platelet|xray|cxr|alcohol|allerg|anxi|chronic|copd|famil|cancer|packy|^age(?!n)|^sex|gender"
)


def simplified(header: str) -> str:
    return re.sub(r"[\W_]", "", _HINT.sub("", unicodedata.normalize("NFKC", header).casefold()))


_SPELLINGS = {
    simplified(spelling): name
    for name, question in FIELDS.items()
    for spelling in (name, question.label, *question.spellings.split(","))
    if spelling
}


def field_for(header: str) -> str | None:
    return _SPELLINGS.get(simplified(header))


def recognised(cells: Iterable[object]) -> int:
    return len({field_for(str(cell)[:100]) for cell in cells} - {None})


def looks_like_a_question(header: str) -> bool:
    simple = simplified(header)
    return bool(_STEMS.search(simple) or difflib.get_close_matches(simple, _SPELLINGS, 1, 0.8))


def is_identifier(header: str) -> bool:
    return bool(re.search(r"(id|identifier|mrn|ref|reference|number|no|patient)$", simplified(header)))
