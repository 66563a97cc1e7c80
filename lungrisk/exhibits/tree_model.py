"""What drives a tree stack. These are figures of groups, and of no single patient."""

import numpy as np

from lungrisk.cohorts.describing import FEWEST_SHOWN
from lungrisk.exhibits import shared
from lungrisk.exhibits.exhibit import Exhibit, with_interval
from lungrisk.exhibits.figures.beeswarm import swarm
from lungrisk.exhibits.figures.common import dots, heatmap, lines
from lungrisk.research.tree_tables import TreeExplanations
from lungrisk.scoring.bundle import Bundle

#: As many as fit one screen.
_MOST_DRAWN = 15
_WHERE = {"model": "tree_stack", "variant": "actual"}


class TreeExhibits:
    def __init__(self, bundle: Bundle) -> None:
        self.tables = TreeExplanations.stored_in(bundle.archive)
        self.features = {feature.name: feature for feature in bundle.model.inputs}
        self.labels = {name: feature.label for name, feature in self.features.items()}
        #: The most important first.
        self.order: list[str] = self.tables.importance["field"].tolist()

    def beeswarm(self) -> list[Exhibit]:
        order, points = self.order[:_MOST_DRAWN], self.tables.beeswarm.set_index("field")
        values, shades = (
            np.array([points.loc[[name], c] for name in order], float) for c in ("shap", "shade")
        )
        reading = (
            "The further a point is from zero, the more that value moved one patient’s log-odds. Grey is a blank or a "
            "category. The points cannot be joined into patients."
        )
        figure = swarm(
            [self.labels[name] for name in order], values, shades, ("No, or low", "Yes, or high"), "log-odds"
        )
        return [Exhibit("shap", "What moves the risk", reading, self.tables.beeswarm, figure, _WHERE)]

    def importance(self) -> list[Exhibit]:
        every = self.tables.importance
        rows = every.assign(field=every["field"].map(self.labels))[:_MOST_DRAWN]
        shuffled = rows.rename(
            columns={"permutation": "value", "permutation_low": "low", "permutation_high": "high"}
        )
        return [
            Exhibit(
                "importance",
                "Mean absolute SHAP value",
                "How far each feature moves the log-odds, on average.",
                every,
                dots(rows, "field", "Log-odds", value="shap"),
                _WHERE,
            ),
            Exhibit(
                "permutation",
                "Permutation importance",
                "The AUC lost on held-out patients when one feature is shuffled, with 95% intervals.",
                every,
                dots(
                    shuffled.dropna(subset="value").sort_values("value", ascending=False), "field", "AUC lost"
                ),
                _WHERE | {"protocol": "honest"},
            ),
        ]

    def dependence(self, name: str) -> Exhibit:
        feature, every, title = self.features[name], self.tables.dependence, "SHAP value, in log-odds"
        rows = every[every["field"] == name].astype({"at": float})
        reading = (
            f"The mean SHAP value among at least {FEWEST_SHOWN} patients; the bars hold four in five of them."
        )
        if feature.is_continuous:
            blank = rows[rows["at"].isna()]
            reading += f" A blank adds {blank['value'].iloc[0]:+.2f}." if len(blank) else ""
            figure = lines(
                rows.dropna(subset="at"), "at", "value", (feature.label, title), mode="lines+markers"
            )
        else:
            figure = dots(
                rows.assign(answer=list(map(feature.in_words, rows["at"]))), "answer", title, each=40
            )
        return Exhibit("dependence", "SHAP dependence", reading, rows, figure, _WHERE)

    def odds_ratios(self) -> list[Exhibit]:
        rows = self.tables.odds_ratios
        reading = (
            "From one logistic regression on all the features, not from the stack. A number’s step is about its "
            "interquartile range, and a blank counts as the median. The 95% intervals allow for repeated patients."
        )
        return [
            Exhibit(
                "odds_ratios",
                "Odds ratios",
                reading,
                rows,
                rows[["term"]].assign(odds_ratio=with_interval(rows, 2)),
            )
        ]

    def collinearity(self) -> list[Exhibit]:
        factors = self.tables.vif.sort_values("vif", ascending=False)
        worst = factors["term"][:_MOST_DRAWN].tolist()
        matrix = self.tables.correlations.set_index("term").loc[worst, worst].astype(float)
        return [
            Exhibit(
                "vif",
                "Variance inflation factors",
                "A VIF over 5 or 10 signals collinearity: the model can then credit either feature.",
                factors,
                factors[["term", "vif"]].rename(columns={"vif": "VIF"}),
                digits=2,
            ),
            Exhibit(
                "correlations",
                "Correlations",
                "Pearson’s correlation between the terms with the highest VIFs.",
                self.tables.correlations,
                heatmap(matrix, signed=True),
            ),
        ]

    def data(self) -> list[Exhibit]:
        return [shared.table_one(self.tables.table_one), shared.missing(self.tables.missing)]
