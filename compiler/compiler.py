"""Source in, first diagnostic out: by a server where one can serve, else by a plain compile."""

from collections import OrderedDict
from contextlib import suppress
from typing import Self

from ..schemas import Diagnostic, Language
from .diagnostics import first_error
from .driver import Driver
from .linker import Link, link
from .prelude import split_prelude
from .server import Server, ServerUnavailableError, capacity_for
from .toolchain import Toolchain
from .unit import Unit

# A C server starts in milliseconds; one for C++ takes seconds, but holds up to 200 MB.
_MOST_SERVERS = {"c": 3, "cpp": 3}
_SERVER_FILES = "repairforge-"
_MOST_OUTPUT = 1 << 14
_ServerKey = tuple[tuple[str, ...], str, int]


class Compiler:
    """Checks untrusted programs in the sandbox. Use one per thread, and close it."""

    def __init__(self, toolchain: Toolchain | None = None) -> None:
        self.toolchain = toolchain or Toolchain()
        self.plain_compiles = 0
        self._drivers: dict[Language, Driver] = {}
        self._servers: dict[Language, OrderedDict[_ServerKey, Server | None]] = {
            "c": OrderedDict(),
            "cpp": OrderedDict(),
        }
        self._program: str | None = None
        self._used: set[Server] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def driver(self, language: Language) -> Driver:
        if language not in self._drivers:
            self._drivers[language] = Driver(self.toolchain, language)
        return self._drivers[language]

    def first_error(self, unit: Unit, *, fast: bool = True) -> Diagnostic | None:
        """None if `unit` compiles. Raises `CompilerFailedError` if there is no verdict."""
        code, language, flags, _ = unit
        flags = (*flags, "-Wfatal-errors")
        status, output = self._serve(code, language, flags) if fast else (None, "")
        if status == 0:
            return None
        # An error that came by way of the server's own files needs a plain compile to place it.
        is_plain = _SERVER_FILES not in output
        if status == 1 and (error := first_error(output)) and (error.line or is_plain):
            return error
        self.plain_compiles += 1
        return self.driver(language).check(flags, code)[0]

    def full_output(self, unit: Unit, *, fast: bool = True) -> str:
        """All that a plain compile prints, up to 16,384 characters."""
        code, language, flags, _ = unit
        status, output = self._serve(code, language, flags) if fast else (None, "")
        # What a server says about headers gives away that they were loaded in another way.
        if status != 1 or "include" in output or _SERVER_FILES in output:
            output = self.driver(language).check(flags, code)[1]
        return output[:_MOST_OUTPUT]

    def link(self, unit: Unit) -> Link:
        """Compile and link the plain way."""
        return link(self.driver(unit.language), unit.flags, unit.text)

    def next_program(self, code: str | None = None) -> None:
        """Say that later checks are of another program, which gets processes of its own."""
        if code is not None and code == self._program:
            return
        self._program = code
        while self._used:
            with suppress(ServerUnavailableError):
                self._used.pop().fork_afresh()

    def close(self) -> None:
        for servers in self._servers.values():
            while servers:
                self._retire(servers.popitem()[1])

    def _serve(
        self, code: str, language: Language, flags: tuple[str, ...]
    ) -> tuple[int | None, str]:
        if not self.toolchain.fast or _SERVER_FILES in code:
            return None, ""
        prelude, rest = split_prelude(code)
        body = rest.encode()
        key = (flags, prelude, capacity_for(body))
        if body and (server := self._server(language, key)):
            self._used.add(server)
            try:
                status, output = server.compile(body)
                return status, self.driver(language).readable(output)
            except ServerUnavailableError:
                self._retire(self._servers[language].pop(key))
        return None, ""

    def _server(self, language: Language, key: _ServerKey) -> Server | None:
        servers = self._servers[language]
        if key not in servers:
            if len(servers) == _MOST_SERVERS[language]:
                # Not the oldest: a run of rare preludes would push out the one that most share.
                *older, _newest = servers
                self._retire(servers.pop(min(older, key=lambda one: _requests(servers[one]))))
            try:
                servers[key] = Server(self.driver(language), *key)
            except ServerUnavailableError:
                servers[key] = None
        servers.move_to_end(key)
        return servers[key]

    def _retire(self, server: Server | None) -> None:
        if server:
            self._used.discard(server)
            server.close()


def _requests(server: Server | None) -> int:
    return server.requests if server else 0
