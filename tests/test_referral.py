"""NG12, against the guideline's table written out by hand as plain conditions."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lungrisk import LungRiskError, assess

LISTED = ["coughing", "fatigue", "shortness_of_breath", "chest_pain", "weight_loss", "appetite_loss"]
SIGNS = ["recurrent_chest_infection", "finger_clubbing", "lymphadenopathy", "chest_signs", "thrombocytosis"]
OTHERS = ["suspicious_xray", "haemoptysis", "swallowing_difficulty", "ever_smoked", "asbestos"]
ORDER = ["none", "review", "consider_xray", "investigate", "offer_xray", "refer"]


def oracle(age, yes):
    symptoms, normal = len(yes & set(LISTED)), "normal_xray" in yes
    offer = age >= 40 and (symptoms >= 2 or (symptoms and yes & {"ever_smoked", "asbestos"}))
    consider = age >= 40 and yes & set(SIGNS)
    if yes & {"suspicious_xray", "swallowing_difficulty"} or (age < 18 and "lymphadenopathy" in yes):
        return 5
    if "haemoptysis" in yes and (age >= 40 or yes & {"chest_pain", "shortness_of_breath"}):
        return 5
    if offer and not normal:
        return 4
    if yes & {"appetite_loss", "lymphadenopathy"} or (age >= 60 and "weight_loss" in yes):
        return 3
    if consider and not normal:
        return 2
    return int(bool(offer or consider or "haemoptysis" in yes))


def advice(age, *yes):
    return assess({"age": age} | dict.fromkeys(yes, True)).advice


@pytest.mark.parametrize("xray", [[], ["normal_xray"]])
@pytest.mark.parametrize("age", [0, 17, 39, 39.9, 40, 59, 60, 100, 101])
def test_every_single_answer_and_pair_at_each_age_boundary(age, xray):
    answers = [*LISTED, *SIGNS, *OTHERS[len(xray) :], "wheezing", "yellow_fingers"]
    for yes in itertools.combinations_with_replacement(answers, 2):
        result = advice(age, *yes, *xray)
        assert result.action == ORDER[oracle(age, {*yes, *xray})], yes
        assert result[0].action == result.action and bool(result.criteria) == (result.action != "none")


@given(
    st.sampled_from([39, 40, 70]),
    st.sets(st.sampled_from(LISTED + SIGNS + OTHERS), max_size=3),
    st.sets(st.sampled_from(LISTED + SIGNS + OTHERS), max_size=7),
)
def test_the_unasked_are_exactly_those_that_could_raise_the_action(age, yes, unknown):
    unknown -= yes
    subsets = [yes | set(s) for size in range(3) for s in itertools.combinations(unknown, size)]
    decisive = {name for name in unknown if any(oracle(age, s | {name}) > oracle(age, s) for s in subsets)}
    if "haemoptysis" in yes and not yes & {"chest_pain", "shortness_of_breath"}:
        decisive |= unknown & {"chest_pain", "shortness_of_breath"}  # For same-day care.
    result = assess({"age": age} | {n: n in yes for n in LISTED + SIGNS + OTHERS if n not in unknown})
    assert result.action == ORDER[oracle(age, yes)]
    assert set(result.advice.unasked) == decisive


def test_every_criterion_met_is_shown_with_its_own_number_and_answers():
    met = advice(
        60, "haemoptysis", "coughing", "weight_loss", "smoking", "asbestos", "finger_clubbing"
    ).criteria
    assert [(m.number, list(m.fields)) for m in met] == [
        ("1.1.1", ["haemoptysis"]),
        ("1.1.2", ["coughing", "weight_loss"]),
        ("1.1.2", ["coughing", "weight_loss", "ever_smoked"]),
        ("1.1.5", ["coughing", "weight_loss", "asbestos"]),
        ("1.13.2", ["weight_loss"]),
        ("1.1.3", ["finger_clubbing"]),
        ("1.1.6", ["finger_clubbing"]),
    ]
    assert ["unexplained" in m.reason for m in met] == [True] * 5 + [False] * 2
    assert [m.number for m in advice(60, "thrombocytosis").criteria] == ["1.1.3"]


def test_swallowing_difficulty_names_the_oesophageal_pathway():
    assert "oesophageal" in advice(25, "swallowing_difficulty").headline


def test_after_a_normal_xray_there_is_a_next_step_and_a_safety_net_and_no_second_xray():
    result = advice(60, "coughing", "smoking", "normal_xray")
    text = " ".join([result.headline, *result.reasons, *result.notes])
    assert "CT scan or refer" in text and "Safety net" in text and "urgent chest X-ray" not in text
    assert "suspicious_xray" not in result.unasked
    with pytest.raises(LungRiskError, match="normal_xray and suspicious_xray"):
        advice(60, "normal_xray", "suspicious_xray")


def test_an_oesophageal_referral_keeps_the_chests_next_step_and_a_suspicious_xray_asks_for_no_other():
    assert (
        "CT scan" in advice(60, "swallowing_difficulty", "coughing", "chest_pain", "normal_xray")[1].notes[0]
    )
    assert [m.number for m in advice(60, "coughing", "smoking", "suspicious_xray").criteria] == [
        "1.1.1, 1.1.4"
    ]


def test_haemoptysis_under_40_is_reviewed_and_stays_in_view_beside_a_stronger_action():
    assert "haemoptysis" in advice(39, "haemoptysis").headline
    assert "haemoptysis" in advice(39, "haemoptysis", "appetite_loss").reasons[-1]


def test_no_criterion_is_not_reassurance():
    assert "does not exclude cancer" in advice(39, "coughing")[0].why
