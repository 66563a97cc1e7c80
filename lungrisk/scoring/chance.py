"""The chance of lung cancer within 12 months in primary care, assembled from published cohorts.

odds = baseline x smoking x COPD x the strongest symptom's ratio x the square root of each other symptom's

Symptoms come together, so their ratios in full would overstate. The low end of the range counts only the
strongest, and the high end counts all in full.

A former smoker starts from a current smoker's ratio, and loses half of its excess over 1 every `HALF_LIFE` years.
For example, a ratio of 8.1 is 7.6 a year after quitting, and 4.5 after ten years.
"""

from typing import NamedTuple

import numpy as np

from lungrisk.patients.answers import Answers
from lungrisk.patients.questions import SYMPTOM_FIELDS
from lungrisk.patients.smoking import history

BARCLAY = "Barclay 2024"
QRESEARCH = "Hippisley-Cox 2011"
HAMILTON = "Hamilton 2005"


class Ratio(NamedTuple):
    """What an answer multiplies the odds by. The first two fields are in the order of the codes for sex."""

    women: float
    men: float
    source: str


AGES = (40, 50, 60, 70, 80, 90)
#: For women and for men who never smoked and have no symptom, the odds per 100,000 at each of `AGES`.
BASELINE = ((1.8, 13.5, 44.4, 88.3, 103, 91.6), (1.9, 20.3, 73.6, 168, 220, 236))
RATIOS = {
    "haemoptysis": Ratio(23.9, 21.5, QRESEARCH),
    "weight_loss": Ratio(4.7, 5.2, BARCLAY),
    "appetite_loss": Ratio(4.1, 4.7, QRESEARCH),
    "chest_pain": Ratio(3.3, 3.3, HAMILTON),
    "shortness_of_breath": Ratio(3.1, 2.8, BARCLAY),
    "fatigue": Ratio(1.7, 1.7, BARCLAY),
    "coughing": Ratio(1.9, 1.5, QRESEARCH),
    "swallowing_difficulty": Ratio(2.5, 1.5, BARCLAY),
    "copd": Ratio(1.8, 1.5, QRESEARCH),
}
#: From the lowest to the highest. "Former smoker" is for one whose years since quitting are unknown.
SMOKING = {
    "Never smoked": Ratio(1, 1, ""),
    "Former smoker": Ratio(3.1, 2.7, f"{QRESEARCH}, scaled"),
    "Ever smoked": Ratio(4.9, 4.1, BARCLAY),
    "Smokes under 10 a day": Ratio(6.1, 4.7, f"{QRESEARCH}, scaled"),
    "Smokes 10 to 19 a day": Ratio(7.8, 6.3, f"{QRESEARCH}, scaled"),
    "Smokes 20 or more a day": Ratio(9.9, 8.1, f"{QRESEARCH}, scaled"),
}
_NEVER, _FORMER, _EVER, _LIGHT, _MODERATE, _HEAVY = range(len(SMOKING))
#: Shape (sexes, levels).
_SMOKING_RATIOS = np.array([(ratio.women, ratio.men) for ratio in SMOKING.values()]).T
#: The years in which a former smoker's excess risk halves (Fry and colleagues, 2013).
HALF_LIFE = 9.93


class Chance(NamedTuple):
    """Fractions, one a patient."""

    low: np.ndarray
    estimate: np.ndarray
    high: np.ndarray


class _Smoking(NamedTuple):
    """What each patient's answers say of their smoking."""

    #: Shape (3, patients). Positions in `SMOKING`: the lowest that the answers allow, the one assumed, and the highest.
    levels: np.ndarray
    #: The share of a level's excess over 1 that is left. It is 1 unless the years since quitting are known.
    share_left: np.ndarray

    def ratios(self, male: int) -> np.ndarray:
        """Return the ratio of each of the `levels`, after the years since quitting."""
        excess = _SMOKING_RATIOS[male].take(self.levels) - 1
        return 1 + excess * self.share_left


