"""The learner registry. A new learner is one entry here; listing them imports no training library."""

import itertools
import json
import random
from dataclasses import dataclass, field, replace
from functools import cached_property
from pkgutil import resolve_name
from typing import Any, Self

from lungrisk.patients.questions import SURVEY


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

    def make(self, seed: int) -> Any:
        return resolve_name(self.estimator)(
            **self.parameters, **({"random_state": seed} if self.seeded else {})
        )

    @cached_property
    def signature(self) -> str:
        """Equal for learners that fit alike."""
        return self.estimator + json.dumps(self.parameters, sort_keys=True) + str(self.inputs or "")

    def candidates(self, most: int | None, seed: int) -> list[Self]:
        """The whole grid, or a random draw of `most` settings from it."""
        settings = [
            dict(zip(self.grid, values, strict=True)) for values in itertools.product(*self.grid.values())
        ]
        if most:
            settings = random.Random(seed).sample(settings, min(most, len(settings)))
        return [replace(self, parameters=self.parameters | setting) for setting in settings]

    @property
    def tuned_values(self) -> str:
        return ", ".join(f"{name}={self.parameters[name]}" for name in self.grid if name in self.parameters)


#: A network's loss is recorded once in so many epochs.
EPOCHS_A_STAGE = 5
CATBOOST = {"iterations": 300, "verbose": 0, "thread_count": 1, "allow_writing_files": False}
_BOOSTING: dict[str, list] = {"learning_rate": [0.03, 0.1, 0.3], "max_depth": [2, 4]}
_FOREST: dict[str, list] = {"max_features": [1, "sqrt"], "min_samples_leaf": [1, 3, 5]}
_ENSEMBLE = "sklearn.ensemble:"
_OURS = "lungrisk.learning.estimators:"

# fmt: off
#: The stacking paper's fifteen.
PAPER_LEARNERS = (
    Learner("lr", "Logistic regression", "sklearn.linear_model:LogisticRegression", {"max_iter": 1000},
            {"C": [0.1, 0.3, 1, 3, 10, 100]}),
    Learner("nb", "Naive Bayes", "sklearn.naive_bayes:GaussianNB", {},
            {"var_smoothing": [1e-9, 0.01, 0.1, 1]}, seeded=False),
    Learner("knn", "K nearest neighbours", "sklearn.neighbors:KNeighborsClassifier", {},
            {"n_neighbors": [3, 5, 11], "weights": ["uniform", "distance"]}, seeded=False),
    Learner("svm", "Support vector machine", _OURS + "calibrated_svm", {},
            {"C": [0.3, 1, 10], "kernel": ["linear", "rbf"]}),
    Learner("lda", "Linear discriminant", "sklearn.discriminant_analysis:LinearDiscriminantAnalysis",
            {"solver": "lsqr"}, {"shrinkage": [None, 0.1, 0.3, 0.6]}, seeded=False),
    Learner("catboost", "CatBoost", "catboost:CatBoostClassifier", CATBOOST,
            {"learning_rate": [0.01, 0.03, 0.1], "depth": [3, 6]}),
    Learner("gb", "Gradient boosting", _ENSEMBLE + "GradientBoostingClassifier", {}, _BOOSTING),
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

# No yes and no added year may lower the score; sex is free. With 39 people without cancer there is too
# little to learn interactions from, so the boosters are shallow and the forests strongly randomised.
_SIGNS = [int(name != "sex") for name in SURVEY]
_QUESTIONS = [column for column, name in enumerate(SURVEY) if name not in ("sex", "age")]
_MONOTONE_FOREST = {"max_features": 1, "monotonic_cst": _SIGNS}
MONOTONE_LEARNERS = (
    Learner("monotone_lr", "Monotone logistic regression", _OURS + "SignedLogistic",
            {"signs": _SIGNS, "pooled": _QUESTIONS}, seeded=False),
    Learner("monotone_catboost", "Monotone CatBoost", "catboost:CatBoostClassifier",
            CATBOOST | {"depth": 2, "learning_rate": 0.08, "monotone_constraints": _SIGNS}),
    Learner("monotone_xgboost", "Monotone XGBoost", "xgboost:XGBClassifier",
            {"n_estimators": 300, "max_depth": 1, "learning_rate": 0.15, "n_jobs": 1,
             "monotone_constraints": str(tuple(_SIGNS))}),
    Learner("monotone_rf", "Monotone random forest", _ENSEMBLE + "RandomForestClassifier", _MONOTONE_FOREST),
    Learner("monotone_et", "Monotone extra trees", _ENSEMBLE + "ExtraTreesClassifier", _MONOTONE_FOREST),
)

_OTHERS = (
    Learner("mlp", "MLP (64, 32)", "sklearn.neural_network:MLPClassifier",
            {"hidden_layer_sizes": (64, 32), "max_iter": 1500},
            {"alpha": [1e-4, 0.1, 1], "learning_rate_init": [0.001, 0.01]}),
    *(Learner(name, label, "lungrisk.learning.convolution:Convolutional", {"booster": booster}, needs="deep", stage="cnn")
      for name, label, booster in [("cnn", "1D CNN", None), ("convxgb", "ConvXGB", "xgboost"), ("convcatboost", "ConvCatBoost", "catboost")]),
    Learner("always_cancer", "Always “cancer”", "sklearn.dummy:DummyClassifier",
            {"strategy": "constant", "constant": 1}),
)
# fmt: on

LEARNERS = {learner.name: learner for learner in (*PAPER_LEARNERS, *_OTHERS, *MONOTONE_LEARNERS)}
