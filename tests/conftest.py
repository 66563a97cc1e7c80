import numpy as np
import pytest
from hypothesis import settings

from lungrisk.patients.questions import AGE_COLUMN, SURVEY
from lungrisk.scoring.bundle import load_bundle

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def shipped_model(monkeypatch):
    """`--model` sets this variable, so each test starts without it and leaves none behind."""
    monkeypatch.setenv("LUNGRISK_MODEL", "")


@pytest.fixture(scope="session")
def bundle():
    return load_bundle()


@pytest.fixture(scope="session")
def trained():
    from lungrisk.learning.stack import train_stack
    from lungrisk.patients.cohort import survey

    return train_stack(survey(), repeats=1)


def random_rows(count, seed, unknown=0.0):
    rng = np.random.default_rng(seed)
    X = rng.integers(2, size=(count, len(SURVEY))).astype(float)
    X[rng.random(X.shape) < unknown] = np.nan
    X[:, AGE_COLUMN] = rng.integers(18, 101, count)
    return X


def as_answers(row):
    answers = {name: int(value) for name, value in zip(SURVEY, row, strict=True) if not np.isnan(value)}
    return answers | ({"sex": "FM"[answers["sex"]]} if "sex" in answers else {})
