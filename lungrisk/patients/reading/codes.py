"""What a column's codes mean. A 1 is "no" beside a 2 in one file and "yes" in the next, so it is never guessed."""

from collections import Counter
from collections.abc import Mapping

from lungrisk.patients.reading import words
from lungrisk.patients.reading.reading import UNCLEAR, UNKNOWN
from lungrisk.patients.reading.roles import Choice
from lungrisk.patients.values import as_number

#: One of these that has no meaning is a question to the user. Any other number is a bad cell.
CODES = frozenset("012")
#: The 0s show what a 1 means only if there are at least this many of them for each 1.
_DECIDING_SHARE = 0.05


def codes_in(counts: Counter[str], role: Choice) -> set[str]:
    """None where words are commoner than numbers: there a number is a slip."""
    numbers = sum(count for value, count in counts.items() if as_number(value) is not None)
    worded = sum(count for value, count in counts.items() if role.choose(words.unlabelled(value)))
    return {code for code in CODES & counts.keys() if not role.choose(code)} if numbers >= worded else set()


def coded_as(coding: str, role: Choice) -> dict[str, str]:
    """`coding` is two numbers, for the role's first two choices: no and yes, or female and male."""
    return dict(zip(coding.split("/"), role.choices, strict=False))


def stated(codes: Mapping[str, str], role: Choice, present: set[str]) -> dict[str, str]:
    """From the words that a header gives each code. "1=yes" alone makes the column's one other code "no"."""
    values = {
        code: UNKNOWN if words.is_unknown(text) else role.choose(text) or UNCLEAR
        for code, text in codes.items()
    }
    pair, others = list(role.choices)[:2], present - values.keys()
    if len(values) == len(others) == 1 and (given := next(iter(values.values()))) in pair:
        values[others.pop()] = pair[1 - pair.index(given)]
    return values


def is_zero_and_one(counts: Counter[str]) -> bool:
    """In a column of 1s, a single stray 0 settles nothing."""
    return "0" in counts and "2" not in counts and counts["0"] >= _DECIDING_SHARE * counts["1"]


def may_be_ticks(counts: Counter[str]) -> bool:
    """Only 1s and blanks. To read them as "no" would deny every answer that was given."""
    return CODES & counts.keys() == {"1"} and "" in counts


def marks(counts: Counter[str]) -> dict[str, str]:
    """An x alone in its column is a tick, and a cross beside ticks is "no"."""
    given = {value for value in counts if not words.is_unknown(value)}
    if given <= words.MARKS:
        return dict.fromkeys(given, "yes")
    has_ticks = any(words.YES_NO.get(value) == "yes" for value in given)
    return dict.fromkeys(given & words.CROSSES, "no") if has_ticks else {}
