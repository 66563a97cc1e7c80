"""What the nodule stack is for, and what it was made from."""

import streamlit as st

from lungrisk.cohorts.nlst import SOURCE
from lungrisk.paths import NODULE_MODELS
from lungrisk.research.bundle_card import card_tables
from lungrisk.research.run import shipped_run
from lungrisk.scoring.bundle import Bundle
from lungrisk.ui.card.performance import metrics_table
from lungrisk.ui.comparison import questions


def summary(bundle: Bundle) -> None:
    meta = bundle.archive.meta
    st.markdown(
        "**It has been tested only within its own trial,** which favours it over Brock’s model. Each figure is "
        "cross-validated by person."
    )
    questions.in_words(shipped_run(NODULE_MODELS))
    metrics_table(card_tables(bundle).metrics, "Out of fold")
    use, limits = st.columns(2, gap="large")
    use.header("Intended use", anchor=False)
    use.markdown(
        "The chance of lung cancer within about two years, for a heavy smoker of 55 to 74 with a nodule on a "
        "screening scan. It is shown after the guideline’s next step, and never changes it.\n\n"
        "**It is not for** never-smokers, ages outside 50 to 80, chance findings, patients with symptoms, or "
        "patients to use on their own."
    )
    limits.header("The data and its limits", anchor=False)
    limits.markdown(
        f"{bundle.people:,} scans of {meta['patients']:,} people in the [National Lung Screening Trial]({SOURCE}), of "
        f"which {bundle.cases:,} ({bundle.cases / bundle.people:.1%}) were followed by cancer in that study year or the "
        "next. The outcome is the person’s, not the nodule’s, and no record counts as no cancer.\n\n"
        "The tables have no pack-years, family history or emphysema, so Brock’s model is judged without the last two. "
        "The stack’s settings were developed on these scans, so its figures lean slightly high."
    )
