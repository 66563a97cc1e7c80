"""The two figures for patients with a nodule, and where each does not hold."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from lungrisk.clinical.nodules.guidelines import DENSER, FIRST_SCAN, GROWING, MASS, NEW
from lungrisk.clinical.referral import SIGNS
from lungrisk.patients.answers import Answers, Patients
from lungrisk.patients.nodules import short_axis
from lungrisk.patients.questions import ADULT, QUESTIONS, SYMPTOM_FIELDS
from lungrisk.scoring import brock
from lungrisk.scoring.bundle import nodule_bundle
from lungrisk.scoring.model import Span

#: Outside these ages a patient is unlike the trial's, which took people of 55 to 74.
AGES = (50, 80)
#: The trial recorded no nodule under this many millimetres.
SMALLEST = 4
#: Hardly any nodule's short axis is under this share of its long one.
NARROWEST = 1 / 3
UNSEEN = (*SYMPTOM_FIELDS, *SIGNS, "suspicious_xray", "personal_cancer")
CHANGES = QUESTIONS["nodule_change"].levels
#: A blank meant something else in the trial, so the stack takes these as Brock's model does: no, solid, a first scan.
_TAKEN_AS_FIRST = ("nodule_spiculated", "nodule_upper_lobe", "nodule_type", "nodule_change")
_WHAT_IF_SIZES = (4, 6, 8, 10, 15, 20, 30)


class Risks:
    """Each array has an entry a patient. A figure is NaN where it is withheld."""

    def __init__(self, patients: Patients) -> None:
        self.patients, self.answers, self.model = patients, patients.answers, nodule_bundle().model
        a = self.answers
        self._by_chance = a["nodule_setting"] == QUESTIONS["nodule_setting"].levels.index("incidental")
        self.outside_the_trial = {
            "the patient has never smoked": a["ever_smoked"] == 0,
            "the patient’s age is outside {} to {}".format(*AGES): (a["age"] < AGES[0])
            | (a["age"] > AGES[1]),
            "it was found by chance": self._by_chance,
        }
        self.is_outside_the_trial = np.logical_or.reduce(list(self.outside_the_trial.values()))

    @cached_property
    def taken(self) -> Answers:
        """The answers as the stack is given them."""
        filled = {name: np.nan_to_num(self.answers[name]) for name in _TAKEN_AS_FIRST}
        return self.answers | filled | {"nodule_short_mm": short_axis(self.answers)}

    def _unless_in_doubt(self, values: np.ndarray, fields: Iterable[str]) -> np.ndarray:
        return np.where(self.patients.doubtful(fields) | np.isnan(self.answers["nodule_mm"]), np.nan, values)

    @cached_property
    def stack(self) -> np.ndarray:
        return self._unless_in_doubt(self.model.predict(self.taken), self.model.names)

    @cached_property
    def brock(self) -> Span:
        return Span(*(self._unless_in_doubt(end, brock.INPUTS) for end in brock.risk(self.answers)))

    @cached_property
    def stack_remarks(self) -> dict[str, np.ndarray]:
        a = self.answers
        outside = {f"Unlike in its trial, {why}.": rows for why, rows in self.outside_the_trial.items()}
        unsure = np.isnan(a["ever_smoked"] + a["nodule_setting"]) & ~self.is_outside_the_trial
        return outside | {
            "The stack assumes a heavy smoker who is being screened, and that is not yet answered.": unsure,
            f"The trial had almost no nodules under {SMALLEST} mm.": a["nodule_mm"] < SMALLEST,
            "The short axis is under a third of the long one, which is rare: check both.": (
                a["nodule_short_mm"] < NARROWEST * a["nodule_mm"]
            ),
        }

    @cached_property
    def both_mislead(self) -> dict[str, np.ndarray]:
        """Return, by reason, the patients for whom neither figure may stand beside the plan."""
        return {
            f"It was built on nodules, and over {MASS} mm this is a mass.": self.answers["nodule_mm"] > MASS,
            "It was built on adults.": self.answers["age"] < ADULT,
        }

    @cached_property
    def stack_misleads(self) -> dict[str, np.ndarray]:
        """Return the same for the stack, with those whose figure would fall because the nodule has changed."""
        change = self.answers["nodule_change"]
        has_grown = (change == CHANGES.index(GROWING)) | (change == CHANGES.index(DENSER))
        # Outside the trial, Brock's figure leads on a first scan, and the stack's takes over after any change.
        falls = self.is_outside_the_trial & (has_grown | (change == CHANGES.index(NEW)))
        falls &= self.stack < self.brock.value
        if has_grown.any():
            at_first = {name: values[has_grown] for name, values in self.taken.items()}
            at_first["nodule_change"] = np.full(has_grown.sum(), CHANGES.index(FIRST_SCAN))
            falls[has_grown] |= self.stack[has_grown] < self.model.predict(at_first)
        reason = "It is below the figure for the same nodule on a first scan, and a change is no reassurance."
        return self.both_mislead | {reason: falls}

    @cached_property
    def outside_brock(self) -> dict[str, np.ndarray]:
        a = self.answers
        return {
            "a never-smoker": a["ever_smoked"] == 0,
            "this age": (a["age"] < brock.AGES[0]) | (a["age"] > brock.AGES[1]),
            "a chance finding": self._by_chance,
            "a repeat scan": a["nodule_change"] > CHANGES.index(FIRST_SCAN),
            "this size": (a["nodule_mm"] < brock.SIZES[0]) | (a["nodule_mm"] > brock.SIZES[1]),
        }

    @cached_property
    def unseen(self) -> dict[str, np.ndarray]:
        """For each answer that raises the risk and is in neither figure, the patients who may have it."""
        return {name: (self.answers[name] == 1) | self.patients.doubtful([name]) for name in UNSEEN}

    def first_range(self) -> list[float]:
        """The first patient's lowest and highest stacking risk, over their unknown answers."""
        size = float(self.answers["nodule_mm"][0])
        return self.model.allowed(self.patients.first(), {"nodule_short_mm": (NARROWEST * size, size)})

    def first_what_if(self) -> dict[str, float]:
        """The first patient's stacking risk at other sizes, of the same shape, and with each other change."""
        own = {name: float(self.taken[name][0]) for name in self.model.names}
        shape = own["nodule_short_mm"] / own["nodule_mm"]
        options: dict[str, dict[str, float]] = {
            f"{size} mm": {"nodule_mm": size, "nodule_short_mm": shape * size}
            for size in _WHAT_IF_SIZES
            if size != own["nodule_mm"]
        }
        options |= {
            f"on a {change}" if change == FIRST_SCAN else change: {"nodule_change": number}
            for number, change in enumerate(CHANGES)
            if number != own["nodule_change"]
        }
        rows = [own | option for option in options.values()]
        risks = self.model.predict({name: np.array([row[name] for row in rows]) for name in own})
        return dict(zip(options, risks.tolist(), strict=True))
