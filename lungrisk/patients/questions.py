"""Every question, declared once. Forms, files, reports and charts derive from this list."""

from dataclasses import replace

from lungrisk.patients.schema import Feature, Schema

PATIENT = "Patient"
SYMPTOMS = "Symptoms"
HISTORY = "History and X-ray"
NODULE = "Nodule"
FINDINGS = "Findings and exposure"
SCREENING = "Screening"
SURVEY_ONLY = "For the survey's model only"

_YEARS = "(y|yrs?|years?)"
_UNEXPLAINED = " NG12 counts it where it is unexplained."

# fmt: off
_ALL = (
    Feature("age", "Age", "In completed years.",
             PATIENT, "number", "age years, age in years, age yrs, patient age", (0, 120),
            unit=rf"{_YEARS}( old| \d\d? ?m(onths?|ths?)?)?|y[/.]?o", implausible=(0,)),
    Feature("sex", "Sex", "The cohorts behind the figures recorded male or female.",
             PATIENT, "sex", "gender, patient sex, patient gender"),
    Feature("smoking", "Smokes now", "Smokes tobacco at present.", PATIENT,
             spellings="smoking status, smoker, smokes, smoke, current smoker, currently smoking, "
                      "tobacco, tobacco use"),
    Feature("ever_smoked", "Ever smoked", "Has smoked tobacco, now or in the past.", PATIENT,
             spellings="ever smoker, ever smoke, smoked ever, smoking history"),
    Feature("cigarettes_per_day", "Cigarettes a day", "The average over the years of smoking.",
             PATIENT, "number", "cigs per day, cigarettes day, cigs day, cigs a day, cpd", (0, 200),
            unit="(cigs?|cigarettes)? ?(/ ?|a |per )d(ay)?|cpd", implausible=(99,)),

    Feature("haemoptysis", "Haemoptysis", "Coughing up blood." + _UNEXPLAINED, SYMPTOMS,
             spellings="hemoptysis, coughing blood, coughing up blood, coughing of blood, blood in sputum, "
                      "coughs up blood, coughs blood, cough up blood, bloody sputum, blood stained sputum"),
    Feature("coughing", "Cough", "A current cough." + _UNEXPLAINED, SYMPTOMS, spellings="coughs"),
    Feature("shortness_of_breath", "Shortness of breath", "At rest or on exertion." + _UNEXPLAINED,
             SYMPTOMS, spellings="short breath, short of breath, breathlessness, breathless, sob, dyspnoea, "
                                 "dyspnea"),
    Feature("chest_pain", "Chest pain", "Any current chest pain." + _UNEXPLAINED, SYMPTOMS),
    Feature("weight_loss", "Weight loss", "Any unintended loss, however small." + _UNEXPLAINED, SYMPTOMS,
             spellings="loss of weight, wt loss, losing weight"),
    Feature("appetite_loss", "Appetite loss", "Reduced appetite." + _UNEXPLAINED, SYMPTOMS,
             spellings="loss of appetite, poor appetite, reduced appetite, decreased appetite"),
    Feature("fatigue", "Fatigue", "Persistent tiredness." + _UNEXPLAINED, SYMPTOMS,
             spellings="tiredness, tired, tired all the time, tatt, lethargy"),
    Feature("swallowing_difficulty", "Swallowing difficulty",
             "Dysphagia. NG12 refers it on the oesophageal pathway, at any age.", SYMPTOMS,
             spellings="swallow, swallowing, difficulty swallowing, difficulty in swallowing, trouble swallowing, "
                      "dysphagia"),

    Feature("copd", "COPD", "COPD, emphysema or chronic bronchitis.", HISTORY),
    Feature("suspicious_xray", "Suspicious chest X-ray",
             "A chest X-ray that suggests lung cancer or mesothelioma.", HISTORY, spellings="suspicious cxr"),
    Feature("normal_xray", "Normal chest X-ray", "A chest X-ray for these symptoms was normal.", HISTORY,
             spellings="normal cxr"),

    Feature("nodule", "Nodule on CT", "A non-calcified lung nodule. Describing one says yes.", HISTORY,
             spellings="nodules, lung nodule, lung nodules, pulmonary nodule, pulmonary nodules, ct nodule"),
    Feature("nodule_setting", "How it was found", "By chance means on any scan that was not for screening.",
             NODULE, "category", "how found, nodule found", (0, 1), ("screening", "incidental"),
             ("(on |lung |ct )?screen(ing|.detected)?( (ct|scan))?|ldct|tlhc|lung health check", "incidental(ly| finding)?|by chance|chance finding")),
    Feature("nodule_mm", "Nodule size (mm)",
             "The longest axis. Of several, describe the largest that has changed, or else the largest.",
             NODULE, "number", "nodule size, lesion size, lesion size mm, nodule diameter, nodule diameter mm, nodule long axis, nodule long mm, "
             "nodule long axis mm, longest diameter mm, nodule length mm", (0, 200)),
    Feature("nodule_short_mm", "Short axis (mm)", "At right angles to the longest, on the same image.",
             NODULE, "number", "nodule short axis, nodule short axis mm, nodule width mm", (0, 200)),
    Feature("nodule_type", "Nodule type", "Its density on CT.",
             NODULE, "category", "nodule density, nodule attenuation, nodule composition, nodule texture", (0, 2),
             ("solid", "part-solid", "ground-glass"),
             ("solid( nodule)?", "(part|partly|partially|semi).?solid( nodule)?",
              "(pure )?ground.?glass( nodule| opacity)?|gg[no]|non.?solid( nodule)?")),
    Feature("nodule_solid_mm", "Solid part (mm)", "Of a part-solid nodule: the mean of its solid part’s two axes.",
             NODULE, "number", "solid component, solid component mm, solid part, nodule solid part mm", (0, 200)),
    Feature("nodule_change", "Change since the last scan",
             "Growing is over 1.5 mm within 12 months. Growing comes before new, and new before denser.",
             NODULE, "category", "nodule status, nodule interval change, nodule growth", (0, 4),
             ("first scan", "stable", "new", "growing", "denser"),
             ("first(.?scan)?|baseline|no prior( scan)?", "stable|unchanged|no change", "new( nodule)?",
              "growing|grown|grew|growth|enlarg(ed|ing)|larger|increased( in size)?", "denser|more dense|increased density"),
             level_directions=(0, -1, 1, 1, 1)),
    Feature("nodule_stable_months", "Months stable", "Since it was first seen at this size.",
             NODULE, "number", "stable months, stable for months", (0, 600), unit="m(o|onths?|ths?)?"),
    Feature("nodule_spiculated", "Spiculated", "Its margin has spikes.", NODULE,
             spellings="spiculation, nodule spiculation"),
    Feature("nodule_upper_lobe", "Upper lobe", "The lingula is in the upper lobe.", NODULE),
    Feature("nodule_count", "Number of nodules", "Non-calcified nodules on this scan, counting this one.",
             NODULE, "number", "nodule number, no of nodules, n nodules, num nodules", (0, 98), is_count=True),
    Feature("emphysema", "Emphysema on CT", "As the scan’s report gives it.", NODULE, spellings="ct emphysema"),

    Feature("recurrent_chest_infection", "Recurrent chest infection",
             "A chest infection that persists or keeps returning.", FINDINGS,
             spellings="recurrent chest infections, persistent chest infection"),
    Feature("finger_clubbing", "Finger clubbing", "On examination. Yellow fingers are not clubbing.",
             FINDINGS, spellings="clubbing, clubbing of finger nails"),
    Feature("lymphadenopathy", "Lymphadenopathy", "Enlarged lymph nodes, anywhere." + _UNEXPLAINED, FINDINGS),
    Feature("chest_signs", "Chest signs", "Signs that fit lung cancer or pleural disease.", FINDINGS),
    Feature("thrombocytosis", "Thrombocytosis", "A raised platelet count.", FINDINGS,
             spellings="raised platelets"),
    Feature("asbestos", "Asbestos exposure", "At any time, at work or elsewhere.", FINDINGS),
    Feature("personal_cancer", "Past cancer", "Any cancer that the patient has had.", FINDINGS,
             spellings="personal history of cancer, previous cancer"),

    Feature("years_smoked", "Years smoked", "In all, leaving out breaks.",
             SCREENING, "number", "smoking years, years of smoking, years smoking", (0, 120),
            unit=_YEARS, implausible=(99,)),
    Feature("pack_years", "Pack-years",
             "Packs of 20 a day times years. Any two of these three figures give the third.",
             SCREENING, "number", "pack year, pack yrs, packyears", (0, 400), unit=f"pack.?({_YEARS})|py"),
    Feature("years_quit", "Years since quitting", "Since the patient last stopped.",
             SCREENING, "number", "quit years, years since quit", (0, 120),
            unit=_YEARS, implausible=(99,)),
    Feature("family_lung_cancer", "Family history of lung cancer", "In a parent, sibling or child.",
             SCREENING, spellings="family history lung cancer"),
    Feature("education", "Education", "The highest level reached, on PLCOm2012's scale.",
             SCREENING, "number", "education level", (1, 6),
             ("Did not finish high school", "Finished high school", "Further training", "Some college",
              "Degree", "Postgraduate")),
    Feature("bmi", "BMI", "Body mass index, in kg/m².",
             SCREENING, "number", "body mass index, bmi kg m2", (7, 150), unit="kg/m2", implausible=(99, 99.9)),

    Feature("wheezing", "Wheeze", "Wheeze is not an NG12 symptom.", SURVEY_ONLY),
    Feature("chronic_disease", "Chronic disease", "Any long-term condition; the survey does not say which.",
             SURVEY_ONLY, spellings="chronic, chronic illness, chronic condition"),
    Feature("allergy", "Allergy", "Any known allergy.", SURVEY_ONLY, spellings="allergies"),
    Feature("anxiety", "Anxiety", "As the patient reports it.", SURVEY_ONLY),
    Feature("yellow_fingers", "Yellow fingers", "Tar staining. This is not clubbing.", SURVEY_ONLY,
             spellings="yellow finger"),
    Feature("alcohol", "Alcohol", "Drinks alcohol; the survey gives no amount.", SURVEY_ONLY,
             spellings="alcohol consuming, alcohol consumption, alcohol use, drinks alcohol"),
    Feature("peer_pressure", "Peer pressure",
             "The survey does not define it; usually read as pressure to smoke or drink.", SURVEY_ONLY),
)

