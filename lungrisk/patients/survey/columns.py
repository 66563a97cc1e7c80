"""The survey's fifteen columns. Only the survey and the table model know them."""

from dataclasses import replace

import numpy as np

from lungrisk.patients.questions import QUESTIONS

SURVEY = (
    "sex", "age", "smoking", "yellow_fingers", "anxiety", "peer_pressure", "chronic_disease", "fatigue",
    "allergy", "wheezing", "alcohol", "coughing", "shortness_of_breath", "swallowing_difficulty",
    "chest_pain",
)  # fmt: skip
#: With 39 people without cancer there is too little to learn directions from, so only sex is free.
FEATURES = tuple(replace(QUESTIONS[name], direction=int(name != "sex")) for name in SURVEY)
AGE_COLUMN = SURVEY.index("age")
#: The fourteen two-valued columns. Sex is 1 for male.
BINARY = tuple(name for name in SURVEY if name != "age")
#: The ages that the table scores.
AGES = range(18, 101)
_BIT_VALUES = np.insert(1 << np.arange(len(BINARY)), AGE_COLUMN, 0).astype(np.float32)


def as_bits(flags: np.ndarray) -> np.ndarray:
    """One integer a row of `flags` (rows, 15). Bit i is the flag of `BINARY[i]`; age is left out."""
    # A float product is several times quicker than packing integers, and every look-up begins here.
    return (flags.astype(np.float32) @ _BIT_VALUES).astype(np.int64)
