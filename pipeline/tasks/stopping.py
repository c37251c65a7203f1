"""Where a compile of a broken source can stop, with nothing left for it to say."""

from collections.abc import Sequence

from ...files.edits import Edit
from ...syntax import Source
from ...syntax.symbols import Function, Variable


class Stops:
    def __init__(self, source: Source) -> None:
        outline, self._source = source.outline, source
        self._functions = [one for one in outline.functions if one.body]
        # A member in its class, and a template, are compiled later than they stand.
        self._bodies = [
            one.body for one in self._functions if not (one.template or one.is_in_class)
        ]
        self._has_templates = bool(source.where("template"))
        unnamed = [
            range(at, source.cursor.bracket_end(at + 1, "{"))
            for at in source.where("namespace")
            if source.text(at + 1) == "{"
        ]
        globals_ = (one for one in outline.variables if one.place == "global")
        declared: list[Function | Variable] = [*outline.functions, *globals_]
        declared = [one for one in declared if not one.is_in_class]
        self._internal = {
            one.name
            for one in declared
            if "static" in map(source.text, one.specifiers)
            or any(one.index in span for span in unnamed)
        }
        self._declared_at = {one.index for one in declared}

    def after(self, edits: Sequence[Edit]) -> int | None:
        """An offset in the edited text: the end of the last edited function, or of the file."""
        source, ends = self._source, [0]
        for edit in edits:
            inside = [one for one in self._bodies if _is_inside(edit, *source.extent(one))]
            if not inside and self._has_templates:
                return None
            ends.append(source.extent(max(inside, key=len))[1] if inside else len(source.code) - 1)
        tokens = {at for edit in edits for at in self._statement(edit)}
        if not edits or self._may_orphan(tokens) or any("static" in one.text for one in edits):
            return None
        # gcc checks the flow of a C function even after an error, and misses what that has cost.
        if source.language == "c" and {"return", "&"} & set(map(source.text, tokens)):
            return None
        return max(ends) + sum(len(edit.text) - (edit.end - edit.start) for edit in edits)

    def _may_orphan(self, tokens: set[int]) -> bool:
        """After the end of the file, the compiler names what is internal and has no user left."""
        source = self._source
        return any(
            not self._declared_at.isdisjoint(tokens.intersection(places := source.where(name)))
            or not set(places) - tokens - self._declared_at
            for name in self._internal.intersection(map(source.text, tokens))
        )

    def _statement(self, edit: Edit) -> range:
        """The tokens that an error at the edit may cost."""
        source, ends = self._source, (";", "{", "}", "")
        start, stop = source.index_at(edit.start), source.index_at(edit.end) + 1
        while start > 0 and source.text(start - 1) not in ends:
            start -= 1
        while source.text(stop) not in ends:
            stop += 1
        # A function whose head is refused loses its body too.
        at = source.index_at(edit.start)
        heads = (one for one in self._functions if one.head.start <= at <= one.body.start)
        return range(start, max([stop, *(one.body.stop for one in heads)]))


def _is_inside(edit: Edit, start: int, end: int) -> bool:
    return start < edit.start and edit.end < end