_NEAR = r"\w*\W+(\w+\W+){0,3}"
_CUES = {
    "haemoptysis": rf"h(ae|ea|e|a|oe|ä|é)mo?p?h?t[yi]|(cough|spit|spat|sputum|phlegm){_NEAR}blood"
                   rf"|blood{_NEAR}(sputum|phlegm|cough|spit)|\bha?emop(t\w*)?\b|\bhaem\b|bluthusten|\br ?04\b|66857006",
    "coughing": "cough",
    "shortness_of_breath": r"breathless|short\w*\W+(of\W+)?breath|dyspn|\bsob(oe)?\b|breathing",
    "chest_pain": rf"chest{_NEAR}(pain|ache|discomfort)|pain{_NEAR}chest|pleuritic",
    "weight_loss": rf"(weight|\bwt){_NEAR}(loss|lost)|weightloss|(loss|lost|losing){_NEAR}(weight|wt\b)|cachex",
    "appetite_loss": "appetite|anorexi|off (his |her |their )?food",
    "fatigue": r"fatigu|\btired|letharg|\btatt\b|exhaust",
    "swallowing_difficulty": r"dysphag|swallow|food\W+stick",
    "suspicious_xray": r"\bx.?ray|\bcxr\b|radiograph|radiolog|imaging|spiculat|(suspicious|suggestive)\W+(of|for)",
    "recurrent_chest_infection": r"chest\W+infection|\blrti|pneumonia",
    "finger_clubbing": "clubb",
    "lymphadenopathy": r"lymphaden|lymph\W*node|supraclavic",
    "chest_signs": r"chest\W+sign|effusion",
    "thrombocytosis": r"thrombocytos|platelet|\bplts?\b",
    "asbestos": "asbest",
    "nodule": r"nodul|ground.?glass|\bgg[no]\b|lung.?rads|lesion|spiculat|(lung|pulmonary|hilar)\W+mass"
              r"|\b(r[uml]l|l[ul]l)\b",
    "ever_smoked": r"smok|\bcig(s|ar|\b)|tobacco|pack.?y|\bsmk|\bpy\b|\bquit\b|since stopping",
}

