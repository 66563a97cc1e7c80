"""The PDF, the text summary and FHIR."""

import io
import json

import pytest
from fhir.resources.R4B.riskassessment import RiskAssessment
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfReader

from lungrisk import assess
from lungrisk.clinical.fhir import risk_assessment
from lungrisk.clinical.pdf import report
from lungrisk.clinical.record import summary
from lungrisk.patients.questions import QUESTIONS
from lungrisk.ui.examples import EXAMPLES

WELL = EXAMPLES["Well ex-smoker"]
EVERYTHING = (
    WELL
    | {n: True for n, q in QUESTIONS.items() if q.kind == "yes_no"}
    | {"years_quit": 0, "age": 99, "sex": None}
)
PATIENTS = [*EXAMPLES.values(), EVERYTHING, {"age": 10}]


def printed(pdf):
    (page,) = PdfReader(io.BytesIO(pdf)).pages
    return " ".join(page.extract_text().split())


@pytest.mark.parametrize("patient", PATIENTS)
def test_the_pdf_is_one_page_with_the_whole_result(patient):
    result = assess(patient)
    text = printed(report(result, "Zoë Ζωή Иван **<b>**"))
    expected = [
        result.advice.headline,
        *result.lime_bars,
        result.bundle.version,
        "Zoë Ζωή Иван **<b>**",
        "research aid",
    ]
    assert [part for part in expected if part not in text] == []
    assert all(line in text.replace("X- ray", "X-ray") for line in result.advice.reasons)


@settings(max_examples=15)
@given(st.text(st.characters(), max_size=200))
def test_no_character_breaks_an_export(reference):
    result = assess(EVERYTHING)
    assert "Limits" in printed(report(result, reference))
    assert (
        RiskAssessment.model_validate_json(json.dumps(risk_assessment(result, reference))).status
        == "preliminary"
    )
    assert summary(result, reference).encode().count(b"\n\n") == 5


@pytest.mark.parametrize("patient", PATIENTS)
def test_fhir_has_a_probability_only_from_plco(patient):
    result = assess(patient)
    resource = RiskAssessment.model_validate(risk_assessment(result))
    expected = [100 * result.screening.risk] if patient is WELL else []
    assert [float(p.probabilityDecimal) for p in resource.prediction or []] == pytest.approx(
        expected, abs=1e-3
    )
    assert result.advice.headline in resource.mitigation


def test_plco_is_withheld_from_every_export():
    result = assess(WELL | {"coughing": True})
    for text in (summary(result), printed(report(result)), json.dumps(risk_assessment(result))):
        assert "withheld" in text and "%" not in text
