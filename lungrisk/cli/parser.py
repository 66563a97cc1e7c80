"""The command line's arguments. A command's module is imported only to run it, so `--help` is quick."""

import argparse
import gc
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path

from lungrisk import __version__, paths
from lungrisk.errors import LungRiskError


def _between(low: int, high: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not low <= int(text) <= high:
            raise argparse.ArgumentTypeError(f"expected {low} to {high}, got {text}")
        return int(text)

    return whole_number


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _column(text: str) -> tuple[str, str | None]:
    header, equals, field = text.rpartition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"expected HEADER=FIELD, got {text!r}")
    return header.strip(), field.strip() or None


def _parser() -> argparse.ArgumentParser:
    model = argparse.ArgumentParser(add_help=False)
    model.add_argument(
        "--model", type=Path, metavar="DIR", default=argparse.SUPPRESS, help="use the bundle in this folder"
    )
    out = argparse.ArgumentParser(add_help=False)
    out.add_argument("--out", type=Path, metavar="DIR", required=True, help="the folder to write to")
    seed = argparse.ArgumentParser(add_help=False)
    seed.add_argument("--seed", type=_between(0, 2**31), default=0, help="default: 0")
    saved = argparse.ArgumentParser(add_help=False)
    saved.add_argument("--archive-only", action="store_true", help="write the saved run and no CSV files")
    study = argparse.ArgumentParser(add_help=False, parents=[out, seed, saved])
    study.add_argument("--fresh", action="store_true", help="reuse nothing from earlier runs")
    reading = argparse.ArgumentParser(add_help=False)
    codings = ["0/1", "1/2", "2/1", "1/0"]
    reading.add_argument(
        "--coding", choices=codings, help="the numbers for no/yes, where the file leaves it open"
    )
    reading.add_argument("--sex-coding", choices=codings, help="the numbers for female/male")
    reading.add_argument(
        "--column",
        type=_column,
        action="append",
        default=[],
        metavar="HEADER=FIELD",
        help="read a column as this field; with no field, only keep it",
    )
    reading.add_argument("--sheet", metavar="NAME", help="the workbook's sheet, where several hold patients")

    parser = argparse.ArgumentParser(
        prog="lungrisk",
        description="With no command, opens the dashboard. A research aid, not a validated medical device.",
        parents=[model],
    )
    parser.add_argument("--version", action="version", version=__version__)
    parser.add_argument("--port", type=_between(1, 65535), metavar="N", help="the dashboard's port (8501)")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, summary: str, *parents: argparse.ArgumentParser) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, parents=[model, *parents])

    score = command("score", "assess every patient in a CSV, TSV or Excel file", reading)
    score.add_argument("file", type=Path, metavar="FILE")
    score.add_argument("--explain", action="store_true", help="add each answer's LIME and Shapley points")
    score.add_argument(
        "-o", "--out", type=Path, help="a .csv or .xlsx file to write (default: standard output)"
    )

    validate = command("validate", "measure the model on a file with outcomes", out, saved, reading)
    validate.add_argument("cohort", type=Path, metavar="COHORT")
    validate.add_argument("--name", default="another cohort", help="what the pages call the cohort")
    validate.add_argument("--note", default="", help="a caveat for the model card")

    train = command("train", "fit the monotone stack and write a model bundle", out, seed, reading)
    train.add_argument("cohort", type=Path, nargs="?", metavar="COHORT", help="default: the survey")
    train.add_argument(
        "--paper-models", action="store_true", help="also explain the paper's voting and stacking"
    )

    command("explain", "write the global explanations and the model card as tables", out)

    compare = command("compare", "compare models on the three dataset variants", study, reading)
    compare.add_argument("--data", type=Path, metavar="COHORT", help="default: the survey")
    compare.add_argument(
        "--models", type=_names, metavar="A,B", help="names, or an ensemble like stacking:lr+rf"
    )
    compare.add_argument(
        "--variants", type=_names, metavar="A,B", help="of actual, balanced, upsampled (all)"
    )
    compare.add_argument(
        "--protocol",
        choices=["honest", "split_first", "paper", "all"],
        default="honest",
        help="all but the default, honest, are optimistic",
    )
    compare.add_argument("--tuning", choices=["none", "grid", "random"], help="default: none")
    compare.add_argument("--folds", type=int, metavar="N", help="default: 10")
    compare.add_argument("--curves", type=_names, metavar="A,B", help="models to compute learning curves for")
    compare.add_argument("--explain", type=int, metavar="ROW", help="add LIME and SHAP for this patient")

    county = command("county", "run the county mortality study", study)
    county.add_argument("--data", type=Path, metavar="FILE", help="default: from LUNGRISK_DATA or the cache")
    county.add_argument("--download", action="store_true", help="fetch the table if it is not here")
    county.add_argument(
        "--sub-models", type=int, metavar="N", help="random-search candidates (20; the paper: 147)"
    )
    county.add_argument("--folds", type=int, metavar="N", help="default: 5; the paper: 10")
    county.add_argument("--splits", type=int, metavar="N", help="random 70/15/15 splits to average (5)")
    county.add_argument("--resamples", type=int, metavar="N", help="refits for bias and variance (10)")

    ct = command("ct", "run the CT slice study", study)
    ct.add_argument(
        "data", type=Path, nargs="?", metavar="FOLDER", help="default: from LUNGRISK_DATA or the cache"
    )
    ct.add_argument(
        "--download", action="store_true", help="fetch the slices from Kaggle if they are not here"
    )
    ct.add_argument("--backbones", type=_names, metavar="A,B", help="the paper's names, or any timm name")
    ct.add_argument(
        "--fine-tune",
        action="store_true",
        help="train whole networks, as the paper does; needs a GPU to be quick",
    )
    ct.add_argument("--epochs", type=int, metavar="N", help="for --fine-tune (100)")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    if "model" in arguments:
        os.environ[paths.MODEL_VARIABLE] = str(arguments.model.resolve())
    try:
        # Importing makes many objects and no garbage, so collecting meanwhile only costs time.
        gc.disable()
        command = import_module(f"lungrisk.cli.{arguments.command or 'dashboard'}")
        gc.freeze()
        gc.enable()
        return command.run(arguments) or 0
    except LungRiskError as error:
        print(f"lungrisk: {error}", file=sys.stderr)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        print(f"lungrisk: {error.filename or 'error'}: {error.strerror or error}", file=sys.stderr)
    except KeyboardInterrupt:
        print("lungrisk: stopped.", file=sys.stderr)
        return 130
    return 1
