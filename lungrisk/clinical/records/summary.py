"""One patient's answers in a clinician's shorthand. The answers are numbers, as in `Assessment.answers`."""

import math
from collections.abc import Mapping

from lungrisk.clinical.referral import SAME_DAY_WITH_HAEMOPTYSIS, SIGNS
from lungrisk.patients.questions import ADULT, SYMPTOM_FIELDS
from lungrisk.patients.values import in_words, listed
from lungrisk.prose import sentence

Answers = Mapping[str, float]
#: The answers that are worth recording when they are yes.
_POSITIVES = (*SYMPTOM_FIELDS, *SIGNS, "copd", "asbestos", "personal_cancer", "family_lung_cancer")
#: The symptoms whose absence is worth recording: each alone would call for a referral or for urgent tests.
_RED_FLAGS = ("haemoptysis", "weight_loss", "appetite_loss", "swallowing_difficulty")


def history(answers: Answers) -> str:
    """Return text such as "Man, 67, smokes 25 a day. Haemoptysis, cough."."""
    words = {0.0: "girl", 1.0: "boy"} if answers["age"] < ADULT else {0.0: "woman", 1.0: "man"}
    sex = words.get(answers["sex"], "patient")
    who = sentence(", ".join(filter(None, [sex, f"{answers['age']:g}", _smoking(answers)])))
    present = listed(name for name in _POSITIVES if answers[name] == 1)
    return f"{who}. {sentence(present)}." if present else f"{who}."


def _smoking(answers: Answers) -> str:
    if answers["ever_smoked"] != 1:
        return "never smoked" if answers["ever_smoked"] == 0 else ""
    status = {0.0: "ex-smoker", 1.0: "smoker"}.get(answers["smoking"], "has smoked")
    amounts = {
        "cigarettes_per_day": "{:g} a day",
        "years_smoked": "{:g} years",
        "pack_years": "{:g} pack-years",
        "years_quit": "quit {:g} years ago",
    }
    given = [words.format(answers[name]) for name, words in amounts.items() if answers[name] > 0]
    return f"{status} ({', '.join(given)})" if given else status


def denied(answers: Answers) -> str:
    """Return the negatives that bear on the plan, or ""."""
    if all(answers[name] == 0 for name in SYMPTOM_FIELDS):
        return "No symptoms."
    relevant = (*SAME_DAY_WITH_HAEMOPTYSIS, *_RED_FLAGS) if answers["haemoptysis"] == 1 else _RED_FLAGS
    absent = listed(name for name in relevant if answers[name] == 0)
    return f"No {absent}." if absent else ""


def xray(answers: Answers) -> str:
    """Return what the two X-ray questions say together, or "" if they say nothing."""
    suspicious, normal = answers["suspicious_xray"], answers["normal_xray"]
    if suspicious == 1:
        return "suspicious"
    if normal == 1:
        return "normal"
    if suspicious == 0:
        return "not done" if normal == 0 else "not suspicious"
    return "not normal" if normal == 0 else ""


def imaging(answers: Answers) -> str:
    """Return the X-ray and the CT, or ""."""
    parts = [f"Chest X-ray: {result}." if (result := xray(answers)) else "", _nodule(answers)]
    return " ".join(filter(None, parts))


def _nodule(answers: Answers) -> str:
    if answers["nodule"] != 1:
        return ""

    def is_known(name: str) -> bool:
        return not math.isnan(answers[name])

    axes = " x ".join(f"{answers[name]:g}" for name in ("nodule_mm", "nodule_short_mm") if is_known(name))
    parts = [f"{axes} mm" if axes else "nodule"]
    parts += [
        in_words(name, answers[name])
        for name in ("nodule_type", "nodule_change", "nodule_setting")
        if is_known(name)
    ]
    extras = {
        "nodule_solid_mm": "solid part {:g} mm",
        "nodule_stable_months": "unchanged for {:g} months",
        "nodule_spiculated": "spiculated",
        "nodule_upper_lobe": "upper lobe",
    }
    parts += [words.format(answers[name]) for name, words in extras.items() if answers[name] > 0]
    if answers["nodule_count"] > 1:
        parts.append(f"one of {answers['nodule_count']:g}")
    return f"CT: {', '.join(parts)}."
