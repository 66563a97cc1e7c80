"""A file's patients, assessed together by the same rules and models as one patient."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from lungrisk.clinical.advice import criteria_met, reasons
from lungrisk.clinical.referral import ACTIONS, Referrals, facts_in, fields_of, referrals
from lungrisk.clinical.results import MODELS, FittedModel
from lungrisk.patients.reading import PatientFile, distinct
from lungrisk.scoring.bundle import Bundle

#: A list's action for a row in which something unread or unclear could raise the action.
CHECK = "check"
#: The worklist's order. A row to check may turn out to be a referral, so it comes straight after them.
PRIORITIES = (ACTIONS[-1].value, CHECK, *(action.value for action in ACTIONS[-2::-1]))
_PRIORITY_OF = np.array([PRIORITIES.index(action) for action in ACTIONS], np.int8)
#: The output's first columns, in their documented order. Any explanations follow, and then the rest.
_FIRST = ("score", "score_min", "score_max", "band", "action", "unasked", "uspstf", "plco_6y", "problem")


def assess_file(file: PatientFile, bundle: Bundle, explain: bool = False) -> pd.DataFrame:
    """A row for each of the file's."""
    found = referrals(file.patients)
    models = [kind(file.patients, found, bundle) for kind in MODELS]
    columns = {
        "action": pd.Categorical.from_codes(
            np.where(found.unclear, PRIORITIES.index(CHECK), _PRIORITY_OF[found.action]), PRIORITIES
        ),
        "unasked": _worded(found.unasked, lambda facts: ";".join(fields_of(facts_in(facts)))),
        "problem": file.problems,
        "reason": _reasons(found),
    }
    explanations = {}
    for model in models:
        columns |= model.columns()
        if explain and isinstance(model, FittedModel):
            explanations = model.explanation_columns()
    columns["caveat"] = _joined({text: rows for model in models for text, rows in model.caveats().items()})
    first = {name: columns[name] for name in _FIRST}
    return pd.DataFrame(first | explanations | columns, index=file.sheet.cells.index, copy=False)


def _worded(keys: np.ndarray, words: Callable[[int], str]) -> pd.Categorical:
    """The words for each patient's key. Patients share few keys, so each is worded once."""
    position, distinct_keys = pd.factorize(keys)
    codes, texts = pd.factorize(np.array([words(key) for key in distinct_keys.tolist()], dtype=object))
    return pd.Categorical.from_codes(codes[position], texts)


def _joined(remarks: Mapping[str, np.ndarray]) -> pd.Categorical:
    """For each patient, the remarks that apply to them."""
    keys, texts = np.zeros(len(next(iter(remarks.values()))), np.int64), [""]
    for remark, rows in remarks.items():
        if rows.any():
            keys, distinct_keys = pd.factorize(2 * keys + rows)
            texts = [
                f"{texts[key // 2]} {remark}".lstrip() if key % 2 else texts[key // 2]
                for key in distinct_keys
            ]
    return pd.Categorical.from_codes(keys, texts)


def _reasons(found: Referrals) -> pd.Categorical:
    # The facts settle which criteria are met, so any one patient with them will do.
    met = dict(zip(*(part.tolist() for part in np.unique(found.facts, return_index=True)), strict=True))

    def words(facts: int) -> str:
        criteria = criteria_met(found.met[:, met[facts]].nonzero()[0].tolist(), facts)
        return " ".join([f"{criteria[0].advice}.", *reasons(criteria)]) if criteria else ""

    return _worded(found.facts, words)


def beside(own: pd.DataFrame, results: pd.DataFrame) -> pd.DataFrame:
    """The user's columns, then ours. One of theirs with the name of one of ours is numbered."""
    return pd.concat([own.set_axis(distinct(own.columns, results.columns), axis=1), results], axis=1)


def chances(results: pd.DataFrame) -> pd.Series:
    """To sort by: the 12-month chance or else the higher of a nodule's two figures. Infinite where withheld."""
    return results["chance_12m"].fillna(results[["nodule_risk", "nodule_brock"]].max(axis=1)).fillna(np.inf)


def worklist_order(results: pd.DataFrame) -> np.ndarray:
    """Positions by action, then by chance. A withheld chance comes first, and the score plays no part.

    An urgent nodule comes straight after the rows to check, whatever its action.
    """
    priority = results["action"].cat.codes.to_numpy(float)
    priority = np.where(
        results["nodule_urgent"] == "yes", priority.clip(max=PRIORITIES.index(CHECK) + 0.5), priority
    )
    return np.lexsort((-chances(results), priority))
