"""The command line's arguments. A command's module is imported only to run it, so `--help` is quick."""

import argparse
import datetime
import errno
import gc
import io
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from lungrisk import __version__
from lungrisk.cli.remedies import with_remedy
from lungrisk.errors import LungRiskError

_OUTPUT_FAILED = (errno.EPIPE, errno.ENOSPC, errno.EFBIG, errno.EDQUOT, errno.EIO)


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


def _day(text: str) -> datetime.date:
    try:
        return datetime.date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected a date like 2026-03-31, got {text!r}") from None


def _reading_options() -> argparse.ArgumentParser:
    reading = argparse.ArgumentParser(add_help=False)
    option = reading.add_argument_group("how the file is read").add_argument
    option("--reading", type=Path, metavar="FILE", help="a saved reading; the other options add to it")
    option("--save-reading", type=Path, metavar="FILE", help="save how this file was read, for the next one")
    option("--sheet", metavar="NAME", help="the workbook's sheet, where several could hold patients")
    option("--header-row", type=_between(1, 2**31), metavar="N", help="as a spreadsheet numbers it")
    option("--encoding", metavar="NAME", help="of a text file, such as cp1252")
    option(
        "--column",
        type=_column,
        action="append",
        default=[],
        metavar="HEADER=FIELD",
        help="read a column as this field; with no field, only keep it",
    )
    option(
        "--value",
        nargs=3,
        action="append",
        default=[],
        metavar=("HEADER", "VALUE", "ANSWER"),
        help="what one value means, as in --value cough 9 unknown",
    )
    codings = ["0/1", "1/2", "2/1", "1/0"]
    option("--coding", choices=codings, help="the numbers for no/yes, where a column leaves them open")
    option("--sex-coding", choices=codings, help="the numbers for female/male")
    option("--id", metavar="COLUMN", help="the patient identifier; one patient's rows share a fold")
    option("--outcome", metavar="COLUMN", help="in a cohort; default: lung_cancer")
    option(
        "--positive", metavar="VALUE", help="the outcome's value for cancer, if it is not yes or 1 beside 0"
    )
    option("--date-order", choices=["dmy", "mdy"], help="where the dates leave it open")
    option("--on", type=_day, metavar="DATE", help="the day on which ages are counted (today)")
    return reading


def _direction(text: str) -> tuple[str, int]:
    name, _, word = text.rpartition("=")
    signs = {"up": 1, "down": -1, "free": 0}
    if not name or word not in signs:
        raise argparse.ArgumentTypeError(f"expected FEATURE=up, down or free, got {text!r}")
    return name.strip(), signs[word]


