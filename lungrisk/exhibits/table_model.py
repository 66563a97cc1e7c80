"""What drives the survey's score, or a site's table model, and the data behind it."""

from typing import Any

import pandas as pd

from lungrisk.cohorts.describing import FEWEST_SHOWN
from lungrisk.exhibits import shared
from lungrisk.exhibits.exhibit import Exhibit
from lungrisk.exhibits.figures import beeswarm
from lungrisk.exhibits.figures.common import columns, dots, heatmap
from lungrisk.exhibits.figures.waterfall import waterfall
from lungrisk.explain.collinearity import correlations, vif
from lungrisk.patients.questions import LABELS
from lungrisk.patients.values import in_words, labelled
from lungrisk.research.explanations import METHODS, Explanations, Subject

_MOVES = "What moves the score"


def _where(subject: Subject) -> dict[str, str]:
    return {"model": subject[0], "variant": subject[1]}


def shap_summary(explanations: Explanations, subject: Subject) -> Exhibit:
    """With no single patient."""
    shap = explanations.shap(subject)
    return Exhibit(
        "shap",
        _MOVES,
        "The further a point is from zero, the more that answer moved one score. The points cannot be joined into patients.",
        shap.describe(percentiles=[0.25, 0.75]).T.reset_index(names="field"),
        beeswarm.beeswarm(shap, explanations.patients(), identify=False),
        _where(subject),
    )


def shap_by_patient(explanations: Explanations, subject: Subject, chosen: pd.Series) -> Exhibit:
    shap = explanations.shap(subject)[chosen]
    return Exhibit(
        "shap",
        _MOVES,
        f"The further a point is from zero, the more that answer moved a patient’s score. Select one of the {len(shap)} "
        "to see their steps below.",
        shap.reset_index(),
        beeswarm.beeswarm(shap, explanations.patients()[chosen], identify=True),
        _where(subject),
    )


def patient(explanations: Explanations, subject: Subject, number: int) -> Exhibit:
    answers = explanations.patients().loc[number]
    own = explanations.shap(subject).loc[number].sort_values(key=abs, ascending=False)
    steps = {labelled(name, answers[name]): points for name, points in own.items()}
    return Exhibit(
        "waterfall",
        f"Patient {number}, recorded {'with' if answers['lung_cancer'] else 'without'} cancer",
        "From the survey’s mean, each answer adds or takes away points.",
        own.rename_axis("field").reset_index(name="points"),
        waterfall(explanations.of("shap", subject)["base"][0], steps, "Survey mean", "This patient"),
        _where(subject),
    )


def importance(explanations: Explanations, subject: Subject) -> list[Exhibit]:
    values, ranks, where = explanations.importance(subject), explanations.ranks(subject), _where(subject)
    permutation = explanations.of("permutation", subject).sort_values("value", ascending=False)
    agreement, age = explanations.agreement(subject), ranks.loc["age"]
    return [
        Exhibit(
            "permutation",
            "Permutation importance",
            "The AUC lost on held-out patients when one answer is shuffled, with 95% intervals.",
            permutation,
            dots(permutation.assign(field=permutation["field"].map(LABELS)), "field", "AUC lost"),
            where | {"protocol": "honest"},
        ),
        Exhibit(
            "importance",
            "Each answer’s rank, by five methods",
            f"1 is the most important. Impurity ranks age {age['impurity']:.0f} and SHAP ranks it {age['shap']:.0f}: "
            "age offers a tree dozens of places to split where an answer offers one, and impurity is measured on "
            "training rows, so it rewards splits that fit noise. Impurity and removal fit their own models.",
            values.reset_index(),
            heatmap(ranks.rename(index=LABELS, columns=METHODS), 0, reverse=True),
            where,
        ),
        Exhibit(
            "agreement",
            "How far the methods agree",
            "Spearman’s correlation between their rankings: 1 is the same order.",
            agreement.reset_index(),
            heatmap(agreement.rename(index=METHODS, columns=METHODS), signed=True),
            where,
        ),
        Exhibit(
            "importance_values",
            "The values",
            "SHAP is in points, impurity is a share, and the others are what the metric loses.",
            values.reset_index(),
            values[list(METHODS)].rename(index=LABELS, columns=METHODS).reset_index(),
            where,
        ),
    ]


