"""Why a fitted model gives one patient their figure."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lungrisk.points import signed
from lungrisk.scoring.bundle import Bundle

_MOST_BARS = 16


class Bar(NamedTuple):
    label: str
    #: Signed: above zero it raises the figure.
    length: float
    text: str


class Bars(NamedTuple):
    caption: str
    bars: list[Bar]


@dataclass(frozen=True, eq=False)
class Explanation:
    """Each part is computed when it is first asked for."""

    bundle: Bundle
    #: The patient's row of the model's `matrix`.
    x: np.ndarray
    what_if: Callable[[], Bars]
    #: The fields whose value in `x` is not an answer, but stands in for a blank.
    assumed: Sequence[str] = ()

    def _marked(self, name: str, label: str) -> str:
        return f"{label} (assumed)" if name in self.assumed and not label.endswith("unknown") else label

    def _by_input(self, values: np.ndarray) -> dict[str, float]:
        pairs = zip(self.bundle.model.inputs, values[0].tolist(), strict=True)
        return dict(
            sorted(((f.name, v) for f, v in pairs if not math.isnan(v)), key=lambda pair: -abs(pair[1]))
        )

    @cached_property
    def lime(self) -> dict[str, float]:
        """For each of the model's inputs, in its `unit`, the largest first."""
        return self._by_input(self.bundle.model.lime(self.x[None]))

    @cached_property
    def shap(self) -> dict[str, float]:
        """The same. With the model's `base` they sum to the score, or to a tree stack's log-odds."""
        return self._by_input(self.bundle.model.shapley(self.x[None]))

    @cached_property
    def lime_fit(self) -> float:
        return self.bundle.model.lime_fit(self.x)

    @cached_property
    def lime_bars(self) -> Bars:
        model = self.bundle.model
        if model.is_probability:
            caption = "LIME: how far each answer, instead of another, moves similar patients’ log-odds."
        else:
            caption = f"LIME: how far each answer, instead of another, moves similar patients’ score (R² {self.lime_fit:.2f})."
        labels = {
            f.name: model.lime_label(column, float(self.x[column])) for column, f in enumerate(model.inputs)
        }
        weights, digits = list(self.lime.items())[:_MOST_BARS], 2 if model.is_probability else 1
        return Bars(
            caption,
            [
                Bar(self._marked(name, labels[name]), weight, signed(weight, digits))
                for name, weight in weights
            ],
        )

    @property
    def shapley_steps(self) -> dict[str, float]:
        """`shap`, by each answer in words."""
        model = self.bundle.model
        labels = {f.name: f.label for f in model.inputs}
        labels |= {
            f.name: f.labelled(value) for f, value in zip(model.features, self.x.tolist(), strict=False)
        }
        return {self._marked(name, labels[name]): value for name, value in self.shap.items()}
