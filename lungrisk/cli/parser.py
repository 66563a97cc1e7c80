"""The command line's arguments. A command's module is imported only to run it, so `--help` is quick."""

import argparse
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


def _parser() -> argparse.ArgumentParser:
    model = argparse.ArgumentParser(add_help=False)
    model.add_argument(
        "--model", type=Path, metavar="DIR", default=argparse.SUPPRESS, help="use the bundle in this folder"
    )
    out = argparse.ArgumentParser(add_help=False)
    out.add_argument("--out", type=Path, metavar="DIR", required=True, help="the folder to write to")
    seed = argparse.ArgumentParser(add_help=False)
    seed.add_argument("--seed", type=_between(0, 2**31), default=0, help="default: 0")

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

    command("train", "fit the monotone stack and write a model bundle", out, seed)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    if "model" in arguments:
        os.environ[paths.MODEL_VARIABLE] = str(arguments.model.resolve())
    try:
        return import_module(f"lungrisk.cli.{arguments.command or 'dashboard'}").run(arguments) or 0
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
