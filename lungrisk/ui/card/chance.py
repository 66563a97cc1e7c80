"""Where the chance within 12 months comes from, and how it has been checked."""

import pandas as pd
import streamlit as st

from lungrisk.clinical.assessment import assess
from lungrisk.clinical.results.chance import LEFT_OUT
from lungrisk.exhibits import card
from lungrisk.exhibits.exhibit import Exhibit
from lungrisk.paths import MODELS
from lungrisk.patients.questions import LABELS
from lungrisk.patients.values import listed
from lungrisk.research.card import CardTables
from lungrisk.scoring.bundle import Bundle, load_bundle
from lungrisk.scoring.chance import AGES, BARCLAY, BASELINE, HALF_LIFE, HAMILTON, QRESEARCH, RATIOS, SMOKING
from lungrisk.ui import charts

_SOURCES = {
    BARCLAY: "BMJ Oncology, doi 10.1136/bmjonc-2024-000500; 1.6 million UK patients. It counts mesothelioma, and "
    "leaves out people with an earlier cancer. A fit to its published results gives the age curve.",
    QRESEARCH: "British Journal of General Practice, PMC3207089. Its haemoptysis ratio sets the level without "
    "symptoms, which is the least certain part. Its smoking ratios are scaled to average Barclay's.",
    HAMILTON: "Thorax 60:1059. An unadjusted likelihood ratio, read from secondary sources.",
    "Fry 2013": "Regulatory Toxicology and Pharmacology. It gives the half-life of a former smoker’s excess risk.",
}
#: From Barclay and colleagues' published results: symptom, sex, age, ever smoked, and the chance within 12 months.
_PUBLISHED = (
    ("haemoptysis", "M", 70, True, 0.12911),
    ("haemoptysis", "F", 60, False, 0.01051),
    ("weight_loss", "M", 80, False, 0.01153),
    ("shortness_of_breath", "F", 70, True, 0.01388),
    ("fatigue", "M", 60, True, 0.0054),
    ("swallowing_difficulty", "F", 50, True, 0.00151),
)


def _table(title: str, reading: str, rows: pd.DataFrame, name: str, digits: int) -> None:
    charts.show(Exhibit(name, title, reading, rows, where={"model": "chance"}, digits=digits))


def show(bundle: Bundle) -> None:
    with st.container(border=True):
        st.markdown(
            "**The chance is assembled from published cohorts, and has not been validated on patients.** It is for "
            f"adults in primary care, and never changes the plan. It leaves out {listed(LEFT_OUT)} and the X-ray. "
            "It is not for a patient with a suspicious X-ray or a nodule."
        )
    checks = (each.validation for each in (bundle, load_bundle(MODELS)))
    if archive := next((check for check in checks if check and check.meta.get("chance_auc")), None):
        meta = archive.meta
        reading = f"On {meta['name']}: {meta['people']:,} people, {meta['cases']:,} with lung cancer. {meta['note']}"
        charts.show(card.aucs(CardTables.stored_in(archive), reading))
    _table(
        "Beside Barclay’s published figures",
        "In per cent, for one symptom. The chance was fitted to that study, so this checks the assembly and no more.",
        pd.DataFrame(_beside(*case) for case in _PUBLISHED),
        "chance_check",
        digits=2,
    )
    ratios = {LABELS[name]: ratio for name, ratio in RATIOS.items()} | SMOKING
    _table(
        "What multiplies the odds",
        "Symptoms come together, so the strongest counts in full and each other by its square root. The range runs "
        "from the strongest alone to all in full. “Former smoker” is for unknown years since quitting. Where "
        f"they are known, a current smoker’s ratio loses half of its excess over 1 every {HALF_LIFE} years.",
        pd.DataFrame({"answer": label} | ratio._asdict() for label, ratio in ratios.items() if ratio.source),
        "chance_ratios",
        digits=1,
    )
    _table(
        "The odds to start from",
        "Per 100,000 people who never smoked and have no symptom, interpolated between ages on the logarithm.",
        pd.DataFrame({"age": AGES, "women": BASELINE[0], "men": BASELINE[1]}),
        "chance_baseline",
        digits=1,
    )
    st.header("Sources", anchor=False)
    st.markdown("\n".join(f"- **{name}.** {about}" for name, about in _SOURCES.items()))


def _beside(symptom: str, sex: str, age: int, smoked: bool, published: float) -> dict[str, object]:
    ours = assess({"sex": sex, "age": age, "ever_smoked": smoked, symptom: True}, MODELS).chance or 0
    who = f"{'Man' if sex == 'M' else 'Woman'}, {age}, {'ever' if smoked else 'never'} smoked"
    return {"patient": who, "symptom": LABELS[symptom], "published": 100 * published, "LungRisk": 100 * ours}
