"""Building a bundle: the stack, and the global explanations that are stored with it."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from lungrisk.archive import pack
from lungrisk.explain.profiles import profiles, surface
from lungrisk.learning.fits import Fits
from lungrisk.learning.folds import FINAL
from lungrisk.learning.models import MODELS, Model
from lungrisk.learning.resampling import VARIANTS
from lungrisk.learning.stack import STACK, train_stack
from lungrisk.learning.validation import Validation, prepare
from lungrisk.patients.cohort import Cohort
from lungrisk.patients.schema import Feature
from lungrisk.progress import Progress, part, silent
from lungrisk.research import importance
from lungrisk.research.tree_training import train_tree_stack
from lungrisk.scoring.bundle import Bundle
from lungrisk.scoring.table.risk_table import RiskTable
from lungrisk.scoring.table.shapley import shapley_values


def build_bundle(
    cohort: Cohort,
    outcome: str = "Lung cancer",
    seed: int = 0,
    paper_models: bool = False,
    progress: Progress = silent,
) -> Bundle:
    """The table for the survey, and a tree stack for any other cohort.

    With `paper_models`, the paper's voting and stacking on each variant of the survey are explained as well.
    """
    if not cohort.is_survey:
        return train_tree_stack(cohort, outcome, seed, progress).bundle
    bundle, _, validation = train_stack(cohort, seed, progress=part(progress, 0, 0.4))
    parts = defaultdict(list)
    subjects = itertools.chain(
        [(STACK, validation, bundle.table)], _paper_models(validation) if paper_models else []
    )
    for done, (model, validation, table) in enumerate(subjects):
        progress(0.4 + 0.3 * done / (7 if paper_models else 1), "Explaining the model")
        tables = _from_table(table, cohort.features) | {
            "permutation": importance.permutation(validation, model, cohort)
        }
        for name, rows in tables.items():
            parts[name].append(rows.assign(model=model.name, variant=validation.problem.variant))
    tables = {name: pd.concat(rows) for name, rows in parts.items()}
    tables["cohort_importance"] = importance.model_free(cohort, seed, part(progress, 0.7, 1))
    bundle.archive.tables.update(pack(tables))
    return bundle


def _paper_models(stack: Validation) -> Iterator[tuple[Model, Validation, RiskTable]]:
    models = [MODELS["voting"], MODELS["stacking"]]
    for variant in VARIANTS:
        problem = replace(stack.problem, variant=variant)
        prepare([validation := Validation(problem, models, stack.outers, Fits())])
        for model in models:
            predictor = validation.recipe(model, FINAL).train(problem, FINAL)
            yield model, validation, RiskTable.build(predictor, problem.X)


def _from_table(table: RiskTable, features: Sequence[Feature]) -> dict[str, pd.DataFrame]:
    X, names = table.background, [feature.name for feature in features]
    lines = [
        profiles(table.look_up, X, column, np.unique(X[:, column])).assign(field=name)
        for column, name in enumerate(names)
    ]
    # An interaction is how much one answer's effect changes with the other. Age moves between its quartiles.
    ends = [
        np.percentile(values, [25, 75], method="nearest") if feature.is_continuous else np.array([0.0, 1.0])
        for feature, values in zip(features, X.T, strict=True)
    ]
    interactions = [
        (
            names[i],
            names[j],
            np.diff(np.diff(surface(table.look_up, X, [i, j], [ends[i], ends[j]])), axis=0).item(),
        )
        for i, j in itertools.combinations(range(len(names)), 2)
    ]
    shap = pd.DataFrame(shapley_values(table, X), columns=names)
    return {
        "shap": shap.assign(patient=np.arange(len(X)) + 1, base=table.mean),
        "profiles": pd.concat(lines),
        "interactions": pd.DataFrame(interactions, columns=["field", "other", "points"]),
    }
