"""One plan for each patient: the cases in which parts that were each right used to meet badly."""

import json

import pytest

from lungrisk import assess
from lungrisk.clinical.records.fhir import risk_assessment
from lungrisk.clinical.records.handout import handout
from lungrisk.clinical.records.notes import letter, notes
from lungrisk.clinical.records.record import Record
from lungrisk.clinical.worklist import worklist_order
from lungrisk.patients.questions import QUESTIONS, SYMPTOM_FIELDS
from lungrisk.ui.examples import EXAMPLES
from tests.patient_files import scored
from tests.test_record import every_export, printed

SMOKER = {"age": 66, "sex": "M", "smoking": True, "cigarettes_per_day": 20}
WELL = SMOKER | dict.fromkeys(SYMPTOM_FIELDS, False)


def with_nodule(mm, change="first scan", setting="incidental", kind="solid", **others):
    nodule = {"nodule_mm": mm, "nodule_change": change, "nodule_setting": setting, "nodule_type": kind}
    return assess(WELL | nodule | {"nodule_count": 1} | others)


def told(found):
    return printed(handout(Record(found)))


def result(found, name):
    return next(each for each in found.results if each.name == name)


@pytest.mark.parametrize("cough", [True, False])
@pytest.mark.parametrize("setting", ["incidental", "screening", None])
def test_a_growing_mass_is_referred_with_no_xray_and_is_not_called_a_spot(cough, setting):
    found = with_nodule(45, "growing", setting, coughing=cough)
    assert found.action == "refer" and len(found.plan) == 1 and found.plan[0].what.startswith("Mass")
    assert "a mass" in told(found) and not any(word in told(found) for word in ("spot", "X-ray", " in 100"))


@pytest.mark.parametrize("red_flag", ["suspicious_xray", "haemoptysis"])
def test_a_referral_stands_alone_beside_a_small_nodule(red_flag):
    found = with_nodule(5, **{red_flag: True})
    assert [step.what for step in found.plan] == ["Refer on the suspected cancer pathway"]
    assert found.plan.figure is None and 0 < found.nodule.brock < 0.01
    assert "no further scan" not in told(found)
    assert not any(" in 1,000" in text for text in every_export(Record(found)))
    assert "No routine follow-up" in " ".join(found.plan.notes)


def test_a_referral_keeps_the_nodules_follow_up_for_the_clinician_only():
    found = with_nodule(7, haemoptysis=True)
    assert "CT at 6–12 months" in notes(Record(found)) and "CT at 6–12 months" in letter(Record(found))
    assert "another scan" not in told(found)


def test_no_figure_is_blind_to_growth():
    found = with_nodule(7, "growing")
    assert found.plan.figure.text.startswith(f"about {100 * found.nodule.risk:.0f} in 100")
    assert "change since the last scan" in result(found, "brock").set_aside and not found.nodule.brock_leads
    assert [each["rationale"][:8] for each in risk_assessment(Record(found))["prediction"]] == ["LungRisk"]
    (row,) = scored("age,nodule_mm,nodule_change,nodule_setting\n66,7,growing,incidental").itertuples()
    assert row.nodule_brock > 0 and "nodule_brock: Set aside" in row.caveat
    assert row.leading_figure == "nodule_risk"


@pytest.mark.parametrize(("months", "action"), [(None, "refer"), (3, "refer"), (23, "refer"), (24, "review")])
def test_a_suspicious_nodule_stays_urgent_until_it_has_been_stable_for_two_years(months, action):
    found = with_nodule("22 x 18", "stable", nodule_spiculated=True, nodule_stable_months=months)
    assert found.action == action
    assert ("go on with the follow-up" in " ".join([str(found.plan), *found.plan.notes])) == (
        action == "review"
    )


@pytest.mark.parametrize(("solid", "step"), [(8, "CT at 3–6 months"), (8.1, "PET-CT, biopsy or resection")])
def test_a_solid_part_over_8_mm_gets_fleischners_tests(solid, step):
    (found,) = with_nodule(24, kind="part-solid", nodule_solid_mm=solid).plan
    assert (found.what, found.source) == (f"Nodule: {step}", "Fleischner 2017")


