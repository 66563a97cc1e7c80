import pytest

from lungrisk import LungRiskError, assess
from lungrisk.patients.body import body_mass_index
from lungrisk.patients.questions import SYMPTOM_FIELDS

SMOKER = {
    "age": 70, "smoking": True, "cigarettes_per_day": 20, "years_smoked": 30, "education": 4, "bmi": 37.87401,
    "copd": False, "personal_cancer": False, "family_lung_cancer": False, "sex": "M", "asbestos": False,
} | dict.fromkeys(SYMPTOM_FIELDS, False)  # fmt: skip
FORMER = {"smoking": False, "ever_smoked": True}


def screening(**changes):
    return assess(SMOKER | changes).screening


def shown(name="screening", **changes):
    return next(result for result in assess(SMOKER | changes).results if result.name == name)


def test_plco_matches_ten_haafs_implementation():
    assert screening().risk == pytest.approx(0.0245205, abs=1e-7)
    history = dict.fromkeys(["copd", "personal_cancer", "family_lung_cancer"], True)
    other = screening(age=63, education=1, bmi=36.01108, cigarettes_per_day=10, years_smoked=12, **history)
    assert other.risk == pytest.approx(0.01827511, abs=1e-8)


# Bach and colleagues, JNCI 2003, Table 2.
@pytest.mark.parametrize(
    ("age", "sex", "per_day", "years", "quit", "going_on", "abstaining"),
    [
        (51, "F", 20, 28, 9, 0.8, 0.8),
        (52, "F", 20, 35, 0, 2.8, 1.5),
        (58, "M", 25, 40, 3, 4.1, 4.1),
        (56, "F", 40, 44, 0, 8.4, 5.6),
        (68, "M", 40, 50, 0, 14.9, 10.8),
    ],
)
def test_the_ten_year_risk_is_bachs(age, sex, per_day, years, quit, going_on, abstaining):
    result = screening(
        age=age, sex=sex, cigarettes_per_day=per_day, years_smoked=years, years_quit=quit, smoking=not quit
    )
    assert [100 * result.ten_year, 100 * result.ten_year_if_quits] == pytest.approx(
        [going_on, abstaining], abs=0.06
    )


@pytest.mark.parametrize(
    ("name", "inside", "outside"),
    [("age", (50, 75), (49, 76)), ("cigarettes_per_day", (10, 60), (9, 61)), ("years_smoked", (25, 55), (24, 56)),
     ("years_quit", (0, 20), (21,))],
)  # fmt: skip
def test_the_ten_year_risk_keeps_to_its_limits(name, inside, outside):
    for value in inside + outside:
        risk = screening(**FORMER | {"years_quit": 1, name: value}).ten_year
        assert (risk is not None) == (value in inside)


def test_any_two_of_cigarettes_years_and_pack_years_give_the_third():
    whole = screening()
    assert (
        screening(pack_years=30, years_smoked=None)
        == screening(pack_years=30, cigarettes_per_day=None)
        == whole
    )
    alone = assess({"age": 60, "smoking": True, "pack_years": 25}).screening
    assert alone.programmes[0].eligible and alone.risk is None
    assert screening(pack_years=18).pack_years == 30
    assert assess({"age": 60, "pack_years": 5, "coughing": True}).action == "offer_xray"


def test_rounding_never_contradicts_the_verdict():
    for years in (19.6, 19.96, 19.999):
        assert "19." in screening(years_smoked=years).programmes[0].reason
    low, high = 20, 100
    for _ in range(30):
        bmi = (low + high) / 2
        low, high = (bmi, high) if screening(bmi=bmi).risk >= 0.0151 else (low, bmi)
    under, over = (shown("six_year", bmi=bmi).figures[0] for bmi in (high + 0.01, low))
    assert (under.text, under.detail[:5], over.text, over.detail[:7]) == (
        "1.50%",
        "below",
        "1.51%",
        "reaches",
    )


@pytest.mark.parametrize(
    ("changes", "uspstf_cms_acs"),
    [
        ({"age": 49}, [False] * 3),
        ({"age": 50}, [True] * 3),
        ({"age": 77}, [True] * 3),
        ({"age": 78}, [True, False, True]),
        ({"age": 80}, [True, False, True]),
        ({"age": 81}, [False] * 3),
        ({"years_smoked": 20}, [True] * 3),
        ({"years_smoked": 19.9}, [False] * 3),
        (FORMER | {"years_quit": 15}, [True] * 3),
        (FORMER | {"years_quit": 15.5}, [False, False, True]),
        (FORMER, [None, None, True]),
        ({"years_smoked": None}, [None] * 3),
        ({"years_smoked": None, "age": 45}, [False] * 3),
    ],
)
def test_eligibility_at_each_boundary(changes, uspstf_cms_acs):
    programmes = screening(**changes).programmes
    assert [programme.eligible for programme in programmes] == uspstf_cms_acs
    assert all(programme.reason for programme in programmes)


def test_a_missing_input_is_named_and_never_assumed():
    result = screening(bmi=None, copd=None, **FORMER)
    assert result.risk is None
    assert result.notes == [
        "The six-year risk still needs: years since quitting, BMI, COPD.",
        "The ten-year risk still needs: years since quitting.",
    ]


@pytest.mark.parametrize(
    "changes",
    [{"coughing": True}, {"thrombocytosis": True}, {"swallowing_difficulty": True},
     {"coughing": True, "normal_xray": True}, {"age": 39, "years_smoked": 20, "haemoptysis": True}],
)  # fmt: skip
def test_the_risks_and_eligibility_are_withheld_where_there_is_any_action(changes):
    result = screening(**changes)
    assert (result.risk, result.ten_year) == (None, None) and "withheld" in result.notes[0]
    assert not any(programme.eligible for programme in result.programmes)
    assert shown(**changes).figures == shown(**changes).verdicts == []


def test_limits_of_the_model_are_said():
    assert "outside the 55 to 74" in " ".join(screening(age=75).notes)
    assert "Below 10 cigarettes" in " ".join(screening(cigarettes_per_day=9).notes)
    assert "age from 50 to 75" in " ".join(screening(age=76).notes)
    assert "symptoms are unanswered" in screening(coughing=None).notes[0]
    assert "has a symptom" in screening(age=39, years_smoked=20, coughing=True).notes[0]


def test_a_never_smoker_gets_a_sentence():
    result = assess({"age": 60, "ever_smoked": False})
    assert result.screening is None and "never smoked" in result.results_in("Screening")[0].caveat


@pytest.mark.parametrize(
    "changes",
    [{"years_smoked": 71}, FORMER | {"years_quit": 41}, {"years_quit": 2}, {"cigarettes_per_day": 0},
     {"education": 2.5}, {"cigarettes_per_day": 2, "pack_years": 30},
     {"cigarettes_per_day": None, "years_smoked": 1, "pack_years": 60}, {"smoking": False, "ever_smoked": False}],
)  # fmt: skip
def test_an_impossible_history_is_refused(changes):
    with pytest.raises(LungRiskError):
        screening(**changes)


def test_bmi_in_either_system():
    assert body_mass_index(180, 81, imperial=False) == pytest.approx(25)
    assert body_mass_index(70, 174, imperial=True) == pytest.approx(703 * 174 / 70**2, abs=0.01)
