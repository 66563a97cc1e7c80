"""A bundle's performance on a cohort that it was not trained on."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lungrisk.archive import Archive, pack
from lungrisk.errors import LungRiskError
from lungrisk.patients.labelled import Labelled
from lungrisk.patients.questions import AGE_COLUMN, SURVEY
from lungrisk.research.card import AGE, CHANCE, SCORE, Card
from lungrisk.scoring.bundle import VALIDATION_KIND, Bundle
from lungrisk.scoring.chance import chance
from lungrisk.scoring.table import cells_of

_FEWEST = 5


class External(NamedTuple):
    card: Card
    #: The file's rows that repeat a training row in all fifteen answers.
    repeats: np.ndarray
    bundle: Bundle

    @property
    def warning(self) -> str:
        if not len(self.repeats):
            return ""
        rows = ", ".join(map(str, self.repeats[:8])) + ", …" * (len(self.repeats) > 8)
        return (
            f"{len(self.repeats):,} of {len(self.card.cohort):,} rows repeat a row of the training "
            f"{self.bundle.cohort.noun} in every answer (rows {rows}). If they are the same people, the figures are too high."
        )

    def archive(self, name: str, note: str) -> Archive:
        """The figures alone, with no patient's row, to be stored beside the bundle."""
        cohort = self.card.cohort
        meta = {
            "name": name,
            "note": note,
            "model": self.bundle.version,
            "people": len(cohort),
            "cases": int(cohort.y.sum()),
            "answered": [
                n for n, column in zip(SURVEY, cohort.X.T, strict=True) if not np.isnan(column).all()
            ],
            "repeats": len(self.repeats),
            "auc": self.card.auc()["value"].item(),
            "age_auc": self.card.auc(AGE)["value"].item(),
            "chance_auc": self.card.auc(CHANCE)["value"].item(),
            "mean_score": 100 * self.card.scores[SCORE].mean(),
        }
        return Archive(VALIDATION_KIND, meta, tables=pack(self.card.all_tables("external")))

    @property
    def repeats_table(self) -> pd.DataFrame:
        return pd.DataFrame({"row": self.repeats})


def validate(bundle: Bundle, file: Labelled) -> External:
    cohort = file.cohort
    if (counts := np.bincount(cohort.y, minlength=2)).min() < _FEWEST:
        raise LungRiskError(
            f"Validation needs at least {_FEWEST} people with lung cancer and {_FEWEST} without, "
            f"and there are {counts[1]} and {counts[0]}. {file.warning}".strip()
        )
    scored = bundle.score(cohort.X)
    scores = {
        SCORE: scored.score[None] / 100,
        CHANCE: chance(file.answers).estimate[None],
        "always_cancer": np.ones((1, len(cohort))),
    }
    repeats = np.isin(cells_of(cohort.X), bundle.table.background_cells[0]) & ~np.isnan(cohort.X).any(axis=1)
    card = Card(cohort, scores, scored.band[None], np.arange(len(cohort)), {AGE: cohort.X[:, AGE_COLUMN]})
    return External(card, file.rows[repeats], bundle)
