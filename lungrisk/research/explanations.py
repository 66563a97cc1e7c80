"""A table bundle's global explanations as tables, for the page and for `lungrisk explain`."""

from functools import lru_cache

import numpy as np
import pandas as pd

from lungrisk.cohorts.describing import FEWEST_SHOWN
from lungrisk.errors import LungRiskError
from lungrisk.explain.collinearity import correlations, vif
from lungrisk.learning.models import MODELS
from lungrisk.scoring.bundle import TableBundle

#: A model and the variant that it was trained on.
Subject = tuple[str, str]
SCORE: Subject = ("monotone", "actual")
METHODS = {
    "shap": "Mean |SHAP|",
    "permutation": "Permutation",
    "impurity": "Forest impurity",
    "removal_accuracy": "MLP removal: accuracy",
    "removal_auc": "MLP removal: AUC",
}
OUTCOMES = ("No cancer", "Cancer")


def subject_label(subject: Subject) -> str:
    return MODELS[subject[0]].label if subject == SCORE else f"{subject[0].capitalize()}, {subject[1]}"


class Explanations:
    def __init__(self, bundle: TableBundle) -> None:
        if "shap" not in bundle.archive.tables:
            raise LungRiskError("This bundle holds no explanations. Build it with `lungrisk train`.")
        self.cohort = bundle.cohort
        self._table = bundle.archive.table
        self.subjects: list[Subject] = list(
            dict.fromkeys(self._table("shap")[["model", "variant"]].itertuples(False, None))
        )

    def of(self, name: str, subject: Subject) -> pd.DataFrame:
        """One of `shap`, `profiles`, `interactions` and `permutation`."""
        return self._table(name, model=subject[0], variant=subject[1])

    def shap(self, subject: Subject) -> pd.DataFrame:
        """A column a field, in points, indexed by the patient's number."""
        return self.of("shap", subject).set_index("patient")[self.cohort.names]

    def patients(self) -> pd.DataFrame:
        """The explained patients' answers and outcomes, indexed like `shap`."""
        numbers = self.shap(SCORE).index
        return pd.DataFrame(self.cohort.X[numbers - 1], numbers, self.cohort.names).assign(
            lung_cancer=self.cohort.y[numbers - 1]
        )

    def importance(self, subject: Subject) -> pd.DataFrame:
        """A row a field, by falling mean absolute SHAP value, and a column for each of `METHODS`."""
        permutation = self.of("permutation", subject).set_index("field")
        permutation.columns = ["permutation", "permutation_low", "permutation_high"]
        parts = [
            self.shap(subject).abs().mean().rename("shap"),
            permutation,
            self._table("cohort_importance").set_index("field"),
        ]
        return pd.concat(parts, axis=1).sort_values("shap", ascending=False).rename_axis("field")

    def ranks(self, subject: Subject) -> pd.DataFrame:
        return self.importance(subject)[list(METHODS)].rank(ascending=False, method="min")

    def agreement(self, subject: Subject) -> pd.DataFrame:
        """Spearman's correlation between the methods."""
        return self.importance(subject)[list(METHODS)].rank().corr().rename_axis("method")

    def rank_shifts(self) -> pd.DataFrame:
        """Each field's rank by mean absolute SHAP value, under every model."""
        sizes = pd.DataFrame({subject_label(s): self.shap(s).abs().mean() for s in self.subjects})
        return (
            sizes.rank(ascending=False, method="min").sort_values(subject_label(SCORE)).rename_axis("field")
        )

    def frequencies(self) -> pd.DataFrame:
        """The share who answer yes (or are male), by outcome."""
        answers = pd.DataFrame(self.cohort.X, columns=self.cohort.names).drop(columns="age")
        shares = answers.groupby(np.take(OUTCOMES, self.cohort.y)).mean().reset_index(names="outcome")
        return shares.melt("outcome", var_name="field", value_name="share")

    def ages(self) -> pd.DataFrame:
        """People in each decade of age, by outcome. A site's small counts are left out."""
        decades = (self.cohort.X[:, self.cohort.names.index("age")] // 10 * 10).astype(int)
        counts = pd.crosstab(
            decades, np.take(OUTCOMES, self.cohort.y), rownames=["age"], colnames=["outcome"]
        )
        table = (
            counts.rename(index=lambda start: f"{start} to {start + 9}").stack().reset_index(name="people")
        )
        return table if self.cohort.is_survey else table[table["people"] >= FEWEST_SHOWN]

    def counts(self) -> pd.DataFrame:
        cohort = self.cohort
        counts = {
            "People": len(cohort),
            "With cancer": int(cohort.y.sum()),
            "Without": int((cohort.y == 0).sum()),
            "Distinct rows": len(np.unique(np.column_stack([cohort.X, cohort.y]), axis=0)),
            "Distinct without age": len(np.unique(cohort.groups)),
        }
        return pd.DataFrame({"count": list(counts), "value": list(counts.values())})

    def all_tables(self) -> dict[str, pd.DataFrame]:
        def each(table: dict[Subject, pd.DataFrame]) -> pd.DataFrame:
            return pd.concat(table, names=["model", "variant"]).reset_index()

        return {
            "shap": self.shap(SCORE),
            "shap_all_models": each({s: self.shap(s) for s in self.subjects}),
            "vif": vif(self.cohort),
            "correlations": correlations(self.cohort).reset_index(names="field"),
            "importance": each({s: self.importance(s) for s in self.subjects}),
            "agreement": each({s: self.agreement(s) for s in self.subjects}),
            "rank_shifts": self.rank_shifts().reset_index(),
            "profiles": self._table("profiles"),
            "interactions": self._table("interactions"),
            "frequencies": self.frequencies(),
            "ages": self.ages(),
            "counts": self.counts(),
        }


@lru_cache(maxsize=2)
def explanations_of(bundle: TableBundle) -> Explanations:
    return Explanations(bundle)
