"""Keeps a few servers up, and sends each unit to the one that has its flags and prelude."""

import re
from collections import OrderedDict
from collections.abc import Callable, Collection
from contextlib import suppress

from ..driver import Driver
from ..prelude import find_prelude, prelude_for_variant
from ..unit import Unit
from .channel import DECLINED, SERVER_NAME, Reply, ServerUnavailableError
from .server import Original, Server

StartServer = Callable[[Driver, Unit, str], Server]
# One for C++ holds up to 250 MB, and one for C about 20 MB.
_MOST_SERVERS = {"c": 8, "cpp": 3}
# A server's text comes in pieces and under other names, which these would show.
_SERVER_WORDS = re.compile(rf"{SERVER_NAME}[- ](pause|prelude|main)")
_SERVER_MACROS = re.compile("__(INCLUDE_LEVEL|BASE_FILE|TIMESTAMP)__")


class ServerPool:
    """For one compiler."""

    def __init__(self, driver: Driver, start: StartServer) -> None:
        self._driver, self._start = driver, start
        # The key is a unit whose text is the prelude's header. None marks one that failed to start.
        self._servers: OrderedDict[Unit, Server | None] = OrderedDict()
        self._original: Original | None = None

    def next_program(
        self, text: str | None, changed_at: Collection[int] | None, same_author: bool
    ) -> None:
        is_same = self._original and self._original.text == text
        self._original = None if text is None else Original(text, find_prelude(text), changed_at)
        for server in () if is_same else filter(None, self._servers.values()):
            with suppress(ServerUnavailableError):
                server.next_program(same_author)

    def compile(self, unit: Unit, *, in_one_piece: bool = False) -> Reply:
        """With `in_one_piece`, warnings too come in the order of a plain compile."""
        text, original = unit.text, self._original
        if original and text.startswith(original.text[: original.prelude.length]):
            prelude = original.prelude
        else:
            prelude = prelude_for_variant(original.text, text) if original else find_prelude(text)
            original = None
        if needs_plain_compile(text) or not text[prelude.length :].strip():
            return Reply(DECLINED)
        key = unit.with_text(prelude.header)
        if server := self._server(key):
            try:
                return server.compile(text, prelude, None if in_one_piece else original)
            except ServerUnavailableError:
                server.close()
                del self._servers[key]
        return Reply(DECLINED)

    @property
    def original(self) -> Original | None:
        return self._original

    def close(self) -> None:
        while self._servers:
            if server := self._servers.popitem()[1]:
                server.close()

    def _server(self, key: Unit) -> Server | None:
        if key not in self._servers:
            if len(self._servers) == _MOST_SERVERS[self._driver.language]:
                self._retire_one()
            try:
                self._servers[key] = self._start(self._driver, key.with_text(""), key.text)
            except ServerUnavailableError:
                self._servers[key] = None
        self._servers.move_to_end(key)
        return self._servers[key]

    def _retire_one(self) -> None:
        """The one that has been idle longest, unless the present program needs it."""
        needed = self._original and self._original.prelude.header
        if server := self._servers.pop(min(self._servers, key=lambda key: key.text == needed)):
            server.close()


def needs_plain_compile(text: str) -> bool:
    """Separate searches for fixed words are many times faster than one for any of them."""
    has_other_lines = text.startswith("\ufeff") or "\r" in text
    return has_other_lines or bool(_SERVER_WORDS.search(text) or _SERVER_MACROS.search(text))
