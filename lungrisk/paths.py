"""Where the product's own files are, in a checkout and in an installed wheel."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
ASSETS = ROOT / "assets"
MODELS = ROOT / "models"
#: The stack that was trained on the National Lung Screening Trial, and the comparison on that cohort.
NODULE_MODELS = MODELS / "nodules"


def model_folder() -> Path:
    """The folder of the bundle to use where none is given: the one that the user has set, or the shipped one."""
    return Path(os.environ.get("LUNGRISK_MODEL") or MODELS)


def data_folder(study: str) -> Path | None:
    """A study's folder under `LUNGRISK_DATA`, if there is one."""
    root = os.environ.get("LUNGRISK_DATA")
    return Path(root, study) if root and Path(root, study).is_dir() else None


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("LUNGRISK_CACHE") or user_cache_path("lungrisk"))
