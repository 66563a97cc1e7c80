"""Classification metrics for many weightings of the rows at once, which makes the bootstrap a product."""

import numpy as np
import pandas as pd

METRICS = {
    "accuracy": "Accuracy",
    "precision": "Precision",
    "recall": "Recall",
    "specificity": "Specificity",
    "f1": "F1",
    "mcc": "MCC",
    "kappa": "Kappa",
    "auc": "AUC",
    "brier": "Brier",
    "composite": "Composite",
    "average_precision": "Average precision",
    "log_loss": "Log-loss",
    "calibration_slope": "Calibration slope",
    "observed_expected": "Observed / expected",
}
LOWER_IS_BETTER = {"brier", "log_loss"}
#: These are best at 1, so they rank no models.
BEST_AT_ONE = {"calibration_slope", "observed_expected"}
#: The nine by which the paper's TOPSIS ranks.
PAPERS = tuple(METRICS)[:9]
_LEAST = 1e-7
#: Predictions whose log-odds differ by less than this are one constant, which has no slope.
_LEAST_SPREAD = 0.1
#: The columns of every `metrics.csv`.
COLUMNS = ["protocol", "variant", "model", "metric", "value", "low", "high"]
_COMPOSITE = ("accuracy", "precision", "recall", "f1", "mcc", "kappa", "auc")


