"""The part of a run that is on show."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from lungrisk.learning.metrics import METRICS
from lungrisk.research.evaluation import Evaluation, Summary
from lungrisk.research.run import Run
from lungrisk.research.settings import PROTOCOLS


@dataclass(frozen=True)
class View:
    run: Run
    protocol: str
    variant: str

    @property
    def evaluation(self) -> Evaluation | Summary:
        return self.run.evaluations[self.protocol, self.variant]

    def named(self, table: pd.DataFrame) -> pd.DataFrame:
        """With labels in place of the models' names."""
        return table.assign(**{c: table[c].map(self.run.labels) for c in ("model", "other") if c in table})

    def stamped(self, table: pd.DataFrame) -> pd.DataFrame:
        """With the protocol and variant, so that a downloaded table says what it is."""
        where = {"protocol": self.protocol, "variant": self.variant}
        return table.assign(**where)[[*where, *(column for column in table if column not in where)]]

    def pick_model(self, label: str, key: str, preferred: str = "stacking") -> str:
        models = self.evaluation.models
        first = models.index(preferred) if preferred in models else 0
        return st.selectbox(label, models, first, self.run.labels.__getitem__, key=key, width=300)

    def pick_models(self, key: str, preferred: list[str]) -> list[str]:
        models = self.evaluation.models
        default = [name for name in preferred if name in models]
        default = default if len(default) > 1 else models[:5]
        return st.multiselect("Models", models, default, self.run.labels.__getitem__, key=key) or default


def pick_metric(key: str, names: Sequence[str] = tuple(METRICS)) -> str:
    return st.selectbox("Metric", names, names.index("auc"), METRICS.__getitem__, key=key, width=200)


def pick_view(run: Run) -> View:
    protocols, variants = run.settings.protocols, run.settings.variants
    with st.container(horizontal=True):
        protocol = st.selectbox("Protocol", protocols, 0, PROTOCOLS.__getitem__, width=360)
        variant = st.selectbox("Variant", variants, 0, str.capitalize, width=200)
    if protocol == "honest":
        st.caption(run.settings.method(protocol))
    else:
        st.warning(run.settings.method(protocol), icon=":material/warning:")
    return View(run, protocol, variant)