def _probability(text: str) -> float:
    if not 0 < float(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a probability between 0 and 1, such as 0.03, got {text}")
    return float(text)


def _test_percent(text: str) -> int:
    training, _, test = text.partition("/")
    if not (training.isdecimal() and test.isdecimal() and int(training) + int(test) == 100):
        raise argparse.ArgumentTypeError(f"expected training and test shares such as 90/10, got {text!r}")
    return int(test)


def _cohort_options() -> argparse.ArgumentParser:
    cohort = argparse.ArgumentParser(add_help=False)
    option = cohort.add_argument_group("what a model learns from").add_argument
    option(
        "--features",
        type=_names,
        metavar="A,B",
        help="columns, or all; default: the questions that LungRisk knows",
    )
    option(
        "--direction",
        type=_direction,
        action="append",
        default=[],
        metavar="FEATURE=up",
        help="or down, or free",
    )
    option(
        "--trust", type=_names, default=[], metavar="A,B", help="features to use despite the leakage audit"
    )
    option("--categories", type=_names, default=[], metavar="A,B", help="columns whose numbers are codes")
    return cohort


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
    saved.add_argument(
        "--archive-only", action="store_true", help="write the zip alone, with no report or tables"
    )
    study = argparse.ArgumentParser(add_help=False, parents=[out, seed, saved])
    study.add_argument("--fresh", action="store_true", help="reuse nothing from earlier runs")
    reading, cohort = _reading_options(), _cohort_options()
    threshold = argparse.ArgumentParser(add_help=False)
    threshold.add_argument(
        "--threshold", type=_probability, metavar="P", help="from here a prediction is positive"
    )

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

    score = command("score", "assess every patient in a file", reading)
    score.add_argument("file", type=Path, metavar="FILE")
    score.add_argument("--explain", action="store_true", help="add each answer's LIME and Shapley values")
    score.add_argument(
        "-o", "--out", type=Path, help="a .csv, .tsv or .xlsx file to write (default: standard output)"
    )

    validate = command("validate", "measure a model on a file with outcomes", out, saved, threshold, reading)
    validate.add_argument("cohort", type=Path, metavar="COHORT")
    validate.add_argument(
        "--prediction", metavar="COLUMN", help="your own probabilities, or chance, plco or brock"
    )
    validate.add_argument(
        "--subgroups", type=_names, metavar="A,B", help="columns; default: sex, age and kind of scan"
    )
    validate.add_argument("--name", default="another cohort", help="what the pages call the cohort")
    validate.add_argument("--note", default="", help="a caveat for the model card")

    train = command("train", "fit the stack and write a model bundle", out, seed, saved, reading, cohort)
    train.add_argument("cohort", type=Path, nargs="?", metavar="COHORT", help="default: the survey")
    train.add_argument(
        "--paper-models", action="store_true", help="on the survey, also explain the paper's ensembles"
    )

    command("explain", "write the global explanations and the model card as tables", out)

    compare = command(
        "compare", "compare models on the three dataset variants", study, threshold, reading, cohort
    )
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
    compare.add_argument("--draws", type=int, metavar="N", help="for --tuning random; default: 3")
    compare.add_argument(
        "--split",
        type=_test_percent,
        dest="test_percent",
        metavar="75/25",
        help="for the optimistic protocols",
    )
    compare.add_argument("--folds", type=int, metavar="N", help="default: 10")
    compare.add_argument("--curves", type=_names, metavar="A,B", help="models to compute learning curves for")
    compare.add_argument("--explain", type=int, metavar="ROW", help="add LIME and SHAP for this patient")
    compare.add_argument(
        "--without-rows", action="store_true", help="save figures only, and no row's outcome or prediction"
    )

    nlst = command("nlst", "build the nodule cohort from the National Lung Screening Trial's tables")
    nlst.add_argument("data", type=Path, nargs="?", metavar="FOLDER", help="default: from LUNGRISK_DATA")
    nlst.add_argument("-o", "--out", type=Path, required=True, metavar="FILE", help="a .csv file to write")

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
    ct.add_argument(
        "--patients",
        type=Path,
        metavar="FILE",
        help="a table of file and patient; default: patients.csv in the folder",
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
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A console's code page may lack a letter of the user's own text.
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = _parser().parse_args(argv, argparse.Namespace(model=None))
    try:
        # Importing makes many objects and no garbage, so collecting meanwhile only costs time.
        gc.disable()
        command = import_module(f"lungrisk.cli.{arguments.command or 'dashboard'}")
        gc.freeze()
        gc.enable()
        command.run(arguments)
        sys.stdout.flush()
        return 0
    except LungRiskError as error:
        print(f"lungrisk: {with_remedy(str(error), error.remedy)}", file=sys.stderr)
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            print(f"lungrisk: {error.filename or 'error'}: {error.strerror or error}", file=sys.stderr)
        if error.errno in _OUTPUT_FAILED and not error.filename:
            # Python would try it again on leaving, and exit with another status.
            with suppress(OSError):
                sys.stdout.close()
    except KeyboardInterrupt:
        print("lungrisk: stopped.", file=sys.stderr)
        return 130
    return 1
