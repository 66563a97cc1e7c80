"""What a header names."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import NamedTuple

#: Words that do not change what a header asks.
_FILLERS = """a an any are at baseline cd chronic code coded current currently do does during flag had has have ind
indicator is last new now of on patient persistent present presence presentation presenting pt q recent recorded
referral reported s status sx symptom symptoms term the there to today unexplained unintended unintentional value
visit with y n yn yes no you in than more over or for past within day days week weeks month months year years yrs m f
finding"""
#: Before a question's name, each of these makes it another question. After it, any unknown word may.
_QUALIFIERS = """no not non never neg negative denies denied without absent absence nil free excluded exclude ruled
resolved stopped family fh fhx father mother parent parents sibling partner spouse household passive second
secondhand previous prior past old former ex history hx pmh date duration onset severity score grade count number num
days weeks months years age first start started risk suspected possible query asked advice check checked screen screened
negatives normal good lack wo w o doesn t able intact intentional planned night nocturnal productive dry"""
FILLERS, QUALIFIERS = frozenset(_FILLERS.split()), frozenset(_QUALIFIERS.split())
_MOST_UNKNOWN_PREFIXES = 2
_WORD = "yes|no|y|n|present|absent|true|false|male|female|unknown|dk"
#: The ways in which a header states its codes, each with the fewest pairs that show that it does.
_CODE_FORMS = (
    (re.compile(r"(?P<code>\d+) ?= ?(?P<word>[^\W\d][^\d=:,;/|)\]]*)"), 1),
    (re.compile(r"(?P<word>[^\W\d]+) ?= ?(?P<code>\d+)"), 1),
    (re.compile(rf"(?<!\w)(?P<code>\d)\W{{1,3}}(?P<word>{_WORD})\b", re.IGNORECASE), 2),
    (re.compile(rf"\b(?P<word>{_WORD})\W{{1,3}}(?P<code>\d)\b", re.IGNORECASE), 2),
)
_PAIRED = re.compile(rf"\b({_WORD})/({_WORD})\W+(\d)/(\d)\b", re.IGNORECASE)
_HINT = re.compile(r"[(\[]\s*(y(es)?\s*/\s*no?|m\s*/\s*f|years|yrs)\s*[)\]]\W*$", re.IGNORECASE)


def tokens(text: str) -> tuple[str, ...]:
    """Its words in lower case, split wherever a header might join them: "sx_ChestPain2" has four."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", text))
    return tuple(re.findall(r"[^\W\d_]+|\d+", spaced.casefold()))


def simplified(text: str) -> str:
    return "".join(tokens(_HINT.sub("", text)))


def stated_codes(text: str) -> tuple[str, dict[str, str]]:
    """The text without its codes, and the words for each code, as in "Cough (1=yes 2=no)"."""
    if paired := _PAIRED.search(text):
        return _PAIRED.sub("", text), {paired[3]: paired[1].casefold(), paired[4]: paired[2].casefold()}
    readings = [(list(form.finditer(text)), form, fewest) for form, fewest in _CODE_FORMS]
    # In "yes 0 no 1" both orders match, and the right one has more pairs.
    found, form, _ = max(readings, key=lambda r: len(r[0]) * (len(r[0]) >= r[2]))
    if not any(len(found) >= fewest for found, _, fewest in readings):
        return text, {}
    return form.sub("", text), {match["code"]: match["word"].strip().casefold() for match in found}


class Header(NamedTuple):
    #: Without its codes and its choice.
    question: str
    #: The words for each code that it states, as in "(1=yes 2=no)".
    codes: dict[str, str]
    #: What a tick in the column says, as in "Smoking (choice=Former)" or "Haemoptysis: Yes".
    choice: str | None

    @classmethod
    def of(cls, header: str) -> "Header":
        header = re.sub(r" \(\d+\)$", "", header)  # A repeated header is numbered.
        question, codes = stated_codes(header)
        if codes:
            return cls(question, codes, None)
        if split := re.fullmatch(r"(.+?) ?(?:\(choice ?= ?(.+)\)|: (.+)|___(.+))", header):
            return cls(split[1], {}, split[2] or split[3] or split[4])
        return cls(header, {}, None)


class Spellings:
    """Finds which of some names a text spells."""

    def __init__(self, spellings: Mapping[str, Iterable[str]]) -> None:
        self._names = {simplified(text): name for name, texts in spellings.items() for text in texts if text}

    def exact(self, text: str) -> str | None:
        return self._names.get(simplified(text))

    def with_fillers(self, text: str) -> str | None:
        return self.with_prefix(text, longest=0)

    def with_prefix(self, text: str, longest: int = 30) -> str | None:
        """Also after a word or two of at most `longest` letters that are joined on as a code, as in "resp_haemoptysis"."""
        found = tokens(_HINT.sub("", text))[:20]
        joined = {word for part in re.findall(r"[^\W_]+(?=[_.])", text) for word in tokens(part)}
        # The longest spelling first: "coughing blood" is not a cough.
        for length in range(len(found), 0, -1):
            for start in range(len(found) - length + 1):
                before, after = found[:start], found[start + length :]
                name = self._names.get("".join(found[start : start + length]))
                unknown = [word for word in before if word not in FILLERS and not word.isdigit()]
                if (
                    name
                    and not QUALIFIERS.intersection(before)
                    and all(word in FILLERS or word.isdigit() for word in after)
                    and ("no" not in after or "yes" in after)
                    and len(unknown) <= _MOST_UNKNOWN_PREFIXES
                    and all(len(word) <= longest and word in joined for word in unknown)
                    and not any(word in self._names and self._names[word] != name for word in unknown)
                ):
                    return name
        return None

    def resembled(self, text: str) -> set[str]:
        """The names of which a word of the text is a misspelling."""
        parts = [
            word for word in {*tokens(text), simplified(text)} if len(word) > 5 and word not in self._names
        ]
        return {
            self._names[near]
            for word in parts
            for near in difflib.get_close_matches(word, self._names, 1, 0.8)
        }

    def abbreviated(self, text: str) -> set[str]:
        """The names of which a word of the text is the consonants, as "cgh" is of "cough"."""
        words = [word for word in tokens(text) if re.fullmatch("[^aeiou\\d]{3,6}", word)]
        return {
            name
            for spelling, name in self._names.items()
            if any(len(spelling) <= len(word) + 8 and re.match(".*".join(word), spelling) for word in words)
        }


#: A header with one of these words names an identifier, and never a measurement.
IDENTIFYING = {
    "id",
    "identifier",
    "mrn",
    "nhs",
    "patid",
    "pid",
    "seqn",
    "eid",
    "usubjid",
    "subjid",
    "studyno",
}


def is_identifier(header: str) -> bool:
    found = set(tokens(header))
    return bool(
        (
            found & {*IDENTIFYING, "ref", "reference", "number", "no"}
            or found <= {"patient", "pt", "subject", "participant", "person", "record"}
        )
        and not found
        & {
            "phone",
            "telephone",
            "tel",
            "mobile",
            "house",
            "of",
            "room",
            "bed",
            "gp",
            "practice",
            "site",
            "yes",
        }
    )
