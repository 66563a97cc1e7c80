"""What the commands write, and what they must leave alone."""

import os
import shutil
import stat
import subprocess
import sys

import openpyxl
import pandas as pd
import pytest

from lungrisk.cli import main, train
from lungrisk.cli.folder import LEDGER
from lungrisk.paths import MODELS
from lungrisk.patients.survey import SURVEY_FILE
from lungrisk.scoring.bundle import load_bundle
from tests.conftest import random_list

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions, links and limits")
COMPARE = ["compare", "--models", "lr", "--variants", "actual", "--folds", "3"]
VALIDATE = ["validate", SURVEY_FILE]


def run(*arguments):
    return main(list(map(str, arguments)))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def source(tmp_path):
    (path := tmp_path / "list.csv").write_text(
        "id,age,cough,seen,hb,code\n007,60,yes,2026-03-04,13.5,12345678901234567\n"
    )
    return path


@posix
def test_replacing_a_file_keeps_its_permissions_and_follows_a_link(source, tmp_path):
    (real := tmp_path / "real.csv").write_text("old")
    real.chmod(0o600)
    (link := tmp_path / "link.csv").symlink_to(real)
    assert run("score", source, "-o", link) == 0
    assert (
        link.is_symlink()
        and real.read_text().startswith(("id", '"id'))
        and stat.S_IMODE(real.stat().st_mode) == 0o600
    )


def test_a_read_only_file_is_refused_by_the_users_name_for_it(source, tmp_path, capsys):
    (out := tmp_path / "out.csv").write_text("old")
    out.chmod(0o444)
    assert run("score", source, "-o", out) == run("score", source, "-o", source / "out.csv") == 1
    said = capsys.readouterr().err
    assert (
        f"{out}: The file is read-only" in said
        and f"{source / 'out.csv'}:" in said
        and out.read_text() == "old"
    )


def test_the_name_decides_the_format(source, tmp_path, capsys):
    for name in (".", "x.xls", "x.parquet", "list.csv"):
        assert run("score", source, "-o", tmp_path / name) == 1
    assert "This is a folder" in capsys.readouterr().err and list(tmp_path.iterdir()) == [source]
    assert (
        run("score", source, "-o", tmp_path / "x.tsv") == run("score", source, "-o", tmp_path / "x.xlsx") == 0
    )
    assert pd.read_csv(tmp_path / "x.tsv", sep="\t", dtype=str)["id"].tolist() == ["007"]
    cells = [cell.value for cell in openpyxl.load_workbook(tmp_path / "x.xlsx").active[2][:4]]
    assert cells == ["007", pd.Timestamp("2026-03-04"), 13.5, "12345678901234567"]


@posix
@pytest.mark.parametrize(("flag", "output"), [("", "> out.csv"), ("-u", "> out.csv"), ("", "-o kept.csv")])
def test_a_short_write_exits_with_1(tmp_path, flag, output):
    random_list(200, seed=0).to_csv(tmp_path / "list.csv", index=False)
    (tmp_path / "kept.csv").write_text("old")
    command = f"ulimit -f 4; '{sys.executable}' -B {flag} -m lungrisk score list.csv {output}"
    done = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1 and "File too large" in done.stderr and "Traceback" not in done.stderr
    assert (tmp_path / "kept.csv").read_text() == "old" and not list(tmp_path.glob(".*"))


def test_a_command_runs_again_into_its_own_folder_and_leaves_other_files(tmp_path):
    (tmp_path / "failures.csv").write_text("mine")
    assert run(*COMPARE, "--curves", "lr", "--out", tmp_path) == 0
    assert (tmp_path / "learning_curves.csv").exists()
    assert run(*COMPARE, "--fresh", "--out", tmp_path) == 0
    assert (tmp_path / "failures.csv").read_text() == "mine" and not (
        tmp_path / "learning_curves.csv"
    ).exists()
    (tmp_path / LEDGER).unlink()
    assert run(*COMPARE, "--out", tmp_path) == 0


@pytest.mark.parametrize("with_ledger", [True, False])
def test_one_command_does_not_replace_anothers_output(tmp_path, capsys, with_ledger):
    assert run(*VALIDATE, "--out", tmp_path) == 0
    if not with_ledger:
        (tmp_path / LEDGER).unlink()
    before = contents(tmp_path)
    assert run("explain", "--out", tmp_path) == run(*COMPARE, "--out", tmp_path) == 1
    assert contents(tmp_path) == before and "metrics.csv is not as" in capsys.readouterr().err
    assert run(*VALIDATE, "--out", tmp_path) == 0


@pytest.mark.parametrize("name", ["roc.csv", "validation.zip"])
def test_a_file_of_the_users_or_one_that_they_edited_is_not_replaced(tmp_path, name):
    (tmp_path / name).write_text("mine")
    assert run(*VALIDATE, "--out", tmp_path) == 1 and contents(tmp_path) == {name: b"mine"}
    (tmp_path / name).unlink()
    assert run(*VALIDATE, "--out", tmp_path) == 0
    (tmp_path / name).write_text("edited")
    assert run(*VALIDATE, "--out", tmp_path) == 1 and (tmp_path / name).read_text() == "edited"


def test_the_input_is_not_replaced(tmp_path, capsys):
    shutil.copy(SURVEY_FILE, tmp_path / "subgroups.csv")
    assert run("validate", tmp_path / "subgroups.csv", "--out", tmp_path) == 1
    assert "would replace the input" in capsys.readouterr().err


def test_a_replaced_bundle_is_kept_and_a_sites_validation_is_its_own_models(
    tmp_path, trained, monkeypatch, capsys
):
    monkeypatch.setattr(train, "build_bundle", lambda *_: trained.bundle)
    shutil.copy(MODELS / "model.zip", tmp_path)
    assert run("train", "--out", tmp_path) == run("train", "--out", tmp_path) == 0
    shipped = f"model-{load_bundle().version}.zip"
    assert set(contents(tmp_path)) == {"model.zip", shipped, "report.html", LEDGER}
    assert contents(tmp_path)[shipped] == (MODELS / "model.zip").read_bytes()
    assert run(*VALIDATE, "--out", tmp_path) == 1 and "--model" in capsys.readouterr().err
    assert run(*VALIDATE, "--out", tmp_path, "--model", tmp_path) == 0 and load_bundle(tmp_path).validation
