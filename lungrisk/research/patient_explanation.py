"""One patient under any model of a comparison, explained by the `lime` and `shap` libraries."""

import numpy as np
import pandas as pd

from lungrisk.errors import LungRiskError
from lungrisk.learning.fits import FitFailed, Fits
from lungrisk.learning.models import model_named
from lungrisk.learning.validation import prepare
from lungrisk.patients.cohort import Cohort
from lungrisk.progress import Progress, part, silent
from lungrisk.research.protocols import problem_for, validation_for
from lungrisk.research.run import Run
from lungrisk.scoring.published import PUBLISHED, with_log_odds

_BACKGROUND_ROWS = 100


def explain_patient(
    run: Run, cohort: Cohort, model: str, variant: str, patient: int, progress: Progress = silent
) -> pd.DataFrame:
    """A row a field, in points. The model is the honest protocol's for the fold that holds the patient.

    Patients are numbered from 1.
    """
    import shap
    from lime.lime_tabular import LimeTabularExplainer

    if not 1 <= patient <= len(cohort):
        raise LungRiskError(f"Choose a patient from 1 to {len(cohort)}, not {patient}.")
    problem, chosen = problem_for(cohort, "honest", variant, run.settings), model_named(model)
    outer, x = (int(problem.folds.of_row[patient - 1]),), cohort.X[patient - 1]
    validation = validation_for(problem, [chosen], run.settings, Fits(run.reusable_fits))
    validation.outers = [outer]
    prepare([validation], part(progress, 0, 0.4))
    try:
        predictor = validation.recipe(validation.models[0], outer).train(problem, outer)
    except FitFailed as error:
        raise LungRiskError(str(error)) from None

    def points(X: np.ndarray) -> np.ndarray:
        return 100 * predictor(with_log_odds(X, cohort.names, (PUBLISHED[name] for name in cohort.published)))

    progress(0.5, "Sampling around the patient")
    training, seed = cohort.X[problem.training(outer)], run.settings.seed
    # Neither library takes a blank, so they get the median in its place.
    medians = np.nanquantile(training, 0.5, axis=0, method="lower")
    training, x = (np.where(np.isnan(rows), medians, rows) for rows in (training, x))
    categorical = [column for column, feature in enumerate(cohort.features) if not feature.is_continuous]
    lime = LimeTabularExplainer(training, "regression", categorical_features=categorical, random_state=seed)
    local = lime.explain_instance(x, points, num_features=len(x))
    np.random.seed(seed)  # noqa: NPY002 - KernelExplainer draws from NumPy's global generator.
    kernel = shap.KernelExplainer(points, shap.sample(training, _BACKGROUND_ROWS, seed))
    return pd.DataFrame(
        {
            "model": model,
            "variant": variant,
            "patient": patient,
            "seed": seed,
            "folds": run.settings.folds,
            "tuning": run.settings.tuning,
            "draws": run.settings.draws,
            "field": cohort.names,
            "answer": x,
            "lime": [weight for _, weight in sorted(local.local_exp[1])],
            "shap": kernel.shap_values(x, l1_reg=0, silent=True),
            "lime_fit": local.score,
            "shap_base": float(kernel.expected_value),
        }
    )
