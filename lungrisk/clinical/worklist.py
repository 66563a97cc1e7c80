"""A file's patients, assessed together by the same rules and models as one patient."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np
import pandas as pd

from lungrisk.clinical.plan import Plan
from lungrisk.clinical.planning import Plans, unasked_fields
from lungrisk.clinical.results import MODELS, FittedModel
from lungrisk.clinical.results.types import Model, categorical
from lungrisk.clinical.steps import ACTIONS, Action, Kind
from lungrisk.patients.reading import PatientFile, distinct
from lungrisk.scoring.bundle import Bundle

#: A list's action for a row in which something unread or unclear could raise the action.
CHECK = "check"
#: The worklist's order. A row to check may turn out to be a referral, so it comes straight after them.
PRIORITIES = (ACTIONS[-1].value, CHECK, *(action.value for action in ACTIONS[-2::-1]))
#: The column `same_day`, in the worklist's order. It is empty where a blank or a doubt leaves it open.
_SAME_DAY = ("yes", "", "no")
#: The output's first columns, in their documented order. Any explanations follow, and then the rest.
_FIRST = ("score", "score_min", "score_max", "band", "action", "unasked", "uspstf", "plco_6y", "problem")


def assess_file(file: PatientFile, bundle: Bundle, explain: bool = False) -> pd.DataFrame:
    """Return a row of results for each of the file's rows."""
    plans = Plans(file.patients)
    models = [kind(file.patients, plans, bundle) for kind in MODELS]
    columns = {
        "action": pd.Categorical.from_codes(plans.each(_priority), PRIORITIES),
        "unasked": _worded(plans.unasked, lambda unasked: ";".join(unasked_fields(unasked))),
        "problem": file.problems,
        "reason": categorical(*plans.in_words(_reason)),
    }
    explanations = {}
    for model in models:
        columns |= model.columns()
        if explain and isinstance(model, FittedModel):
            explanations = model.explanation_columns()
    columns["caveat"] = _joined({text: rows for model in models for text, rows in model.caveats().items()})
    columns["same_day"] = _same_day(plans)
    columns["leading_figure"] = _leading_figures(models, len(file))
    first = {name: columns[name] for name in _FIRST}
    return pd.DataFrame(first | explanations | columns, index=file.sheet.cells.index, copy=False)


def _priority(plan: Plan) -> int:
    """Return the row's action as a position in `PRIORITIES`. No doubt weakens a referral."""
    return PRIORITIES.index(CHECK if plan.unclear and plan.action != Action.REFER else plan.action)


def _same_day(plans: Plans) -> pd.Categorical:
    is_yes = plans.each(lambda plan: plan.same_day)
    codes = np.select(
        [is_yes, plans.may_need_same_day],
        [_SAME_DAY.index("yes"), _SAME_DAY.index("")],
        _SAME_DAY.index("no"),
    )
    return pd.Categorical.from_codes(codes, _SAME_DAY)


def _reason(plan: Plan) -> str:
    return "" if plan.has(Kind.NOTHING) else str(plan)


def _leading_figures(models: Iterable[Model], count: int) -> pd.Categorical:
    """Return the name of the column that holds each patient's leading figure, or ""."""
    names, codes = [""], np.zeros(count, np.int8)
    for lead in (lead for model in models for lead in model.leads()):
        codes[lead.patients] = len(names)
        names.append(lead.column)
    return pd.Categorical.from_codes(codes, names)


def _worded(keys: np.ndarray, words: Callable[[int], str]) -> pd.Categorical:
    """Return the words for each patient's key. Patients share few keys, so each is worded once."""
    position, distinct_keys = pd.factorize(keys)
    return categorical(position, [words(key) for key in distinct_keys.tolist()])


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


def beside(own: pd.DataFrame, results: pd.DataFrame) -> pd.DataFrame:
    """The user's columns, then ours. One of theirs with the name of one of ours is numbered."""
    return pd.concat([own.set_axis(distinct(own.columns, results.columns), axis=1), results], axis=1)


def chances(results: pd.DataFrame) -> pd.Series:
    """Return what to sort by: each row's leading figure, or infinity where there is none.

    A well smoker sorts by the 12-month chance, because a risk over six years would outrank people with symptoms.
    """
    leading = results["leading_figure"]
    figures = results["chance_12m"].where(leading != "")
    for column in ("nodule_risk", "nodule_brock"):
        figures = figures.mask(leading == column, results[column])
    return figures.fillna(np.inf)


def worklist_order(results: pd.DataFrame) -> np.ndarray:
    """Return the rows' positions: by action with same-day care first, and then by `chances`."""
    action, same_day = (results[name].cat.codes.to_numpy() for name in ("action", "same_day"))
    return np.lexsort((-chances(results), same_day, action))
