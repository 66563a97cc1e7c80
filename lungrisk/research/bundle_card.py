"""A bundle's own card. A table bundle's is computed from its rows, and a tree bundle's is stored."""

from functools import lru_cache

import numpy as np
import pandas as pd

from lungrisk.learning import metrics
from lungrisk.research.card import Card, CardTables
from lungrisk.research.subgroups import held_out_bands, usual_subgroups
from lungrisk.scoring.bundle import Bundle, TableBundle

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
