"""The paper's stacking score. It measures likeness to a cohort's cases, and is never a probability."""

from functools import cached_property
from typing import Any

import numpy as np

from lungrisk.clinical.results.types import Bar, Bars, Figure, Model, Place, Result
from lungrisk.explain.lime import lime_for
from lungrisk.explain.shapley import shapley_values
from lungrisk.explain.what_if import Change, what_if
from lungrisk.patients.answers import survey_matrix
from lungrisk.patients.questions import AGES, QUESTIONS, SURVEY, scorable
from lungrisk.patients.values import labelled, listed
from lungrisk.points import signed
from lungrisk.scoring.bundle import BANDS, Scores

#: With fewer people than this within five years of the patient's age, the score is marked.
_FEW_PEOPLE = 10
_NO_SCORE = f"There is no score outside ages {AGES[0]} to {AGES[-1]}."
#: The answers that bear on lung cancer, and that the survey did not ask for.
_UNSEEN = [
    name
    for name, question in QUESTIONS.items()
    if name not in SURVEY and (question.kind == "yes_no" or name in ("cigarettes_per_day", "pack_years"))
]


def score_text(lowest: float, highest: float) -> str:
    """The score in whole points, or its range while unknown answers leave one."""
    return " to ".join(dict.fromkeys([f"{lowest:.0f}", f"{highest:.0f}"]))


class SurveyModel(Model):
    @cached_property
    def scored(self) -> np.ndarray:
        """The patients who get a score. The other arrays here have a row for each of these only."""
        return scorable(self.answers["age"]) & ~self.patients.doubtful(SURVEY)

    @cached_property
    def _X(self) -> np.ndarray:
        return survey_matrix(self.answers)[self.scored]

    @cached_property
    def scores(self) -> Scores:
        return self.bundle.score(self._X)

    @cached_property
    def _lime(self) -> np.ndarray:
        return lime_for(self.bundle.table).weights(self._X)

    def _spread(self, values: np.ndarray, blank: Any = np.nan) -> np.ndarray:
        column = np.full(len(self.scored), blank)
        column[self.scored] = values
        return column

    def columns(self) -> dict[str, Any]:
        names = ("score", "score_min", "score_max")
        points = {name: self._spread(part.round(4)) for name, part in zip(names, self.scores, strict=False)}
        return points | {"band": np.array([*BANDS, None])[self._spread(self.scores.band, len(BANDS))]}

    def explanation_columns(self) -> dict[str, np.ndarray]:
        methods = {"lime": self._lime, "shap": shapley_values(self.bundle.table, self._X)}
        return {
            f"{method}_{name}": self._spread(column.round(4))
            for method, points in methods.items()
            for name, column in zip(SURVEY, points.T, strict=True)
        }

    def caveats(self) -> dict[str, np.ndarray]:
        age = self.answers["age"]
        sparse = [years for years in AGES if self.bundle.people_near(years) < _FEW_PEOPLE]
        return {
            f"score: {_NO_SCORE}": ~scorable(age) & ~np.isnan(age),
            f"score: The {self.bundle.cohort.noun} barely covers this age.": self.scored
            & np.isin(age, sparse),
        }

    @staticmethod
    def _by_field(points: np.ndarray) -> dict[str, float]:
        answered = [pair for pair in zip(SURVEY, points[0].tolist(), strict=True) if not np.isnan(pair[1])]
        return dict(sorted(answered, key=lambda pair: -abs(pair[1])))

    def lime(self) -> dict[str, float]:
        return self._by_field(self._lime) if self.scored[0] else {}

    def lime_fit(self) -> float | None:
        return lime_for(self.bundle.table).fit(self._X[0]) if self.scored[0] else None

    def shap(self) -> dict[str, float]:
        return self._by_field(shapley_values(self.bundle.table, self._X)) if self.scored[0] else {}

    def what_if(self) -> list[Change]:
        return what_if(self.bundle.table, self._X[0]) if self.scored[0] else []

    def result(self) -> Result:
        cohort, a = self.bundle.cohort, self.patients.first()
        title = f"The {cohort.noun}’s model: stacking score"
        if not self.scored[0]:
            in_doubt = "Withheld: an answer that it needs was not understood."
            return Result(
                "score",
                title,
                Place.SCORE,
                notes=[in_doubt if scorable(self.answers["age"])[0] else _NO_SCORE],
            )
        score, text = f"{self.scores.score[0]:.0f}", score_text(self.scores.lowest[0], self.scores.highest[0])
        notes = []
        # It sees whether the patient smokes now, and so that a current smoker has ever smoked.
        if unseen := [n for n in _UNSEEN if a[n] > 0 and not (n == "ever_smoked" and a["smoking"] == 1)]:
            notes.append(f"It cannot see these answers: {listed(unseen)}.")
        if text != score:
            unknown = int(np.isnan(self._X).sum())
            notes.append(
                f"{unknown} of its {len(SURVEY)} questions {'is' if unknown == 1 else 'are'} unanswered. "
                f"With the {cohort.noun}’s answers in their place it is {score}."
            )
        if self.bundle.people_near(a["age"]) < _FEW_PEOPLE:
            notes.append(f"The {cohort.noun} barely covers this age.")
        meaning = (
            f"Not a chance of cancer: it is likeness to the cases in a {len(cohort):,}-person {cohort.noun}."
        )
        figure = Figure("", text, "points, from 0 to 100")
        return Result("score", title, Place.SCORE, [figure], [meaning], notes, bars=self._bars(a))

    def _bars(self, a: dict[str, float]) -> Bars:
        # LIME sees only the age's quartile bin, so the label names that.
        age = f"Age: {lime_for(self.bundle.table).age_bin(a['age'])}"
        return Bars(
            "LIME: the points by which each answer, instead of another, moves the score of similar patients "
            f"(local fit: R² {self.lime_fit():.2f}).",
            [
                Bar(age if name == "age" else labelled(name, a[name]), points, signed(points))
                for name, points in self.lime().items()
            ],
        )
