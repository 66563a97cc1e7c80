"""The county study's settings and models. Their input is the fifteen factors, then the two coordinates."""

import itertools
from dataclasses import dataclass, replace

from lungrisk.county.table import FACTORS
from lungrisk.errors import LungRiskError
from lungrisk.learning.learners import Learner
from lungrisk.learning.models import Model, alone

PROTOCOLS = {"honest": "Honest: whole states held out", "paper": "Paper: random 70/15/15 splits (optimistic)"}
_OURS = "lungrisk.county.estimators:"
_FACTORS_ONLY = len(FACTORS)
_LIGHTGBM = {
    "n_estimators": 250,
    "learning_rate": 0.025,
    "subsample": 0.6,
    "subsample_freq": 1,
    "n_jobs": 1,
    "verbose": -1,
}
_LIGHTGBM_GRID: dict[str, list] = {
    "num_leaves": [8, 16, 32],
    "min_child_samples": [5, 10, 20, 50],
    "colsample_bytree": [0.3, 0.5, 0.75],
}

# fmt: off
BASE_LEARNERS = (
    Learner("glm", "GLM", "sklearn.linear_model:Ridge", {}, {"alpha": [0.01, 0.03, 0.1, 0.3, 1, 3, 10]}, inputs=_FACTORS_ONLY),
    Learner("rf", "Random forest", "sklearn.ensemble:RandomForestRegressor", {"max_samples": 0.6},
            {"max_features": [2, 3, 4, 5], "min_samples_leaf": [2, 3, 5], "max_depth": [12, 20, 30]}, inputs=_FACTORS_ONLY),
    Learner("gbm", "Gradient boosting", "lightgbm:LGBMRegressor", _LIGHTGBM, _LIGHTGBM_GRID, inputs=_FACTORS_ONLY),
    Learner("xgboost", "XGBoost", "xgboost:XGBRegressor", {"n_estimators": 250, "learning_rate": 0.03, "subsample": 0.6, "max_bin": 64, "n_jobs": 1},
            {"max_depth": [3, 4, 6], "min_child_weight": [3, 10, 25, 50], "colsample_bytree": [0.3, 0.5, 0.75]}, inputs=_FACTORS_ONLY),
    Learner("dnn", "Neural network", _OURS + "neural_network", {"learning_rate_init": 0.003},
            {"hidden_layer_sizes": [(64,), (64, 32), (100, 100, 100)], "activation": ["relu", "tanh"], "alpha": [0.01, 0.1, 0.3, 1, 3, 10]}, inputs=_FACTORS_ONLY),
)
_LOCATED_LEARNERS = (
    Learner("kriging", "Kriging", _OURS + "Kriging", {}, {"reach_km": [100, 500], "smooth": [0.3]}, seeded=False, scaled=False),
    Learner("gbm_located", "Gradient boosting with coordinates", "lightgbm:LGBMRegressor", _LIGHTGBM | {"colsample_bytree": 0.5}, {"num_leaves": [8, 32]}),
)
_BASELINES = (
    Learner("spatial_lag", "Spatial lag", _OURS + "SpatialRegression", {"kind": "lag"}, seeded=False, scaled=False),
    Learner("spatial_error", "Spatial error", _OURS + "SpatialRegression", {"kind": "error"}, seeded=False, scaled=False),
    Learner("gwr", "Geographically weighted regression", _OURS + "GeographicallyWeighted", {}, {"neighbours": [100, 400]}, seeded=False, scaled=False),
)
# fmt: on
MOST_SUB_MODELS = sum(len(learner.candidates(None, 0)) for learner in BASE_LEARNERS)


@dataclass(frozen=True)
class Settings:
    #: Random-search candidates, over the five learners together. The paper had 147.
    sub_models: int = 20
    #: The folds within a split's training part. The paper had 10.
    folds: int = 5
    splits: int = 5
    #: For bias and variance.
    resamples: int = 10
    seed: int = 0

    def __post_init__(self) -> None:
        limits = {
            "sub_models": (5, MOST_SUB_MODELS),
            "folds": (3, 10),
            "splits": (1, 10),
            "resamples": (2, 50),
        }
        for name, (low, high) in limits.items():
            if not low <= getattr(self, name) <= high:
                raise LungRiskError(
                    f"Choose {low} to {high} {name.replace('_', '-')}, not {getattr(self, name)}."
                )


def study_models(settings: Settings) -> tuple[list[Model], dict[Learner, list[Learner]]]:
    """The models, and for each learner that is tuned, the candidates that it is tuned among."""
    shuffled = [
        learner.candidates(len(learner.candidates(None, 0)), settings.seed) for learner in BASE_LEARNERS
    ]
    drawn = [c for turn in itertools.zip_longest(*shuffled) for c in turn if c][: settings.sub_models]
    candidates = {learner: [c for c in drawn if c.name == learner.name] for learner in BASE_LEARNERS}
    candidates |= {learner: learner.candidates(None, 0) for learner in (*_LOCATED_LEARNERS, *_BASELINES)}
    located = [candidate for learner in _LOCATED_LEARNERS for candidate in candidates[learner]]
    every = Model("stacking", "Stack of all sub-models", tuple(drawn), "linear")
    models = [
        *map(alone, (*BASE_LEARNERS, *_BASELINES)),
        Model("stacking_best", "Stack of the best of each", BASE_LEARNERS, "linear"),
        every,
        replace(every, name="stacking_located", label="Stack with location", members=(*drawn, *located)),
    ]
    return models, candidates
