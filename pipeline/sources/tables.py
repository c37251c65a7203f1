"""What the readers of tables share: rows in, records out."""

from collections.abc import Iterable

from .columns import find_column, map_columns
from .layouts import LAYOUT_COLUMNS, Row, layout_of
from .options import ReadOptions
from .records import Record


class Table:
    """The meaning of one file's columns."""

    def __init__(self, names: Iterable[str], file: str, options: ReadOptions) -> None:
        names = list(names)
        self._file, self._options = file, options
        self._columns = map_columns(names, file, options)
        self._kept = {name: find_column(name, names, file) for name in options.keep_columns}
        self._layout = layout_of(names)
        used = {*self._columns.values(), *self._kept.values(), *LAYOUT_COLUMNS}
        self.needed = [name for name in names if name in used]

    def record(self, number: int, row: Row) -> Record:
        row = dict.fromkeys(self.needed) | dict(row)
        fields = {field: row[name] for field, name in self._columns.items()}
        known, rejection = self._layout(row) if self._layout else ({}, None)
        fields |= {
            name: value for name, value in known.items() if name not in self._options.columns
        }
        kept = {wanted: row[name] for wanted, name in self._kept.items()}
        return Record(f"{self._file}:{number}", fields, kept, rejection)
