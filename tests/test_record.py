"""The report, the handout, the notes and FHIR."""

import datetime
import io
import json

import pytest
from fhir.resources.R4B.riskassessment import RiskAssessment
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfReader

from lungrisk import LungRiskError, assess
from lungrisk.clinical import assessment
from lungrisk.clinical.figures import Figure, Prediction, about
from lungrisk.clinical.records.fhir import risk_assessment
from lungrisk.clinical.records.handout import handout
from lungrisk.clinical.records.notes import letter, notes
from lungrisk.clinical.records.record import Record
from lungrisk.clinical.records.report import report
from lungrisk.clinical.records.review import review_date
from lungrisk.clinical.results.types import Model, Result, Topic, View
from lungrisk.patients.questions import QUESTIONS
from lungrisk.ui.examples import EXAMPLES

WELL = EXAMPLES["Well ex-smoker"]
EVERYTHING = (
    WELL
    | {n: True for n, q in QUESTIONS.items() if q.kind == "yes_no" and "nodule" not in n}
    | {"years_quit": 0, "age": 99, "sex": None, "suspicious_xray": False, "normal_xray": False}
)
PATIENTS = [
    *EXAMPLES.values(),
    EVERYTHING,
    EVERYTHING | {"nodule": True, "nodule_mm": 9},
    EVERYTHING | {"normal_xray": True},
    {"age": 10},
]


def squeezed(text):
    """A line can break anywhere."""
    return "".join(text.split())


def printed(pdf):
    (page,) = PdfReader(io.BytesIO(pdf)).pages
    return " ".join(page.extract_text().split())


def every_export(record):
    fhir = json.dumps(risk_assessment(record), ensure_ascii=False)
    return [notes(record), printed(report(record)), fhir, printed(handout(record))]


def predictions(patient):
    return RiskAssessment.model_validate(risk_assessment(Record(assess(patient)))).prediction or []


@pytest.mark.parametrize("patient", PATIENTS)
def test_the_report_and_fhir_hold_the_whole_result_and_no_band(patient):
    result = assess(patient)
    note, *texts, for_the_patient = every_export(Record(result, "Zoë Ζωή Иван **<b>**"))
    expected = [*result.plan.reasons, result.bundle.version, "Zoë Ζωή Иван **<b>**", "research aid"]
    for part in result.standing:
        expected += [part.title, *(figure.text[1:] for figure in part.figures), part.caveat, *part.details]
    for text in texts:
        assert [part for part in expected if squeezed(part) not in squeezed(text)] == []
        assert "band" not in text.lower()
    bars = [bar.label for part in result.standing if part.bars for bar in part.bars.bars]
    assert all(label in texts[0] for label in bars)
    assert "score" not in (note + for_the_patient).lower() and "cough up blood" in for_the_patient


@pytest.mark.parametrize("patient", EXAMPLES.values())
def test_a_note_is_about_fifty_words_and_only_a_referral_has_a_letter(patient):
    record = Record(assess(patient))
    assert 35 <= len(notes(record).split()) <= 62
    assert bool(letter(record)) == (record.assessment.action == "refer")


def test_a_note_has_the_positives_the_relevant_negatives_the_plan_and_the_date():
    record = Record(assess(EXAMPLES["Smoker with red flags"]), review_by=datetime.date(2031, 2, 3))
    assert notes(record).splitlines()[1:] == [
        "Man, 67, smoker (25 a day). Haemoptysis, cough, weight loss.",
        "No chest pain, shortness of breath, appetite loss, swallowing difficulty.",
        "Chest X-ray: not done.",
        "Plan: Refer on the suspected cancer pathway (now) [NICE NG12 1.1.1].",
        "Chance of lung cancer within 12 months: over 30 in 100.",
        "Review by 3 February 2031.",
    ]
    assert "X-ray: not done" in (text := printed(report(record))) and "normal chest X-ray" not in text


@pytest.mark.parametrize(
    ("typed", "day"),
    [("", None), ("4 weeks", "2031-02-28"), ("in 10 d", "2031-02-10"), ("1 month", "2031-02-28"),
     ("2/52", "2031-02-14"), ("1 year", "2032-01-31"),
     ("2031-02-03", "2031-02-03"), ("3 feb 2031", "2031-02-03"), ("February 3, 2031", "2031-02-03"),
     ("13/2/2031", "2031-02-13"), ("2/13/2031", "2031-02-13"), ("3.3.2031", "2031-03-03")],
)  # fmt: skip
def test_a_review_date_is_read_as_it_is_typed(typed, day):
    assert review_date(typed, datetime.date(2031, 1, 31)) == (day and datetime.date.fromisoformat(day))


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("3/2/2031", "two dates"), ("2031-02-30", "not a date"), ("soon", "not a date"), ("-", "not a date"),
     ("2031-01-30", "from today"), ("2301-02-03", "within 5 years"), ("999 months", "within 5 years")],
)  # fmt: skip
def test_a_review_date_that_is_unclear_or_impossible_is_refused(typed, cause):
    with pytest.raises(LungRiskError, match=cause):
        review_date(typed, datetime.date(2031, 1, 31))


