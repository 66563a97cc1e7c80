"""Running the county study. Its result holds what was computed, and none of the table's own values."""

from dataclasses import asdict
from functools import cache
from typing import Any

import pandas as pd

from lungrisk import extras
from lungrisk.archive import Archive, pack, versions
from lungrisk.cache import cached
from lungrisk.county.models import BASE_LEARNERS, Settings
from lungrisk.county.table import fingerprint
from lungrisk.errors import LungRiskError
from lungrisk.paths import MODELS
from lungrisk.progress import Progress, part, silent

KIND = "county study"
FILE_NAME = "county.zip"
#: The paper's test R² for its stack of all sub-models.
REPORTED_R2 = 0.61


@cache
def shipped_study() -> Archive:
    return Archive.load(MODELS / FILE_NAME, KIND, "`lungrisk county` writes one.")


def run_study(
    table: pd.DataFrame, settings: Settings, fresh: bool = False, progress: Progress = silent
) -> Archive:
    """Only a study of the published table is cached on disk. `meta["notes"]` has anything to tell the user."""
    extras.require("county")
    meta = {
        "settings": asdict(settings),
        "data_sha256": fingerprint(table),
        "versions": versions("esda", "spreg", "mgwr"),
        "counties": len(table),
    }
    notes: list[str] = []

    def compute() -> Archive:
        return _study(table, settings, meta, progress)

    public = (MODELS / FILE_NAME).exists() and meta["data_sha256"] == shipped_study().meta["data_sha256"]
    study = cached(KIND, meta, compute, notes, fresh) if public else compute()
    study.meta["notes"] = notes
    return study


def _study(table: pd.DataFrame, settings: Settings, meta: dict, progress: Progress) -> Archive:
    # Imported here, so that a cached study opens without them.
    from lungrisk.county.evaluation import evaluate
    from lungrisk.county.explanations import explain
    from lungrisk.county.exploration import associations, hot_spots, table_one
    from lungrisk.learning.fits import FitFailed
    from lungrisk.learning.folds import FINAL

    progress(0, "Finding hot spots and clusters")
    spots = hot_spots(table)
    factors, clusters = associations(table, settings.seed)
    try:
        tables, first, tested = evaluate(table, spots["bin"].to_numpy(), settings, part(progress, 0.05, 0.8))
    except FitFailed as error:
        raise LungRiskError(str(error)) from None
    explained = [
        m
        for m in first.models
        if m.name == "stacking" or (m.members[0] in BASE_LEARNERS and len(m.members) == 1)
    ]
    models: dict[str, Any] = {
        m.name: first.recipe(m, FINAL).pruned().train(first.problem, FINAL) for m in explained
    }
    tables |= explain(models, table, tested, settings.seed, part(progress, 0.8, 1))
    tables |= {
        "hot_spots": spots.round(3).reset_index(),
        "associations": factors,
        "table_one": table_one(table),
        "clusters": clusters.reset_index(),
    }
    return Archive(
        KIND, meta | {"labels": {model.name: model.label for model in first.models}}, tables=pack(tables)
    )
