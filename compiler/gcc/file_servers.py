"""gcc's fast path for a source file of a project, with every message that its build prints."""

import re
from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass

from ..driver import Driver
from ..failures import CompilerFailedError
from ..prelude import find_prelude
from ..serving.channel import PARSED, SERVER_NAME, ServerUnavailableError
from ..serving.pool import needs_plain_compile
from ..serving.server import Original
from ..unit import Unit
from .output import has_error
from .server import GccServer, SourceFile

# One that checks a file, and one that generates its code.
_MOST_SERVERS = 2
_REST_OF_LINE = re.compile(r"[ \t]*(?://[^\n\\]*)?\n")


@dataclass
class _Entry:
    """`server` is None if it could not start. Its checkpoints are in `original`."""

    server: GccServer | None
    original: Original | None = None


class FileServers:
    def __init__(self) -> None:
        self._entries: OrderedDict[tuple[Unit, SourceFile], _Entry] = OrderedDict()

    def output(
        self,
        driver: Driver,
        unit: Unit,
        file: SourceFile,
        original: str | None,
        until: int | None,
    ) -> tuple[bool, str] | None:
        """As `Compiler.output_as_file`."""
        if driver.traits.name != "gcc":
            return None
        text = unit.text
        prelude = find_prelude(original or text)
        leading = (original or text)[: prelude.length]
        # Other headers would need another server, which costs as much as a plain compile.
        if not leading or not text.startswith(leading) or needs_plain_compile(text):
            return None
        key = unit.with_text(leading), file
        entry = self._entry(driver, *key)
        if entry.server is None:
            return None
        line_end = _REST_OF_LINE.match(text, until) if until and until > len(leading) else None
        try:
            if (entry.original and entry.original.text) != original or original is None:
                entry.server.next_program(same_author=file.folder is not None)
                entry.original = Original(original, prelude, None) if original else None
            stop = line_end.end() if line_end else None
            status, printed, _ = entry.server.all_messages(text, prelude, entry.original, stop)
        except (ServerUnavailableError, CompilerFailedError):
            del self._entries[key]
            entry.server.close()
            return None
        output = printed.decode(errors="replace")
        if status not in (0, 1, PARSED) or SERVER_NAME in output:
            return None
        if status == PARSED:
            return has_error(output), output + _closing_line(output, unit)
        return (status == 1, output) if status == 0 or has_error(output) else None

    def close(self) -> None:
        while self._entries:
            self._retire_one()

    def _entry(self, driver: Driver, key: Unit, file: SourceFile) -> _Entry:
        if (key, file) not in self._entries:
            if len(self._entries) == _MOST_SERVERS:
                self._retire_one()
            server = None
            with suppress(ServerUnavailableError):
                server = GccServer(driver, key.with_text(""), key.text, file)
            self._entries[key, file] = _Entry(server)
        self._entries.move_to_end((key, file))
        return self._entries[key, file]

    def _retire_one(self) -> None:
        if server := self._entries.popitem(last=False)[1].server:
            server.close()


def _closing_line(output: str, unit: Unit) -> str:
    """What gcc would have printed last, had it gone on to the end."""
    if "[-Werror" not in output:
        return ""
    program = "cc1" if unit.language == "c" else "cc1plus"
    which = "all" if "-Werror" in unit.flags else "some"
    return f"{program}: {which} warnings being treated as errors\n"
