"""Where a compile of a broken source can stop, with nothing left for it to say."""

from collections import Counter
from collections.abc import Sequence

from ...files.edits import Edit
from ...syntax import Source


class Stops:
    def __init__(self, source: Source) -> None:
        outline, self._source = source.outline, source
        # A member in its class, and a template, are compiled later than they stand.
        self._bodies = [
            one.body
            for one in outline.functions
            if one.body and not (one.template or one.is_in_class)
        ]
        globals_ = (one for one in outline.variables if one.place == "global")
        self._declared = Counter(
            one.name for one in (*outline.functions, *globals_) if not one.owner
        )
        self._mentions = Counter(source.cursor.texts)

    def after(self, edits: Sequence[Edit]) -> int | None:
        """An offset in the edited text, if the edits are all inside the bodies of functions."""
        source, edited = self._source, set[range]()
        for edit in edits:
            inside = [one for one in self._bodies if _is_inside(edit, *source.extent(one))]
            if not inside:
                return None
            edited.add(max(inside, key=len))
        # At the end of the file, the compiler names what has lost its last user.
        used = Counter(source.text(at) for body in edited for at in body)
        if not edits or any(
            self._mentions[name] <= used[name] + self._declared[name]
            for name in used.keys() & self._declared.keys()
        ):
            return None
        growth = sum(len(edit.text) - (edit.end - edit.start) for edit in edits)
        return max(source.extent(body)[1] for body in edited) + growth


def _is_inside(edit: Edit, start: int, end: int) -> bool:
    return start < edit.start and edit.end < end
