"""An assessment as a FHIR R4 RiskAssessment."""

import datetime
from typing import Any

from lungrisk.clinical.assessment import Assessment
from lungrisk.clinical.record import byline, sections, tidy_reference
from lungrisk.clinical.screening_advice import POPULATION


def risk_assessment(assessment: Assessment, reference: str = "") -> dict[str, Any]:
    """Only PLCOm2012 is a prediction. The survey score is no probability, so it is in a note."""
    (source, advice), *others = sections(assessment).items()
    reference = tidy_reference(reference)
    resource: dict[str, Any] = {
        "resourceType": "RiskAssessment",
        "status": "preliminary",
        "subject": {"type": "Patient"}
        | ({"identifier": {"value": reference}} if reference else {"display": "Not identified"}),
        "occurrenceDateTime": datetime.datetime.now().astimezone().isoformat(timespec="seconds"),
        "method": {"text": byline(assessment)},
        "mitigation": f"{source}: {' '.join(advice)}",
        "note": [{"text": f"{heading}: {' '.join(lines)}"} for heading, lines in others],
    }
    if assessment.screening and (risk := assessment.screening.risk) is not None:
        year = {"unit": "years", "system": "http://unitsofmeasure.org", "code": "a"}
        age = int(assessment.answers["age"])
        resource["prediction"] = [
            {
                "outcome": {"text": "Lung cancer diagnosed within six years"},
                # FHIR defines this field as a percentage.
                "probabilityDecimal": round(100 * risk, 3),
                "whenRange": {"low": {"value": age} | year, "high": {"value": age + 6} | year},
                "rationale": f"PLCOm2012 (no-race refit), in per cent, for {POPULATION}.",
            }
        ]
    return resource
