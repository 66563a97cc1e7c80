"""A command's `--out` folder. A command replaces or deletes only its own earlier output there."""

import hashlib
import itertools
import json
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

import pandas as pd

from lungrisk.archive import Archive
from lungrisk.errors import LungRiskError
from lungrisk.files import check_writable, replacing, same_file
from lungrisk.learning.metrics import COLUMNS
from lungrisk.reports.page import FILE_NAME as REPORT
from lungrisk.reports.page import to_html
from lungrisk.reports.report import Report
from lungrisk.spreadsheets import to_csv

#: For each table and report in the folder, the command that wrote it and the hash of what it wrote.
LEDGER = ".lungrisk.json"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class OutFolder:
    def __init__(self, path: Path, command: str, signature: str, inputs: Iterable[Path | None] = ()) -> None:
        """`signature` is a file that only this command writes."""
        self.path, self._command, self._inputs = path, command, list(inputs)
        self._ledger: dict[str, list[str]] = {}
        with suppress(OSError, ValueError, TypeError):
            self._ledger = {
                name: list(entry) for name, entry in dict(json.loads((path / LEDGER).read_bytes())).items()
            }
        # Where the ledger was not copied along, or not yet kept, a table is known by its header.
        in_ledger = any(entry[:1] == [command] for entry in self._ledger.values())
        self._goes_by_headers = (path / signature).exists() and not in_ledger

    def prepare(self, archive: tuple[str, str] | None = None, with_tables: bool = False) -> None:
        """Refuse now, and not after the work. `archive` is the file name and the kind of the one to be saved."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.path).close()
        except OSError as error:
            raise LungRiskError(
                f"Cannot write to {self.path}: {error.strerror}. Choose another --out."
            ) from None
        if archive:
            self._check_archive(*archive)
        if with_tables:
            self._check_table("metrics.csv", to_csv(pd.DataFrame(columns=COLUMNS)))

    def _check(self, name: str, is_ours: bool) -> None:
        path = self.path / name
        if same_file(path, self._inputs):
            raise LungRiskError(f"The output would replace the input, {path}. Choose another --out.")
        if not is_ours:
            raise LungRiskError(
                f"{path} is not as `lungrisk {self._command}` wrote it, so it is not replaced. "
                "Move it, or choose another --out."
            )
        check_writable(path)

    def _check_archive(self, name: str, kind: str) -> None:
        is_ours = not (self.path / name).exists()
        with suppress(LungRiskError):
            is_ours = is_ours or bool(Archive.load(self.path / name, kind, ""))
        self._check(name, is_ours)

    def _wrote(self, name: str) -> bool:
        path = self.path / name
        return path.is_file() and self._ledger.get(name) == [self._command, _digest(path.read_bytes())]

    def _check_table(self, name: str, content: bytes) -> None:
        path = self.path / name
        is_ours = not path.exists() or self._wrote(name)
        if not is_ours and self._goes_by_headers and name not in self._ledger and path.is_file():
            is_ours = _header(path.read_bytes()) == _header(content)
        self._check(name, is_ours)

    def save(self, name: str, archive: Archive) -> None:
        self._check_archive(name, archive.kind)
        archive.save(self.path / name)

    def keep_a_copy(self, name: str, label: str, successor: Archive) -> Path | None:
        """Copy an archive to a new name beside it, unless its successor is the same."""
        path = self.path / name
        if path.read_bytes() == successor.to_bytes():
            return None
        labels = itertools.chain([label], (f"{label}-{count}" for count in itertools.count(2)))
        copies = (path.with_stem(f"{path.stem}-{label}") for label in labels)
        copy = next(copy for copy in copies if not copy.exists() or copy.read_bytes() == path.read_bytes())
        return copy if copy.exists() else Path(shutil.copy2(path, copy))

    @property
    def report_name(self) -> str:
        """Another command's report, or the user's own file of that name, is left as it is."""
        names = (
            REPORT,
            *(f"report-{self._command}{f'-{count}' if count > 1 else ''}.html" for count in range(1, 100)),
        )
        return next(name for name in names if not (self.path / name).exists() or self._wrote(name))

    def write(self, report: Report, tables: Mapping[str, pd.DataFrame]) -> None:
        """The report and each table as a CSV, or none if any is refused.

        This command's other tables go, lest they pass as this run's.
        """
        contents = {f"{name}.csv": to_csv(table) for name, table in tables.items()}
        contents[self.report_name] = to_html(report)
        for name, content in contents.items():
            self._check_table(name, content)
        try:
            for name in [name for name in self._ledger if name not in contents and self._wrote(name)]:
                if Path(name).name == name and not same_file(self.path / name, self._inputs):
                    (self.path / name).unlink()
                    del self._ledger[name]
            for name, content in contents.items():
                with replacing(self.path / name) as file:
                    file.write(content)
                self._ledger[name] = [self._command, _digest(content)]
        finally:
            with replacing(self.path / LEDGER) as file:
                file.write(json.dumps(self._ledger, indent=1).encode())


def _header(content: bytes) -> bytes:
    return content.partition(b"\n")[0].replace(b'"', b"")
