"""What clinics write, and what it means in any file. A word with two possible meanings is not here."""

import re
import unicodedata

from lungrisk.patients.values import UNKNOWN_WORDS, as_number

YES_NO = dict.fromkeys(
    ["yes", "y", "true", "t", "checked", "ticked", "present", "positive", "pos", "+", "+ve", *"✓✔√☑✅☒"], "yes"
) | dict.fromkeys(
    ["no", "n", "false", "f", "unchecked", "unticked", "absent", "not present", "negative", "neg", "-ve", "none",
     "nil", "denies", "denied", "☐"], "no"
)  # fmt: skip
#: Alone in a column, one of these is a tick. Beside a tick it may be a cross.
MARKS = {"x", "×"}
CROSSES = set("✗✘✕✖❌")
SEX = dict.fromkeys(["m", "male", "man"], "male") | dict.fromkeys(["f", "female", "woman"], "female")
NO_SYMPTOM = {"none", "nil", "no", "asymptomatic", "no symptoms", "none of these", "none of the above"}

NO_NODULE = {"none", "nil", "no nodule", "no nodules"}

_KIND = r"((very )?(trivial|light|moderate|heavy|occasional|social|daily|every day|some days?|tobacco|cigarette|cigar|pipe) ?)*"
#: The statuses of SNOMED CT (terms and codes), EMIS and Epic.
_SMOKING = {
    "unknown": "never assessed|unknown if ever smoked|(tobacco )?smoking (consumption|status) unknown|266927001",
    "never": "(passive smoke exposure )?never( smoker| smoked| used)?( tobacco)?|lifelong non ?smoker|266919005",
    "former": f"(ex|former|past|previous) ?{_KIND}(smoker)?|formerly smoked|quit|(stopped|quit|gave up) smoking|8517006",
    "current": f"(current )?{_KIND}smoker|current|every day|some days|daily|smokes( tobacco)?( daily)?|rolls own cigarettes"
    "|trying to give up smoking|77176002|449868002|65568007|428041000124106",
    "not now": "(current )?non ?smoker|does not smoke|8392000|160618006",
    "at some time": "smoker current status unknown|ever|ever smoker|ever smoked",
}
_XRAY = {
    "not done": "not done|not performed|none|not requested|pending|awaited",
    "normal": "normal|negative|clear|nad|no abnormality( detected)?",
    "suspicious": "suspicious( (of|for) (lung )?(cancer|malignancy|mesothelioma))?",
}
_LOBES = {
    "upper": r"[rl]ul|((right|left|r|l) )?upper( lobe)?|lingula",
    "other": r"[rl]ll|rml|((right|left|r|l) )?(middle|lower)( lobe)?",
}
_MARGINS = {
    "spiculated": "spiculated|spiculation",
    "other": "smooth|well (defined|circumscribed)|(poorly|ill) defined|lobulated",
}
#: A code with its label, as in "1 - Yes" or "Yes (1)".
_LABELLED = re.compile(r"^\d ?[-=:,.)] ?(?=[a-z])|(?<=[a-z]) ?\(\d\)$")


def tidy(text: str) -> str:
    """The form in which values are compared: " Yes" is "yes", and "1.0" is "1"."""
    text = " ".join(unicodedata.normalize("NFKC", text).replace("\ufe0f", "").casefold().split())
    number = as_number(text)
    return f"{number:.15g}" if number is not None else text


def is_unknown(text: str) -> bool:
    return text in UNKNOWN_WORDS


def unlabelled(text: str) -> str:
    return _LABELLED.sub("", text)


def _first_match(patterns: dict[str, str], text: str) -> str | None:
    # What is in brackets is a term's tag or an amount, as in "(finding)" or "(10-19 cigs/day)".
    plain = " ".join(re.sub(r"\((finding|situation|[^)]*\d[^)]*)\)|[-_,]", " ", text).split())
    return next((answer for answer, pattern in patterns.items() if re.fullmatch(pattern, plain)), None)


def smoking_status(text: str) -> str | None:
    return _first_match(_SMOKING, text)


def lobe(text: str) -> str | None:
    return _first_match(_LOBES, text)


def margin(text: str) -> str | None:
    return _first_match(_MARGINS, text)


def xray_result(text: str) -> str | None:
    return _first_match(_XRAY, text)
