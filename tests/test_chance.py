"""The chance within 12 months, against worked cases, published figures and a plain rewrite of its formula."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lungrisk import assess
from lungrisk.clinical.results.chance import LEFT_OUT
from lungrisk.patients.answers import one_patient
from lungrisk.patients.questions import SYMPTOM_FIELDS
from lungrisk.scoring.chance import breakdown
from lungrisk.ui.examples import EXAMPLES

NEVER, FORMER = {"ever_smoked": False}, {"ever_smoked": True, "smoking": False}


def smokes(per_day):
    return {"smoking": True, "cigarettes_per_day": per_day}


def patient(sex, age, habit, *yes):
    return (
        {"sex": sex, "age": age, "copd": False}
        | dict.fromkeys(SYMPTOM_FIELDS, False)
        | habit
        | dict.fromkeys(yes, True)
    )


def ends(answers):
    result = assess(answers)
    return result.chance_low, result.chance, result.chance_high


def shown(answers):
    return next((result for result in assess(answers).results if result.name == "chance"), None)


@pytest.mark.parametrize(
    ("answers", "percent", "text"),
    [
        (patient("M", 65, smokes(15), "coughing", "shortness_of_breath", "chest_pain"), (2.26, 4.52, 8.85), "about 5 in 100"),
        (patient("M", 67, smokes(25), "coughing", "haemoptysis", "weight_loss"), (18.6, 39.0, 64.1), "over 30 in 100"),
        (patient("F", 72, FORMER, "copd", "shortness_of_breath"), (1.55, 1.55, 4.79), "about 2 in 100"),
        (patient("F", 52, NEVER, "coughing"), (0.033,) * 3, "under 1 in 1,000"),
    ],
)  # fmt: skip
def test_the_reference_cases(answers, percent, text):
    assert [100 * end for end in ends(answers)] == pytest.approx(percent, rel=0.003, abs=0.0005)
    assert assess(answers).chance_text == text


def test_the_chance_ranks_the_two_patients_whom_the_score_ranks_backwards():
    man, woman = assess(EXAMPLES["Smoker with red flags"]), assess(EXAMPLES["Young never-smoker"])
    assert (man.chance_text, woman.chance_text) == ("over 30 in 100", "under 1 in 1,000")
    assert man.score < woman.score
    assert [result.name for result in man.standing] == ["chance", "screening"]


# Barclay and colleagues, BMJ Oncology 2024, doi 10.1136/bmjonc-2024-000500: the risk within 12 months.
@pytest.mark.parametrize(
    ("symptom", "sex", "smoked", "age", "published"),
    [
        ("fatigue", "M", True, 90, 0.01566),
        ("fatigue", "F", True, 50, 0.00104),
        ("fatigue", "M", False, 90, 0.00386),
        ("shortness_of_breath", "F", True, 90, 0.01409),
        ("weight_loss", "F", True, 60, 0.01036),
        ("weight_loss", "M", True, 80, 0.04379),
        ("haemoptysis", "F", True, 70, 0.09421),
        ("haemoptysis", "F", False, 90, 0.02079),
        ("swallowing_difficulty", "M", True, 70, 0.01012),
        ("swallowing_difficulty", "M", False, 60, 0.00125),
    ],
)
def test_it_is_within_a_fifth_of_barclays_figures(symptom, sex, smoked, age, published):
    assert assess(patient(sex, age, {"ever_smoked": smoked}, symptom)).chance == pytest.approx(
        published, rel=0.2
    )


@pytest.mark.parametrize(
    ("habit", "ratios"),
    [
        (NEVER, (1, 1, 1)),
        (FORMER | {"cigarettes_per_day": 5}, (2.7, 2.7, 4.7)),
        (FORMER | {"cigarettes_per_day": 40}, (2.7, 2.7, 8.1)),
        (FORMER | {"years_quit": 9.93}, (2.85, 3.65, 4.55)),
        (smokes(9.9), (4.7,) * 3),
        (smokes(10), (6.3,) * 3),
        (smokes(19), (6.3,) * 3),
        (smokes(20), (8.1,) * 3),
        ({"smoking": True}, (4.7, 6.3, 8.1)),
        ({"smoking": True, "pack_years": 50, "years_smoked": 40}, (8.1,) * 3),
        ({"ever_smoked": True}, (2.7, 4.1, 8.1)),
        ({"smoking": False}, (1, 2.7, 8.1)),
        ({}, (1, 4.1, 8.1)),
    ],
)
def test_the_range_covers_each_smoking_history_that_the_answers_allow(habit, ratios):
    odds = [end / (1 - end) for end in ends(patient("M", 70, habit))]
    assert odds == pytest.approx([168e-5 * ratio for ratio in ratios])


@pytest.mark.parametrize(("years", "ratio"), [(0, 8.1), (1, 7.62), (5, 6.01), (10, 4.53), (20, 2.76)])
def test_a_former_smokers_excess_risk_halves_every_ten_years(years, ratio):
    chance = assess(patient("M", 70, FORMER | {"cigarettes_per_day": 40, "years_quit": years})).chance
    assert chance / (1 - chance) == pytest.approx(168e-5 * ratio, rel=0.002)


def test_quitting_yesterday_changes_nothing_yet():
    smoker = patient("M", 66, smokes(40) | {"years_smoked": 48}, "coughing", "weight_loss")
    assert assess(smoker | FORMER | {"years_quit": 1 / 365}).chance == pytest.approx(
        assess(smoker).chance, rel=0.001
    )


def test_an_unknown_sex_takes_the_higher_and_the_range_covers_both():
    for age, symptom in [(70, "chest_pain"), (40, "swallowing_difficulty")]:
        man, woman, either = (ends(patient(sex, age, FORMER, symptom)) for sex in ("M", "F", None))
        assert either == pytest.approx((min(man[0], woman[0]), max(man[1], woman[1]), max(man[2], woman[2])))


def test_ages_beyond_the_cohorts():
    def at(age):
        return assess(patient("F", age, smokes(20), "haemoptysis", "coughing"))

    assert at(18).chance == at(39).chance == at(40).chance and at(90).chance == at(110).chance
    assert [at(age).chance_text for age in (17, 39, 40)] == ["", "at most 6 in 1,000", "about 6 in 1,000"]
    assert at(17).chance is None


def test_it_is_at_least_while_a_symptom_is_unanswered_or_a_finding_is_not_in_it():
    base = patient("M", 65, smokes(15), "chest_pain")
    for name, answer, named in [
        ("fatigue", None, "fatigue"),
        *((name, True, "leaves out") for name in LEFT_OUT),
    ]:
        result = shown(base | {name: answer})
        assert result.figures[0].text == "at least 2 in 100" and named in result.notes[0]
        assert "Below" not in result.verdicts[0]
    young = patient("F", 30, smokes(20), "haemoptysis")
    assert [assess(young | {"fatigue": answer}).chance_text for answer in (False, None)] == [
        "at most 5 in 1,000",
        "about 5 in 1,000, but could be higher",
    ]
    assert assess({"age": 45} | NEVER).chance_text == "under 1 in 1,000, but could be higher"


def test_it_is_not_at_least_anything_while_the_years_since_quitting_are_blank():
    answers = patient("M", 75, FORMER | {"cigarettes_per_day": 5}, "haemoptysis", "asbestos")
    assert assess(answers).chance_text == "about 10 in 100, but could be higher"
    assert assess(answers | {"years_quit": 40}).chance < assess(answers).chance_low


def test_an_xray_leaves_it_as_it_was_or_withholds_it():
    base = patient("M", 65, smokes(15), "chest_pain")
    assert ends(base | {"normal_xray": True}) == ends(base)
    assert "before the normal X-ray" in shown(base | {"normal_xray": True}).caveat
    assert ends(base | {"suspicious_xray": True}) == (None,) * 3
    assert shown(base | {"suspicious_xray": True}).figures == []


def test_screening_takes_its_place_only_for_a_smoker_with_no_symptom_and_no_action():
    heavy = FORMER | {
        "cigarettes_per_day": 20,
        "years_smoked": 20,
        "years_quit": 5,
        "education": 3,
        "bmi": 25,
    }
    heavy |= {"personal_cancer": False, "family_lung_cancer": False}
    assert "Screening" in shown(patient("M", 65, heavy)).set_aside
    for answers in (
        {"age": 75} | FORMER,
        patient("M", 39, heavy, "finger_clubbing"),
        patient("M", 65, NEVER),
    ):
        assert not shown(answers).set_aside


def test_it_is_not_called_below_the_threshold_while_unanswered_copd_could_reach_it():
    answers = patient("F", 72, smokes(25), "shortness_of_breath")
    assert (
        "Below" in shown(answers).verdicts[0] and "could reach" in shown(answers | {"copd": None}).verdicts[0]
    )


def test_it_is_not_called_at_least_a_number_that_it_was_rounded_up_to():
    assert (
        assess(patient("F", 72, FORMER, "copd", "shortness_of_breath", "asbestos")).chance_text
        == "about 2 in 100, but could be higher"
    )


def test_rounding_never_crosses_the_threshold():
    seen = set()
    for age in range(55, 80):
        result, figure = assess(answers := patient("M", age, smokes(25), "chest_pain")), shown(answers)
        seen.add((result.chance >= 0.03, figure.figures[0].text, figure.verdicts[0].split()[0]))
    assert {entry for entry in seen if " 3 in" in entry[1]} == {
        (False, "just under 3 in 100", "Below"),
        (True, "about 3 in 100", "At"),
    }


PATIENTS = st.builds(
    lambda sex, age, habit, others: {"sex": sex, "age": age} | habit | others,
    st.sampled_from(["M", "F", None]),
    st.integers(18, 100),
    st.sampled_from([{}, NEVER, FORMER, {"smoking": True}, {"smoking": False}])
    | st.integers(0, 18).map(lambda years: FORMER | {"years_quit": years})
    | st.integers(1, 60).map(smokes),
    st.dictionaries(st.sampled_from([*SYMPTOM_FIELDS, "copd", "normal_xray", *LEFT_OUT]), st.booleans()),
)


@settings(max_examples=200)
@given(PATIENTS)
def test_no_added_symptom_cigarette_or_copd_lowers_the_chance_or_the_action(answers):
    before = assess(answers)
    additions = [{name: True} for name in (*SYMPTOM_FIELDS, "copd")]
    if per_day := answers.get("cigarettes_per_day"):
        additions += [smokes(per_day + 1), smokes(per_day + 10)]
    elif answers.get("ever_smoked") is not None:
        additions += [smokes(20) | {"ever_smoked": True, "years_quit": 0}]
    for addition in additions:
        after = assess(answers | addition)
        assert after.chance >= before.chance - 1e-15 and after.action.strength >= before.action.strength, (
            addition
        )
    assert before.chance_low <= before.chance <= before.chance_high


@given(PATIENTS)
def test_the_bars_multiply_to_the_figure(answers):
    parts = breakdown(one_patient(answers)[0].answers)
    odds = parts.baseline * parts.smoking[1] * math.prod(parts.multipliers.values())
    assert odds / (1 + odds) == pytest.approx(assess(answers).chance)
