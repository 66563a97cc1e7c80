from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lungrisk import LungRiskError, __version__
from lungrisk.cli import main
from lungrisk.learning.fits import Fit
from lungrisk.learning.learners import LEARNERS
from lungrisk.learning.metrics import METRICS
from lungrisk.learning.models import MODELS, alone
from lungrisk.patients.survey import stored_cohort, survey
from lungrisk.research.comparison import compare
from lungrisk.research.patient_explanation import explain_patient
from lungrisk.research.protocols import problem_for
from lungrisk.research.run import Run, shipped_run
from lungrisk.research.settings import DEFAULT_MODELS, Settings
from tests.conftest import random_rows


def test_the_shipped_run_is_a_real_one():
    shipped = shipped_run()
    assert set(shipped.settings.models) >= set(DEFAULT_MODELS) and not shipped.failures
    again = compare(replace(shipped.settings, models=("lr", "nb", "lda"), curves=()), survey())
    both = again.metrics.merge(shipped.metrics, on=["protocol", "variant", "model", "metric"])
    assert len(both) == len(again.metrics) == 3 * 9 * len(METRICS)
    for column in ("value", "low", "high"):
        assert both[f"{column}_x"].to_numpy() == pytest.approx(both[f"{column}_y"], abs=0.005)


def test_the_upsampled_stack_reaches_98_only_with_leakage():
    accuracy = shipped_run().table("metrics", model="stacking", variant="upsampled", metric="accuracy")
    accuracy = accuracy.set_index("protocol")["value"]
    assert accuracy["paper"] >= 0.98 and accuracy["honest"] < 0.93


def test_shuffled_outcomes_give_chance_although_rows_repeat(monkeypatch):
    X, y = random_rows(150, 0), np.random.default_rng(0).permutation(150) % 3 > 0
    cohort = stored_cohort(np.repeat(X, 3, axis=0), np.repeat(y, 3).astype(int))
    settings = Settings(tuple(name for name in DEFAULT_MODELS if name != "mlp"), folds=3)
    honest = compare(settings, cohort).table("metrics", metric="auc")
    tuned = compare(replace(settings, models=("knn", "stacking:knn+dt"), tuning="grid"), cohort)
    mlp = compare(replace(settings, models=("mlp",), variants=("balanced",)), cohort)
    aucs = pd.concat([honest, tuned.table("metrics", metric="auc"), mlp.table("metrics", metric="auc")])[
        "value"
    ]
    # With 150 independent people, an AUC's standard error under chance is 0.05.
    assert abs(aucs - 0.5).max() < 0.16
    leaky = compare(replace(settings, models=("et",), protocols=("paper", "split_first")), cohort)
    assert leaky.table("metrics", metric="auc")["value"].min() > 0.9


def test_adding_a_model_costs_only_its_own_fits():
    settings = Settings(("lr", "stacking:lr+nb"), ("actual",))
    first = Run.load(compare(settings, survey()).archive.to_bytes())
    second = compare(replace(settings, models=(*settings.models, "dt", "fpa:lr+nb")), survey(), first)
    assert (first.archive.meta["fits_made"], second.archive.meta["fits_made"]) == (40, 10)
    assert second.table("metrics", model="stacking:lr+nb").equals(
        first.table("metrics", model="stacking:lr+nb")
    )
    assert compare(replace(settings, seed=1), survey(), first).archive.meta["fits_made"] == 40


def test_one_failing_model_is_reported_and_the_rest_finish(monkeypatch):
    broken = replace(LEARNERS["knn"], name="broken", parameters={"n_neighbors": 10_000})
    monkeypatch.setitem(MODELS, "broken", alone(broken))
    run = compare(Settings(("broken", "lr"), ("actual",)), survey())
    assert set(run.metrics["model"]) == {"lr"}
    assert "n_neighbors" in run.table("failures", model="broken")["reason"][0]


@pytest.mark.parametrize(
    ("controls", "folds", "message"),
    [
        (12, 10, "at least 20 people without lung cancer, and there are 12. Use fewer folds"),
        (9, 3, "SMOTE needs 6"),
    ],
)
def test_too_few_cases_says_what_to_change(controls, folds, message):
    with pytest.raises(LungRiskError, match=message):
        compare(
            Settings(("lr",), folds=folds),
            stored_cohort(random_rows(80, 0), (np.arange(80) >= controls).astype(int)),
        )


@pytest.mark.parametrize(
    "bad", [{"models": ("nope",)}, {"models": ("voting:lr",)}, {"variants": ("x",)}, {"folds": 1}]
)
def test_bad_settings_are_refused(bad):
    with pytest.raises(LungRiskError, match="Choose"):
        Settings(**bad)


def test_a_patients_shap_values_sum_to_their_honest_prediction():
    explained = explain_patient(shipped_run(), survey(), "lr", "balanced", 3)
    predicted = 100 * shipped_run().evaluations["honest", "balanced"].scores["lr"][2]
    assert explained["shap"].sum() + explained["shap_base"][0] == pytest.approx(predicted, abs=0.01)
    assert np.corrcoef(explained["lime"], explained["shap"])[0, 1] > 0.7


def test_the_command_writes_its_tables_and_a_run_that_opens(tmp_path, capsys):
    assert (
        main(
            [
                "compare",
                "--models",
                "lr,nb",
                "--variants",
                "balanced",
                "--protocol",
                "paper",
                "--out",
                str(tmp_path),
            ]
        )
        == 0
    )
    written = pd.read_csv(tmp_path / "metrics.csv")
    assert list(written) == ["protocol", "variant", "model", "metric", "value", "low", "high"]
    assert written["value"].tolist() == pytest.approx(
        Run.load(tmp_path / "comparison.zip").metrics["value"].tolist()
    )
    assert "optimistic" in capsys.readouterr().out


def test_the_shipped_run_holds_the_fits_that_this_version_would_make():
    run = shipped_run()
    fit = Fit(problem_for(survey(), "honest", "balanced", run.settings), LEARNERS["rf"], (0,))
    assert fit.key in run.archive.meta["fits"] and run.archive.meta["versions"]["lungrisk"] == __version__


def test_a_stacks_learning_curve_ends_at_its_cross_validated_figure():
    run = compare(Settings(("stacking:lr+nb",), ("actual",), folds=3, curves=("stacking:lr+nb",)), survey())
    points = run.table("learning_curves", scored_on="validation")
    assert len(points) == 4 and points["rows"].is_monotonic_increasing
    assert points["auc"].iloc[-1] == pytest.approx(run.evaluations["honest", "actual"].folds["auc"].mean())
