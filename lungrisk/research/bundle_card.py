"""A bundle's own card. A table bundle's is computed from its rows, and a tree bundle's is stored."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from lungrisk.cohorts.nlst import SOURCE
from lungrisk.learning import metrics
from lungrisk.patients.schema import Feature
from lungrisk.research.card import Card, CardTables
from lungrisk.research.subgroups import held_out_bands, usual_subgroups
from lungrisk.scoring.bundle import Bundle, TableBundle, nodule_bundle

BLANKS = "A blank sets a flag, and a blank number or answer also takes the training median."
_COMPARED = ("monotone", "lr", "stacking", "always_cancer")


def card_of(bundle: TableBundle) -> Card:
    cohort, scores = bundle.cohort, {name: bundle.out_of_fold[name] for name in _COMPARED}
    bands = held_out_bands(cohort.y, scores[bundle.model.name], cohort.groups)
    members = usual_subgroups(cohort.answers)
    return Card(cohort.y, scores, cohort.groups, bands=bands, members=members)


@lru_cache(maxsize=2)
def _computed(bundle: TableBundle) -> CardTables:
    return card_of(bundle).tables("honest")


def card_tables(bundle: Bundle) -> CardTables:
    return _computed(bundle) if isinstance(bundle, TableBundle) else CardTables.stored_in(bundle.archive)


def members_of(bundle: Bundle) -> pd.DataFrame:
    """Each member's weight in the stack, and how it does alone, out of fold."""
    if not isinstance(bundle, TableBundle):
        return bundle.archive.table("members")
    once = np.ones((1, bundle.people))
    alone = {
        name: metrics.classification(bundle.cohort.y, bundle.out_of_fold[name], once)
        for name in bundle.weights
    }
    return pd.DataFrame(
        {"member": name, "weight": weight, "auc": alone[name]["auc"][0], "brier": alone[name]["brier"][0]}
        for name, weight in bundle.weights.items()
    )


def is_nodule_stack(bundle: Bundle) -> bool:
    return bundle.model.is_probability and bundle.version == nodule_bundle().version


def limits(bundle: Bundle) -> list[str]:
    """Paragraphs on what it was made from."""
    meta = bundle.archive.meta
    made_of = f"{bundle.people:,} rows, of which {bundle.cases:,} ({bundle.cases / bundle.people:.1%}) have lung cancer."
    if is_nodule_stack(bundle):
        return [
            f"{made_of} They are scans of {meta['patients']:,} people in the National Lung Screening Trial ({SOURCE}), and "
            "the outcome is a diagnosis in that study year or the next. It is the person’s, not the nodule’s, and no record "
            "counts as no cancer.",
            "It has been tested only within its own trial, which favours it over Brock’s model. The tables have no "
            "pack-years, family history or emphysema, so that model is judged without the last two. The stack’s settings "
            "were developed on these scans, so its figures lean slightly high.",
        ]
    if not isinstance(bundle, TableBundle):
        return [
            f"{made_of} They are of {meta['patients']:,} patients, with {meta['events_per_feature']:.1f} events for each "
            "feature or level.",
            "Its risks hold only for patients who are chosen, and followed, as these were. If cases were sampled more "
            "often than others, the risks are too high.",
        ]
    about_the_survey = (
        " It is a public Kaggle data set (CC0, contributed by staceyinrobert). How its people were recruited, how the "
        "questions were worded and how cancer was confirmed are undocumented, and many rows look like copies with a new age."
    )
    return [
        made_of + (about_the_survey if bundle.cohort.is_survey else ""),
        "The score is calibrated to that mix, so it is no one’s chance of cancer elsewhere. The members’ settings were "
        "chosen with the public survey in view, so its figures there lean slightly high. Ethnicity and deprivation are not "
        "among its inputs, and fairness across them is unknown.",
    ]


class Method(NamedTuple):
    """In sentences, which may hold a user's labels."""

    constraints: list[str]
    validation: str
    blanks: str
    threshold: str


def _constraints(features: tuple[Feature, ...]) -> list[str]:
    found = [
        f"More of these {words} the risk: {names}."
        for words, sign in (("never lowers", 1), ("never raises", -1))
        if (names := ", ".join(feature.label for feature in features if feature.direction == sign))
    ]
    for feature in features:
        if feature.level_directions:
            marked = list(zip(feature.levels, feature.level_directions, strict=True))
            higher, lower = (" or ".join(level for level, own in marked if own == sign) for sign in (1, -1))
            found.append(f"{feature.label}: {higher} never gives a lower risk than {lower}.")
    return found


def how_it_was_made(bundle: Bundle) -> Method:
    meta = bundle.archive.meta
    bands = "The middle band starts at {:.3g} and the higher at {:.3g}, out of 100.".format(*bundle.cuts)
    if not isinstance(bundle, TableBundle):
        return Method(
            _constraints(bundle.model.features),
            f"It is evaluated by {meta['folds']}-fold cross-validation. One patient’s rows share a fold, and the filling "
            "of blanks, the members and their weights see training rows only.",
            BLANKS,
            f"It gives a probability, and its threshold is the cohort’s prevalence, {meta['threshold']:.1%}. {bands}",
        )
    return Method(
        ["No “yes” and no added year can lower the score. Sex is unconstrained."],
        f"It is evaluated by {meta['folds']}-fold cross-validation, repeated {len(meta['fold_seeds'])} times. Rows that "
        "agree in everything but age share a fold, and the meta-learner sees training rows only.",
        "Unknown answers are averaged over the training cohort.",
        f"It gives a score and not a probability, and its threshold is the paper’s, one half. {bands}",
    )
