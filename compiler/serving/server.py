"""What `Compiler` asks of a fast path."""

from collections.abc import Collection
from typing import NamedTuple, Protocol

from ..prelude import Prelude
from .channel import Reply


class Original(NamedTuple):
    """A program whose variants are to come, and the offsets at which they change it, if known."""

    text: str
    prelude: Prelude
    changed_at: Collection[int] | None


class Server(Protocol):
    """Compiles texts that share flags, headers and a prelude. Raises `ServerUnavailableError`."""

    def compile(self, text: str, prelude: Prelude, original: Original | None) -> Reply: ...

    def next_program(self, same_author: bool) -> None: ...

    def close(self) -> None: ...