def test_no_figure_stands_beside_a_step_that_the_solid_part_set():
    assert with_nodule(24, kind="part-solid", nodule_solid_mm=18).plan.figure is None
    assert with_nodule(24, kind="part-solid", nodule_solid_mm=3).plan.figure


def test_a_guideline_that_does_not_apply_is_never_the_source():
    found = with_nodule(3, "new", "screening")
    assert (found.action, found.plan[0].source) == ("review", "Lung-RADS v2022, category 2")
    assert "does not apply" in found.nodule.bts_step and "refer" not in found.nodule.bts_step.lower()
    assert with_nodule(3, "new").plan[0].source == "LungRisk’s own rule"


def test_only_a_lung_referral_replaces_a_nodules_follow_up():
    found = with_nodule(7, swallowing_difficulty=True, ever_smoked=False, smoking=False, cigarettes_per_day=0)
    assert "oesophageal" in found.plan[0].what and "another scan in 6 to 12 months" in told(found)


def test_a_nodule_that_may_be_urgent_comes_before_an_xray():
    found = with_nodule(25, kind=None, coughing=True)
    assert found.plan.headline.startswith("Review the nodule") and found.action == "offer_xray"
    assert with_nodule(22, kind=None, nodule_solid_mm=18).action == "refer"


def test_a_stable_subsolid_nodule_with_a_high_brock_figure_is_discussed():
    found = with_nodule(
        "22 x 18", "stable", kind="ground-glass", nodule_spiculated=True, nodule_stable_months=3
    )
    assert found.action == "refer" and found.plan[0].source == "British Thoracic Society 2015"


def test_a_yearly_scan_beside_a_high_figure_says_that_bts_would_scan_sooner():
    found = with_nodule(25, setting="screening", kind="ground-glass", nodule_spiculated=True)
    assert found.plan[0].when == "in 12 months" and "CT at 3 months" in found.plan.warning
    assert found.plan.warning in notes(Record(found))


def test_no_lower_figure_leads_where_brocks_set_the_step_or_for_a_child():
    found = with_nodule("15 x 5", setting="screening", sex="F", smoking=False, ever_smoked=True)
    assert (
        "Brock’s figure is 10%" in found.plan.headline and found.nodule.risk < 0.1 and not found.plan.figure
    )
    assert with_nodule(5, age=8).plan.figure is None and "Boy, 8" in notes(Record(with_nodule(5, age=8)))


def test_brocks_figure_is_set_aside_after_long_stability():
    assert with_nodule(25, "stable", nodule_stable_months=24).leading.name == "nodule_stack"


def test_a_small_figure_in_an_urgent_handout_says_that_the_plan_stands():
    found = assess(WELL | {"age": 42, "sex": "F", "haemoptysis": True})
    assert "in 1,000" in told(found) and "important to follow the plan" in told(found)


def test_a_ct_answers_the_xrays_question_only_if_it_came_after_the_symptoms():
    found = with_nodule(7, coughing=True)
    assert found.action == "offer_xray" and "unless the CT was done since" in found.plan[0].what
    assert found.plan[1].what.startswith("Nodule: CT at 6–12") and found.plan.figure is None


@pytest.mark.parametrize("age", [12, 35, 70])
@pytest.mark.parametrize("symptom", ["chest_pain", "shortness_of_breath"])
def test_haemoptysis_with_chest_pain_or_breathlessness_needs_same_day_care(age, symptom):
    found = assess({"age": age, "haemoptysis": True, symptom: True})
    assert (found.action, found.plan.same_day, found.plan[0].when) == ("refer", True, "today")
    assert "hospital care today" in told(found) and "Agree" not in told(found)
    assert ("cancer pathway" in str(found.plan)) == (age >= 40) == (found.plan.figure is not None)


