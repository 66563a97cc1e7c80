"""`python -m benchmarks [SUITE ...]` prints a Markdown table. Each suite runs in a process of its own."""

import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.measure import HEADER

SUITES = (
    "patient",
    "lists",
    "nodules",
    "explanations",
    "cohorts",
    "comparison",
    "county",
    "ct",
    "server",
    "features",
)

if __name__ == "__main__":
    if sys.argv[1:2] == ["--one"]:
        with tempfile.TemporaryDirectory() as folder:
            import_module(f"benchmarks.{sys.argv[2]}").run(Path(folder))
    elif not set(sys.argv[1:]) <= set(SUITES):
        sys.exit(f"Choose from {', '.join(SUITES)}.")
    else:
        print(HEADER, flush=True)
        for suite in sys.argv[1:] or SUITES:
            subprocess.run([sys.executable, "-m", "benchmarks", "--one", suite], check=True)
