"""Parquet, Stata and SPSS files. A value with a label is read as its label."""

import io
import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from lungrisk.errors import LungRiskError
from lungrisk.patients.sheets import limits
from lungrisk.patients.sheets.grid import TOP, Book, Grid


def _parquet(file: io.BytesIO) -> pd.DataFrame:
    from pyarrow import parquet

    stored = parquet.ParquetFile(file)
    limits.check_shape(stored.metadata.num_rows + 1, stored.metadata.num_columns)
    table = stored.read().to_pandas(integer_object_nulls=True)
    return table.reset_index(drop=not any(table.index.names))


def _spss(file: io.BytesIO) -> pd.DataFrame:
    import pyreadstat

    return pyreadstat.read_sav(file, apply_value_formats=True, row_limit=limits.MAX_ROWS + 1)[0]


#: By the start of the file.
_FORMATS: dict[bytes, tuple[str, Callable[[io.BytesIO], pd.DataFrame]]] = {
    rb"PAR1": ("Parquet", _parquet),
    rb"<stata_dta>|[\x71-\x73][\x01\x02]\x01": ("Stata", pd.read_stata),
    rb"\$FL[23]": ("SPSS", _spss),
}


def _as_text(header: str, values: pd.Series) -> pd.Series:
    """The header and then the cells. Each distinct value is written once."""
    position, distinct = pd.factorize(values, use_na_sentinel=False)
    texts = pd.Series(distinct).astype("str").fillna("").str.replace(r"\.0$| 00:00:00$", "", regex=True)
    texts = pd.concat([texts, pd.Series([header], dtype="str")], ignore_index=True)
    numbers, categories = pd.factorize(texts)
    return pd.Series(pd.Categorical.from_codes(np.r_[numbers[-1], numbers[position]], categories))


def open_statistical(data: bytes) -> Book | None:
    """None if it is in none of these formats."""
    for start, (name, read) in _FORMATS.items():
        if re.match(start, data):
            try:
                table = read(io.BytesIO(data))
                limits.check_shape(len(table) + 1, table.shape[1])
                cells = pd.DataFrame(
                    {n: _as_text(str(h), values) for n, (h, values) in enumerate(table.items())}
                )
            except LungRiskError:
                raise
            except Exception:  # Each library has errors of its own, with no common base.
                raise LungRiskError(
                    f"This {name} file is damaged, or is not a flat table. Export it again."
                ) from None
            cells.index += 1
            grid = Grid(cells, f"a {name} file")
            return Book({"": cells.head(TOP).to_numpy().tolist()}, lambda _: grid)  # noqa: B023
    return None
