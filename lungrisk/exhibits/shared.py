"""The exhibits that several kinds of result have."""

from collections.abc import Mapping

import pandas as pd

from lungrisk.exhibits.exhibit import Exhibit
from lungrisk.exhibits.figures.common import lines

Where = Mapping[str, str]


def table_one(rows: pd.DataFrame) -> Exhibit:
    reading = (
        "By outcome. A share is of those who answered." if "cancer" in rows else "The rows that were studied."
    )
    return Exhibit("table_one", "Table 1", reading, rows)


def missing(rows: pd.DataFrame) -> Exhibit:
    reading = "No row is dropped for a blank. Each fit fills it in from its own training rows, and can learn from its being blank."
    return Exhibit("missing", "Missing values", reading, rows)


def profiles(rows: pd.DataFrame, titles: tuple[str, str], where: Where) -> Exhibit:
    kinds = {"partial": "Partial dependence", "local": "Local dependence", "accumulated": "Accumulated local"}
    long = rows.rename(columns=kinds).melt("value", list(kinds.values()), "profile", "prediction")
    return Exhibit(
        "profiles",
        f"Profiles: {titles[0]}",
        "Partial dependence sets this input for everyone. Local dependence averages over those who have that value, "
        "so it includes what goes with it. Accumulated local effects leave that out without inventing unlikely rows.",
        rows,
        lines(long, "value", "prediction", titles, "profile", "lines+markers" if len(rows) < 8 else "lines"),
        where,
    )


def curves(
    points: pd.DataFrame, named: pd.DataFrame, by: str, where: Where, caveat: str = ""
) -> list[Exhibit]:
    """ROC and precision-recall curves, a line for each value of `by`. `named` is `points` with those in words."""
    roc = lines(named, "false_positive_rate", "recall", ("False positive rate", "Recall"), by, diagonal=True)
    precision = lines(named, "recall", "precision", ("Recall", "Precision"), by)
    return [
        Exhibit(
            "roc", "ROC curves", "The nearer the top left corner, the better.", points, roc, where, caveat
        ),
        Exhibit(
            "precision_recall",
            "Precision and recall",
            "The nearer the top right corner, the better.",
            points,
            precision,
            where,
            caveat,
        ),
    ]
