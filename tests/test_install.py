"""The command's start, and the wheel."""

import subprocess
import sys
import zipfile

from lungrisk.cli import main
from lungrisk.paths import ROOT


def test_help_imports_no_library():
    script = (
        "import sys; from lungrisk.cli.parser import _parser; _parser().format_help(); print(*sys.modules)"
    )
    assert not {"numpy", "pandas", "streamlit"} & set(
        subprocess.check_output([sys.executable, "-c", script], text=True).split()
    )


def test_a_folder_that_cannot_be_written_is_refused_before_the_work(tmp_path, capsys):
    (tmp_path / "file").touch()
    assert main(["train", "--out", str(tmp_path / "file" / "model")]) == 1
    assert "Cannot write to" in capsys.readouterr().err


def test_the_wheel_works_outside_the_checkout(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    script = """
from streamlit.testing.v1 import AppTest
from lungrisk.paths import ROOT
from lungrisk.ui.shell import PAGES
assert ROOT.name == "_app" and (ROOT / ".streamlit/config.toml").exists()
app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=60).run()
for page in (page for section in PAGES.values() for page in section):
    assert not app.switch_page(f"pages/{page}.py").run().error and not app.exception, page
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path / "site").returncode == 0
