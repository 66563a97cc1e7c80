"""Merging a fitted stack's members into one `Ensemble` over the schema's own features."""

import json
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lungrisk.learning.encoding import BLANK, Encoder
from lungrisk.learning.estimators import AdditiveLogistic, Published
from lungrisk.learning.validation import Predictor
from lungrisk.patients.schema import Feature
from lungrisk.scoring.trees.ensemble import DEPTH, Ensemble

#: An encoded column, a threshold, and whether the path takes the values above it.
Split = tuple[int, float, bool]
Leaves = Iterator[tuple[tuple[Split, ...], float]]


class _Condition(NamedTuple):
    column: int
    low: float = -np.inf
    high: float = np.inf
    levels: int = -1
    blank: bool = True

    @property
    def is_empty(self) -> bool:
        return not self.blank and (self.low >= self.high or self.levels == 0)


def _at_most(threshold: float) -> float:
    """The highest 32-bit number that is at most this."""
    single = np.float32(threshold)
    return float(single if float(single) <= threshold else np.nextafter(single, np.float32(-np.inf)))


def _walk(
    left: Sequence[int],
    right: Sequence[int],
    columns: Sequence[int],
    thresholds: Sequence[float],
    values: Sequence[float],
) -> Leaves:
    nodes: list[tuple[int, tuple[Split, ...]]] = [(0, ())]
    while nodes:
        node, path = nodes.pop()
        if left[node] < 0:
            yield path, float(values[node])
        else:
            for child, above in ((left[node], False), (right[node], True)):
                nodes.append((child, (*path, (int(columns[node]), thresholds[node], above))))


def _forest_leaves(forest: Any) -> Leaves:
    for tree in (estimator.tree_ for estimator in forest.estimators_):
        shares = tree.value[:, 0, 1] / len(forest.estimators_)
        yield from _walk(
            tree.children_left, tree.children_right, tree.feature, list(map(_at_most, tree.threshold)), shares
        )


def _xgboost_leaves(model: Any) -> Leaves:
    learner = json.loads(model.get_booster().save_raw("json"))["learner"]
    start = float(learner["learner_model_param"]["base_score"].strip("[]"))
    yield (), float(np.log(start / (1 - start)))
    for tree in learner["gradient_booster"]["model"]["trees"]:
        # It goes left below a threshold, and keeps a leaf's value in the same list.
        numbers = np.array(tree["split_conditions"], np.float32)
        below = np.nextafter(numbers, np.float32(-np.inf)).tolist()
        yield from _walk(
            tree["left_children"], tree["right_children"], tree["split_indices"], below, numbers.tolist()
        )


def _catboost_leaves(model: Any) -> Leaves:
    # Its only public export is to a file. The file holds the model, and no patient.
    with tempfile.TemporaryDirectory() as folder:
        model.save_model(str(path := Path(folder, "trees.json")), "json")
        stored = json.loads(path.read_text())
    scale, (bias,) = stored["scale_and_bias"]
    yield (), bias
    for tree in stored["oblivious_trees"]:
        splits = [
            (split["float_feature_index"], float(np.float32(split["border"])))
            for split in tree["splits"] or []
        ]
        for leaf, value in enumerate(tree["leaf_values"]):
            yield (
                tuple((*split, bool(leaf >> depth & 1)) for depth, split in enumerate(splits)),
                scale * value,
            )


_READERS = {"CatBoostClassifier": _catboost_leaves, "XGBClassifier": _xgboost_leaves}


def _conditions(path: Sequence[Split], encoder: Encoder) -> tuple[_Condition, ...]:
    """A path's splits on encoded columns, as one condition for each feature."""
    found: dict[int, _Condition] = {}
    for position, threshold, above in path:
        source, level, _, _ = encoder.columns_[position]
        feature = encoder.features[source]
        everything = (1 << len(feature.levels)) - 1 if feature.kind == "category" else -1
        c = found.get(source) or _Condition(source, levels=everything)

        def goes(value: float, threshold: float = threshold, above: bool = above) -> bool:
            return (value > threshold) == above

        if level is None:
            c = c._replace(low=max(c.low, threshold)) if above else c._replace(high=min(c.high, threshold))
            c = c._replace(blank=c.blank and goes(float(np.float32(encoder.fills_[source]))))
        elif level == BLANK:
            c = c._replace(blank=c.blank and goes(1))
            if not goes(0):
                c = c._replace(levels=0) if everything > 0 else c._replace(low=np.inf)
        else:
            allowed = (1 << level if goes(1) else 0) | (everything ^ 1 << level if goes(0) else 0)
            c = c._replace(levels=c.levels & allowed, blank=c.blank and goes(0))
        found[source] = c
    return tuple(sorted(found.values()))


def merged(stack: Predictor, inputs: Sequence[Feature]) -> Ensemble:
    """`inputs` are the features and then the published models."""
    leaves: dict[tuple[_Condition, ...], float] = defaultdict(float)
    curves: list[tuple[np.ndarray, np.ndarray, float]] = [(np.zeros(1), np.zeros(1), 0.0)] * len(inputs)
    leaves[()] = float(stack.blend.intercept)
    for pipeline, weight in zip(stack.pipelines, stack.blend.weights.tolist(), strict=True):
        estimator = pipeline[-1]
        if not weight:
            continue
        if isinstance(estimator, Published):
            ends = np.array([-20.0, 20.0])
            curves[estimator.column] = ends, weight * ends, weight * estimator.fill_
        elif isinstance(estimator, AdditiveLogistic):
            leaves[()] += weight * _add_curves(estimator, pipeline[0], weight, curves)
        else:
            for path, value in _READERS.get(type(estimator).__name__, _forest_leaves)(estimator):
                conditions = _conditions(path, pipeline[0])
                if not any(condition.is_empty for condition in conditions):
                    leaves[conditions] += weight * value

    intercept, numbers = leaves.pop(()), {_Condition(0): 0}
    places = [
        [numbers.setdefault(c, len(numbers)) for c in leaf] + [0] * (DEPTH - len(leaf)) for leaf in leaves
    ]
    column, low, high, levels, blank = zip(*numbers, strict=True)
    knots, heights = np.full((2, len(inputs), max(len(curve[0]) for curve in curves)), np.nan)
    for row, (at, height, _) in enumerate(curves):
        knots[row, : len(at)], heights[row, : len(at)] = at, height
    return Ensemble(
        np.array(column, np.int32),
        np.array(low, np.float32),
        np.array(high, np.float32),
        np.array(levels, np.int64),
        np.array(blank),
        np.array(places, np.int32).reshape(-1, DEPTH).T.copy(),
        np.array(list(leaves.values())),
        knots,
        heights,
        np.array([curve[2] for curve in curves]),
        np.array(intercept),
    )


def _add_curves(model: AdditiveLogistic, encoder: Encoder, weight: float, curves: list) -> float:
    """Read each feature's curve off the regression, against a row of blanks. Returns that row's log-odds."""
    blanks = np.full((1, len(encoder.features)), np.nan)
    start = float(model.log_odds(encoder.transform(blanks))[0])
    for source, feature in enumerate(encoder.features):
        if feature.kind == "category":
            knots = np.arange(len(feature.levels), dtype=float)
        else:
            knots = model.knots_[[column.source for column in encoder.columns_].index(source)]
        rows = np.repeat(blanks, len(knots), axis=0)
        rows[:, source] = knots
        curves[source] = knots, weight * (model.log_odds(encoder.transform(rows)) - start), 0.0
    return start
