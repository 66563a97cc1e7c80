"""The `lungrisk` command."""

from lungrisk.cli.parser import main

__all__ = ["main"]
