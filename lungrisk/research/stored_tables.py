"""A set of named tables that goes into an archive and comes back whole."""

from dataclasses import dataclass, fields
from typing import Self

import pandas as pd

from lungrisk.archive import Archive


@dataclass(frozen=True, eq=False)
class StoredTables:
    """Each field of a subclass is a table."""

    @classmethod
    def stored_in(cls, archive: Archive, **where: str) -> Self:
        return cls(**{part.name: archive.table_if_any(part.name, **where) for part in fields(cls)})

    def by_name(self) -> dict[str, pd.DataFrame]:
        tables = {part.name: getattr(self, part.name) for part in fields(self)}
        return {name: table for name, table in tables.items() if not table.empty}
