"""What is stored comes back as it was."""

from dataclasses import fields, replace

import numpy as np
import pandas as pd
import pytest

from lungrisk.archive import Archive, pack
from lungrisk.learning.learners import LEARNERS, Learner


def test_a_table_keeps_every_number():
    rng = np.random.default_rng(0)
    numbers = np.r_[
        3e-12, np.inf, -np.inf, np.nan, 0.1 + 0.2, rng.normal(size=200) * 10.0 ** rng.integers(-300, 300, 200)
    ]
    table = pd.DataFrame(
        {"number": numbers, "count": np.arange(205) + 2**60, "text": "Łódź", "flag": numbers > 0}
    )
    stored = Archive.load(Archive("test", {}, tables=pack({"t": table})).to_bytes(), "test", "")
    pd.testing.assert_frame_equal(stored.table("t"), table, check_exact=True)
    with pytest.raises(KeyError):
        stored.table("misspelt")


def test_whatever_changes_a_fit_changes_its_learners_signature():
    learner = LEARNERS["lr"]
    changes = {
        "estimator": "a:B",
        "parameters": {"C": 2},
        "seeded": False,
        "scaled": False,
        "inputs": 3,
        "adapt": len,
    }
    changes |= {"most_rows": 5, "is_fixed": True, "summed_as": "output"}
    assert {part.name for part in fields(Learner)} - set(changes) == {
        "name",
        "label",
        "grid",
        "needs",
        "stage",
    }
    assert (
        len({learner.signature, *(replace(learner, **{n: v}).signature for n, v in changes.items())})
        == len(changes) + 1
    )
