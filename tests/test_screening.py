import pytest

from lungrisk import LungRiskError, assess
from lungrisk.clinical.screening import body_mass_index

SMOKER = {
    "age": 70, "smoking": True, "cigarettes_per_day": 20, "years_smoked": 30, "education": 4, "bmi": 37.87401,
    "copd": False, "personal_cancer": False, "family_lung_cancer": False,
}  # fmt: skip
FORMER = {"smoking": False, "ever_smoked": True}


def screening(**changes):
    return assess(SMOKER | changes).screening


def test_plco_matches_ten_haafs_implementation():
    assert screening().risk == pytest.approx(0.0245205, abs=1e-7)
    history = dict.fromkeys(["copd", "personal_cancer", "family_lung_cancer"], True)
    other = screening(age=63, education=1, bmi=36.01108, cigarettes_per_day=10, years_smoked=12, **history)
    assert other.risk == pytest.approx(0.01827511, abs=1e-8)
    assert (
        "about 18 would" in other.risk_text
        and "above 1.51%" in other.notes[0]
        and "below 2%" in other.notes[0]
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
    assert result.notes == ["PLCOm2012 still needs: years since quitting, BMI, COPD."]


@pytest.mark.parametrize("finding", ["coughing", "thrombocytosis", "swallowing_difficulty"])
def test_plco_is_withheld_where_a_criterion_is_met(finding):
    result = screening(**{finding: True})
    assert result.risk is None and "withheld" in result.notes[1]


def test_limits_of_the_model_are_said():
    assert "outside the 55 to 74" in " ".join(screening(age=75).notes)
    assert "Below 10 cigarettes" in " ".join(screening(cigarettes_per_day=9).notes)
    assert assess({"age": 60, "ever_smoked": False}).screening is None


@pytest.mark.parametrize(
    "changes",
    [{"years_smoked": 71}, FORMER | {"years_quit": 41}, {"years_quit": 2}, {"cigarettes_per_day": 0},
     {"education": 2.5}, {"smoking": False, "ever_smoked": False}],
)  # fmt: skip
def test_an_impossible_history_is_refused(changes):
    with pytest.raises(LungRiskError):
        screening(**changes)


def test_bmi_in_either_system():
    assert body_mass_index(180, 81, imperial=False) == pytest.approx(25)
    assert body_mass_index(70, 174, imperial=True) == pytest.approx(703 * 174 / 70**2, abs=0.01)
