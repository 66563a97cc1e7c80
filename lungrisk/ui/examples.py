"""Invented patients for a demonstration."""

from lungrisk.patients.questions import QUESTIONS, SCREENING

_ALL_NO = {name: "no" for name, q in QUESTIONS.items() if q.kind == "yes_no" and q.group != SCREENING}


def _patient(sex: str, age: int, *yes: str, **others: object) -> dict[str, object]:
    return {"sex": sex, "age": age} | _ALL_NO | dict.fromkeys(yes, "yes") | others


# fmt: off
EXAMPLES = {
    "Smoker with a cough": _patient(
        "M", 65, "smoking", "ever_smoked", "coughing", "shortness_of_breath", "chest_pain"),
    "Many symptoms": _patient(
        "F", 72, "ever_smoked", "coughing", "fatigue", "wheezing", "chronic_disease", "alcohol", "allergy",
        "haemoptysis", "weight_loss"),
    "Well ex-smoker": _patient(
        "M", 68, "ever_smoked", "alcohol", "yellow_fingers", cigarettes_per_day=20, years_smoked=40,
        years_quit=8, education=2, bmi=26, copd="no", personal_cancer="no", family_lung_cancer="yes"),
    "Partial history": {"sex": "F", "age": 58, "coughing": "yes", "fatigue": "no", "allergy": "no"},
}
LIST_ONLY_EXAMPLES = (
    _patient("F", 47, "finger_clubbing"),
    _patient("M", 77, "swallowing_difficulty", "ever_smoked", "anxiety"),
    _patient("F", 61, "allergy", "alcohol", "anxiety", "chronic_disease", "wheezing"),
    _patient("M", 54, "ever_smoked", coughing="sometimes"),
    _patient("M", 70, "asbestos", "shortness_of_breath"),
)
# fmt: on
