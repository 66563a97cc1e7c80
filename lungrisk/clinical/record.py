"""An assessment for the record: the sections that the PDF prints, and the same as plain text."""

import datetime
import math
import unicodedata

from lungrisk import __version__
from lungrisk.clinical.advice import listed
from lungrisk.clinical.assessment import DISCLAIMER, Assessment
from lungrisk.clinical.referral import GUIDELINE
from lungrisk.patients.questions import QUESTIONS, SCREENING

MAX_REFERENCE = 80
SCORE_HEADING = "Stacking score (not a probability)"


def tidy_reference(reference: str) -> str:
    """One line of printable text."""
    line = " ".join(unicodedata.normalize("NFC", reference).split())
    return "".join(character for character in line if character.isprintable())[:MAX_REFERENCE]


def byline(assessment: Assessment) -> str:
    return f"{datetime.date.today().isoformat()} · LungRisk {__version__} · model {assessment.bundle.version}"


def sections(assessment: Assessment) -> dict[str, list[str]]:
    """From each heading to its lines. The advice comes first, with its headline first."""
    advice, screening = assessment.advice, assessment.screening
    score = [
        f"{assessment.score_text} on a scale of 0 to 100, {assessment.band_text.lower()}.",
        assessment.caution,
        assessment.score_meaning,
    ]
    parts = {
        f"Advice from {GUIDELINE}": [
            f"{advice.headline}.",
            advice.alert,
            *advice.reasons,
            advice.still_to_ask,
            *advice.notes,
        ],
        SCORE_HEADING: [*(score if assessment.band else []), *assessment.score_notes],
    }
    if screening:
        parts["Screening"] = [
            f"Pack-years: {screening.pack_years:.4g}." if screening.pack_years is not None else "",
            *(f"{p.programme}: {p.verdict}; {p.reason}." for p in screening.programmes),
            screening.risk_text,
            *screening.notes,
        ]
    parts["Answers"] = _answers(assessment)
    parts["Limits"] = [
        " ".join(
            filter(
                None, [DISCLAIMER, "The score never overrides a guideline.", assessment.bundle.external_check]
            )
        )
    ]
    return {heading: [line for line in lines if line] for heading, lines in parts.items()}


def _answers(assessment: Assessment) -> list[str]:
    asked = {
        n: v for n, v in assessment.answers.items() if QUESTIONS[n].group != SCREENING or not math.isnan(v)
    }
    values = [
        name for name, value in asked.items() if QUESTIONS[name].kind != "yes_no" and not math.isnan(value)
    ]
    groups = {
        "Yes": [name for name, value in asked.items() if value == 1 and name not in values],
        "No": [name for name, value in asked.items() if value == 0 and name not in values],
        "Unknown": [name for name, value in asked.items() if math.isnan(value)],
    }
    return [
        "; ".join(map(assessment.label, values)) + ".",
        *(f"{word}: {listed(names)}." for word, names in groups.items() if names),
    ]


def summary(assessment: Assessment, reference: str = "") -> str:
    """Plain text to paste into notes."""
    top = [f"Lung cancer assessment, {byline(assessment)}"]
    top += [f"Patient reference: {reference}"] if (reference := tidy_reference(reference)) else []
    return (
        "\n\n".join(
            [
                "\n".join(top),
                *("\n".join([f"{heading}:", *lines]) for heading, lines in sections(assessment).items()),
            ]
        )
        + "\n"
    )
