"""`lungrisk.assess` and the gate behind it."""

import numpy as np
import pytest

from lungrisk import LungRiskError, assess


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({}, "age"),
        ({"age": "old"}, "age.*'old'"),
        ({"age": -1}, "age"),
        ({"age": 121}, "age"),
        ({"age": True}, "age"),
        ({"age": float("inf")}, "age"),
        ({"age": 10**400}, "age"),
        ({"age": [60]}, "age"),
        ({"age": 60, "sex": 1}, "sex"),
        ({"age": 60, "coughing": 2}, "coughing"),
        ({"age": 60, "coughing": "maybe"}, "coughing.*'maybe'"),
        ({"age": 60, "cough": True}, "'cough'.*'coughing'"),
        ({"age": 60, "smoking": True, "ever_smoked": False}, "smoking is yes, but ever_smoked is no"),
    ],
)
def test_an_error_names_the_field(answers, message):
    with pytest.raises(LungRiskError, match=message):
        assess(answers)


def test_spellings_of_an_answer_agree():
    scores = {
        assess({"age": 60, "alcohol": yes}).score for yes in (True, np.True_, 1, 1.0, "Yes", " y ", "TRUE")
    }
    blanks = {assess({"age": "60", "alcohol": blank}).score for blank in (None, "", "unknown", np.nan)}
    assert len(scores) == len(blanks) == 1
    assert assess({"age": 60, "alcohol": False}).score < blanks.pop() < scores.pop()


@pytest.mark.parametrize(("age", "scored"), [(17, False), (18, True), (100, True), (101, False)])
def test_there_is_advice_at_any_age_and_a_score_from_18_to_100(age, scored):
    result = assess({"age": age, "suspicious_xray": True})
    assert result.action == "refer"
    assert (result.score is not None, bool(result.lime), bool(result.shap)) == (scored,) * 3


def test_a_never_smoker_does_not_smoke_now():
    assert assess({"age": 60, "ever_smoked": False}).score == assess({"age": 60, "smoking": False}).score


def score_shown(answers):
    return next(result for result in assess(answers).results if result.name == "score")


def test_unknown_answers_give_the_score_a_range():
    result = assess({"age": 60})
    assert result.band == "undetermined"
    assert score_shown({"age": 60}).figures[0].text == f"{result.score_min:.0f} to {result.score_max:.0f}"


def test_an_age_that_the_survey_barely_covers_is_marked():
    marked = ["barely covers" in " ".join(score_shown({"age": age}).notes) for age in (30, 60, 90)]
    assert marked == [True, False, True]
