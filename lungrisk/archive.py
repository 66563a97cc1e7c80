"""The stored form of bundles and runs: a zip of JSON and NumPy arrays, with no pickle."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from lungrisk import __version__
from lungrisk.errors import LungRiskError
from lungrisk.files import replacing

if TYPE_CHECKING:
    import pandas as pd

#: The newest that can be read. An archive is written in the oldest format that holds it.
FORMAT = 3
MAX_UNPACKED_BYTES = 4000 * 2**20
_LIBRARIES = (
    "numpy",
    "scipy",
    "scikit-learn",
    "imbalanced-learn",
    "catboost",
    "lightgbm",
    "xgboost",
    "xgboost-cpu",
)


def versions(*extra: str) -> dict[str, str]:
    """The versions of LungRisk and of the installed libraries that a fit depends on."""
    found = {name: next(iter(metadata.distributions(name=name)), None) for name in (*_LIBRARIES, *extra)}
    return {"lungrisk": __version__} | {name: library.version for name, library in found.items() if library}


def pack(tables: "Mapping[str, pd.DataFrame]") -> dict[str, bytes]:
    """Tables of numbers and text, as `Archive.tables` holds them. pandas's own JSON would round small numbers to zero, and lose infinity."""
    packed = {}
    for name, table in tables.items():
        cells = table.astype(object).where(table.notna(), None).to_numpy().tolist()
        stored = {"columns": list(table.columns), "data": cells}
        packed[name] = json.dumps(stored, separators=(",", ":"), default=np.generic.item).encode()
    return packed


@dataclass(frozen=True, eq=False)
class Archive:
    kind: str
    meta: dict[str, Any]
    arrays: dict[str, np.ndarray] = field(default_factory=dict)
    #: JSON, parsed by `table` on demand so that scoring does not import pandas.
    tables: dict[str, bytes] = field(default_factory=dict)
    format: int = 1

    _parsed: "dict[bytes, pd.DataFrame]" = field(default_factory=dict, init=False, repr=False)

    def __reduce__(self) -> tuple:
        """For a job's process. The parsed tables stay behind, as other visitors may be adding to them."""
        return type(self), (self.kind, self.meta, self.arrays, self.tables, self.format)

    def table(self, name: str, **where: str) -> "pd.DataFrame":
        """The rows that match `where`, without those columns."""
        import pandas as pd

        if (text := self.tables[name]) not in self._parsed:
            self._parsed[text] = pd.DataFrame(**json.loads(text))
        table = self._parsed[text]
        for column, value in where.items():
            table = table[table[column] == value].drop(columns=column)
        return table.reset_index(drop=True)

    def table_if_any(self, name: str, **where: str) -> "pd.DataFrame":
        """Empty if there is no such table."""
        import pandas as pd

        return self.table(name, **where) if name in self.tables else pd.DataFrame()

    def to_bytes(self) -> bytes:
        """The zip. Its members carry no date, so equal contents give equal bytes."""
        manifest = {"kind": self.kind, "format": self.format, "meta": self.meta}
        members = {"manifest.json": json.dumps(manifest, indent=1).encode()}
        members |= {f"tables/{name}.json": table for name, table in self.tables.items()}
        for name, array in self.arrays.items():
            np.save(stored := io.BytesIO(), array, allow_pickle=False)
            members[f"arrays/{name}.npy"] = stored.getvalue()
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as zipped:
            for name, content in members.items():
                zipped.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
        return packed.getvalue()

    def save(self, path: Path) -> None:
        with replacing(path) as file:
            file.write(self.to_bytes())

    @classmethod
    def load(cls, source: Path | bytes, kind: str, remedy: str) -> Self:
        """Read an archive of this `kind`, checking every member's checksum."""
        where = str(source) if isinstance(source, Path) else "This file"
        try:
            with zipfile.ZipFile(source if isinstance(source, Path) else io.BytesIO(source)) as zipped:
                if sum(member.file_size for member in zipped.infolist()) > MAX_UNPACKED_BYTES:
                    raise LungRiskError(f"{where} unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB.")
                manifest = json.loads(zipped.read("manifest.json"))
                if manifest["kind"] != kind:
                    raise LungRiskError(f"{where} is a {manifest['kind']}, not a {kind}.")
                if manifest["format"] > FORMAT:
                    raise LungRiskError(
                        f"{where} has format {manifest['format']}, from a newer LungRisk; "
                        f"this one reads format {FORMAT}. Upgrade LungRisk to open it."
                    )
                archive = cls(kind, manifest["meta"], format=manifest["format"])
                for member in zipped.namelist():
                    folder, _, name = member.rpartition(".")[0].partition("/")
                    if folder == "arrays":
                        archive.arrays[name] = np.load(io.BytesIO(zipped.read(member)), allow_pickle=False)
                    elif folder == "tables":
                        archive.tables[name] = zipped.read(member)
                return archive
        except LungRiskError:
            raise
        except (FileNotFoundError, NotADirectoryError):
            raise LungRiskError(f"There is no {kind} at {where}. {remedy}") from None
        except PermissionError:
            raise LungRiskError(f"{where} cannot be read: permission denied.") from None
        except (
            zipfile.BadZipFile,
            zlib.error,
            OSError,
            EOFError,
            RuntimeError,
            KeyError,
            TypeError,
            ValueError,
        ):
            raise LungRiskError(f"{where} is damaged, or is not a {kind}. {remedy}") from None
