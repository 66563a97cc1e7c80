"""The county study, on an invented table over the real counties. The shipped results are the real table's."""

import hashlib
import http.server
import json
import threading
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk
from sklearn.linear_model import Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from statsmodels.formula.api import ols

from lungrisk import LungRiskError, extras
from lungrisk.cli import main
from lungrisk.county import table as tables
from lungrisk.county.explanations import contributions
from lungrisk.county.geography import POLYGONS, counties
from lungrisk.county.models import Settings, study_models
from lungrisk.county.study import shipped_study
from lungrisk.county.table import COLUMNS, FACTORS, find_table, read_table
from lungrisk.learning import metrics
from lungrisk.learning.fits import Fits, Problem
from lungrisk.learning.folds import FINAL, assign_folds
from lungrisk.learning.validation import Validation, prepare
from lungrisk.paths import cache_folder
from tests.conftest import need

SMALL = ["--sub-models", "5", "--folds", "3", "--splits", "1", "--resamples", "2"]


def invented():
    """As the published file is laid out, with a rate that follows smoking."""
    rng, features = np.random.default_rng(0), json.loads(POLYGONS.read_text())["features"][::7]
    corners = [np.ravel(f["geometry"]["coordinates"][0][0])[:2] for f in features]
    cells = {
        c.spellings: rng.choice(c.levels, len(features))
        if c.levels
        else rng.normal(20, 4, len(features)).round(1)
        for c in COLUMNS.values()
    }
    cells["X"], cells["Y"] = 1e5 * np.transpose(corners) + rng.normal(0, 100, (2, len(features)))
    cells["LCB Mortality Rate"] += 3 * cells["Smoking"]
    return pd.DataFrame({"Fips": [int(f["id"]) for f in features]} | cells)


INVENTED = invented()
FILE = ("A title,,\n" + pd.concat([INVENTED, INVENTED[:2]]).to_csv(index=False) + ",,,\n").encode()


