"""Invented patients for a demonstration."""

from lungrisk.patients.questions import NODULE, QUESTIONS, SCREENING

_ALL_NO = {
    name: "no" for name, q in QUESTIONS.items() if q.kind == "yes_no" and q.group not in (SCREENING, NODULE)
}


def _patient(sex: str, age: int, *yes: str, **others: object) -> dict[str, object]:
    return {"sex": sex, "age": age} | _ALL_NO | dict.fromkeys(yes, "yes") | others


_SMOKES = ("smoking", "ever_smoked")
# fmt: off
EXAMPLES = {
    # On the first two, the plan, the chance and the stacking score agree: one is high and one low.
    "Smoker with a cough": _patient(
        "M", 65, *_SMOKES, "coughing", "shortness_of_breath", "chest_pain", "wheezing", "yellow_fingers", "alcohol",
        "chronic_disease", "allergy", cigarettes_per_day=15),
    "Never-smoker with a cough": _patient("F", 52, "coughing"),
    "Nodule on screening": _patient(
        "M", 66, *_SMOKES, "nodule", "nodule_upper_lobe", "emphysema", "copd", "chronic_disease",
        cigarettes_per_day=20, years_smoked=45, nodule_setting="screening", nodule_mm=9, nodule_short_mm=8,
        nodule_type="solid", nodule_change="growing", nodule_count=1, nodule_spiculated="no", family_lung_cancer="no"),
    "Nodule found by chance": _patient(
        "F", 54, "nodule", nodule_setting="incidental", nodule_mm=8, nodule_short_mm=6, nodule_type="solid",
        nodule_change="first scan", nodule_count=1, nodule_spiculated="no", nodule_upper_lobe="no", emphysema="no",
        family_lung_cancer="no"),
    "Smoker with red flags": _patient(
        "M", 67, *_SMOKES, "coughing", "haemoptysis", "weight_loss", cigarettes_per_day=25),
    "After a normal X-ray": _patient(
        "F", 72, "ever_smoked", "copd", "chronic_disease", "shortness_of_breath", "normal_xray"),
    "Young never-smoker": _patient(
        "F", 35, "fatigue", "wheezing", "chronic_disease", "allergy", "anxiety", "alcohol"),
    "Well smoker": _patient(
        "F", 60, *_SMOKES, "yellow_fingers", cigarettes_per_day=20, years_smoked=42, education=3, bmi=24,
        family_lung_cancer="no"),
    "Well ex-smoker": _patient(
        "M", 68, "ever_smoked", "alcohol", "yellow_fingers", cigarettes_per_day=20, years_smoked=40,
        years_quit=8, education=2, bmi=26, family_lung_cancer="yes"),
}
LIST_ONLY_EXAMPLES = (
    {"sex": "F", "age": 58, "coughing": "yes", "fatigue": "no", "allergy": "no"},
    _patient("M", 35, "haemoptysis", "chest_pain"),
    _patient("F", 47, "finger_clubbing"),
    _patient("M", 77, "swallowing_difficulty", "ever_smoked", "anxiety"),
    _patient("F", 70, "weight_loss"),
    _patient("M", 54, "ever_smoked", coughing="sometimes"),
    _patient("M", 70, "asbestos", "shortness_of_breath"),
)
# fmt: on
