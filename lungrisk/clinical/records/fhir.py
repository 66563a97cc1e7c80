"""An assessment as a FHIR R4 RiskAssessment."""

import datetime
import re
from typing import Any

from lungrisk.clinical.figures import Prediction, Rounded
from lungrisk.clinical.records.record import EXAMPLE, Record
from lungrisk.errors import LungRiskError

_YEARS = {"unit": "years", "system": "http://unitsofmeasure.org", "code": "a"}
_PER_CENT = {"unit": "%", "system": "http://unitsofmeasure.org", "code": "%"}
_TEST_DATA = {"system": "http://terminology.hl7.org/CodeSystem/v3-ActReason", "code": "HTEST"}


def check_system(system: str) -> None:
    if system and not re.fullmatch(r"[A-Za-z][A-Za-z0-9+.-]*:\S+", system):
        raise LungRiskError("An identifier system is a URI, such as urn:oid:1.2.3 or a web address.")


def risk_assessment(record: Record) -> dict[str, Any]:
    """Return the resource. Each probability beside the plan is a prediction. The survey's score is none, so it is only in a note."""
    plan, *others = record.sections
    notes = [f"{section.heading}: {section.text}" for section in others]
    age = int(record.assessment.answers["age"])
    figures = [figure for result in record.assessment.standing for figure in result.figures]
    resource = {
        "resourceType": "RiskAssessment",
        "meta": {"security": [_TEST_DATA]} if record.is_example else None,
        "status": "preliminary",
        "subject": _subject(record),
        "occurrenceDateTime": datetime.datetime.now().astimezone().isoformat(timespec="seconds"),
        "method": {"text": record.byline},
        "prediction": [
            _prediction(figure.prediction, figure.rounded, age) for figure in figures if figure.prediction
        ],
        "mitigation": plan.text,
        "note": [{"text": text} for text in ([EXAMPLE, *notes] if record.is_example else notes)],
    }
    return {name: value for name, value in resource.items() if value}


def _subject(record: Record) -> dict[str, Any]:
    if not record.reference:
        return {"type": "Patient", "display": "Not identified"}
    check_system(record.system)
    system = {"system": record.system} if record.system else {}
    return {"type": "Patient", "identifier": system | {"value": record.reference}}


def _probability(shown: Rounded) -> dict[str, Any]:
    """Return the figure as the page rounds it, in per cent. A bound, such as "over 30 in 100", is a range."""
    ends = {end: value for end, value in (("low", shown.low), ("high", shown.high)) if value is not None}
    if not ends:
        return {}
    if shown.low == shown.high:
        return {"probabilityDecimal": shown.low}
    return {"probabilityRange": {end: {"value": value} | _PER_CENT for end, value in ends.items()}}


def _prediction(prediction: Prediction, shown: Rounded, age: int) -> dict[str, Any]:
    ages = {"low": age} | ({} if prediction.years is None else {"high": age + prediction.years})
    return {
        "outcome": {"text": prediction.outcome},
        **_probability(shown),
        "qualitativeRisk": {"text": shown.text},
        "whenRange": {end: {"value": years} | _YEARS for end, years in ages.items()},
        "rationale": " ".join([prediction.method, *prediction.caveats]),
    }