def across_models(explanations: Explanations) -> Exhibit:
    ranks = explanations.rank_shifts()
    return Exhibit(
        "rank_shifts",
        "Each answer’s rank under every model",
        "By mean absolute SHAP value on the real patients; 1 is the most important. A row of one shade is a stable rank.",
        ranks.reset_index(),
        heatmap(ranks.rename(index=LABELS), 0, reverse=True),
    )


def dependence(explanations: Explanations, subject: Subject, field: str, colour: str) -> list[Exhibit]:
    """A site's is a table of groups."""
    shap, patients, where = explanations.shap(subject), explanations.patients(), _where(subject)
    content: Any = None
    if explanations.cohort.is_survey:
        reading = "Each point is one patient. Spread that follows the colour is an interaction."
        rows = patients[list({field, colour})].assign(shap=shap[field]).reset_index()
        content = beeswarm.dependence(shap, patients, field, colour)
    else:
        reading = f"The mean SHAP value for each answer or decade that {FEWEST_SHOWN} people share."
        groups = patients[field] // 10 * 10 if field == "age" else patients[field]
        rows = (
            shap[field].groupby(groups).agg(["mean", "size"]).query(f"size >= {FEWEST_SHOWN}").reset_index()
        )
    profiles = explanations.of("profiles", subject).query("field == @field")
    if field != "age":
        profiles = profiles.assign(value=[in_words(field, value).capitalize() for value in profiles["value"]])
    return [
        Exhibit("dependence", "SHAP dependence", reading, rows, content, where),
        shared.profiles(profiles, (LABELS[field], "Score, out of 100"), where),
    ]


def interactions(explanations: Explanations, subject: Subject) -> Exhibit:
    pairs, order = explanations.of("interactions", subject), explanations.cohort.names
    matrix = pairs.pivot(index="field", columns="other", values="points").reindex(
        index=order[:-1], columns=order[1:]
    )
    return Exhibit(
        "interactions",
        "Pairwise interactions",
        "How many points one answer’s effect changes by when the other is yes (male; the upper quartile of age). "
        "Most are negative because a score near 100 has little room to rise.",
        pairs,
        heatmap(matrix.rename(index=LABELS, columns=LABELS), 1, signed=True),
        _where(subject),
    )


def collinearity(explanations: Explanations) -> list[Exhibit]:
    factors, matrix = (
        vif(explanations.cohort).sort_values("vif", ascending=False),
        correlations(explanations.cohort),
    )
    shown = factors.assign(field=factors["field"].map(LABELS))
    return [
        Exhibit(
            "vif",
            "Variance inflation factors",
            f"A VIF over 5 or 10 signals collinearity; the largest standard one is {factors['vif'].max():.2f}. "
            "The stacking paper’s come from regressions without an intercept, on answers coded 1 and 2. "
            "Every such column is far from zero, so they measure that shared offset and not any overlap between answers.",
            factors,
            shown.set_axis(["Answer", "Standard VIF", "Uncentred VIF (the paper’s method)"], axis=1),
            digits=2,
        ),
        Exhibit(
            "correlations",
            "Correlations",
            "Pearson’s correlation between each pair of answers.",
            matrix.reset_index(names="field"),
            heatmap(matrix.rename(index=LABELS, columns=LABELS), signed=True),
        ),
    ]


def data(explanations: Explanations) -> list[Exhibit]:
    shares, ages, counts = explanations.frequencies(), explanations.ages(), explanations.counts()
    named = shares.assign(field=shares["field"].map(LABELS | {"sex": "Male"}))
    return [
        Exhibit(
            "frequencies",
            "Answers by outcome",
            "The more a pair of bars differs, the more that answer separates the outcomes.",
            shares,
            columns(named, "field", "share", ("", "Share answering yes"), "outcome", horizontal=True),
        ),
        Exhibit(
            "ages",
            "Ages",
            "The score says little at ages with few people.",
            ages,
            columns(ages, "age", "people", ("Age", "People"), "outcome"),
        ),
        Exhibit(
            "counts",
            f"The {explanations.cohort.noun}",
            "Rows that differ only in age may be copies of one person, so they always share a fold.",
            counts,
        ),
    ]
