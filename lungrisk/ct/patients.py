"""Which slices are one patient's: as the user says, or else by how alike they look. No label is used."""

from collections.abc import Iterable
from pathlib import Path, PurePosixPath

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from lungrisk.errors import LungRiskError
from lungrisk.patients.reading import read_cells

#: The look-alike groups hold this many distinct slices, on average.
SLICES_A_GROUP = 10
#: A small set is cut into at least this many, or into pairs, so that there are enough for the folds.
_FEWEST_GROUPS = 40


def joined(*groupings: np.ndarray) -> np.ndarray:
    """The narrowest groups that keep together whatever any of these does."""
    rows = np.arange(len(groupings[0]))
    firsts = [
        first[which]
        for _, first, which in (np.unique(g, return_index=True, return_inverse=True) for g in groupings)
    ]
    links = coo_array(
        (np.ones(len(rows) * len(firsts)), (np.tile(rows, len(firsts)), np.concatenate(firsts))),
        (len(rows),) * 2,
    )
    return connected_components(links, directed=False)[1]


class LookAlikes:
    """Ward's clustering of the pretrained backbones' features, which follow a body's outline and the scanner's window."""

    def __init__(self, features: Iterable[np.ndarray], digests: np.ndarray) -> None:
        _, first, self._which = np.unique(digests, return_index=True, return_inverse=True)
        self._count = len(first)
        if self._count < 2:
            raise LungRiskError("Every slice is the same image.")
        # Each backbone counts alike. Distances from inner products are far quicker than from so many features.
        products = np.zeros((self._count, self._count))
        for own in features:
            centred = own[first] - own[first].mean(axis=0)
            products += centred @ centred.T / max((centred**2).sum(), 1e-12)
        squares = products.diagonal()[:, None] + products.diagonal() - 2 * products
        self._tree = linkage(np.sqrt(squares[np.triu_indices(self._count, 1)].clip(0)), "ward")

    def groups(self, slices_a_group: float) -> np.ndarray:
        return fcluster(self._tree, max(round(self._count / slices_a_group), 1), "maxclust")[self._which]

    @property
    def usual_width(self) -> float:
        return min(SLICES_A_GROUP, max(self._count / _FEWEST_GROUPS, 2))


def read_identifiers(path: Path, files: Iterable[str]) -> np.ndarray:
    """Each slice's patient, from a table with the columns `file` and `patient`. A file's name may leave out its folders."""
    cells = read_cells(path).rename(columns=str.lower)
    if any(list(cells).count(name) != 1 for name in ("file", "patient")):
        raise LungRiskError(f"{path.name} needs one column named file, and one named patient.")
    named = cells[["file", "patient"]].astype(str).apply(lambda column: column.str.strip())
    named = (
        named.assign(file=named["file"].str.replace("\\", "/").str.removeprefix("./"))
        .query("patient != ''")
        .drop_duplicates()
    )
    if len(twice := named["file"][named["file"].duplicated()]):
        raise LungRiskError(f"{path.name} gives {twice.iloc[0]!r} two patients. Name it with its folders.")
    patients, found = dict(named.to_numpy()), dict[str, str]()
    for file in files:
        parts = PurePosixPath(file).parts
        endings = ("/".join(parts[start:]) for start in range(len(parts)))
        if (ending := next((ending for ending in endings if ending in patients), None)) is None:
            raise LungRiskError(f"{path.name} gives no patient for {file}.")
        if ending in found:
            raise LungRiskError(
                f"In {path.name}, {ending!r} could be {found[ending]} or {file}. Name it with its folders."
            )
        found[ending] = file
    return pd.factorize(np.array([patients[ending] for ending in found]))[0]
