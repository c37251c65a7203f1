"""What the readers of tables share: rows in, records out."""

from collections.abc import Collection, Iterable, Iterator

from .columns import find_column, has_code_column, map_columns
from .layouts import Row, layout_of
from .options import ReadOptions
from .records import UNJUDGED, Record


def holds_programs(names: Collection[str], options: ReadOptions) -> bool:
    layout = layout_of(names, options)
    return bool(layout and layout.is_nested) or has_code_column(names, options)


class Table:
    """The meaning of one file's columns."""

    def __init__(self, names: Iterable[str], file: str, options: ReadOptions) -> None:
        names = list(names)
        self._file, self._options = file, options
        self._layout = layout_of(names, options)
        is_nested = self._layout and self._layout.is_nested
        self._columns = {} if is_nested else map_columns(names, file, options)
        self._kept = {name: find_column(name, names, file) for name in options.keep_columns}
        used = {*self._columns.values(), *self._kept.values()}
        used |= {*self._layout.needs, *self._layout.may_have} if self._layout else set()
        self.needed = [name for name in names if name in used]

    def records(self, number: int, row: Row) -> Iterator[Record]:
        row = dict.fromkeys(self.needed) | dict(row)
        fields = {field: row[name] for field, name in self._columns.items()}
        kept = {wanted: row[name] for wanted, name in self._kept.items()}
        for known, judgement in self._layout.programs(row) if self._layout else [({}, UNJUDGED)]:
            ours = {name: one for name, one in known.items() if name not in self._options.columns}
            yield Record(f"{self._file}:{number}", fields | ours, kept, judgement)