def _smoking(answers: Answers) -> _Smoking:
    smoked = history(answers)
    never, ever = answers["ever_smoked"] == 0, answers["ever_smoked"] == 1
    # The amount counts for a current smoker, and for a former one whose years since quitting are known.
    # A zero alone shows nothing: some files write it for a never-smoker.
    has_smoked = ever | (answers["smoking"] == 1) | (smoked.years_quit > 0)
    amount_counts = has_smoked & ~np.isnan(smoked.years_quit)
    no_amount = np.isnan(smoked.cigarettes_per_day)
    amount = _LIGHT + (smoked.cigarettes_per_day >= 10) + (smoked.cigarettes_per_day >= 20)

    lowest = np.where(ever, np.where(amount_counts, amount, _FORMER), _NEVER)
    without_amount = np.where(answers["smoking"] == 0, _FORMER, _EVER)
    assumed = np.where(amount_counts, np.where(no_amount, _MODERATE, amount), without_amount)
    # Someone who quit at an unknown time may have quit yesterday.
    highest = np.where(no_amount, _HEAVY, amount)
    levels = np.where(never, _NEVER, [lowest, assumed, highest])
    return _Smoking(levels, np.exp2(-np.where(amount_counts, smoked.years_quit, 0) / HALF_LIFE))


def _log_baseline(age: np.ndarray, male: int) -> np.ndarray:
    return np.interp(age, AGES, np.log(np.divide(BASELINE[male], 100_000)))


def _log_odds(answers: Answers, smoking: _Smoking, male: int) -> np.ndarray:
    """Low, estimate and high (3, patients), were every patient of this sex."""
    common = _log_baseline(answers["age"], male) + np.log(RATIOS["copd"][male]) * (answers["copd"] == 1)
    strongest, total = np.zeros((2, len(common)))
    for name in SYMPTOM_FIELDS:
        term = np.log(RATIOS[name][male]) * (answers[name] == 1)
        np.maximum(strongest, term, out=strongest)
        total += term
    return common + np.log(smoking.ratios(male)) + [strongest, (strongest + total) / 2, total]


def chance(answers: Answers) -> Chance:
    """The formula for every patient with an age, whether or not it should be shown to them."""
    smoking = _smoking(answers)
    as_woman, as_man = (_log_odds(answers, smoking, male) for male in (0, 1))
    as_woman[:, answers["sex"] == 1] = as_man[:, answers["sex"] == 0] = np.nan
    # An unknown sex takes the higher estimate, and its range covers both.
    ends = np.fmin(as_woman[0], as_man[0]), *np.fmax(as_woman[1:], as_man[1:])
    return Chance(*(1 / (1 + np.exp(-log_odds)) for log_odds in ends))


class Breakdown(NamedTuple):
    """One patient's estimate as a product: the baseline odds times every multiplier."""

    male: int
    baseline: float
    #: The smoking history in words, and its multiplier.
    smoking: tuple[str, float]
    #: By field, for the symptoms and COPD answered yes.
    multipliers: dict[str, float]


def breakdown(answers: Answers) -> Breakdown:
    """For the first patient in `answers`."""
    smoking, sex = _smoking(answers), answers["sex"][0]
    male = max((0, 1), key=lambda s: _log_odds(answers, smoking, s)[1, 0]) if np.isnan(sex) else int(sex)
    ratios = {name: float(ratio[male]) for name, ratio in RATIOS.items() if answers[name][0] == 1}
    symptoms = sorted(ratios.keys() - {"copd"}, key=lambda name: (-ratios[name], name))
    level = smoking.levels[1, 0]
    habit = list(SMOKING)[level]
    if level >= _LIGHT and answers["smoking"][0] != 1:
        habit = f"Quit {answers['years_quit'][0]:g} years ago"
    return Breakdown(
        male,
        float(np.exp(_log_baseline(answers["age"], male)[0])),
        (habit, float(smoking.ratios(male)[1, 0])),
        ratios | {name: ratios[name] ** 0.5 for name in symptoms[1:]},
    )