def bootstrap_weights(groups: np.ndarray, seed: int = 0) -> np.ndarray:
    """Row weights (resamples + 1, rows). The first is the data as they are; the rest resample groups."""
    _, group = np.unique(groups, return_inverse=True)
    count, resamples = group.max() + 1, int(np.clip(5e6 // len(groups), 200, 1000))
    rng = np.random.default_rng(seed)
    draws = [np.bincount(rng.integers(count, size=count), minlength=count) for _ in range(resamples)]
    return np.array([np.ones(count), *draws])[:, group]


def interval(values: np.ndarray) -> dict[str, float]:
    """A statistic and its 95% interval, from its values under `bootstrap_weights`."""
    resampled = values[1:][np.isfinite(values[1:])]
    low, high = np.percentile(resampled, [2.5, 97.5]) if len(resampled) else (np.nan, np.nan)
    return {"value": float(values[0]), "low": float(low), "high": float(high)}


def ratio(numerator: np.ndarray, denominator: np.ndarray, otherwise: float = np.nan) -> np.ndarray:
    return np.divide(
        numerator, denominator, out=np.full(np.shape(numerator), otherwise), where=denominator > 0
    )


def confusion(y: np.ndarray, positive: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """True positives, false positives, false negatives and true negatives: (4, weightings).

    `positive` may be a share, for a row that is called positive in some repeats only.
    """
    cells = [y * positive, (1 - y) * positive, y * (1 - positive), (1 - y) * (1 - positive)]
    return np.array(cells, dtype=float) @ weights.T


def auc(y: np.ndarray, scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The area under the ROC curve for each weighting; ties count half."""
    negatives = np.flatnonzero(y == 0)
    negatives = negatives[np.argsort(scores[negatives])]
    below = np.pad(weights[:, negatives].cumsum(axis=1), ((0, 0), (1, 0)))
    left, right = (np.searchsorted(scores[negatives], scores[y == 1], side) for side in ("left", "right"))
    positives = weights[:, y == 1]
    wins = np.einsum("ij,ij->i", positives, below[:, left] + below[:, right]) / 2
    return ratio(wins, positives.sum(axis=1) * below[:, -1])


def average_precision(y: np.ndarray, scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
    order = np.argsort(-scores)
    called = weights[:, order].cumsum(axis=1)
    cases = order[y[order] == 1]
    found = weights[:, cases].cumsum(axis=1)
    # At a case's own score, every row that ties with it is called positive too.
    last_called, last_found = (
        np.searchsorted(-scores[rows], -scores[cases], "right") - 1 for rows in (order, cases)
    )
    precisions = ratio(found[:, last_found], called[:, last_called], 0.0)
    return ratio((weights[:, cases] * precisions).sum(axis=1), weights[:, cases].sum(axis=1))


def log_losses(y: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """For each row. A certainty counts as one in ten million from it, so that one mistake is not infinite."""
    return -np.log(np.where(y == 1, scores, 1 - scores).clip(_LEAST, 1 - _LEAST))


def log_odds(scores: np.ndarray) -> np.ndarray:
    clipped = scores.astype(float).clip(_LEAST, 1 - _LEAST)
    return np.log(clipped / (1 - clipped))


def logistic_fits(design: np.ndarray, y: np.ndarray, weights: np.ndarray, ridge: float = 1e-8) -> np.ndarray:
    """Coefficients (weightings, columns) of a logistic regression on `design` (rows, columns).

    The first weighting is fitted in full. Each other takes one Newton step from there, which is all that a
    resample needs.
    """
    width, own = design.shape[1], weights[0]
    coefficients, penalty = np.zeros(width), ridge * np.eye(width)

    def loss(candidate: np.ndarray) -> float:
        logits = design @ candidate
        return own @ (np.logaddexp(0, logits) - y * logits) + ridge * candidate @ candidate / 2

    for _ in range(50):
        fitted = np.exp(-np.logaddexp(0, -design @ coefficients))
        curvature = (design.T * (own * fitted * (1 - fitted))) @ design + penalty
        step = np.linalg.solve(curvature, design.T @ (own * (y - fitted)) - ridge * coefficients)
        if abs(step).max() < 1e-7:
            break
        before = loss(coefficients)
        while loss(coefficients + step) > before and abs(step).max() > 1e-7:
            step /= 2
        coefficients = coefficients + step
    gradients = (weights - own) @ (design * (y - fitted)[:, None])
    return coefficients + np.linalg.solve(curvature, gradients.T).T


def calibration_slope(y: np.ndarray, scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
    logits, used = log_odds(scores), weights[0] > 0
    if np.ptp(logits[used]) < _LEAST_SPREAD or np.ptp(y[used]) == 0:
        return np.full(len(weights), np.nan)
    return logistic_fits(np.column_stack([np.ones(len(y)), logits]), y, weights)[:, 1]


def classification(
    y: np.ndarray, scores: np.ndarray, weights: np.ndarray, threshold: float | np.ndarray = 0.5
) -> dict[str, np.ndarray]:
    """Every metric for each weighting. Scores (repeats, rows) are averaged. `threshold` may differ by row."""
    if scores.ndim == 2:
        repeats = [classification(y, repeat, weights, threshold) for repeat in scores]
        return {name: np.mean([repeat[name] for repeat in repeats], axis=0) for name in METRICS}
    tp, fp, fn, tn = confusion(y, (scores >= threshold).astype(float), weights)
    total, agreement = tp + fp + fn + tn, tp * tn - fp * fn
    values = {
        "accuracy": ratio(tp + tn, total),
        "precision": ratio(tp, tp + fp, 0.0),
        "recall": ratio(tp, tp + fn),
        "specificity": ratio(tn, tn + fp),
        "f1": ratio(2 * tp, 2 * tp + fp + fn, 0.0),
        "mcc": ratio(agreement, np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)), 0.0),
        "kappa": ratio(2 * agreement, (tp + fp) * (fp + tn) + (tp + fn) * (fn + tn)),
        "auc": auc(y, scores, weights),
        "brier": ratio(weights @ (scores - y) ** 2, total),
    }
    return values | {
        "composite": np.mean([values[name] for name in _COMPOSITE], axis=0),
        "average_precision": average_precision(y, scores, weights),
        "log_loss": ratio(weights @ log_losses(y, scores), total),
        "calibration_slope": calibration_slope(y, scores, weights),
        "observed_expected": ratio(weights @ y, weights @ scores),
    }


def regression(y: np.ndarray, predictions: np.ndarray, weights: np.ndarray) -> dict[str, np.ndarray]:
    """MAE, RMSE and R² for each weighting."""
    errors, total = predictions - y, weights.sum(axis=1)
    mae, mse, mean, square = (ratio(weights @ values, total) for values in (abs(errors), errors**2, y, y**2))
    return {"mae": mae, "rmse": np.sqrt(mse), "r2": 1 - ratio(mse, square - mean**2)}


def with_intervals(by_model: dict[str, dict[str, np.ndarray]]) -> pd.DataFrame:
    """A long table (model, metric, value, low, high) from each metric's bootstrap values."""
    return pd.DataFrame(
        {"model": model, "metric": metric} | interval(values)
        for model, metrics in by_model.items()
        for metric, values in metrics.items()
    )
