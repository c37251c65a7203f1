"""What the compiler is given."""

from typing import NamedTuple

from ..schemas import Language


class Unit(NamedTuple):
    """One translation unit, read from stdin.

    `headers` are the absolute paths of the folders that it may read besides the system's. The
    compiler runs where each is linked under its own name, so `flags` say `-Izlib/src`.
    """

    text: str
    language: Language
    flags: tuple[str, ...]
    headers: tuple[str, ...] = ()

    def with_text(self, text: str) -> "Unit":
        return Unit(text, self.language, self.flags, self.headers)

    def with_flags(self, *more: str) -> "Unit":
        return Unit(self.text, self.language, self.flags + more, self.headers)
