"""The tabs on what drives a model's score."""

import pandas as pd
import streamlit as st

from lungrisk.patients.questions import LABELS
from lungrisk.patients.values import in_words, labelled
from lungrisk.research.explanations import FEWEST_SHOWN, METHODS, OUTCOMES, Explanations, Subject
from lungrisk.ui.charts import chart, profile_chart, table
from lungrisk.ui.figures import beeswarm
from lungrisk.ui.figures.common import dots, heatmap
from lungrisk.ui.figures.waterfall import waterfall


def shap_values(explanations: Explanations, subject: Subject) -> None:
    shap, patients = explanations.shap(subject), explanations.patients()
    reading = "Each point is one patient. The further from zero, the more that answer moved their score."
    if not explanations.cohort.is_survey:
        figure = beeswarm.beeswarm(shap, patients, identify=False)
        summary = shap.describe(percentiles=[0.25, 0.75]).T.reset_index(names="field")
        chart(
            "What moves the score",
            f"{reading} A site's patients are not shown one by one.",
            figure,
            summary,
            "shap",
        )
        return
    chosen = _filter(patients)
    if not chosen.any():
        st.info("No patient matches. Widen the filter.")
        return
    figure = beeswarm.beeswarm(shap[chosen], patients[chosen], identify=True)
    reading += f" Select one of the {chosen.sum()} to see their waterfall below."
    event = chart(
        "What moves the score",
        reading,
        figure,
        shap[chosen].reset_index(),
        "shap",
        on_select="rerun",
        selection_mode="points",
    )
    picked = [point["customdata"] for point in event.selection.points if "customdata" in point]
    number = int(picked[0]) if picked else int(chosen.idxmax())
    own = shap.loc[number].sort_values(key=abs, ascending=False)
    steps = {labelled(name, patients.loc[number, name]): points for name, points in own.items()}
    chart(
        f"Patient {number}, recorded {'with' if patients.loc[number, 'lung_cancer'] else 'without'} cancer",
        "From the survey's mean, each answer adds or takes away points.",
        waterfall(explanations.of("shap", subject)["base"][0], steps, "Survey mean", "This patient"),
        own.rename_axis("field").reset_index(name="points"),
        "waterfall",
    )


def _filter(patients: pd.DataFrame) -> pd.Series:
    youngest, oldest = int(patients["age"].min()), int(patients["age"].max())
    with st.container(horizontal=True, gap="medium", vertical_alignment="bottom"):
        sex = st.segmented_control(
            "Sex", ["All", "Female", "Male"], default="All", required=True, key="filter_sex"
        )
        outcome = st.segmented_control("Outcome", ["All", *OUTCOMES], default="All", required=True)
        ages = st.slider("Age", youngest, oldest, (youngest, oldest), width=260)
    chosen = patients["age"].between(*ages)
    if sex != "All":
        chosen &= patients["sex"] == (sex == "Male")
    if outcome != "All":
        chosen &= patients["lung_cancer"] == OUTCOMES.index(outcome)
    return chosen


def importance(explanations: Explanations, subject: Subject) -> None:
    values, ranks = explanations.importance(subject), explanations.ranks(subject)
    age = ranks.loc["age"]
    chart(
        "Each answer's rank, by five methods",
        f"1 is the most important. Impurity ranks age {age['impurity']:.0f} and SHAP ranks it {age['shap']:.0f}: "
        "age offers a tree dozens of places to split where an answer offers one, and impurity is measured on "
        "training rows, so it rewards splits that fit noise. Impurity and removal fit their own models.",
        heatmap(ranks.rename(index=LABELS, columns=METHODS), 0, reverse=True),
        values.reset_index(),
        "importance",
    )
    permutation = explanations.of("permutation", subject).sort_values("value", ascending=False)
    chart(
        "Permutation importance",
        "The AUC lost on held-out patients when one answer is shuffled, with 95% intervals.",
        dots(permutation.assign(field=permutation["field"].map(LABELS)), "field", "AUC lost"),
        permutation,
        "permutation",
    )
    agreement = explanations.agreement(subject)
    chart(
        "How far the methods agree",
        "Spearman's correlation between their rankings: 1 is the same order.",
        heatmap(agreement.rename(index=METHODS, columns=METHODS), signed=True),
        agreement.reset_index(),
        "agreement",
    )
    table(
        "The values",
        "SHAP is in points, impurity is a share, and the others are what the metric loses.",
        values.reset_index(),
        "importance_values",
        values[list(METHODS)].rename(index=LABELS, columns=METHODS).reset_index(),
    )


def across_models(explanations: Explanations, _: Subject) -> None:
    ranks = explanations.rank_shifts()
    chart(
        "Each answer's rank under every model",
        "By mean absolute SHAP value on the real patients; 1 is the most important. A row of one shade is a stable rank.",
        heatmap(ranks.rename(index=LABELS), 0, reverse=True),
        ranks.reset_index(),
        "rank_shifts",
    )


def dependence(explanations: Explanations, subject: Subject) -> None:
    public, names = explanations.cohort.is_survey, explanations.cohort.names
    with st.container(horizontal=True):
        field = st.selectbox("Answer", names, names.index("age"), LABELS.__getitem__, width=240)
        colour = st.selectbox(
            "Coloured by", names, names.index("allergy"), LABELS.__getitem__, width=240, disabled=not public
        )
    shap, patients = explanations.shap(subject), explanations.patients()
    if public:
        chart(
            "SHAP dependence",
            "Each point is one patient. Spread that follows the colour is an interaction.",
            beeswarm.dependence(shap, patients, field, colour),
            patients[list({field, colour})].assign(shap=shap[field]).reset_index(),
            "dependence",
        )
    else:
        means = (
            shap[field]
            .groupby(patients[field] // 10 * 10 if field == "age" else patients[field])
            .agg(["mean", "size"])
        )
        table(
            "SHAP dependence",
            f"The mean SHAP value for each answer or decade that {FEWEST_SHOWN} people share.",
            means[means["size"] >= FEWEST_SHOWN].reset_index(),
            "dependence",
        )
    profiles = explanations.of("profiles", subject).query("field == @field")
    if field != "age":
        profiles = profiles.assign(value=[in_words(field, value).capitalize() for value in profiles["value"]])
    profile_chart(profiles, (LABELS[field], "Score, out of 100"))


def interactions(explanations: Explanations, subject: Subject) -> None:
    pairs, order = explanations.of("interactions", subject), explanations.cohort.names
    matrix = pairs.pivot(index="field", columns="other", values="points").reindex(
        index=order[:-1], columns=order[1:]
    )
    chart(
        "Pairwise interactions",
        "How many points one answer's effect changes by when the other is yes (male; the upper quartile of age). "
        "Most are negative because a score near 100 has little room to rise.",
        heatmap(matrix.rename(index=LABELS, columns=LABELS), 1, signed=True),
        pairs,
        "interactions",
    )
