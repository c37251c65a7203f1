"""clang's fast path: the client of `clang_shim.c`."""

from contextlib import ExitStack
from pathlib import Path

from ..driver import Driver, encoded, scratch_for
from ..flags import from_stdin
from ..prelude import Prelude
from ..serving.channel import (
    DECLINED,
    PRELUDE_FILE,
    SERVER_NAME,
    Action,
    Reply,
    ServerUnavailableError,
    front_end_command,
    start_front_end,
)
from ..serving.server import Original
from ..unit import Unit

_PAUSE, _MAIN = f"{SERVER_NAME}-pause.h", f"{SERVER_NAME}-main"
# clang reads a file whose size is a whole number of pages, and would map any other.
_CAPACITY = 1 << 17


class ClangServer:
    """One front end that has parsed the prelude."""

    def __init__(self, driver: Driver, unit: Unit, header: str) -> None:
        with ExitStack() as owner:
            scratch = owner.enter_context(scratch_for(unit.headers))
            for name, text in ((PRELUDE_FILE, header), (_PAUSE, "\n"), (_MAIN, " " * _CAPACITY)):
                (scratch / name).write_bytes(encoded(text))
            unit = unit.with_flags("-include", PRELUDE_FILE, "-include", _PAUSE)
            inputs = (*from_stdin(unit.language)[:-1], _MAIN)
            command = front_end_command(driver, unit, inputs, scratch)
            if command[1:2] != ["-cc1"]:
                raise ServerUnavailableError
            [self._channel] = start_front_end(
                *(driver, unit, command, scratch, owner),
                shim_source=Path(__file__).with_name("clang_shim.c"),
                settings={"CAPACITY": _CAPACITY},
            )
            self._printed = self._channel.wait_until_paused()
            self._owner = owner.pop_all()

    def compile(self, text: str, prelude: Prelude, original: Original | None) -> Reply:
        # Fix-it hints ignore `#line`, so the padding takes the place of the prelude's first line.
        blank_lines = "\n" * max(prelude.lines, 1)
        opening = f'#line {2 if prelude.lines else 1} "<stdin>"{blank_lines}'
        rest = encoded(opening + text[prelude.length :])
        if len(rest) > _CAPACITY:
            return Reply(DECLINED)
        status, printed, assembly = self._channel.ask(Action.FINISH, rest)
        if not prelude.lines and b"fix-it:" in printed:
            return Reply(DECLINED)
        return Reply(status, self._printed + printed, assembly)

    def next_program(self, same_author: bool) -> None:
        self._channel.next_program(same_author)

    def close(self) -> None:
        self._owner.close()
