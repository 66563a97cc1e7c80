"""The learner registry. A new learner is one entry here; listing them imports no training library."""

import itertools
import json
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Self

from lungrisk.scoring.trees.ensemble import DEPTH

if TYPE_CHECKING:
    from lungrisk.learning.encoding import Column

#: Any other field of a learner, and so any new one, is in its signature.
_NOT_OF_THE_FIT = ("name", "label", "grid", "needs", "stage")


@dataclass(frozen=True, eq=False)
class Learner:
    name: str
    label: str
    #: A scikit-learn estimator, or a function that makes one, as `module:name`.
    estimator: str
    parameters: dict[str, Any] = field(default_factory=dict)
    #: The values that tuning may try.
    grid: dict[str, list] = field(default_factory=dict)
    seeded: bool = True
    #: Whether its inputs are scaled to 0–1, and how many of the first columns it sees, if not all.
    scaled: bool = True
    inputs: int | None = None
    #: The extra that it needs.
    needs: str | None = None
    #: Learners with the same stage have part of their fit in common, so they run in one task.
    stage: str | None = None

    #: More parameters, from the encoded columns and the number of training rows with the rarer outcome.
    adapt: Callable[[Sequence["Column"], int], dict[str, Any]] | None = None
    #: From a larger cohort it gets a sample of about this many rows, rich in the rarer outcome.
    most_rows: int = 40_000
    #: A baseline or a published model sees the rows as they are, under any variant.
    is_fixed: bool = False
    #: In the tree stack: whether its log-odds or its raw output is a sum of trees and curves.
    summed_as: str | None = None

    def make(self, seed: int, columns: Sequence["Column"] = (), cases: int = 0) -> Any:
        adapted = self.adapt(columns, cases) if self.adapt else {}
        return resolve_name(self.estimator)(
            **self.parameters | adapted, **({"random_state": seed} if self.seeded else {})
        )

    @cached_property
    def signature(self) -> str:
        """Equal for learners that fit alike."""
        fit = {
            part.name: getattr(self, part.name) for part in fields(self) if part.name not in _NOT_OF_THE_FIT
        }
        return json.dumps(fit, sort_keys=True, default=lambda function: function.__name__)

    def candidates(self, most: int | None, seed: int) -> list[Self]:
        """The whole grid, or a random draw of `most` settings: from the grid, and then from between its values."""
        settings = [
            dict(zip(self.grid, values, strict=True)) for values in itertools.product(*self.grid.values())
        ]
        if most:
            rng = random.Random(seed)
            settings = rng.sample(settings, min(most, len(settings)))
            # Some learners have fewer distinct settings than that.
            for _ in range(20 * (most - len(settings))):
                setting = {name: _between(values, rng) for name, values in self.grid.items()}
                if setting not in settings and len(settings) < most:
                    settings.append(setting)
        return [replace(self, parameters=self.parameters | setting) for setting in settings]

    @property
    def tuned_values(self) -> str:
        return ", ".join(f"{name}={self.parameters[name]}" for name in self.grid if name in self.parameters)


def _between(values: list, rng: random.Random) -> Any:
    """A whole number evenly, a fraction evenly on its logarithm, and anything else from the list."""
    if all(isinstance(value, int) for value in values):
        return rng.randint(min(values), max(values))
    if all(isinstance(value, int | float) for value in values):
        return float(f"{min(values) * (max(values) / min(values)) ** rng.random():.3g}")
    return rng.choice(values)


#: A network's loss is recorded once in so many epochs.
EPOCHS_A_STAGE = 5
CATBOOST = {"iterations": 300, "verbose": 0, "thread_count": 1, "allow_writing_files": False}
_BOOSTING: dict[str, list] = {"learning_rate": [0.03, 0.1, 0.3], "max_depth": [2, 4]}
_FOREST: dict[str, list] = {"max_features": [1, "sqrt"], "min_samples_leaf": [1, 3, 5]}
_ENSEMBLE = "sklearn.ensemble:"
_OURS = "lungrisk.learning.estimators:"


def _signs(columns: Sequence["Column"]) -> list[int]:
    return [column.direction for column in columns]


def _pooled(columns: Sequence["Column"], cases: int) -> dict[str, Any]:
    return {
        "signs": _signs(columns),
        "pooled": [n for n, c in enumerate(columns) if c.is_flag and c.direction > 0],
    }


