"""Slices to look at: from the user's folder where there is one, and otherwise drawn. It needs no extra."""

import hashlib
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from lungrisk.archive import Archive
from lungrisk.ct.slices import SIDE, image_files, label_of_folder, read_slice
from lungrisk.errors import LungRiskError

_ORANGE = np.array([255, 140, 20])
_MOST_CLASSES = 4
#: For each drawn class, its mass's centre and radius, as shares of the side.
_MASSES = {
    "adenocarcinoma": (0.76, 0.56, 0.045),
    "large cell carcinoma": (0.28, 0.45, 0.08),
    "normal": None,
    "squamous cell carcinoma": (0.61, 0.48, 0.06),
}


class Picture(NamedTuple):
    pixels: np.ndarray
    caption: str
    is_drawn: bool = False


class Gallery(NamedTuple):
    classes: list[Picture]
    #: Empty if the folder has no two equal files.
    duplicates: list[Picture]
    heat: Picture
    #: Some of the study's groups of slices that share a fold, as far as the folder has them.
    groups: list[list[Picture]]


def with_heat(pixels: np.ndarray, heat: np.ndarray) -> np.ndarray:
    """The evidence for a class, in orange over a grey slice."""
    heat = np.asarray(
        Image.fromarray(heat.astype(np.float32)).resize(pixels.shape[::-1], Image.Resampling.BILINEAR)
    )
    strength = 0.7 * (heat.clip(0) / max(heat.max(), 1e-12))[..., None]
    return ((1 - strength) * pixels[..., None] + strength * _ORANGE).astype(np.uint8)


def _drawn(mass: tuple[float, float, float] | None) -> np.ndarray:
    pen = ImageDraw.Draw(image := Image.new("L", (SIDE, SIDE)))
    # The body, two lungs, the heart and the spine: each an ellipse's centre, its radii and its grey.
    parts = [(0.5, 0.5, 0.47, 0.36, 130), (0.3, 0.5, 0.16, 0.25, 25), (0.7, 0.5, 0.16, 0.25, 25)]
    parts += [
        (0.53, 0.38, 0.11, 0.11, 150),
        (0.5, 0.7, 0.05, 0.05, 235),
        *([(*mass, mass[2], 190)] if mass else []),
    ]
    for x, y, across, down, grey in parts:
        pen.ellipse([SIDE * end for end in (x - across, y - down, x + across, y + down)], grey)
    pen.text((6, 4), "Illustration", 255, font_size=16)
    return np.asarray(image.filter(ImageFilter.GaussianBlur(0.6)))


def _illustration() -> Gallery:
    x, y, radius = mass = _MASSES["adenocarcinoma"] or (0, 0, 1)
    down, across = np.mgrid[0 : 1 : SIDE * 1j, 0 : 1 : SIDE * 1j]
    heat = np.exp(-((across - x) ** 2 + (down - y) ** 2) / (2 * (2 * radius) ** 2))
    return Gallery(
        [Picture(_drawn(own), name, True) for name, own in _MASSES.items()],
        [Picture(_drawn(None), f"In the {split} split", True) for split in ("training", "test")],
        Picture(with_heat(_drawn(mass), heat), "Evidence for a class", True),
        [],
    )


def _equal_pair(folder: Path, files: list[Path]) -> list[Path]:
    """Two files with the same bytes, in different folders if there are such."""
    first, pair = dict[bytes, Path](), list[Path]()
    sizes = [(folder / file).stat().st_size for file in files]
    repeated = {size for size, count in zip(*np.unique(sizes, return_counts=True), strict=True) if count > 1}
    for file in (file for file, size in zip(files, sizes, strict=True) if size in repeated):
        earlier = first.setdefault(hashlib.sha256((folder / file).read_bytes()).digest(), file)
        if earlier.parent != file.parent:
            return [earlier, file]
        pair = pair or ([earlier, file] if earlier != file else [])
    return pair


@lru_cache(maxsize=2)
def gallery(folder: Path | None, study: Archive) -> Gallery:
    """The heat map is the study's, so it is real only where the folder has the slice that the study made it for."""
    drawn = _illustration()
    if not folder:
        return drawn
    files = [file for file in image_files(folder) if len(file.parts) > 1]

    def pictures(chosen: dict[Path, str]) -> list[Picture]:
        found = []
        for file, caption in chosen.items():
            with suppress(LungRiskError):
                found.append(Picture(read_slice(folder / file).pixels_at(), caption))
        return found

    by_class = {label_of_folder(file.parent.name): file for file in reversed(files)}
    if not (classes := pictures({by_class[label]: label for label in sorted(by_class)[:_MOST_CLASSES]})):
        return drawn
    pair = pictures({file: f"In {file.parent.as_posix()}" for file in _equal_pair(folder, files)})
    # A download keeps the same files one folder deeper.
    here = {file.parts[-3:]: file for file in files}

    def of_the_study(chosen: dict[str, str]) -> list[Picture]:
        keys = {tuple(name.split("/")[-3:]): caption for name, caption in chosen.items()}
        return pictures({here[key]: caption for key, caption in keys.items() if key in here})

    heat, example = drawn.heat, study.meta.get("heat_map")
    for own in of_the_study({example["file"]: f"Evidence for {example['label']}"} if example else {}):
        heat = own._replace(pixels=with_heat(own.pixels, study.arrays["heat_map"]))
    samples = study.table("sample_groups").groupby("group")
    groups = [of_the_study(dict(rows[["file", "label"]].to_numpy())) for _, rows in samples]
    return Gallery(classes, pair, heat, list(filter(None, groups)))
