"""A card's comparisons in sentences."""

from lungrisk.research.card import LABELS, CardTables
from lungrisk.scoring.published import PUBLISHED


def _interval(value: float, low: float, high: float) -> str:
    return f"{value:+.3f} ({low:+.3f} to {high:+.3f})".replace("-", "−")


def verdicts(tables: CardTables) -> list[str]:
    """How the stack does, and whether it beats logistic regression and each published model."""
    auc, low, high = tables.metric("auc")[["value", "low", "high"]].iloc[0]
    sentences = [f"Cross-validated, its AUC is {auc:.3f} ({low:.3f} to {high:.3f})."]
    differences = tables.differences.set_index(["model", "metric"])[["value", "low", "high"]]
    rows = tables.differences.groupby("model")["rows"].first()
    for model in (name for name in (*PUBLISHED, "lr") if name in differences.index):
        # A published model's level is that of its own cohort, so only ranking compares fairly.
        gain = differences.loc[model, "auc"]
        verdict = (
            "beats"
            if gain["low"] > 0
            else "is worse than"
            if gain["high"] < 0
            else "cannot be told apart from"
        )
        other = LABELS[model].replace("The", "the").replace("Logistic", "plain logistic")
        where = f", on the {rows[model]:,} rows that have its inputs" if rows[model] < rows.max() else ""
        sentences.append(
            f"**The stack {verdict} {other}:** the difference in AUC is {_interval(*gain)}{where}."
        )
    return sentences