def _catboost_signs(columns: Sequence["Column"], cases: int) -> dict[str, Any]:
    return {"monotone_constraints": _signs(columns)} if any(_signs(columns)) else {}


def _xgboost_signs(columns: Sequence["Column"], cases: int) -> dict[str, Any]:
    return {"monotone_constraints": str(tuple(_signs(columns)))}


def _forest_signs(columns: Sequence["Column"], cases: int) -> dict[str, Any]:
    return {"monotonic_cst": _signs(columns)}


def _bends(columns: Sequence["Column"], cases: int) -> dict[str, Any]:
    return {"signs": _signs(columns), "pieces": min(1 + cases // 100, 5)}


def _size(cases: int) -> tuple[int, int]:
    """A booster's rounds and depth."""
    return min(max(round(5 * cases**0.5), 30), 400), 2 if cases < 100 else 3 if cases < 1000 else DEPTH


def _sized_catboost(columns: Sequence["Column"], cases: int) -> dict[str, Any]:
    return _catboost_signs(columns, cases) | dict(zip(("iterations", "depth"), _size(cases), strict=True))


def _sized_xgboost(columns: Sequence["Column"], cases: int) -> dict[str, Any]:
    return _xgboost_signs(columns, cases) | dict(
        zip(("n_estimators", "max_depth"), _size(cases), strict=True)
    )


# fmt: off
#: The stacking paper's fifteen.
PAPER_LEARNERS = (
    Learner("lr", "Logistic regression", "sklearn.linear_model:LogisticRegression", {"max_iter": 1000},
            {"C": [0.1, 0.3, 1, 3, 10, 100]}),
    Learner("nb", "Naive Bayes", "sklearn.naive_bayes:GaussianNB", {},
            {"var_smoothing": [1e-9, 0.01, 0.1, 1]}, seeded=False),
    Learner("knn", "K nearest neighbours", "sklearn.neighbors:KNeighborsClassifier", {},
            {"n_neighbors": [3, 5, 11], "weights": ["uniform", "distance"]}, seeded=False, most_rows=10_000),
    Learner("svm", "Support vector machine", _OURS + "calibrated_svm", {},
            {"C": [0.3, 1, 10], "kernel": ["linear", "rbf"]}, most_rows=3000),
    # A category's flags sum to one, so without a little shrinkage its covariance cannot be inverted.
    Learner("lda", "Linear discriminant", "sklearn.discriminant_analysis:LinearDiscriminantAnalysis",
            {"solver": "lsqr", "shrinkage": 1e-6}, {"shrinkage": [1e-6, 0.1, 0.3, 0.6]}, seeded=False),
    Learner("catboost", "CatBoost", "catboost:CatBoostClassifier", CATBOOST,
            {"learning_rate": [0.01, 0.03, 0.1], "depth": [3, 6]}),
    Learner("gb", "Gradient boosting", _ENSEMBLE + "GradientBoostingClassifier", {}, _BOOSTING,
            most_rows=20_000),
    Learner("xgboost", "XGBoost", "xgboost:XGBClassifier", {"n_jobs": 1}, _BOOSTING),
    Learner("adaboost", "AdaBoost", _ENSEMBLE + "AdaBoostClassifier", {},
            {"n_estimators": [50, 100], "learning_rate": [0.3, 1]}),
    Learner("lightgbm", "LightGBM", "lightgbm:LGBMClassifier", {"n_jobs": 1, "verbose": -1}, _BOOSTING),
    Learner("dt", "Decision tree", "sklearn.tree:DecisionTreeClassifier", {},
            {"max_depth": [3, 6, None], "min_samples_leaf": [1, 5]}),
    Learner("et", "Extra trees", _ENSEMBLE + "ExtraTreesClassifier", {}, _FOREST),
    Learner("bagged_trees", "Bagged trees", _ENSEMBLE + "BaggingClassifier", {"n_estimators": 50},
            {"max_samples": [0.3, 0.5, 0.8, 1.0]}),
    Learner("bagging", "Bagging meta-estimator", _ENSEMBLE + "BaggingClassifier", {"max_features": 0.8},
            {"n_estimators": [10, 30], "max_features": [0.5, 0.8]}),
    Learner("rf", "Random forest", _ENSEMBLE + "RandomForestClassifier", {}, _FOREST),
)

# With the survey's 39 people without cancer there is too little to learn interactions from, so these boosters
# are shallow and the forests strongly randomised.
MONOTONE_LEARNERS = (
    Learner("monotone_lr", "Monotone logistic regression", _OURS + "SignedLogistic", seeded=False, adapt=_pooled),
    Learner("monotone_catboost", "Monotone CatBoost", "catboost:CatBoostClassifier",
            CATBOOST | {"depth": 2, "learning_rate": 0.08}, adapt=_catboost_signs),
    Learner("monotone_xgboost", "Monotone XGBoost", "xgboost:XGBClassifier",
            {"n_estimators": 300, "max_depth": 1, "learning_rate": 0.15, "n_jobs": 1}, adapt=_xgboost_signs),
    Learner("monotone_rf", "Monotone random forest", _ENSEMBLE + "RandomForestClassifier", {"max_features": 1},
            adapt=_forest_signs),
    Learner("monotone_et", "Monotone extra trees", _ENSEMBLE + "ExtraTreesClassifier", {"max_features": 1},
            adapt=_forest_signs),
)

# The same five for any cohort. They grow with its number of cases, and no tree is deeper than the stored form allows.
_SUMMED: dict[str, Any] = {"scaled": False, "most_rows": 60_000}
_SHALLOW_FOREST = {"n_estimators": 30, "max_depth": DEPTH, "max_features": 0.4, "min_samples_leaf": 10}
TREE_LEARNERS = (
    Learner("trees_lr", "Logistic regression with bends", _OURS + "AdditiveLogistic", seeded=False,
            adapt=_bends, summed_as="log-odds", **_SUMMED),
    Learner("trees_catboost", "CatBoost", "catboost:CatBoostClassifier",
            CATBOOST | {"learning_rate": 0.12, "border_count": 32, "leaf_estimation_iterations": 1,
                        "boost_from_average": True},
            adapt=_sized_catboost, summed_as="log-odds", **_SUMMED),
    Learner("trees_xgboost", "XGBoost", "xgboost:XGBClassifier",
            {"learning_rate": 0.08, "subsample": 0.8, "colsample_bynode": 0.6, "min_child_weight": 2,
             "reg_lambda": 5, "max_bin": 64, "n_jobs": 1},
            adapt=_sized_xgboost, summed_as="log-odds", **_SUMMED),
    Learner("trees_rf", "Random forest", _ENSEMBLE + "RandomForestClassifier", _SHALLOW_FOREST | {"max_samples": 0.5},
            adapt=_forest_signs, summed_as="output", **_SUMMED),
    Learner("trees_et", "Extra trees", _ENSEMBLE + "ExtraTreesClassifier", _SHALLOW_FOREST,
            adapt=_forest_signs, summed_as="output", **_SUMMED),
)

_OTHERS = (
    Learner("mlp", "MLP (64, 32)", "sklearn.neural_network:MLPClassifier",
            {"hidden_layer_sizes": (64, 32), "max_iter": 1500},
            {"alpha": [1e-4, 0.1, 1], "learning_rate_init": [0.001, 0.01]}, most_rows=3000),
    *(Learner(name, label, "lungrisk.learning.convolution:Convolutional", {"booster": booster}, needs="deep", stage="cnn",
              most_rows=3000)
      for name, label, booster in [("cnn", "1D CNN", None), ("convxgb", "ConvXGB", "xgboost"), ("convcatboost", "ConvCatBoost", "catboost")]),
    Learner("always_cancer", "Always “cancer”", "sklearn.dummy:DummyClassifier",
            {"strategy": "constant", "constant": 1}, is_fixed=True),
    Learner("prevalence", "The prevalence, for everyone", "sklearn.dummy:DummyClassifier", is_fixed=True),
)
# fmt: on

LEARNERS = {
    learner.name: learner for learner in (*PAPER_LEARNERS, *_OTHERS, TREE_LEARNERS[0], *MONOTONE_LEARNERS)
}


def published_learner(name: str, label: str, column: int) -> Learner:
    parameters = {"column": column}
    return Learner(
        name, label, _OURS + "Published", parameters, seeded=False, is_fixed=True, summed_as="log-odds"
    )
