"""Building a site's bundle: the tree stack, its honest cross-validation and its explanations, with no patient's row."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lungrisk.archive import Archive, pack, versions
from lungrisk.cohorts import describing
from lungrisk.errors import LungRiskError
from lungrisk.learning import metrics
from lungrisk.learning.fits import FitFailed, Fits
from lungrisk.learning.folds import FINAL
from lungrisk.learning.merging import merged
from lungrisk.learning.models import MODELS, for_problem, published_models
from lungrisk.learning.parallel import in_parallel
from lungrisk.learning.validation import Predictor, Validation, prepare
from lungrisk.patients.cohort import Cohort
from lungrisk.progress import Progress, part, silent
from lungrisk.research import tree_explanations
from lungrisk.research.card import Card
from lungrisk.research.protocols import honest_problem
from lungrisk.research.subgroups import held_out_bands, usual_subgroups
from lungrisk.scoring.bundle import KIND, TreeBundle, band_cuts
from lungrisk.scoring.published import PUBLISHED
from lungrisk.scoring.trees.lime import bins_of
from lungrisk.scoring.trees.model import TreeStack

FOLDS = 5
MOST_PROTOTYPES = 100
#: Each prototype stands for at least this many patients.
FEWEST_A_PROTOTYPE = 10
_BASELINES = ("lr", "trees_lr", "prevalence")
_FORMAT = 3


class Trained(NamedTuple):
    bundle: TreeBundle
    #: The fitted members that the bundle's arrays were merged from.
    stack: Predictor


def prototypes(cohort: Cohort, risks: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A background that is like the cohort and is no one in it.

    The patients are cut into equal groups by risk. A group's prototype takes each input from another of its members,
    and a number is the mean of two, to three figures.
    """
    shuffled = rng.permutation(len(cohort))
    rows = shuffled[np.unique(cohort.groups[shuffled], return_index=True)[1]]
    groups = np.array_split(
        rows[np.argsort(risks[rows])], min(MOST_PROTOTYPES, len(rows) // FEWEST_A_PROTOTYPE)
    )
    width = cohort.inputs.shape[1]
    is_number = [feature.is_continuous for feature in cohort.features] + [True] * len(cohort.published)
    made = []
    for group in groups:
        donors = np.resize(rng.permutation(group), 2 * width).reshape(2, width)
        first, second = cohort.inputs[donors, np.arange(width)]
        means = [float(f"{mean:.3g}") for mean in np.where(np.isnan(second), first, (first + second) / 2)]
        made.append(np.where(is_number, means, first))
    return np.array(made)


def train_tree_stack(cohort: Cohort, outcome: str, seed: int = 0, progress: Progress = silent) -> Trained:
    problem = honest_problem(cohort, "actual", FOLDS, seed, "Add more patients.")
    model = for_problem(MODELS[TreeStack.name], problem)
    models = [model, *published_models(problem), *(MODELS[name] for name in _BASELINES)]
    validation = Validation(problem, models, problem.folds.outer, Fits(keep=set(model.members)))
    prepare([validation], part(progress, 0, 0.75))
    try:
        scores = {each.name: validation.cross_validated(each) for each in models}
        thresholds = {each.name: validation.thresholds(each) for each in models}
        recipe = validation.recipe(model, FINAL)
    except FitFailed as error:
        raise LungRiskError(str(error)) from None
    calls = [(member, FINAL) for member in recipe.members]
    pipelines = list(in_parallel(problem.train, calls, part(progress, 0.75, 0.85), "Fitting on every row"))
    stack = Predictor(pipelines, recipe.blend)

    progress(0.85, "Explaining the model")
    rng, risks = np.random.default_rng(seed), scores[model.name]
    inputs = (*cohort.features, *(PUBLISHED[name].as_input for name in cohort.published))
    ensemble, background = merged(stack, inputs), prototypes(cohort, risks, rng)
    meta = {
        "features": [feature.to_json() for feature in cohort.features],
        "published": list(cohort.published),
        "bins": [bins_of(feature, values) for feature, values in zip(inputs, cohort.inputs.T, strict=True)],
        "outcome": outcome,
        "people": len(cohort),
        "patients": len(np.unique(cohort.groups)),
        "cases": int(cohort.y.sum()),
        "events_per_feature": describing.events_per_feature(cohort),
        "threshold": float(cohort.y.mean()),
        "cuts": band_cuts(cohort.y, 100 * risks[None]),
        "weights": dict(
            zip((member.name for member in recipe.members), recipe.blend.weights.tolist(), strict=True)
        ),
        "data_sha256": cohort.fingerprint,
        "seed": seed,
        "folds": FOLDS,
        "versions": versions(),
    }
    bundle = TreeBundle(
        Archive(KIND, meta, ensemble.to_arrays() | {"background": background}, format=_FORMAT)
    )

    for name, log_odds in cohort.published.items():
        scores[name] = np.where(np.isnan(log_odds), np.nan, scores[name])
    card = Card(
        cohort.y,
        {name: values[None] for name, values in scores.items()},
        cohort.groups,
        thresholds,
        held_out_bands(cohort.y, risks[None], cohort.groups),
        usual_subgroups(cohort.answers),
    )
    once = np.ones((1, len(cohort)))
    members = pd.DataFrame(
        {
            "member": member.name,
            "weight": weight,
            "auc": metrics.auc(cohort.y, validation.out_of_fold(member, FINAL), once)[0],
        }
        for member, weight in zip(recipe.members, recipe.blend.weights, strict=True)
    )
    explanations = tree_explanations.explain(bundle.model, cohort, validation, model, rng)
    bundle.archive.tables.update(
        pack(card.tables("honest").by_name() | explanations.by_name() | {"members": members})
    )
    return Trained(bundle, stack)