@settings(max_examples=10)
@given(st.text(st.characters(), max_size=200))
def test_no_character_breaks_an_export(reference):
    record = Record(assess(EVERYTHING), reference)
    assert "Limits" in printed(report(record)) and "come back" in printed(handout(record))
    assert RiskAssessment.model_validate_json(json.dumps(risk_assessment(record))).status == "preliminary"
    assert notes(record).encode().count(b"\n") == notes(Record(record.assessment)).count("\n") + bool(
        record.reference
    )
    assert not set(record.file_name("report", "")) & set('/\\:*?"<>|. ')


def test_each_fhir_prediction_names_its_method_and_period():
    result, found = assess(EXAMPLES["Well smoker"]).screening, predictions(EXAMPLES["Well smoker"])
    expected = [100 * risk for risk in (result.risk, result.ten_year, result.ten_year_if_quits)]
    assert [float(p.probabilityDecimal) for p in found] == pytest.approx(expected, abs=0.05)
    assert [(p.rationale.split()[0], p.whenRange.high.value - p.whenRange.low.value) for p in found] == [
        ("PLCOm2012", 6),
        ("Bach", 10),
        ("Bach", 10),
    ]
    (chance,) = predictions(EXAMPLES["Smoker with a cough"])
    assert chance.probabilityDecimal == 5 and chance.whenRange.high.value == 66
    assert "range 2 to 9 in 100" in chance.rationale and "not validated" in chance.rationale


@pytest.mark.parametrize(
    ("patient", "ends"),
    [
        (EXAMPLES["Smoker with red flags"], {"low": 30}),
        (EXAMPLES["Never-smoker with a cough"], {"high": 0.1}),
        (EXAMPLES["Never-smoker with a cough"] | {"fatigue": None}, {}),
    ],
)
def test_a_bound_is_a_range_in_fhir(patient, ends):
    (prediction,) = risk_assessment(Record(assess(patient)))["prediction"]
    per_cent = {"unit": "%", "system": "http://unitsofmeasure.org", "code": "%"}
    assert prediction.get("probabilityRange", {}) == {end: {"value": n} | per_cent for end, n in ends.items()}
    assert predictions(patient)[0].probabilityDecimal is None


def test_a_fhir_prediction_outside_its_models_range_says_so():
    assert "outside the 55 to 74" in predictions(WELL | {"age": 79})[0].rationale
    assert "cohorts start at 40" in predictions(EXAMPLES["Young never-smoker"])[0].rationale


def test_the_identifier_can_carry_a_system():
    subject = risk_assessment(Record(assess(WELL), "007", "urn:oid:1.2.3"))["subject"]
    assert subject["identifier"] == {"system": "urn:oid:1.2.3", "value": "007"}
    with pytest.raises(LungRiskError, match="URI"):
        risk_assessment(Record(assess(WELL), "007", "our clinic"))


def test_the_screening_figures_are_withheld_from_every_export():
    patient = WELL | {"age": 39, "years_smoked": 20, "haemoptysis": True}
    assert [p.outcome.text for p in predictions(patient)] == ["Lung cancer diagnosed within 12 months"]
    for text in every_export(Record(assess(patient))):
        assert "six years" not in text and ": eligible" not in text


def test_an_example_is_marked_in_every_export():
    record = Record(assess(WELL), is_example=True)
    assert all("invented patient" in text for text in every_export(record))
    assert "example" in record.file_name("report", ".pdf")


def test_the_handout_gives_the_next_step_the_figure_the_date_and_what_quitting_does():
    text = printed(
        handout(Record(assess(EXAMPLES["Smoker with a cough"]), review_by=datetime.date(2031, 2, 3)))
    )
    for part in ["X-ray within two weeks", "about 5 in 100", "by 3 February 2031", "Stopping smoking"]:
        assert squeezed(part) in squeezed(text)
    well = assess(EXAMPLES["Well smoker"])
    assert f"who stop now, about {1000 * well.screening.ten_year_if_quits:.0f} in 1,000" in printed(
        handout(Record(well))
    )


@pytest.mark.parametrize(
    ("answers", "said"),
    [
        ({"age": 70, "swallowing_difficulty": True}, "cancer of the gullet"),
        ({"age": 30, "haemoptysis": True}, "Coughing up blood always"),
        ({"age": 70, "suspicious_xray": True}, "closer look"),
        ({"age": 70}, "Not every symptom"),
    ],
)
def test_the_handout_names_what_the_next_step_is_for(answers, said):
    assert said in printed(handout(Record(assess(answers))))


def test_a_new_model_needs_no_export_code(monkeypatch):
    class Oracle(Model):
        columns = caveats = dict

        def results(self):
            figure = Figure("Omen", about(7, 100), prediction=Prediction("Soon", 2, "Delphi", []))
            return [
                Result("omen", "The oracle", View.SYMPTOMS, [figure], handout={Topic.FIGURE: ["7 in 100"]})
            ]

    monkeypatch.setattr(assessment, "MODELS", (*assessment.MODELS, Oracle))
    assert all("7 in 100" in text for text in every_export(Record(assess(WELL)))[1:])
    assert predictions(WELL)[-1].rationale == "Delphi"
