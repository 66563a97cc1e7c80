"""Where the product's own files are, in a checkout and in an installed wheel."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
ASSETS = ROOT / "assets"
MODELS = ROOT / "models"

MODEL_VARIABLE = "LUNGRISK_MODEL"


def model_folder() -> Path:
    """The folder of the bundle in use: the one named by `--model`, or the shipped one."""
    return Path(os.environ.get(MODEL_VARIABLE) or MODELS)
