"""Every question, declared once. Forms, files, reports and charts derive from this list."""

from dataclasses import dataclass
from typing import Literal

import numpy as np


@dataclass(frozen=True)
class Question:
    name: str
    label: str
    help: str
    group: str
    kind: Literal["yes_no", "sex", "number"] = "yes_no"
    #: Other headers under which files hold it, comma-separated. The name and the label always match.
    spellings: str = ""
    #: The lowest and highest number accepted.
    limits: tuple[float, float] = (0, 1)
    #: Words for the whole numbers from the lowest limit upwards, where the number is a level.
    levels: tuple[str, ...] = ()
    modifiable: bool = False


PATIENT = "Patient"
SYMPTOMS = "Symptoms"
HISTORY = "Medical history"
HABITS = "Smoking and habits"
REFERRAL_SYMPTOMS = "Referral: symptoms"
FINDINGS = "Referral: exposure, findings, tests"
SCREENING = "Screening"

_UNEXPLAINED = " NG12 counts it where it is unexplained."
_SURVEY_ONLY = " It enters the score only."

# fmt: off
_ALL = (
    Question("age", "Age", "In completed years. The score covers 18 to 100; the advice covers any age.",
             PATIENT, "number", "age years, age in years, age yrs, patient age", (0, 120)),
    Question("sex", "Sex", "The survey recorded male or female." + _SURVEY_ONLY,
             PATIENT, "sex", "gender, patient sex, patient gender"),

    Question("coughing", "Cough", "A current cough." + _UNEXPLAINED, SYMPTOMS, spellings="coughs"),
    Question("shortness_of_breath", "Shortness of breath", "At rest or on exertion." + _UNEXPLAINED,
             SYMPTOMS, spellings="short breath, short of breath, breathlessness, breathless, sob, dyspnoea, "
                                 "dyspnea"),
    Question("chest_pain", "Chest pain", "Any current chest pain." + _UNEXPLAINED, SYMPTOMS),
    Question("wheezing", "Wheeze", "Wheeze is not an NG12 symptom." + _SURVEY_ONLY, SYMPTOMS),
    Question("fatigue", "Fatigue", "Persistent tiredness." + _UNEXPLAINED, SYMPTOMS,
             spellings="tiredness, tired"),
    Question("swallowing_difficulty", "Swallowing difficulty",
             "Dysphagia. NG12 refers it on the oesophageal pathway, at any age.", SYMPTOMS,
             spellings="swallow, swallowing, difficulty swallowing, dysphagia"),

    Question("chronic_disease", "Chronic disease",
             "Any long-term condition; the survey does not say which." + _SURVEY_ONLY, HISTORY,
             spellings="chronic, chronic illness, chronic condition"),
    Question("allergy", "Allergy", "Any known allergy." + _SURVEY_ONLY, HISTORY, spellings="allergies"),
    Question("anxiety", "Anxiety", "As the patient reports it." + _SURVEY_ONLY, HISTORY),

    Question("smoking", "Smokes now", "Smokes tobacco at present.", HABITS, modifiable=True,
             spellings="smoking status, smoker, smokes, smoke, current smoker, currently smoking"),
    Question("ever_smoked", "Ever smoked", "Has smoked tobacco, now or in the past.", HABITS,
             spellings="ever smoker, ever smoke, smoked ever, smoking history"),
    Question("yellow_fingers", "Yellow fingers",
             "Tar staining, as the patient reports it. This is not clubbing." + _SURVEY_ONLY, HABITS,
             spellings="yellow finger"),
    Question("alcohol", "Alcohol", "Drinks alcohol; the survey gives no amount." + _SURVEY_ONLY, HABITS,
             spellings="alcohol consuming, alcohol consumption, alcohol use, drinks alcohol",
             modifiable=True),
    Question("peer_pressure", "Peer pressure",
             "The survey does not define it; usually read as pressure to smoke or drink." + _SURVEY_ONLY,
             HABITS, modifiable=True),

    Question("haemoptysis", "Haemoptysis", "Coughing up blood." + _UNEXPLAINED, REFERRAL_SYMPTOMS,
             spellings="hemoptysis, coughing blood, coughing up blood, coughing of blood, blood in sputum"),
    Question("weight_loss", "Weight loss", "Unintended weight loss." + _UNEXPLAINED, REFERRAL_SYMPTOMS,
             spellings="loss of weight, unexplained weight loss"),
    Question("appetite_loss", "Appetite loss", "Reduced appetite." + _UNEXPLAINED, REFERRAL_SYMPTOMS,
             spellings="loss of appetite"),
    Question("recurrent_chest_infection", "Recurrent chest infection",
             "A chest infection that persists or keeps returning.", REFERRAL_SYMPTOMS,
             spellings="recurrent chest infections, persistent chest infection"),

    Question("asbestos", "Asbestos exposure", "At any time, at work or elsewhere.", FINDINGS),
    Question("finger_clubbing", "Finger clubbing", "On examination. Yellow fingers are not clubbing.",
             FINDINGS, spellings="clubbing, clubbing of finger nails"),
    Question("lymphadenopathy", "Lymphadenopathy", "Supraclavicular, or persistent cervical.", FINDINGS),
    Question("chest_signs", "Chest signs", "Signs that fit lung cancer or pleural disease.", FINDINGS),
    Question("thrombocytosis", "Thrombocytosis", "A raised platelet count.", FINDINGS,
             spellings="raised platelets"),
    Question("suspicious_xray", "Suspicious chest X-ray",
             "A chest X-ray that suggests lung cancer or mesothelioma.", FINDINGS,
             spellings="suspicious cxr"),

    Question("cigarettes_per_day", "Cigarettes a day", "The average over the years of smoking.",
             SCREENING, "number", "cigs per day, cigarettes day, cpd", (0, 200)),
    Question("years_smoked", "Years smoked", "In all, leaving out breaks.",
             SCREENING, "number", "smoking years, years of smoking, years smoking", (0, 120)),
    Question("years_quit", "Years since quitting", "Since the patient last stopped.",
             SCREENING, "number", "quit years, years since quit", (0, 120)),
    Question("education", "Education", "The highest level reached, on PLCOm2012's scale.",
             SCREENING, "number", "education level", (1, 6),
             ("Did not finish high school", "Finished high school", "Further training", "Some college",
              "Degree", "Postgraduate")),
    Question("bmi", "BMI", "Body mass index, in kg/m².",
             SCREENING, "number", "body mass index, bmi kg m2", (7, 150)),
    Question("copd", "COPD", "COPD, emphysema or chronic bronchitis.", SCREENING),
    Question("personal_cancer", "Past cancer", "Any cancer that the patient has had.", SCREENING,
             spellings="personal history of cancer, previous cancer"),
    Question("family_lung_cancer", "Family history of lung cancer", "In a parent, sibling or child.",
             SCREENING, spellings="family history lung cancer"),
)

#: The model's inputs, in the order of its columns.
SURVEY = (
    "sex", "age", "smoking", "yellow_fingers", "anxiety", "peer_pressure", "chronic_disease", "fatigue",
    "allergy", "wheezing", "alcohol", "coughing", "shortness_of_breath", "swallowing_difficulty",
    "chest_pain",
)
# fmt: on

QUESTIONS = {question.name: question for question in _ALL}
LABELS = {question.name: question.label for question in _ALL}
OUTCOME = Question("lung_cancer", "Lung cancer", "The outcome.", "Outcome", spellings="cancer, outcome")

AGE_COLUMN = SURVEY.index("age")
#: The model's fourteen two-valued inputs. Sex is 1 for male.
BINARY = tuple(name for name in SURVEY if name != "age")
#: The ages that the model scores.
AGES = range(18, 101)


def scorable(age: np.ndarray) -> np.ndarray:
    return (age >= AGES.start) & (age < AGES.stop)
