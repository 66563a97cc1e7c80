"""The part of a run that is on show."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from lungrisk.exhibits.exhibit import Exhibit
from lungrisk.research.evaluation import Evaluation, Summary
from lungrisk.research.run import Run


def named(run: Run, table: pd.DataFrame) -> pd.DataFrame:
    """With words in place of the names of models and variants."""
    labels = run.labels | {variant: variant.capitalize() for variant in run.settings.variants}
    return table.assign(**{c: table[c].map(labels) for c in ("model", "other", "variant") if c in table})


def caveat(run: Run, protocol: str) -> str:
    return "" if protocol == "honest" else run.settings.method(protocol)


def usual_model(run: Run) -> str:
    """The paper's stack if the run has it, and otherwise the nearest thing."""
    models = run.models
    return next((name for name in ("stacking", "tree_stack", "monotone") if name in models), models[0])


@dataclass(frozen=True)
class View:
    run: Run
    protocol: str
    variant: str

    @property
    def evaluation(self) -> Evaluation | Summary:
        return self.run.evaluations[self.protocol, self.variant]

    def some_models(
        self, preferred: Sequence[str] = ("lr", "stacking", "monotone", "tree_stack", "brock")
    ) -> list[str]:
        """Few enough for one chart."""
        found = [name for name in preferred if name in self.evaluation.models]
        return found if len(found) > 1 else self.evaluation.models[:5]

    @property
    def where(self) -> dict[str, str]:
        return {"variant": self.variant, "protocol": self.protocol}

    def exhibit(
        self, name: str, title: str, reading: str, rows: pd.DataFrame, content: Any, model: str = ""
    ) -> Exhibit:
        where = ({"model": model} if model else {}) | self.where
        return Exhibit(name, title, reading, rows, content, where, caveat(self.run, self.protocol))
