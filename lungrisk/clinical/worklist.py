"""A file's patients, assessed together by the same rules as one patient."""

import numpy as np
import pandas as pd

from lungrisk.clinical import screening
from lungrisk.clinical.referral import ACTIONS, YOUNG_HAEMOPTYSIS, fields_in, referrals, young_haemoptysis
from lungrisk.explain.lime import lime_for
from lungrisk.explain.shapley import shapley_values
from lungrisk.patients.answers import survey_matrix
from lungrisk.patients.questions import AGES, SURVEY, scorable
from lungrisk.patients.reading import PatientFile, add_problem
from lungrisk.patients.sheets import distinct
from lungrisk.scoring.bundle import BANDS, Bundle

#: The worklist's order. A row with a problem and no action might have had one, so it comes before `none`.
PRIORITIES = ("refer", "offer_xray", "consider_xray", "problem", "none")


def assess_file(file: PatientFile, bundle: Bundle, explain: bool = False) -> pd.DataFrame:
    """A row for each of the file's. One with a problem gets the advice of its valid answers, and no figure."""
    answers, sound = file.answers, file.problems == ""
    advice = referrals(answers)
    scored = sound & scorable(answers["age"])
    X = survey_matrix(answers)[scored]
    scores = bundle.score(X)

    def spread(values: np.ndarray, blank: float = np.nan) -> np.ndarray:
        column = np.full(len(file), blank)
        column[scored] = values.round(4)
        return column

    unasked, which = np.unique(advice.unasked, return_inverse=True)
    uspstf = np.nan_to_num(
        np.where(sound, screening.eligible(answers, screening.USPSTF), np.nan), nan=-1
    ).astype(int)
    problems = file.problems.copy()
    add_problem(problems, young_haemoptysis(answers), YOUNG_HAEMOPTYSIS.rstrip("."))
    add_problem(problems, sound & ~scored, f"there is no score outside ages {AGES[0]} to {AGES[-1]}")
    columns = {
        "score": spread(scores.score),
        "score_min": spread(scores.lowest),
        "score_max": spread(scores.highest),
        "band": pd.Categorical.from_codes(spread(scores.band, -1), BANDS),
        "action": pd.Categorical.from_codes(advice.action, ACTIONS),
        "unasked": pd.Categorical.from_codes(which, [";".join(fields_in(bits)) for bits in unasked.tolist()]),
        "uspstf": pd.Categorical.from_codes(uspstf, ["no", "yes"]),
        "plco_6y": np.where(sound, screening.plco_risk(answers, advice.action > 0), np.nan).round(8),
        "problem": problems,
    }
    if explain:
        for method, points in (
            ("lime", lime_for(bundle.table).weights(X)),
            ("shap", shapley_values(bundle.table, X)),
        ):
            columns |= {
                f"{method}_{name}": spread(column) for name, column in zip(SURVEY, points.T, strict=True)
            }
    return pd.DataFrame(columns, index=file.sheet.cells.index)


def beside(own: pd.DataFrame, results: pd.DataFrame) -> pd.DataFrame:
    """The user's columns, then ours. One of theirs with the name of one of ours is numbered."""
    return pd.concat([own.set_axis(distinct(own.columns, results.columns), axis=1), results], axis=1)


def priorities(results: pd.DataFrame) -> pd.Series:
    ordered = results["action"].cat.set_categories(PRIORITIES, ordered=True)
    return ordered.mask((ordered == "none") & (results["problem"] != ""), "problem")


def worklist_order(results: pd.DataFrame, ages: np.ndarray) -> np.ndarray:
    """Positions by priority, then oldest first. The score plays no part."""
    return np.lexsort((-np.nan_to_num(ages, nan=np.inf), priorities(results).cat.codes))