def test_the_table_is_read_however_it_was_saved():
    clean = read_table(FILE)
    assert len(clean) == len(INVENTED) and clean.index[0] == "01001"
    assert clean.equals(read_table(INVENTED[::-1].to_csv(index=False, sep=";", decimal=",").encode("utf-16")))


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        (INVENTED.drop(columns="Ozone"), "one column 'Ozone'"),
        (
            INVENTED.assign(Smoking=["high", *INVENTED["Smoking"][1:]]),
            "Row 2, Smoking: expected a number, got 'high'",
        ),
        (pd.concat([INVENTED, INVENTED[:1].assign(DEM=0)]), "01001 has two rows that disagree"),
        (INVENTED.replace({"Fips": {1001: 2020}}), "02020 is not"),
        (INVENTED[:50], "at least 400"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_table_is_refused_with_the_cause(changed, message):
    with pytest.raises(LungRiskError, match=message):
        read_table(changed.to_csv(index=False).encode())


def test_a_download_is_checked_and_cached(tmp_path, monkeypatch):
    (tmp_path / "table.csv").write_bytes(FILE)
    server = http.server.HTTPServer(
        ("127.0.0.1", 0), partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    )
    threading.Thread(target=server.serve_forever, daemon=True).start()
    monkeypatch.setattr(tables, "URL", f"http://127.0.0.1:{server.server_port}/table.csv")
    monkeypatch.setenv("LUNGRISK_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("LUNGRISK_DATA", raising=False)
    with pytest.raises(LungRiskError, match="hash differs"):
        tables.download_table()
    assert find_table() is None
    monkeypatch.setattr(tables, "SHA256", hashlib.sha256(FILE).hexdigest())
    path = tables.download_table()
    server.shutdown()
    server.server_close()
    assert find_table() == path and path.read_bytes() == FILE
    path.write_bytes(FILE[:-50])
    assert find_table() is None
    with pytest.raises(LungRiskError, match="could not be downloaded"):
        tables.download_table()


def test_break_downs_follow_the_definition():
    def predict(X):
        return X[:, 0] * X[:, 1] + np.sin(X[:, 2]) * X[:, 3] + X[:, 0] ** 2

    rng = np.random.default_rng(0)
    background, X = rng.normal(size=(9, 4)), rng.normal(size=(12, 4)).round(1)
    for row, ours in zip(X, contributions(predict, background, X), strict=True):

        def mean_with(columns, row=row):
            return predict(np.where(np.isin(range(4), columns), row, background)).mean()

        order = sorted(range(4), key=lambda column: -abs(mean_with([column]) - mean_with([])))
        assert ours[order] == pytest.approx(np.diff([mean_with(order[:n]) for n in range(5)]))


def test_regression_metrics_are_scikit_learns():
    y, predicted, weights = np.random.default_rng(0).random((3, 30))
    theirs = [
        f(y, predicted, sample_weight=weights)
        for f in (sk.mean_absolute_error, sk.root_mean_squared_error, sk.r2_score)
    ]
    assert np.ravel(list(metrics.regression(y, predicted, weights[None]).values())) == pytest.approx(theirs)


def test_q_is_the_r2_of_the_deciles_and_gi_star_follows_its_formula():
    need("county")
    from scipy.spatial.distance import cdist

    from lungrisk.county.exploration import hot_spots, q_statistic

    table = read_table(FILE)
    theirs = ols("rate ~ decile", table.assign(decile=pd.qcut(table["smoking"], 10))).fit().rsquared
    assert q_statistic(table["rate"], table["smoking"]) == pytest.approx(theirs)
    distances, rate, n = cdist(*[table[["x", "y"]]] * 2), table["rate"].to_numpy(), len(table)
    near = distances <= 1.0001 * np.sort(distances)[:, 1].max()
    count = near.sum(axis=1)
    z = (near @ rate - rate.mean() * count) / (rate.std() * np.sqrt((n * count - count**2) / (n - 1)))
    assert hot_spots(table)["z"].to_numpy() == pytest.approx(z)


@pytest.mark.parametrize("protocol", ["honest", "paper"])
def test_no_held_out_rate_reaches_any_prediction(protocol):
    need("county")
    table = read_table(FILE)
    X, y, states = (
        table[[*FACTORS, "x", "y"]].to_numpy(),
        table["rate"].to_numpy(),
        counties()["state"][table.index],
    )
    folds, outer = assign_folds(np.zeros(len(y), int), 3, 0, states.to_numpy()), (1,)
    if protocol == "paper":
        folds, outer = assign_folds(np.zeros(len(y), int), 3, 0, held_out=0.3), FINAL
    models, candidates = study_models(Settings(sub_models=6))
    results = []
    for rates in (y, y + 500 * folds.testing(outer)):
        prepare(
            [
                v := Validation(
                    Problem(X, rates, folds), models, [outer], Fits(), lambda m: candidates.get(m, [m])
                )
            ]
        )
        results.append([v.predictions(v.recipe(model, outer), outer) for model in models])
    np.testing.assert_array_equal(*results)


def test_the_command_runs_the_study_and_caches_no_ones_own_table(tmp_path):
    need("county")
    (tmp_path / "table.csv").write_bytes(FILE)
    assert main(["county", "--data", str(tmp_path / "table.csv"), "--out", str(tmp_path), *SMALL]) == 0
    written = pd.read_csv(tmp_path / "metrics.csv")
    assert list(written) == metrics.COLUMNS
    assert written.query("model == 'stacking' and metric == 'r2'")["value"].between(0.7, 0.95).tolist() == [
        True,
        True,
    ]
    assert pd.read_csv(tmp_path / "importance.csv")["factor"][0] == "smoking"
    assert not (cache_folder() / "county-study").exists()

    # scikit-learn's own cross-validation of the one ridge that was drawn, on the same states.
    table, chosen = read_table(FILE), pd.read_csv(tmp_path / "choices.csv").query("model == 'glm'")
    ridge = make_pipeline(MinMaxScaler(), Ridge(float(chosen["tuned"].item().removeprefix("alpha="))))
    folds = assign_folds(np.zeros(len(table), int), 5, 0, counties()["state"][table.index].to_numpy())
    theirs = cross_val_predict(ridge, table[list(FACTORS)], table["rate"], cv=PredefinedSplit(folds.of_row))
    ours = written.query("protocol == 'honest' and model == 'glm' and metric == 'r2'")["value"].item()
    assert ours == pytest.approx(sk.r2_score(table["rate"], theirs), abs=1e-5)
    assert "5 candidates" in (tmp_path / "report.html").read_text()


def test_without_the_extra_the_install_command_is_given(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(extras, "installed", lambda extra: False)
    (tmp_path / "table.csv").write_bytes(FILE)
    assert main(["county", "--data", str(tmp_path / "table.csv"), "--out", str(tmp_path)]) == 1
    assert 'pip install "lungrisk[county]"' in capsys.readouterr().err


def test_the_shipped_study_reproduces_the_paper():
    study = shipped_study()
    factors = study.table("associations").set_index("factor")
    order = "smoking so2 pm25 elevation ozone poverty hispanic no2 over_65 black white uninsured radon coal urban_rural"
    assert list(factors.index) == order.split()
    paper = {
        "smoking": 0.623,
        "pm25": 0.425,
        "so2": 0.293,
        "poverty": 0.394,
        "hispanic": -0.364,
        "elevation": -0.443,
    }
    assert factors["correlation"][list(paper)].to_dict() == pytest.approx(paper, abs=0.006)
    assert study.table("importance", model="rf")["factor"][0] == "smoking"
    assert set(study.table("importance", model="stacking")["factor"][:3]) == {
        "smoking",
        "poverty",
        "elevation",
    }
    r2 = study.table("metrics", metric="r2").set_index(["protocol", "model"])["value"]
    assert r2["paper", "stacking"] >= 0.61
    steps = study.table("contributions")
    assert len(steps) == 3107
    assert (steps[list(FACTORS)].sum(axis=1) + steps["base"]).to_numpy() == pytest.approx(
        steps["prediction"], abs=1e-3
    )


def test_the_shipped_metrics_follow_from_the_published_table():
    if not (path := find_table()):
        pytest.skip("the county table is not here")
    study, table = shipped_study(), read_table(path)
    predicted = study.table("predictions").query("model == 'stacking'")["honest"]
    stored = study.table("metrics").query("protocol == 'honest' and model == 'stacking' and metric == 'r2'")
    assert stored["value"].item() == pytest.approx(sk.r2_score(table["rate"], predicted), abs=1e-4)
