"""Set up a virtual environment beside this file, then open the dashboard or run the tests.

python3 start.py [lungrisk arguments]
python3 start.py test [pytest arguments]
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Install the project, unless this list of dependencies is in place already."""
    wanted = (ROOT / "pyproject.toml").read_bytes()
    stamp = ENVIRONMENT / f"installed{extras}"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    if subprocess.call([PYTHON, "-m", "pip", "install", "-e", f".{extras}"], cwd=ROOT):
        sys.exit("The installation failed; pip's message is above.")
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["test"]:
        install("[dev]")
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    install("")
    return subprocess.call([PYTHON, "-m", "lungrisk", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
