"""Finding and reading CT slices."""

import hashlib
import io
import os
import re
import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from PIL import Image, ImageOps

from lungrisk.errors import LungRiskError
from lungrisk.paths import cache_folder, data_folder

KAGGLE_DATA_SET = "mohamedhanyyy/chest-ctscan-images"
#: In pixels, for the audit and for looking at. Each backbone has its own.
SIDE = 224
#: In a folder of slices, the table of whose each is.
PATIENTS_FILE = "patients.csv"
MAX_PIXELS = 25_000_000
MAX_BYTES = 50 * 2**20
MAX_SLICES = 5000
SPLITS = ("train", "valid", "test")
_SPLIT_FOLDERS = {"train": "train", "valid": "valid", "val": "valid", "validation": "valid", "test": "test"}
_FEWEST = 10
_PUBLIC_NAMES = "6f5bea5f02953646"


class Slice(NamedTuple):
    grey: Image.Image
    #: Equal for images that decode to the same greys.
    digest: str
    #: The mean gap between a pixel's strongest and weakest colour, from 0 to 255.
    colour: float

    def pixels_at(self, side: int = SIDE) -> np.ndarray:
        return np.array(self.grey.resize((side, side), Image.Resampling.BILINEAR))


class Slices(NamedTuple):
    folder: Path
    #: `file`, `split` (empty where the folder has none), `label`, `digest`, `width` and `height`.
    index: pd.DataFrame
    #: (slices, SIDE, SIDE)
    pixels: np.ndarray
    #: `file` and `reason`.
    skipped: pd.DataFrame

    def pixels_at(self, side: int, rows: np.ndarray | slice = np.s_[:]) -> np.ndarray:
        """From the files, unless it is the size that is held."""
        if side == SIDE:
            return self.pixels[rows]
        return np.array(
            [read_slice(self.folder / file).pixels_at(side) for file in self.index["file"].to_numpy()[rows]]
        )

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(
            self.index[["split", "label", "digest"]].to_csv(lineterminator="\n").encode()
        ).hexdigest()

    @property
    def is_public(self) -> bool:
        """Whether these are the Kaggle set's files, at any resolution. Only their features are cached on disk."""
        return self._names == _PUBLIC_NAMES

    @property
    def _names(self) -> str:
        names = sorted("/".join(file.split("/")[-3:]) for file in self.index["file"])
        return hashlib.sha256("\n".join(names).encode()).hexdigest()[:16]


def read_slice(source: Path | bytes) -> Slice:
    try:
        if (source.stat().st_size if isinstance(source, Path) else len(source)) > MAX_BYTES:
            raise LungRiskError(f"It is refused as too large: the limit is {MAX_BYTES // 2**20} MB.")
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(
                source if isinstance(source, Path) else io.BytesIO(source), formats=("PNG", "JPEG")
            ) as opened,
        ):
            if opened.width * opened.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            image = ImageOps.exif_transpose(opened)
    except LungRiskError:
        raise
    except Image.DecompressionBombError:
        raise LungRiskError(f"It is refused as too large: the limit is {MAX_PIXELS:,} pixels.") from None
    except (OSError, SyntaxError, ValueError):
        raise LungRiskError("It is not a readable PNG or JPEG image.") from None
    if image.mode.startswith("I"):
        # Pillow would clip sixteen-bit greys at 255.
        deep = np.asarray(image, dtype=float)
        image = Image.fromarray(((deep - deep.min()) * 255 / max(np.ptp(deep), 1)).round().astype(np.uint8))
    grey = image.convert("L")
    colour = float(np.ptp(np.asarray(image.convert("RGB").resize((32, 32))), axis=2).mean())
    digest = hashlib.sha256(f"{grey.size}".encode() + grey.tobytes()).hexdigest()[:20]
    return Slice(grey, digest, colour)


def _downloaded() -> Path:
    return cache_folder() / "kaggle"


def find_folder() -> Path | None:
    """Under `LUNGRISK_DATA`, or from an earlier download."""
    marker = _downloaded() / "location.txt"
    return data_folder("ct") or (
        Path(marker.read_text()) if marker.exists() and Path(marker.read_text()).is_dir() else None
    )


def download_folder() -> Path:
    os.environ["KAGGLEHUB_CACHE"] = str(_downloaded())
    import kagglehub

    try:
        folder = Path(kagglehub.dataset_download(KAGGLE_DATA_SET))
        (_downloaded() / "location.txt").write_text(str(folder))
    except Exception:
        raise LungRiskError(
            f"Kaggle's {KAGGLE_DATA_SET} could not be downloaded. "
            "Download it yourself, and put its folders in ct/ under LUNGRISK_DATA."
        ) from None
    return folder


def image_files(folder: Path) -> list[Path]:
    """Relative to the folder, without what a system hides in it."""
    paths = (
        path.relative_to(folder)
        for path in sorted(folder.rglob("*"))
        if path.is_file() and path.name != PATIENTS_FILE
    )
    return [path for path in paths if not any(part.startswith((".", "__MACOSX")) for part in path.parts)]


def read_folder(folder: Path) -> Slices:
    """Class folders, either directly or inside `train`, `valid` and `test`."""
    if not folder.is_dir():
        raise LungRiskError(f"{folder} is not a folder.")
    paths = image_files(folder)
    if len(paths) > MAX_SLICES:
        raise LungRiskError(f"The folder has {len(paths):,} files, and the limit is {MAX_SLICES:,}.")
    rows, pixels, skipped = [], [], []
    for path in paths:
        try:
            if len(path.parts) < 2 or path.parent.name.lower() in _SPLIT_FOLDERS:
                raise LungRiskError("It is not in a class folder.")
            found = read_slice(folder / path)
        except LungRiskError as error:
            skipped.append((path.as_posix(), str(error)))
            continue
        pixels.append(found.pixels_at())
        about = {"digest": found.digest, "width": found.grey.width, "height": found.grey.height}
        split = _SPLIT_FOLDERS.get(path.parent.parent.name.lower(), "")
        rows.append(
            {"file": path.as_posix(), "split": split, "label": label_of_folder(path.parent.name)} | about
        )
    counts = pd.Series([row["label"] for row in rows]).value_counts()
    if len(counts) < 2 or counts.min() < _FEWEST:
        raise LungRiskError(
            f"The study needs two or more class folders, each with {_FEWEST} or more PNG or JPEG images. "
            f"Found: {', '.join(f'{label} {count}' for label, count in counts.items()) or 'none'}."
        )
    return Slices(
        folder, pd.DataFrame(rows), np.array(pixels), pd.DataFrame(skipped, columns=["file", "reason"])
    )


def label_of_folder(folder: str) -> str:
    """The published folders add a site and a stage, as in `adenocarcinoma_left.lower.lobe_T2_N0_M0_Ib`."""
    return re.sub(r"_.*_T\d\w*$", "", folder).replace(".", " ").replace("_", " ").lower()
