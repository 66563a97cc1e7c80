"""The ConvXGB paper's one-dimensional CNN, alone or feeding its fifty features to a booster."""

import copy
import hashlib
import time
from typing import NamedTuple, Self

import numpy as np
import torch
from sklearn.base import BaseEstimator, ClassifierMixin
from torch import nn

from lungrisk.learning.learners import EPOCHS_A_STAGE, LEARNERS

EPOCHS = 150
BATCH = 160
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def network(inputs: int) -> nn.Sequential:
    length = (inputs - 6) // 4
    return nn.Sequential(
        *(layer for a, b in ((1, 30), (30, 60), (60, 90)) for layer in (nn.Conv1d(a, b, 3), nn.ReLU())),
        nn.MaxPool1d(2),
        nn.MaxPool1d(2),
        nn.Flatten(),
        nn.Dropout(0.5),
        nn.Linear(90 * length, 128),
        nn.ReLU(),
        nn.Linear(128, 50),
        nn.ReLU(),
        nn.Linear(50, 1),
    )


class _Trained(NamedTuple):
    #: A copy of the network after each stage; the last is the finished one.
    stages: list[nn.Sequential]
    seconds: float


#: The latest network by its data and seed, so that the three learners built on it train it once.
_latest: dict[bytes, _Trained] = {}


def _tensor(X: np.ndarray) -> torch.Tensor:
    return torch.tensor(X, dtype=torch.float32, device=DEVICE)[:, None]


def _train(X: np.ndarray, y: np.ndarray, seed: int) -> _Trained:
    started = time.perf_counter()
    torch.manual_seed(seed)
    torch.backends.cudnn.deterministic = True
    net, inputs, targets, stages = network(X.shape[1]).to(DEVICE), _tensor(X), _tensor(y), []
    optimiser = torch.optim.Adam(net.parameters(), fused=True)
    for epoch in range(1, EPOCHS + 1):
        for rows in torch.randperm(len(y)).split(BATCH):
            nn.functional.binary_cross_entropy_with_logits(net(inputs[rows]), targets[rows]).backward()
            optimiser.step()
            optimiser.zero_grad()
        if epoch % EPOCHS_A_STAGE == 0:
            stages.append(copy.deepcopy(net).eval().requires_grad_(False))
    return _Trained(stages, time.perf_counter() - started)


class Convolutional(ClassifierMixin, BaseEstimator):
    def __init__(self, booster: str | None = None, random_state: int = 0) -> None:
        self.booster = booster
        self.random_state = random_state

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        key = hashlib.sha256(X.tobytes() + y.tobytes() + str(self.random_state).encode()).digest()
        self.reused_seconds_ = _latest[key].seconds if key in _latest else 0.0
        if key not in _latest:
            _latest.clear()
            _latest[key] = _train(X, y, self.random_state)
        self.classes_, self.stages_ = np.array([0, 1]), _latest[key].stages
        if self.booster:
            self.booster_ = LEARNERS[self.booster].make(self.random_state).fit(self.features(X), y)
        return self

    def features(self, X: np.ndarray) -> np.ndarray:
        return self.stages_[-1][:-1](_tensor(X)).cpu().numpy()

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        if self.booster:
            return self.booster_.predict_proba(self.features(X))
        yes = self.stages_[-1](_tensor(X)).sigmoid().cpu().numpy()
        return np.hstack([1 - yes, yes])

    def staged_losses(self, X: np.ndarray, y: np.ndarray) -> list[float]:
        """The network's log-loss on these rows after each stage. It is measured afterwards and steers nothing."""
        inputs, targets = _tensor(X), _tensor(y)
        return [
            nn.functional.binary_cross_entropy_with_logits(net(inputs), targets).item()
            for net in self.stages_
        ]
