"""A card's comparisons in sentences."""

from lungrisk.research.card import LABELS, CardTables
from lungrisk.scoring.published import PUBLISHED

#: What a stack is judged against.
BASELINES = (*PUBLISHED, "lr", "trees_lr")
_NAMES = ("Brock", "PLCO", "FPA")


def in_a_sentence(label: str) -> str:
    if label == LABELS["lr"]:
        return "plain logistic regression"
    return label if label.startswith(_NAMES) else label[0].lower() + label[1:]


def _interval(value: float, low: float, high: float) -> str:
    return f"{value:+.3f} ({low:+.3f} to {high:+.3f})".replace("-", "−")


def _verdict(other: str, low: float, high: float) -> str:
    words = "beats" if low > 0 else "is worse than" if high < 0 else "cannot be told apart from"
    words = "barely beats" if 0 < low < 0.0005 else words
    return f"{words} {in_a_sentence(other)}"


def against(other: str, value: float, low: float, high: float) -> str:
    """A difference from the model with this label, as the end of a sentence."""
    return f"{_verdict(other, low, high)}, {_interval(value, low, high)}"


def verdicts(tables: CardTables) -> list[str]:
    """How the stack does, and whether it beats logistic regression and each published model."""
    auc, low, high = tables.metric("auc")[["value", "low", "high"]].iloc[0]
    sentences = [f"Cross-validated, its AUC is {auc:.3f} ({low:.3f} to {high:.3f})."]
    differences = tables.differences.set_index(["model", "metric"])[["value", "low", "high"]]
    rows = tables.differences.groupby("model")["rows"].first()
    for model in (name for name in BASELINES if name in differences.index):
        # A published model's level is that of its own cohort, so only ranking compares fairly.
        gain, low, high = differences.loc[model, "auc"]
        where = f", on the {rows[model]:,} rows that have its inputs" if rows[model] < rows.max() else ""
        sentences.append(
            f"**The stack {_verdict(LABELS[model], low, high)}:** the difference in AUC is "
            f"{_interval(gain, low, high)}{where}."
        )
    return sentences
