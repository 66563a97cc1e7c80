"""How well a model does, on its own cohort or on another."""

from typing import Any

import pandas as pd

from lungrisk.cohorts.describing import FEWEST_SHOWN
from lungrisk.exhibits.exhibit import Exhibit, with_interval
from lungrisk.exhibits.figures import common
from lungrisk.exhibits.figures.common import dots, lines
from lungrisk.learning.learners import TREE_LEARNERS
from lungrisk.learning.metrics import METRICS
from lungrisk.research.card import CONSTANTS, LABELS, CardTables

_HEADLINE = (
    "auc", "average_precision", "log_loss", "brier", "calibration_slope", "observed_expected", "recall", "specificity",
)  # fmt: skip
#: The thresholds, out of 100, that a rare outcome's decision curve shows at least.
_LEAST_RANGE = 10
MEMBERS = LABELS | {learner.name: learner.label for learner in TREE_LEARNERS}


def _named(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(model=rows["model"].map(LABELS))


def _exhibit(
    tables: CardTables, name: str, title: str, reading: str, rows: pd.DataFrame, content: Any
) -> Exhibit:
    where = {"model": tables.subject, "variant": "actual", "protocol": tables.metrics["protocol"][0]}
    if "model" in rows:
        del where["model"]
        name = f"{name}-{tables.subject}"
    return Exhibit(name, title, reading, rows, content, where)


def metrics(tables: CardTables, title: str) -> Exhibit:
    named = _named(tables.metrics)
    cells = named.assign(cell=with_interval(named)).pivot(index="metric", columns="model", values="cell")
    shown = cells.loc[[name for name in _HEADLINE if name in cells.index], named["model"].unique()]
    reading = (
        "With 95% intervals. Lower is better for log-loss and Brier, and 1 is best for the slope and observed / "
        "expected. Recall and specificity are at each model’s own threshold."
    )
    return _exhibit(
        tables, "metrics", title, reading, tables.metrics, shown.rename(index=METRICS).reset_index()
    )


def aucs(tables: CardTables, reading: str) -> Exhibit:
    rows = tables.metrics.query(f"metric == 'auc' and model not in {list(CONSTANTS)}").sort_values(
        "value", ascending=False
    )
    figure = dots(_named(rows), "model", "AUC, with its 95% interval; 0.5 is a coin toss", each=60, digits=2)
    return _exhibit(tables, "auc", "How well each ranks people", reading, rows, figure)


def roc(tables: CardTables) -> Exhibit:
    curves = _named(tables.roc[~tables.roc["model"].isin(CONSTANTS)])
    figure = lines(
        curves, "false_positive_rate", "recall", ("1 − specificity", "Sensitivity"), "model", diagonal=True
    )
    return _exhibit(
        tables,
        "roc",
        "ROC curves",
        "The nearer the top left corner, the better it ranks.",
        tables.roc,
        figure,
    )


def calibration(tables: CardTables) -> Exhibit:
    parts = {
        "In groups": tables.calibration.rename(columns={"mean_score": "score"}),
        "Smooth": tables.calibration_curve,
    }
    points = pd.concat(parts, names=["line", None]).reset_index(level=0)
    scaled = points.assign(**{column: 100 * points[column] for column in ("value", "low", "high")})
    unit = "Score" if tables.subject == "monotone" else "Predicted risk"
    figure = lines(
        scaled, "score", "value", (f"{unit}, out of 100", "With cancer, out of 100"), "line", diagonal=True
    )
    reading = "On the dotted line, it matches how many had cancer. Bars are 95% intervals."
    return _exhibit(tables, "calibration", "Calibration", reading, points, figure)


def prevalence(tables: CardTables) -> float:
    return tables.calibration["with_cancer"].sum() / tables.calibration["people"].sum()


def decision_curve(tables: CardTables) -> Exhibit:
    top, rows = prevalence(tables), tables.decision_curve
    shown = _named(rows[rows["threshold"] <= max(_LEAST_RANGE, 600 * top)])
    titles = ("Threshold, out of 100", "Net benefit")
    return _exhibit(
        tables,
        "decision_curve",
        "Decision curve",
        "A model helps among these people only where its line is above both zero (acting for no one) and "
        "always “cancer” (acting for everyone). NICE’s threshold is 3. Bars are 95% intervals.",
        rows,
        lines(shown, "threshold", "value", titles, "model", y_range=(-0.1 * top, 1.1 * top)),
    )


def usual_threshold(tables: CardTables, own: float | None = None) -> float:
    """Out of 100: the nearest that the card has to the model's `own`, or else the paper's or, for a rare outcome, NICE's."""
    wanted = 100 * own if own else 50 if prevalence(tables) > 0.2 else 3
    return min(tables.thresholds["threshold"].tolist(), key=lambda threshold: abs(threshold - wanted))


def at_threshold(tables: CardTables, points: float) -> list[Exhibit]:
    rows = tables.thresholds[tables.thresholds["threshold"] == points].reset_index(drop=True)
    rates, counts = rows[:4], rows[4:]
    return [
        _exhibit(
            tables,
            "thresholds",
            f"At a threshold of {points:g}",
            "With 95% intervals. No threshold makes it a test for cancer.",
            tables.thresholds,
            pd.DataFrame([with_interval(rates, 2)], columns=rates["metric"]),
        ),
        _exhibit(
            tables,
            "confusion",
            "Confusion matrix",
            "Rows, averaged over any repeats of the cross-validation.",
            counts,
            common.confusion(counts["value"].to_numpy()),
        ),
    ]


def _large(groups: pd.DataFrame) -> pd.DataFrame:
    """A few people's figures would show their outcomes."""
    return groups if groups.empty else groups[groups["people"] >= FEWEST_SHOWN]


def groups(tables: CardTables) -> list[Exhibit]:
    """The subgroups and the bands, where the card has them."""
    found = []
    if not (rows := _large(tables.subgroups)).empty:
        figure = dots(rows[rows["metric"] == "auc"], "group", "AUC", each=40, digits=2)
        reading = "With 95% intervals, which are wide where a group has few people of one outcome."
        cells = rows.assign(cell=with_interval(rows, 2), rows=rows["people"]).pivot_table(
            "cell", ["group", "rows", "with_cancer"], "metric", "first", sort=False
        )
        shown = cells.rename(columns=METRICS).reset_index()
        found += [
            _exhibit(tables, "subgroup_auc", "AUC by subgroup", reading, rows, figure),
            _exhibit(
                tables, "subgroups", "Results by subgroup", "At the model’s own threshold.", rows, shown
            ),
        ]
    if not (bands := _large(tables.bands)).empty:
        counts = bands[["people", "with_cancer"]].round().astype(int).rename(columns={"people": "rows"})
        reading = (
            "The bands start where the scores give 95% sensitivity and 90% specificity. No one here was banded by "
            "cuts that their own score helped to choose."
        )
        shown = bands[["band"]].join(counts).assign(share_with_cancer=with_interval(bands))
        found.append(_exhibit(tables, "bands", "What each band held", reading, bands, shown))
    return found


def members(tables: CardTables, rows: pd.DataFrame) -> Exhibit:
    reading = (
        "The stack is a logistic function of its members, with these weights. A member at zero adds nothing to the "
        "others. Each one’s figures are its own, out of fold."
    )
    shown = rows.assign(member=rows["member"].map(MEMBERS)).rename(columns=METRICS)
    return _exhibit(tables, "members", "The members", reading, rows, shown)


def differences(tables: CardTables) -> Exhibit:
    rows = tables.differences
    cells = (
        _named(rows).assign(cell=with_interval(rows)).pivot(index="model", columns="metric", values="cell")
    )
    reading = "On the same patients. An interval that spans zero shows no difference."
    title = f"{LABELS[tables.subject]} minus each baseline"
    return _exhibit(tables, "differences", title, reading, rows, cells.rename(columns=METRICS).reset_index())
