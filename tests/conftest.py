from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import settings

from lungrisk import extras
from lungrisk.clinical.referral import FIELDS
from lungrisk.cohorts.building import ALL, Design, prepare_cohort
from lungrisk.cohorts.example import invented_cohort
from lungrisk.patients.questions import QUESTIONS
from lungrisk.patients.reading import read_patients
from lungrisk.patients.survey.columns import AGE_COLUMN, SURVEY
from lungrisk.scoring.bundle import load_bundle

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def shipped_model(monkeypatch):
    """Whichever model the developer has set."""
    monkeypatch.setenv("LUNGRISK_MODEL", "")


@pytest.fixture(scope="session")
def bundle():
    return load_bundle()


@pytest.fixture(scope="session")
def trained():
    from lungrisk.learning.stack import train_stack
    from lungrisk.patients.survey import survey

    return train_stack(survey(), repeats=1)


@pytest.fixture(scope="session")
def site_stack(tmp_path_factory):
    """A tree stack on the invented cohort: its cohort, the fitted members, and the bundle as it is read back."""
    from lungrisk.research.tree_training import train_tree_stack

    cohort, folder = prepared(invented_cohort(3000, seed=1)).cohort, tmp_path_factory.mktemp("site_stack")
    bundle, fitted = train_tree_stack(cohort, "Lung cancer")
    bundle.save(folder)
    return SimpleNamespace(cohort=cohort, fitted=fitted, folder=folder, bundle=load_bundle(folder))


def prepared(table, features=ALL, **design):
    file = read_patients(table.to_csv(index=False).encode(), needs_outcome=True)
    return prepare_cohort(file, Design(features, **design))


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    """Tests, and the servers that they start, leave the user's cache alone."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LUNGRISK_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


def need(extra):
    if not extras.installed(extra):
        pytest.skip(f"the {extra} extra is not installed")


def random_rows(count, seed, unknown=0.0):
    rng = np.random.default_rng(seed)
    X = rng.integers(2, size=(count, len(SURVEY))).astype(float)
    X[rng.random(X.shape) < unknown] = np.nan
    X[:, AGE_COLUMN] = rng.integers(18, 101, count)
    return X


def as_answers(row):
    answers = {name: int(value) for name, value in zip(SURVEY, row, strict=True) if not np.isnan(value)}
    return answers | ({"sex": "FM"[answers["sex"]]} if "sex" in answers else {})


def random_list(count, seed, unknown=0.1):
    """Varied patients who answer every question but those on a nodule, as a file would hold them."""
    rng = np.random.default_rng(seed)

    def pick(options, shares=None):
        return np.array([*options, ""], dtype=object)[
            np.where(rng.random(count) < unknown, -1, rng.choice(len(options), count, p=shares))
        ]

    columns = {
        "id": np.char.zfill(np.arange(count).astype(str), 7),
        "age": rng.integers(35, 95, count),
        "sex": pick("MF"),
    }
    for name in (
        name for name, question in QUESTIONS.items() if question.kind == "yes_no" and "nodule" not in name
    ):
        yes = 0.04 if name in FIELDS else 0.5
        columns[name] = pick(["no", "yes"], [1 - yes, yes])
    columns["normal_xray"][columns["suspicious_xray"] == "yes"] = "no"
    columns["smoking"] = pick(["no", "yes"])
    smoked = (columns["smoking"] == "yes") | (rng.random(count) < 0.5)
    columns["ever_smoked"] = np.where(smoked, "yes", "no")
    columns["cigarettes_per_day"] = np.where(smoked, pick(range(1, 60)), "")
    columns["years_smoked"] = np.where(
        smoked & (rng.random(count) >= unknown), rng.integers(1, columns["age"] - 17).astype(object), ""
    )
    columns["years_quit"] = np.where(smoked & (columns["smoking"] == "no"), pick(range(18)), "")
    return pd.DataFrame(columns | {"education": pick(range(1, 7)), "bmi": rng.normal(27, 3, count).round(1)})


def random_cohort(count, seed):
    """Complete answers, and an outcome that mostly follows wheezing."""
    patients, noise = random_list(count, seed, unknown=0), np.random.default_rng(0).random(count) < 0.1
    return patients.assign(lung_cancer=((patients["wheezing"] == "yes") ^ noise).astype(int))
