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


PATIENT = "Patient"
SYMPTOMS = "Symptoms"
HISTORY = "History and X-ray"
FINDINGS = "Findings and exposure"
SCREENING = "Screening"
SURVEY_ONLY = "For the survey's model only"

_UNEXPLAINED = " NG12 counts it where it is unexplained."

# fmt: off
_ALL = (
    Question("age", "Age", "In completed years.",
             PATIENT, "number", "age years, age in years, age yrs, patient age", (0, 120)),
    Question("sex", "Sex", "The cohorts behind the figures recorded male or female.",
             PATIENT, "sex", "gender, patient sex, patient gender"),
    Question("smoking", "Smokes now", "Smokes tobacco at present.", PATIENT,
             spellings="smoking status, smoker, smokes, smoke, current smoker, currently smoking"),
    Question("ever_smoked", "Ever smoked", "Has smoked tobacco, now or in the past.", PATIENT,
             spellings="ever smoker, ever smoke, smoked ever, smoking history"),
    Question("cigarettes_per_day", "Cigarettes a day", "The average over the years of smoking.",
             PATIENT, "number", "cigs per day, cigarettes day, cpd", (0, 200)),

    Question("haemoptysis", "Haemoptysis", "Coughing up blood." + _UNEXPLAINED, SYMPTOMS,
             spellings="hemoptysis, coughing blood, coughing up blood, coughing of blood, blood in sputum"),
    Question("coughing", "Cough", "A current cough." + _UNEXPLAINED, SYMPTOMS, spellings="coughs"),
    Question("shortness_of_breath", "Shortness of breath", "At rest or on exertion." + _UNEXPLAINED,
             SYMPTOMS, spellings="short breath, short of breath, breathlessness, breathless, sob, dyspnoea, "
                                 "dyspnea"),
    Question("chest_pain", "Chest pain", "Any current chest pain." + _UNEXPLAINED, SYMPTOMS),
    Question("weight_loss", "Weight loss", "Unintended, and over 5% in six months." + _UNEXPLAINED, SYMPTOMS,
             spellings="loss of weight, unexplained weight loss"),
    Question("appetite_loss", "Appetite loss", "Reduced appetite." + _UNEXPLAINED, SYMPTOMS,
             spellings="loss of appetite"),
    Question("fatigue", "Fatigue", "Persistent tiredness." + _UNEXPLAINED, SYMPTOMS,
             spellings="tiredness, tired"),
    Question("swallowing_difficulty", "Swallowing difficulty",
             "Dysphagia. NG12 refers it on the oesophageal pathway, at any age.", SYMPTOMS,
             spellings="swallow, swallowing, difficulty swallowing, dysphagia"),

    Question("copd", "COPD", "COPD, emphysema or chronic bronchitis.", HISTORY),
    Question("suspicious_xray", "Suspicious chest X-ray",
             "A chest X-ray that suggests lung cancer or mesothelioma.", HISTORY, spellings="suspicious cxr"),
    Question("normal_xray", "Normal chest X-ray", "A chest X-ray for these symptoms was normal.", HISTORY,
             spellings="normal cxr"),

    Question("recurrent_chest_infection", "Recurrent chest infection",
             "A chest infection that persists or keeps returning.", FINDINGS,
             spellings="recurrent chest infections, persistent chest infection"),
    Question("finger_clubbing", "Finger clubbing", "On examination. Yellow fingers are not clubbing.",
             FINDINGS, spellings="clubbing, clubbing of finger nails"),
    Question("lymphadenopathy", "Lymphadenopathy", "Supraclavicular, or persistent cervical.", FINDINGS),
    Question("chest_signs", "Chest signs", "Signs that fit lung cancer or pleural disease.", FINDINGS),
    Question("thrombocytosis", "Thrombocytosis", "A raised platelet count.", FINDINGS,
             spellings="raised platelets"),
    Question("asbestos", "Asbestos exposure", "At any time, at work or elsewhere.", FINDINGS),
    Question("personal_cancer", "Past cancer", "Any cancer that the patient has had.", FINDINGS,
             spellings="personal history of cancer, previous cancer"),

    Question("years_smoked", "Years smoked", "In all, leaving out breaks.",
             SCREENING, "number", "smoking years, years of smoking, years smoking", (0, 120)),
    Question("pack_years", "Pack-years",
             "Packs of 20 a day times years. Any two of these three figures give the third.",
             SCREENING, "number", "pack year, pack yrs, packyears", (0, 400)),
    Question("years_quit", "Years since quitting", "Since the patient last stopped.",
             SCREENING, "number", "quit years, years since quit", (0, 120)),
    Question("family_lung_cancer", "Family history of lung cancer", "In a parent, sibling or child.",
             SCREENING, spellings="family history lung cancer"),
    Question("education", "Education", "The highest level reached, on PLCOm2012's scale.",
             SCREENING, "number", "education level", (1, 6),
             ("Did not finish high school", "Finished high school", "Further training", "Some college",
              "Degree", "Postgraduate")),
    Question("bmi", "BMI", "Body mass index, in kg/m².",
             SCREENING, "number", "body mass index, bmi kg m2", (7, 150)),

    Question("wheezing", "Wheeze", "Wheeze is not an NG12 symptom.", SURVEY_ONLY),
    Question("chronic_disease", "Chronic disease", "Any long-term condition; the survey does not say which.",
             SURVEY_ONLY, spellings="chronic, chronic illness, chronic condition"),
    Question("allergy", "Allergy", "Any known allergy.", SURVEY_ONLY, spellings="allergies"),
    Question("anxiety", "Anxiety", "As the patient reports it.", SURVEY_ONLY),
    Question("yellow_fingers", "Yellow fingers", "Tar staining. This is not clubbing.", SURVEY_ONLY,
             spellings="yellow finger"),
    Question("alcohol", "Alcohol", "Drinks alcohol; the survey gives no amount.", SURVEY_ONLY,
             spellings="alcohol consuming, alcohol consumption, alcohol use, drinks alcohol"),
    Question("peer_pressure", "Peer pressure",
             "The survey does not define it; usually read as pressure to smoke or drink.", SURVEY_ONLY),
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

SYMPTOM_FIELDS = tuple(question.name for question in _ALL if question.group == SYMPTOMS)

AGE_COLUMN = SURVEY.index("age")
#: The model's fourteen two-valued inputs. Sex is 1 for male.
BINARY = tuple(name for name in SURVEY if name != "age")
#: The ages that the model scores.
AGES = range(18, 101)


def scorable(age: np.ndarray) -> np.ndarray:
    return (age >= AGES.start) & (age < AGES.stop)
