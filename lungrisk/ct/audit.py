"""What is wrong with a set of slices, before any model sees it."""

import imagehash
import numpy as np
import pandas as pd
from PIL import Image
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from sklearn.tree import DecisionTreeClassifier

from lungrisk.ct.slices import SPLITS, Slices

#: Images are near duplicates if their 64-bit perceptual hashes differ in at most this many bits.
NEAR_BITS = 6
NORMAL = "normal"


def near_duplicates(slices: Slices) -> np.ndarray:
    """A group for each image. A chain of near duplicates is one group."""
    bits = np.array([imagehash.phash(Image.fromarray(pixels)).hash.ravel() for pixels in slices.pixels])
    hashes = np.packbits(bits, axis=1).view(np.uint64).ravel()
    near = np.array([np.bitwise_count(hashes ^ one) <= NEAR_BITS for one in hashes])
    return connected_components(csr_array(near), directed=False)[1]


def conflicting(index: pd.DataFrame) -> pd.Series:
    """The files whose image is also filed under another label."""
    return index.groupby("digest")["label"].transform("nunique") > 1


def audit(slices: Slices, index: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """`index` is the slices' own, with a `split` and a near-duplicate `group` for each."""
    train = index[index["split"] == "train"]
    marked = index.assign(
        copy=index.duplicated(["split", "digest"]),
        near=index.duplicated(["split", "group"]),
        copy_of_training=index["digest"].isin(train["digest"]) & (index["split"] != "train"),
        near_training=index["group"].isin(train["group"]) & (index["split"] != "train"),
    )
    counts = {
        "files": ("file", "size"),
        "copies_within": ("copy", "sum"),
        "copies_or_near_within": ("near", "sum"),
        "copies_of_training": ("copy_of_training", "sum"),
        "copies_or_near_training": ("near_training", "sum"),
    }
    by_split = marked.groupby(["split", "label"]).agg(**counts).loc[list(SPLITS)].reset_index()
    by_class = index.groupby("label").agg(
        files=("file", "size"), distinct=("digest", "nunique"), groups=("group", "nunique")
    )
    return {
        "duplicates": by_split,
        "classes": by_class.reset_index(),
        "conflicts": index[conflicting(index)].sort_values("digest")[["file", "label", "digest"]],
        "shortcuts": _shortcuts(slices, index),
        "skipped": slices.skipped,
    }


def _shortcuts(slices: Slices, index: pd.DataFrame) -> pd.DataFrame:
    """The test accuracy of a tree on statistics that say nothing about a tumour."""
    statistics = {
        "contrast": [[pixels.std()] for pixels in slices.pixels],
        "brightness": [[pixels.mean()] for pixels in slices.pixels],
        "shape": (index["width"] / index["height"]).to_numpy()[:, None],
    }
    statistics["all three"] = np.hstack(list(statistics.values()))
    tasks = {"every class": (index["label"], 4)}
    if (index["label"] == NORMAL).any():
        tasks = {"normal or not": (index["label"] == NORMAL, 1)} | tasks
    train, test = index["split"] == "train", index["split"] == "test"
    return pd.DataFrame(
        {
            "task": task,
            "statistic": name,
            "accuracy": DecisionTreeClassifier(max_depth=depth, random_state=0)
            .fit(np.array(X)[train], y[train])
            .score(np.array(X)[test], y[test]),
            "commonest_class": (y[test] == y[train].mode()[0]).mean(),
        }
        for task, (y, depth) in tasks.items()
        for name, X in statistics.items()
    )
