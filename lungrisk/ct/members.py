"""Training one backbone on some of the slices: a head on its frozen features, or the whole network."""

import copy
import time
import warnings
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from threadpoolctl import ThreadpoolController
from torch import nn
from torchvision.transforms import v2

from lungrisk.ct.networks import DEVICE, Backbone

_THREADS = ThreadpoolController()
_C = 100
_ITERATIONS = (1, 2, 3, 5, 8, 12, 20, 35, 60, 100, 200)
#: At scikit-learn's own tolerance the solver stops early, at a point that rounding error decides.
_TOLERANCE = 1e-7
#: The paper's: 10° rotation, shifts of up to a fifth, shear, zoom and horizontal flips.
_AUGMENT = v2.Compose([v2.RandomAffine(10, (0.2, 0.2), (0.8, 1.2), 10), v2.RandomHorizontalFlip()])
#: Brings features of unit length to a size at which the paper's learning rate moves the head.
_GAIN = 4


class Head(NamedTuple):
    #: The training slices' mean features.
    centre: np.ndarray
    #: (classes, features)
    weights: np.ndarray
    intercepts: np.ndarray

    def __call__(self, features: np.ndarray) -> np.ndarray:
        return softmax((features - self.centre) @ self.weights.T + self.intercepts, axis=1)


class Member(NamedTuple):
    head: Head
    #: For every slice: its class scores, and its features.
    scores: np.ndarray
    features: np.ndarray
    seconds: float
    #: For each step of training, the class scores of every slice, if they were asked for.
    steps: dict[int, np.ndarray]
    #: The backbone's own weights, if they were trained.
    state: dict[str, np.ndarray]


#: From the training rows, and whether to record the steps, to a trained member.
Trainer = Callable[[np.ndarray, bool], Member]


def frozen_trainer(features: np.ndarray, y: np.ndarray) -> Trainer:
    """Logistic regression, in a basis of the slices' span.

    A rotation does not change a penalised fit, and there are far fewer slices than features.
    """
    spread, directions = np.linalg.eigh(features.astype(float) @ features.T.astype(float))
    kept = spread > 1e-9 * spread.max()
    rotated = (directions * np.sqrt(spread.clip(0)))[:, kept]
    back = directions[:, kept] / np.sqrt(spread[kept])

    def train(rows: np.ndarray, record: bool) -> Member:
        started = time.perf_counter()
        X = rotated - rotated[rows].mean(axis=0)
        scale = np.sqrt((X[rows] ** 2).sum(axis=1).mean())
        X, steps = (X / scale).astype(np.float32), {}
        # On matrices this small, threads cost more than they save.
        with warnings.catch_warnings(action="ignore"), _THREADS.limit(limits=1):
            for iterations in _ITERATIONS if record else _ITERATIONS[-1:]:
                model = LogisticRegression(C=_C, tol=_TOLERANCE, max_iter=iterations).fit(X[rows], y[rows])
                steps[iterations] = model.predict_proba(X)
        weights, intercepts = model.coef_, model.intercept_
        if len(weights) == 1:
            weights, intercepts = np.vstack([-weights, weights]) / 2, np.r_[-intercepts, intercepts] / 2
        head = Head(
            features[rows].mean(axis=0), (weights @ back.T / scale).astype(np.float32) @ features, intercepts
        )
        return Member(
            head, steps[iterations], features, time.perf_counter() - started, steps if record else {}, {}
        )

    return train


def fine_tuning_trainer(
    pretrained: Backbone, pixels: np.ndarray, y: np.ndarray, epochs: int, seed: int
) -> Trainer:
    """The paper's method: every layer, by SGD at a rate of 0.01 in batches of 64, on augmented slices."""

    def train(rows: np.ndarray, record: bool) -> Member:
        started = time.perf_counter()
        torch.manual_seed(seed)
        backbone = copy.deepcopy(pretrained)
        centre = backbone.eval().features(pixels[rows]).mean(axis=0)
        top = nn.Linear(len(centre), y.max() + 1, device=DEVICE)
        optimiser = torch.optim.SGD([*backbone.parameters(), *top.parameters()], lr=0.01, momentum=0.9)
        images, labels, steps = torch.tensor(pixels[rows, None]), torch.tensor(y[rows], device=DEVICE), {}
        for epoch in range(1, epochs + 1):
            backbone.train()
            for batch in torch.randperm(len(labels)).split(64):
                features = backbone(torch.stack([_AUGMENT(image) for image in images[batch]]))
                logits = top(_GAIN * (features - torch.tensor(centre, device=DEVICE)))
                nn.functional.cross_entropy(logits, labels[batch]).backward()
                optimiser.step()
                optimiser.zero_grad()
            if record or epoch == epochs:
                head = Head(centre, _GAIN * top.weight.numpy(force=True), top.bias.numpy(force=True).copy())
                steps[epoch] = head(every := backbone.eval().features(pixels))
        state = (
            {name: value.numpy(force=True) for name, value in backbone.state_dict().items()} if record else {}
        )
        return Member(
            head, steps[epochs], every, time.perf_counter() - started, steps if record else {}, state
        )

    return train