#: Where it is known whether more of a feature raises the risk of lung cancer.
_RAISES = (
    "age", "smoking", "ever_smoked", "cigarettes_per_day", "years_smoked", "pack_years", "copd", "asbestos",
    "personal_cancer", "family_lung_cancer", "nodule_mm", "nodule_short_mm", "nodule_solid_mm", "nodule_spiculated",
    "nodule_upper_lobe", "emphysema", *_CUES,
)
_DIRECTIONS = dict.fromkeys(_RAISES, 1) | {"years_quit": -1}
# fmt: on

QUESTIONS: Schema = {
    question.name: replace(
        question, cue=_CUES.get(question.name, ""), direction=_DIRECTIONS.get(question.name, 0)
    )
    for question in _ALL
}
LABELS = {question.name: question.label for question in _ALL}
OUTCOME = Feature("lung_cancer", "Lung cancer", "The outcome.", "Outcome", spellings="cancer, outcome")

SYMPTOM_FIELDS = tuple(question.name for question in _ALL if question.group == SYMPTOMS)
#: What a CT report says of a nodule itself.
NODULE_FIELDS = tuple(name for name in QUESTIONS if name.startswith("nodule_") and name != "nodule_setting")

ADULT = 18
#: The ages from which an adult's advice is stronger.
ADVICE_AGES = (40, 60)
