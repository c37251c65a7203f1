"""The files that a reply may edit, by name and by line."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import accumulate

from ...files.edits import Edit


def squeezed(line: str) -> str:
    """Models seldom copy white space as it is."""
    return "".join(line.split())


class File:
    """Lines count from 0 here. `near` is the line that the prompt pointed at."""

    def __init__(self, path: str, text: str, near: int = 0) -> None:
        self.path, self.text, self.near = path, text, near

    @cached_property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n") if self.text else []

    @cached_property
    def squeezed_lines(self) -> list[str]:
        return list(map(squeezed, self.lines))

    @cached_property
    def _known(self) -> set[str]:
        return set(self.squeezed_lines)

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.lines)]

    def has_line(self, line: str) -> bool:
        return squeezed(line) in self._known

    def replacing(self, start: int, stop: int, lines: Sequence[str]) -> Edit:
        """The edit that puts `lines` in the place of those from `start` up to `stop`."""
        size, text = len(self.text), "".join(f"{line}\n" for line in lines)
        if self._starts[start] > size:  # The last line has no end.
            text = f"\n{text}"
        return Edit(min(self._starts[start], size), min(self._starts[stop], size), text, self.path)

    def replacing_all(self, text: str) -> Edit:
        return Edit(0, len(self.text), text, self.path)


class Files:
    def __init__(self, texts: Mapping[str, str], error_at: tuple[str, int] | None) -> None:
        self.texts = texts
        path, line = error_at or (None, 1)
        self._files = {
            name: File(name, text, line - 1 if name == path else 0) for name, text in texts.items()
        }
        self.only = next(iter(self._files.values())) if len(texts) == 1 else None
        self.default = self.only or (None if path is None else self._files.get(path))

    def named(self, name: str | None) -> File | None:
        """By its path, or by an end of its path that no other has. A lone file has any name."""
        if self.only or not name:
            return self.default
        name = name.strip("`*\"': ").removeprefix("./")
        for path in (name, re.sub("^[ab]/", "", name)):
            ending = [one for one in self._files if one == path or one.endswith(f"/{path}")]
            if path in self._files or len(ending) == 1:
                return self._files[path if path in self._files else ending[0]]
        return None

    def new(self, path: str) -> File | None:
        """A file to be made, if its path is a plain one inside the project."""
        is_inside = {"", ".", "..", ".git"}.isdisjoint(path.lower().split("/"))
        return File(path, "") if is_inside and not self.only and path not in self._files else None

    def last_mentioned(self, prose: str) -> File | None:
        names = re.findall(r"[\w./+-]+\.\w+", prose[-2000:])
        return next(filter(None, map(self.named, reversed(names))), self.only)

    def has_line(self, line: str) -> bool:
        return bool(self.default and self.default.has_line(line))
