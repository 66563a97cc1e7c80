"""The ten-year risk of lung cancer of Bach and colleagues (JNCI 2003), with death from other causes competing."""

import numpy as np

from lungrisk.patients.answers import Answers
from lungrisk.patients.smoking import history

YEARS = 10
#: The patients for whom it gives a figure.
LIMITS = {"age": (50, 75), "cigarettes_per_day": (10, 60), "years_smoked": (25, 55), "years_quit": (0, 20)}

# Every pair is for lung cancer, and for death without it.
_SURVIVAL = np.array([[0.99629], [0.9917663]])
_CONSTANT = np.array([[-9.7960571], [-7.2036219]])
_FEMALE = np.array([[-0.05827261], [-0.49042298]])
_ASBESTOS = np.array([[0.2153936], [0.06084611]])
#: Cubic splines: the linear term under None, and a cubic one under each knot.
_SPLINES: dict[str, dict[float | None, tuple[float, float]]] = {
    "age": {
        None: (0.070322812, 0.099168033),
        53.459001: (-0.00009382122, 0.0000062174577),
        61.954825: (0.00018282661, -0.000012115774),
        70.910335: (-0.000089005389, 0.0000058983164),
    },
    "years_quit": {
        None: (-0.085684793, -0.023358962),
        0: (0.0065499693, 0.0019208669),
        0.50513347: (-0.0068305845, -0.0020031611),
        12.295688: (0.00028061519, 0.000082294194),
    },
    "years_smoked": {
        None: (0.11425297, 0.020041889),
        27.6577: (-0.000080091477, 0.0000065443781),
        40: (0.00017069483, -0.000013947696),
        50.910335: (-0.000090603358, 0.0000074033175),
    },
    "cigarettes_per_day": {
        None: (0.060818386, 0.015490665),
        15: (-0.00014652216, -0.00001737645),
        20.185718: (0.00018486938, 0.000021924149),
        40: (-0.000038347226, -0.0000045476985),
    },
}


def inputs(answers: Answers) -> Answers:
    return {"age": answers["age"], "sex": answers["sex"]} | {
        name: column for name, column in history(answers)._asdict().items() if name in LIMITS
    }


def _spline(name: str, values: np.ndarray) -> np.ndarray:
    """Of shape (2, patients). Patients share few distinct values, so each is worked out once."""
    distinct, position = np.unique(values, return_inverse=True)
    terms = [distinct if knot is None else np.maximum(distinct - knot, 0) ** 3 for knot in _SPLINES[name]]
    return (np.array(list(_SPLINES[name].values())).T @ terms)[:, position]


def ten_year_risks(answers: Answers) -> tuple[np.ndarray, np.ndarray]:
    """The risk if the patient goes on as they are, and if they do not smoke from now on.

    NaN outside `LIMITS` or with an input missing. Asbestos counts where it is answered yes.
    """
    x = inputs(answers)
    within = [(x[name] >= low) & (x[name] <= high) for name, (low, high) in LIMITS.items()]
    rows = np.logical_and.reduce([*within, ~np.isnan(x["sex"] + answers["smoking"])])
    risks = np.full((2, len(rows)), np.nan)
    if rows.any():
        x = {name: column[rows] for name, column in x.items()}
        fixed = _CONSTANT + _FEMALE * (x["sex"] == 0) + _ASBESTOS * (answers["asbestos"][rows] == 1)
        fixed += _spline("cigarettes_per_day", x["cigarettes_per_day"])
        risks[:, rows] = (
            _accumulated(x, fixed, answers["smoking"][rows] == 1),
            _accumulated(x, fixed, np.False_),
        )
    return risks[0], risks[1]


def _accumulated(x: Answers, fixed: np.ndarray, smokes: np.ndarray | np.bool_) -> np.ndarray:
    risk, well = np.zeros(len(x["age"])), np.ones(len(x["age"]))
    for year in range(YEARS):
        predictor = (
            fixed
            + _spline("age", x["age"] + year)
            + _spline("years_smoked", x["years_smoked"] + year * smokes)
            + _spline("years_quit", x["years_quit"] + year * ~smokes)
        )
        no_cancer, no_death = _SURVIVAL ** np.exp(predictor)
        risk += well * (1 - no_cancer)
        well *= no_cancer * no_death
    return risk
