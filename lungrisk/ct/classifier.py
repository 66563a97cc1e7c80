"""A study's ensemble, stored and then applied to one new slice."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import torch
from sklearn.cluster import KMeans

from lungrisk.archive import Archive
from lungrisk.ct.members import Head, Member
from lungrisk.ct.networks import Backbone, activation_map, pooled
from lungrisk.ct.slices import Slice
from lungrisk.errors import LungRiskError

_PROTOTYPES = 16
#: The share of held-out slices that would themselves be turned away as unlike the training slices.
_TURNED_AWAY = 0.005
_MOST_COLOUR, _LEAST_CONTRAST = 12, 5


def _likeness(features: np.ndarray, prototypes: np.ndarray) -> np.ndarray:
    """Each slice's cosine with the nearest prototype."""
    prototypes = prototypes.astype(np.float32)
    cosines = features @ prototypes.T / np.linalg.norm(prototypes, axis=1)
    return cosines.max(axis=1) / np.linalg.norm(features, axis=1)


def stored_ensemble(
    members: dict[str, Member], weights: np.ndarray, training: np.ndarray, seed: int
) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """What `Classifier` needs from a study's archive."""
    arrays, likeness = {}, []
    for number, member in enumerate(members.values()):
        prototypes = KMeans(min(_PROTOTYPES, training.sum() // 5), random_state=seed).fit(
            member.features[training]
        )
        arrays[f"{number}.prototypes"] = prototypes.cluster_centers_.astype(np.float16)
        likeness.append(_likeness(member.features[~training], arrays[f"{number}.prototypes"]))
        arrays |= {f"{number}.{part}": values for part, values in member.head._asdict().items()}
        arrays |= {f"{number}.state.{name}": values for name, values in member.state.items()}
    least = float(np.quantile(np.mean(likeness, axis=0), _TURNED_AWAY))
    return {"members": dict(zip(members, weights.tolist(), strict=True)), "least_likeness": least}, arrays


class Classified(NamedTuple):
    #: A row for each member and for `fpa`; a column a class.
    scores: pd.DataFrame
    #: Evidence for the ensemble's class, over the slice.
    heat: np.ndarray


class Classifier:
    def __init__(self, study: Archive) -> None:
        self._meta, self._members = study.meta, []
        for number, name in enumerate(study.meta["members"]):
            arrays = {
                key.partition(".")[2]: v for key, v in study.arrays.items() if key.startswith(f"{number}.")
            }
            state = {
                key.removeprefix("state."): torch.tensor(v)
                for key, v in arrays.items()
                if key.startswith("state.")
            }
            backbone = Backbone(name, pretrained=not state)
            if state:
                backbone.load_state_dict(state)
            self._members.append(
                (backbone.frozen(), Head(*(arrays[part] for part in Head._fields)), arrays["prototypes"])
            )

    def __call__(self, image: Slice) -> Classified:
        """Raises `LungRiskError` for an image that is unlike the training slices."""
        if image.colour > _MOST_COLOUR or image.pixels_at().std() < _LEAST_CONTRAST:
            raise LungRiskError(
                f"This image is {'in colour' if image.colour > _MOST_COLOUR else 'blank'}, so it gets no class."
            )
        backbones, heads, prototypes = zip(*self._members, strict=True)
        maps = [
            backbone.maps(torch.tensor(image.pixels_at(backbone.side)[None, None])) for backbone in backbones
        ]
        features = [pooled(depths).numpy(force=True) for depths in maps]
        if np.mean(list(map(_likeness, features, prototypes))) < self._meta["least_likeness"]:
            raise LungRiskError("This image is unlike the training slices, so it gets no class.")
        weights = np.array(list(self._meta["members"].values()))
        scores = np.vstack([head(own) for head, own in zip(heads, features, strict=True)])
        chosen = (weights @ scores).argmax()
        heats = [
            activation_map(
                depths, (own[0] - head.centre) * (head.weights[chosen] - head.weights.mean(axis=0))
            )
            for depths, own, head in zip(maps, features, heads, strict=True)
        ]
        table = pd.DataFrame(
            [*scores, weights @ scores], [*self._meta["members"], "fpa"], self._meta["classes"]
        )
        return Classified(table, np.tensordot(weights, heats, axes=1))
