"""A pretrained backbone's features for every slice. Only the public data set's are cached on disk."""

import time
from typing import NamedTuple

import numpy as np

from lungrisk.archive import Archive, versions
from lungrisk.cache import cached
from lungrisk.ct.networks import PRECISION, Backbone, input_side
from lungrisk.ct.settings import hub_name, label_of
from lungrisk.ct.slices import Slices
from lungrisk.progress import Progress

_KIND = "CT features"


class Extracted(NamedTuple):
    #: (slices, features)
    features: np.ndarray
    #: The backbone's input size, parameters and time.
    cost: dict[str, float]


def extracted(name: str, slices: Slices, fresh: bool, notes: list[str], progress: Progress) -> Extracted:
    # Copies of an image share its features.
    _, first, which = np.unique(slices.index["digest"].to_numpy(), return_index=True, return_inverse=True)
    side = input_side(name)

    def extract() -> Archive:
        backbone = Backbone(name).frozen()
        pixels, started = slices.pixels_at(side, first), time.perf_counter()
        features = backbone.features(pixels, progress, f"Reading features with {label_of(name)}")
        cost = {
            "pixels_a_side": side,
            "million_parameters": sum(part.numel() for part in backbone.parameters()) / 1e6,
            "milliseconds_a_slice": 1000 * (time.perf_counter() - started) / len(first),
        }
        return Archive(_KIND, cost, {"features": features.astype(np.float16)})

    key = [hub_name(name), side, slices.fingerprint, str(PRECISION), versions("timm")["timm"]]
    archive = cached(_KIND, key, extract, notes, fresh) if slices.is_public else extract()
    return Extracted(archive.arrays["features"].astype(np.float32)[which], archive.meta)
