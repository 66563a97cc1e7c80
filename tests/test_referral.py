"""NG12, against the guideline's table written out by hand as plain conditions."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lungrisk import assess

LISTED = ["coughing", "fatigue", "shortness_of_breath", "chest_pain", "weight_loss", "appetite_loss"]
SIGNS = ["recurrent_chest_infection", "finger_clubbing", "lymphadenopathy", "chest_signs", "thrombocytosis"]
OTHERS = ["suspicious_xray", "haemoptysis", "swallowing_difficulty", "ever_smoked", "asbestos"]
ORDER = ["none", "consider_xray", "offer_xray", "refer"]


def oracle(age, yes):
    symptoms = len(yes & set(LISTED))
    if yes & {"suspicious_xray", "swallowing_difficulty"} or (age >= 40 and "haemoptysis" in yes):
        return 3
    if age >= 40 and (symptoms >= 2 or (symptoms and yes & {"ever_smoked", "asbestos"})):
        return 2
    return int(age >= 40 and bool(yes & set(SIGNS)))


def advice(age, *yes):
    return assess({"age": age} | dict.fromkeys(yes, True)).advice


@pytest.mark.parametrize("age", [0, 17, 39, 39.9, 40, 100, 101])
def test_every_single_answer_and_pair_at_each_age_boundary(age):
    for yes in itertools.combinations_with_replacement(
        [*LISTED, *SIGNS, *OTHERS, "wheezing", "yellow_fingers"], 2
    ):
        assert advice(age, *yes).action == ORDER[oracle(age, set(yes))], yes


@given(
    st.sampled_from([39, 40, 70]),
    st.sets(st.sampled_from(LISTED + SIGNS + OTHERS), max_size=3),
    st.sets(st.sampled_from(LISTED + SIGNS + OTHERS), max_size=7),
)
def test_the_unasked_are_exactly_those_that_could_raise_the_action(age, yes, unknown):
    unknown -= yes
    subsets = [yes | set(s) for size in range(3) for s in itertools.combinations(unknown, size)]
    decisive = {name for name in unknown if any(oracle(age, s | {name}) > oracle(age, s) for s in subsets)}
    result = assess({"age": age} | {n: n in yes for n in LISTED + SIGNS + OTHERS if n not in unknown})
    assert result.action == ORDER[oracle(age, yes)]
    assert set(result.advice.unasked) == decisive


def test_every_criterion_met_is_shown_with_its_answers():
    met = advice(60, "haemoptysis", "coughing", "fatigue", "smoking", "asbestos", "finger_clubbing").criteria
    assert [(m.number, m.fields) for m in met] == [
        ("1.1.1", ["haemoptysis"]),
        ("1.1.2", ["coughing", "fatigue", "ever_smoked"]),
        ("1.1.5", ["coughing", "fatigue", "asbestos"]),
        ("1.1.3, 1.1.6", ["finger_clubbing"]),
    ]
    assert ["unexplained" in m.reason for m in met] == [True, True, True, False]


def test_swallowing_difficulty_names_the_oesophageal_pathway():
    assert "oesophageal" in advice(25, "swallowing_difficulty").headline


def test_no_criterion_is_not_reassurance():
    result = advice(39, "haemoptysis")
    assert result.action == "none"
    assert "Haemoptysis" in result.alert
    assert "does not exclude cancer" in result.notes[0]
