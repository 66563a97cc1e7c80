import numpy as np
import pytest

from lungrisk.learning.fits import Fit, _run
from lungrisk.learning.learners import LEARNERS
from lungrisk.research import tables
from lungrisk.research.run import shipped_run
from tests.conftest import need
from tests.test_learning import FEATURES, FOLDS, Problem, X, y


def test_the_network_is_the_papers():
    need("deep")
    from lungrisk.learning.convolution import network

    shapes = [tuple(layer.weight.shape[:1]) for layer in network(15) if hasattr(layer, "weight")]
    assert shapes == [(30,), (60,), (90,), (128,), (50,), (1,)]


def test_one_network_serves_all_three(monkeypatch):
    need("deep")
    from sklearn.metrics import log_loss

    from lungrisk.learning import convolution

    trained, train = [], convolution._train
    monkeypatch.setattr(convolution, "_train", lambda *data: trained.append(1) or train(*data))
    problem = Problem(X, y, FOLDS, seed=7, features=FEATURES)
    cnn, *boosted = _run(
        [Fit(problem, LEARNERS[name], (4,)) for name in ("cnn", "convxgb", "convcatboost")], keep=()
    ).values()
    assert len(trained) == 1
    assert not any(np.allclose(cnn.predictions, other.predictions) for other in boosted)
    held_out = FOLDS.testing((4,))
    assert cnn.losses[-1] == pytest.approx(log_loss(y[held_out], cnn.predictions[held_out]), rel=0.02)


def test_the_shipped_run_sets_the_papers_figure_beside_ours():
    steps = tables.leakage(shipped_run(), "convxgb").query("variant == 'balanced'")
    assert steps["source"].tolist() == ["Paper reports", "Ours", "Ours", "Ours"]
    assert steps["value"].iloc[0] == 0.9826 and steps["value"].iloc[1] > steps["value"].iloc[3]
    assert len(shipped_run().table("loss_curves", protocol="honest", variant="actual", model="cnn")) == 30