def test_same_day_care_comes_first_on_the_worklist_and_is_not_ruled_out_by_a_blank_or_a_bad_cell():
    cells = ["80,yes,no", "60,yes,a bit", "35,yes,yes", "35,yes,a bit", "35,yes,no", "70,yes,"]
    rows = scored("age,haemoptysis,chest_pain,sob\n" + "".join(f"{row},no\n" for row in cells))
    assert rows["same_day"].tolist() == ["no", "", "yes", "", "no", ""]
    assert rows["action"].tolist() == ["refer", "refer", "refer", "check", "review", "refer"]
    assert rows["unasked"][5] == "chest_pain" and worklist_order(rows).tolist() == [2, 1, 5, 0, 3, 4]


@pytest.mark.parametrize(
    ("age", "action", "when"), [(30, "investigate", "within two weeks"), (12, "refer", "within 48 hours")]
)
def test_lymphadenopathy_at_any_age_meets_the_lymphoma_rule(age, action, when):
    found = assess({"age": age, "lymphadenopathy": True, "weight_loss": True})
    assert (found.action, found.plan[0].when) == (action, when) and "lymphoma" in found.plan.headline
    assert "Swollen glands" in told(found) and f"see this patient {when}" in letter(Record(found))


def test_any_unexplained_weight_loss_counts_for_the_xray():
    assert "%" not in QUESTIONS["weight_loss"].help
    xray, tests = assess(WELL | {"weight_loss": True}).plan
    assert "5%" not in xray.why and "over 5% in six months" in tests.why


def test_a_finding_that_the_chance_leaves_out_does_not_lower_it():
    patient = WELL | {"chest_pain": True, "age": 64, "copd": False}
    assert assess(patient).chance_text == "just under 3 in 100"
    assert (
        assess(patient | {"thrombocytosis": True}).chance_text == "just under 3 in 100, but could be higher"
    )


def test_a_normal_xray_with_the_symptoms_blank_is_not_a_screening_visit():
    patient = SMOKER | {"years_smoked": 45, "normal_xray": True}
    found = assess(patient)
    assert found.leading.name == "chance" and "normal X-ray does not exclude" in found.plan.headline
    assert "screening" not in str(found.plan) and "low-dose CT" not in told(found)
    assert assess(WELL | patient).plan.headline == "Offer screening"


def test_a_well_eligible_smoker_is_offered_screening_and_her_action_stays_none():
    found = assess(EXAMPLES["Well smoker"])
    assert (found.plan.headline, found.action, found.leading.name) == ("Offer screening", "none", "six_year")
    assert "symptom is still there" not in told(found) and "no better" not in told(found)
    assert assess(SMOKER | {"pack_years": 45}).plan.headline == "Offer screening, if there are no symptoms"


def test_the_score_stands_only_where_it_sees_what_set_the_plan():
    def score(**answers):
        return result(assess(WELL | answers), "score")

    assert "haemoptysis" in score(haemoptysis=True).set_aside
    assert "smoking history" in score(coughing=True, smoking=False, ever_smoked=True).set_aside
    assert not score(coughing=True, age=55, weight_loss=True).set_aside
    assert score(coughing=True).caveat == "The plan stands, however low this score is."
    fhir = json.dumps(risk_assessment(Record(assess(WELL | {"haemoptysis": True}))))
    assert "points" not in fhir


def test_the_first_examples_agree_with_themselves():
    high, low, nodule = (assess(answers) for answers in list(EXAMPLES.values())[:3])
    assert (high.action, high.band, high.chance > 0.03) == ("offer_xray", "higher", True)
    assert (low.action, low.band, low.chance < 0.001) == ("none", "lower", True)
    assert not result(high, "score").set_aside and nodule.leading.explanation.lime


def test_an_unanswered_question_that_could_make_a_nodule_urgent_is_named():
    assert {"nodule_spiculated", "nodule_upper_lobe"} <= set(with_nodule(11).plan.unasked)
    assert "nodule_mm" in with_nodule(None).plan.unasked
    assert not any(name.startswith("nodule") for name in with_nodule(6).plan.unasked)
    assert with_nodule(None, "growing").action == "refer"
