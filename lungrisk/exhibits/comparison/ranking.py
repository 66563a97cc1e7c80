"""How well every model does, and what leakage adds."""

import pandas as pd

from lungrisk.exhibits.comparison.view import View, caveat, named
from lungrisk.exhibits.exhibit import Exhibit, with_interval
from lungrisk.exhibits.figures.ranking import side_by_side, steps
from lungrisk.learning.metrics import BEST_AT_ONE, LOWER_IS_BETTER, METRICS
from lungrisk.research import tables
from lungrisk.research.run import Run


def _best_first(values: pd.Series, metric: str) -> pd.Index:
    distance = abs(values - 1) if metric in BEST_AT_ONE else values if metric in LOWER_IS_BETTER else -values
    return distance.sort_values(kind="stable").index


def _scored_on(protocol: str) -> str:
    return (
        "Predictions are pooled over the folds"
        if protocol == "honest"
        else "They are scored on the test part"
    )


def variants(run: Run, protocol: str, metric: str) -> list[Exhibit]:
    """A chart and a table of every model on every variant, in the order of the first variant."""
    rows, first = run.table("metrics", protocol=protocol, metric=metric), run.settings.variants[0]
    wide = rows.pivot(index="model", columns="variant", values="value")
    order = _best_first(wide[first], metric)
    rows = rows.set_index("model").loc[order].reset_index().assign(metric=metric)
    shown, label, where = named(run, rows), METRICS[metric], {"protocol": protocol}
    cells = shown.assign(cell=with_interval(rows)).pivot_table(
        "cell", "model", "variant", "first", sort=False
    )
    return [
        Exhibit(
            f"variants_{metric}",
            f"{label} on each variant",
            f"The best on the {first} data is on the left, with 95% intervals. {_scored_on(protocol)}.",
            rows,
            side_by_side(shown, "model", "variant", label),
            where,
            caveat(run, protocol),
        ),
        Exhibit(
            f"variants_table_{metric}",
            f"{label}: the figures",
            "With 95% intervals. Balanced and upsampled are the actual data with SMOTE’s rows added.",
            rows,
            cells.reset_index(),
            where,
            caveat(run, protocol),
        ),
    ]


def leaderboard(view: View, metric: str) -> Exhibit:
    board = tables.leaderboard(view.run, view.protocol, view.variant)
    board = board.loc[_best_first(board[metric], metric)]
    cells = {METRICS[name]: with_interval(board, prefix=name) for name in (metric, *view.run.metric_names)}
    ranks = {
        "TOPSIS rank": board["topsis_rank"],
        "TOPSIS": board["topsis"],
        "Fit time (s)": board["fit_seconds"],
    }
    return view.exhibit(
        "leaderboard",
        f"Every metric, on the {view.variant} data",
        f"In order of the first column. {_scored_on(view.protocol)}. The composite is the paper’s mean of seven metrics; "
        "TOPSIS ranks by closeness to the best of those, specificity and Brier.",
        board,
        named(view.run, board[["model"]]).assign(**cells, **ranks),
    )


def leakage(run: Run, model: str, variant: str | None = None) -> list[Exhibit]:
    """A chart and a table, of one variant or of all."""
    rows, where = tables.leakage(run, model), {"model": model}
    labels = rows["source"] + ": " + rows["step"]
    if variant:
        rows, where = rows[rows["variant"] == variant], where | {"variant": variant}
    else:
        labels = rows["variant"].str.capitalize() + " · " + labels
    kinds = rows["protocol"].map({"honest": "Honest", "reported": "The paper’s figure"}).fillna("Optimistic")
    is_real = (rows["variant"] == "actual") | rows["protocol"].isin(["honest", "split_first"])
    share = run.cases / run.rows
    guess = f"Always “{'cancer' if share > 0.5 else 'no cancer'}”", max(share, 1 - share)
    reading = (
        "Only an honest bar scores real patients whose near-copies the model has not seen."
        if "honest" in run.settings.protocols
        else "Every bar here is optimistic: this run has no honest protocol."
    )
    reading += "" if len(run.settings.protocols) == 3 else " Run all three protocols to see every step."
    return [
        Exhibit(
            "leakage",
            "What leakage adds to accuracy",
            reading,
            rows,
            steps(rows.assign(label=labels, kind=kinds, is_real=is_real), "Accuracy", guess),
            where,
        ),
        Exhibit(
            "leakage_table",
            f"Leakage: {run.labels[model]}",
            "Ours have 95% intervals. The paper’s are labelled with the protocol that it states.",
            rows,
            rows[["variant", "source", "step"]].assign(accuracy=with_interval(rows, 4)),
            where,
        ),
    ]
