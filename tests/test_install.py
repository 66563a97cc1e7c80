"""The command's start, and the wheel."""

import os
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import pytest

from lungrisk import extras
from lungrisk.cli import main
from lungrisk.errors import reason
from lungrisk.paths import ROOT
from lungrisk.patients.survey import SURVEY_FILE
from lungrisk.scoring.bundle import load_bundle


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


def test_a_name_that_the_console_cannot_show_is_no_crash(tmp_path):
    command = [sys.executable, "-m", "lungrisk", "validate", SURVEY_FILE, "--name", "Łódź", "--out", tmp_path]
    done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True)
    assert done.returncode == 0 and "ód" in done.stdout.decode("cp1252")
    assert "Łódź" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("platform", "python", "start"),
    [
        ("win32", r"C:\My Work\python.exe", r'& "C:\My Work\python.exe" -m'),
        ("win32", r"C:\work\python.exe", r"C:\work\python.exe -m"),
        ("linux", "/my work/python", "'/my work/python' -m"),
    ],
)
def test_the_install_command_suits_the_shell(monkeypatch, platform, python, start):
    monkeypatch.setattr(extras, "sys", SimpleNamespace(platform=platform, executable=python))
    assert extras.install_command("deep").startswith(start)


def test_a_librarys_install_hint_is_not_cut_off():
    error = OSError(
        "XGBoost Library could not be loaded.\nLikely causes:\n  * Mac OSX users: Run `brew install libomp`"
    )
    assert "brew install libomp" in reason(error)


def test_the_model_option_does_not_go_through_the_environment(tmp_path, capsys):
    assert main(["--model", str(ROOT / "tests/format1/site"), "explain", "--out", str(tmp_path)]) == 0
    assert load_bundle(ROOT / "tests/format1/site").version in capsys.readouterr().out
    assert not os.environ["LUNGRISK_MODEL"]
