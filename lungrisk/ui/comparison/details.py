"""The tabs on one patient, and on what the run was made of."""

import pandas as pd
import streamlit as st

from lungrisk.clinical.results.explanation import Bar, Bars
from lungrisk.patients.values import labelled
from lungrisk.points import signed
from lungrisk.ui.charts import chart, heading, table
from lungrisk.ui.comparison.view import View
from lungrisk.ui.figures.results import STYLE, bars
from lungrisk.ui.figures.waterfall import waterfall
from lungrisk.ui.runs import Slot

_EXPLANATION = Slot("explanation")


def patient(view: View) -> None:
    run = view.run
    if not (run.cohort and run.is_survey):
        st.info("Single patients are shown for the public survey only.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        model = view.pick_model("Model", "patient_model")
        number = st.number_input("Survey patient", 1, len(run.cohort), 1, width=150)
        wanted = {"model": model, "variant": view.variant, "patient": number}
        if st.button("Explain", disabled=_EXPLANATION.busy):
            _EXPLANATION.start(
                "lungrisk.research.patient_explanation:explain_patient", run, run.cohort, *wanted.values()
            )
    _EXPLANATION.show_status()
    wanted |= {"seed": run.settings.seed, "folds": run.settings.folds, "tuning": run.settings.tuning}
    for found in (_EXPLANATION.result, run.table("patient_explanation")):
        if found is not None and not found.empty and found.loc[0, list(wanted)].to_dict() == wanted:
            _explanation(found, "with" if run.cohort.y[number - 1] else "without")
            return
    st.info("Press Explain. The model is fitted without this patient's fold, which takes a few seconds.")


def _explanation(rows: pd.DataFrame, outcome: str) -> None:
    def by_size(column: str) -> dict[str, float]:
        ordered = rows.sort_values(column, key=abs, ascending=False)
        return {
            labelled(f, answer): points for f, answer, points in ordered[["field", "answer", column]].values
        }

    st.markdown(f"This patient is recorded {outcome} lung cancer. The model was fitted without their fold.")
    reading = f"From the `lime` library at 5,000 samples, so the bars are approximate (R² {rows['lime_fit'][0]:.2f})."
    heading("LIME", reading, rows, "patient_lime")
    weights = [Bar(label, points, signed(points)) for label, points in by_size("lime").items()]
    st.html(
        f"<style>{STYLE}</style>{bars(Bars('Points by which each answer raises or lowers it.', weights))}"
    )
    chart(
        "SHAP values",
        "From `shap`'s kernel explainer: the steps from the mean output to this patient's.",
        waterfall(rows["shap_base"][0], by_size("shap"), "Mean output", "This patient"),
        rows,
        "patient_shap",
    )


def setup(view: View) -> None:
    run = view.run
    table(
        "The variants",
        "Each as it is when made from the whole data set. Every fit scales its columns to 0–1.",
        run.table("variants"),
        "variants",
    )
    table(
        f"The {view.variant} variant's columns",
        "Before scaling; yes and male are 1.",
        run.table("variant_columns", variant=view.variant),
        "variant_columns",
    )
    model = view.pick_model("Model", "choices_model")
    choices = run.table("choices", protocol=view.protocol, variant=view.variant, model=model)
    table(
        "What was chosen in each fold",
        "Members, their weights and any tuned values, all from training rows.",
        view.stamped(choices.assign(model=model)),
        "choices",
        choices,
    )
    meta = run.archive.meta
    facts = {name: meta["settings"][name] for name in ("tuning", "folds", "seed")} | meta["versions"]
    facts["data SHA-256"] = meta["data_sha256"]
    table(
        "Settings and versions",
        "These are saved with the run.",
        pd.DataFrame({"setting": list(facts), "value": [str(value) for value in facts.values()]}),
        "settings",
    )
