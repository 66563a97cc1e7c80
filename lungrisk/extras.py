"""The optional parts of the install."""

import shlex
import sys
from importlib.util import find_spec

from lungrisk.errors import LungRiskError

_MODULES = {
    "county": ("libpysal", "esda", "spreg", "mgwr"),
    "deep": ("torch", "timm", "niapy", "optuna", "imagehash", "kagglehub"),
}


def installed(extra: str | None) -> bool:
    return extra is None or all(map(find_spec, _MODULES[extra]))


def install_command(extra: str) -> str:
    # pip finds the extra in the LungRisk that this interpreter has installed, so it must be this interpreter's.
    python = shlex.quote(sys.executable)
    if sys.platform == "win32":
        # PowerShell takes a quoted path for text, unless an ampersand comes first.
        python = f'& "{sys.executable}"' if " " in sys.executable else sys.executable
    return f'{python} -m pip install "lungrisk[{extra}]"'


def require(extra: str | None) -> None:
    if extra and not installed(extra):
        raise LungRiskError(f"This needs the {extra} extra. Install it with: {install_command(extra)}")
