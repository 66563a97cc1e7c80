"""Writing a file so that an interrupted write loses nothing."""

import errno
import os
import secrets
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


def same_file(path: Path, others: Iterable[Path | None]) -> bool:
    return any(
        path.samefile(other)
        if path.exists() and other.exists()
        else os.path.realpath(path) == os.path.realpath(other)
        for other in others
        if other
    )


def check_writable(path: Path) -> None:
    """A file that is marked read-only is refused, even to a user who could override the mark."""
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, "This is a folder; name a file", str(path))
    if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
        raise PermissionError(errno.EACCES, "The file is read-only", str(path))


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path`, or of what it links to, only once it is whole."""
    try:
        check_writable(path)
        if path.exists() and not stat.S_ISREG(path.stat().st_mode):
            # A pipe or a device has no contents to lose, and must stay what it is.
            with path.open("wb") as stream:
                yield stream
        else:
            with _beside(Path(os.path.realpath(path))) as file:
                yield file
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


@contextmanager
def _beside(target: Path) -> Iterator[BinaryIO]:
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{secrets.token_hex(6)}.partial")
    mode = 0o600 if target.exists() else 0o666
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if target.exists():
                _copy_access(target, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _copy_access(source: Path, target: Path) -> None:
    if hasattr(os, "chown"):
        for owner, group in ((-1, source.stat().st_gid), (source.stat().st_uid, -1)):
            with suppress(PermissionError):  # Only an administrator can give a file away.
                os.chown(target, owner, group)
    shutil.copymode(source, target)
