"""gcc's fast path: the client of `gcc_shim.c`."""

import re
from bisect import bisect_right
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from ..driver import Driver, encoded, scratch_for
from ..flags import from_stdin, makes_warnings_errors
from ..prelude import Prelude
from ..serving.channel import (
    DECLINED,
    MOST_CHECKPOINTS,
    MOST_TEXT,
    PARSED,
    PAUSED,
    PRELUDE_FILE,
    SERVER_NAME,
    Action,
    Channel,
    Reply,
    ServerUnavailableError,
    front_end_command,
    start_front_end,
)
from ..serving.server import Original
from ..unit import Unit
from .output import has_error
from .pauses import Pause, find_pauses
from .traits import ONE_ERROR

_END_OF_C = f'#include "{SERVER_NAME}-end"\n'
_PAUSE = f"#pragma {SERVER_NAME} pause\n"
# A collection would free the tokens that a paused parser still points to.
_NO_GARBAGE_COLLECTION = "--param=ggc-min-heapsize=2000000"
# A checkpoint must save at least this many characters of parsing to pay for itself.
_LEAST_GAP = {"c": 300, "cpp": 30}
_EVENLY_SPREAD_CHECKPOINTS = 64
_MOST_REFUSED_PAUSES = 8
# Such a program can change what the headers' own templates mean.
_REOPENS_LIBRARY = re.compile(r"namespace\s+(std|__\w+)\s*[{:]")
# A plain cc1plus lexes the whole file before any pragma can turn these warnings on or off.
_NAMES_A_WARNING_OF_THE_LEXER = re.compile(
    r"""["(]-W(?:all|extra|pedantic|undef|comments?|trigraphs|multichar|long-long|overflow|cpp
    |(?:variadic|unused)-macros|endif-labels|expansion-to-defined|builtin-macro-redefined|date-time
    |deprecated|literal-suffix|normalized|bidi-chars|c\+\+\w+-(?:compat|extensions)|unknown-pragmas
    |pragmas|system-headers|invalid-utf8|unicode|\w+-whitespace|keyword-macro)(?![\w-])""",
    re.VERBOSE,
)
# A plain cc1plus lexes the whole file before these pragmas take effect; a paused one does not.
_TUNES = re.compile(r"GCC\s+(optimize|target)")
_SEES_TUNING = re.compile(r"intrin\b|__(OPTIMIZE|NO_INLINE|F\w+_MATH|AVX|S+E|BMI|FMA|POPCNT|LZCNT)")


class SourceFile(NamedTuple):
    """The compiler runs in `folder`, and takes each text for the file at `path` in it.

    By default it runs in a scratch folder, and texts come on stdin.
    """

    folder: Path | None = None
    path: str = ""


class GccServer:
    """One front end finds errors, and its twin checks the texts that parse.

    With a `file`, `header` is the prelude as it is written, and no `#line` joins the pieces of a
    text. Every note and quoted line is then as in a plain compile.
    """

    def __init__(
        self, driver: Driver, unit: Unit, header: str, file: SourceFile | None = None
    ) -> None:
        self._language = language = unit.language
        self._promotes_warnings = any(map(makes_warnings_errors, unit.flags))
        self._wants_one_error = ONE_ERROR in unit.flags
        self._original: Original | None = None
        self._pauses: list[Pause] = []
        # For each pause, what a text must begin with to go on from there.
        self._beginnings: list[str] = []
        with ExitStack() as owner:
            folder, path = file or SourceFile()
            scratch = folder or owner.enter_context(scratch_for(unit.headers))
            inputs = (*from_stdin(language)[:-1], path or "-")
            unit = unit.with_flags(_NO_GARBAGE_COLLECTION)
            command = front_end_command(driver, unit, inputs, scratch)
            if Path(command[0]).name not in ("cc1", "cc1plus"):
                raise ServerUnavailableError
            channels = start_front_end(
                *(driver, unit, command, scratch, owner),
                shim_source=Path(__file__).with_name("gcc_shim.c"),
                channels=("CHANNEL", "TWIN_CHANNEL"),
                settings={"MAIN_FILE": path},
            )
            self._exact, twin = (
                _FrontEnd(channel, language == "cpp", renumbers=not file) for channel in channels
            )
            # A short C program's end is too cheap to be worth a second request.
            has_use = language == "cpp" or unit.headers
            self._twin = twin if header and has_use else None
            naming = "" if file else f'#line 1 "{PRELUDE_FILE}"\n'
            self._exact.start(f"{naming}{header}{_PAUSE}")
            self._owner = owner.pop_all()

    def compile(self, text: str, prelude: Prelude, original: Original | None) -> Reply:
        if not self._can_serve(text):
            return Reply(DECLINED)
        self._adopt(original)
        exact, twin = self._exact, self._twin
        if twin is None or _REOPENS_LIBRARY.search(text):
            return self._run(exact, Action.FINISH, text, prelude, original)
        if self._language == "c":
            return self._compile_c(text, prelude, original)
        if (reply := self._run(exact, Action.PARSE, text, prelude, original)).status != PARSED:
            return reply
        # gcc stops only at the second error, so a text with one would go on to the costly end.
        if self._wants_one_error and has_error(reply.printed.decode(errors="replace")):
            return reply._replace(status=1)
        if self._is_twin_ready():
            reply = self._run(twin, Action.FINISH, text, prelude, original)
            # Only its "no error" is taken: it might spell a type in a message in another way.
            if reply.status == 0:
                return reply
        return self._run(exact, Action.FINISH, text, prelude, original)

    def all_messages(
        self, text: str, prelude: Prelude, original: Original | None, until: int | None
    ) -> Reply:
        """The status is `PARSED` if it stopped at `until`, or on an error before making code."""
        if not self._can_serve(text):
            return Reply(DECLINED)
        self._adopt(original)
        if until is not None:
            marked = text[:until] + _PAUSE + text[until:]
            reply = self._run(self._exact, Action.STOP_AT_PAUSE, marked, prelude, original)
            # Recovery from an error may skip the pause, or trip over it.
            if reply.status == PARSED and b"pragma" not in reply.printed:
                return reply
        return self._run(self._exact, Action.FINISH, text, prelude, original)

    def next_program(self, same_author: bool) -> None:
        self._original, self._pauses = None, []
        for front_end in filter(None, (self._exact, self._twin)):
            front_end.next_program(same_author)

    def close(self) -> None:
        self._owner.close()

    def _adopt(self, original: Original | None) -> None:
        if original and original is not self._original:
            self._original, self._pauses = original, self._choose_pauses(original)
            self._beginnings = [original.text[: pause.shared] for pause in self._pauses]

    def _compile_c(self, text: str, prelude: Prelude, original: Original | None) -> Reply:
        """This twin is an exact copy, so all its verdicts are taken."""
        if text.endswith("\n") and not text.rstrip().endswith(("\\", "??/")):
            reply = self._run(self._exact, Action.PARSE, text + _END_OF_C, prelude, original)
            added_line = b"<stdin>:%d:" % (text.count("\n") + 1)
            if reply.status != PARSED and added_line not in reply.printed:
                return reply
        front_end = (self._is_twin_ready() and self._twin) or self._exact
        return self._run(front_end, Action.FINISH, text, prelude, original)

    def _can_serve(self, text: str) -> bool:
        if len(text) > MOST_TEXT // 5:
            return False
        if self._language == "c":
            return True
        if self._promotes_warnings and _NAMES_A_WARNING_OF_THE_LEXER.search(text):
            return False
        return "ragma" not in text or not (_TUNES.search(text) and _SEES_TUNING.search(text))

    def _is_twin_ready(self) -> bool:
        if self._twin and not self._twin.is_started:
            try:
                self._twin.start("")
            except ServerUnavailableError:  # The headers' templates need the rest of the program.
                self._twin = None
        return self._twin is not None

    def _choose_pauses(self, original: Original) -> list[Pause]:
        if original.changed_at is not None and not original.changed_at:
            return []
        pauses = list(find_pauses(original.text, last := original.prelude.length))
        gap = _LEAST_GAP[self._language]
        if original.changed_at is None:
            gap = max(gap, len(original.text) // _EVENLY_SPREAD_CHECKPOINTS)
        else:
            ends = [pause.shared for pause in pauses]
            wanted = {bisect_right(ends, offset) - 1 for offset in original.changed_at}
            pauses = [pauses[index] for index in sorted(wanted) if index >= 0]
        chosen = []
        for pause in pauses:
            if pause.offset - last >= gap:
                chosen.append(pause)
                last = pause.offset
        return chosen[: MOST_CHECKPOINTS - 1]

    def _run(
        self,
        front_end: "_FrontEnd",
        action: Action,
        text: str,
        prelude: Prelude,
        original: Original | None,
    ) -> Reply:
        if original is None:
            return front_end.run(action, text, prelude, 0)
        usable = bisect_right(self._beginnings, False, key=lambda one: not text.startswith(one))
        checkpoint = front_end.checkpoint_before(original, self._pauses[:usable])
        return front_end.run(action, text, prelude, checkpoint)


class _FrontEnd:
    """One paused cc1 or cc1plus, and the checkpoints that it holds in one program."""

    def __init__(self, channel: Channel, lexes_ahead: bool, *, renumbers: bool) -> None:
        self._renumbers = renumbers
        self._channel, self.is_started = channel, False
        self._opening = _PAUSE if lexes_ahead else ""
        # For each checkpoint after the prelude's, its place; for each, all that was printed before.
        self._held: list[Pause] = []
        self._printed = [b""]
        self._refused: set[Pause] = set()

    def start(self, text: str) -> None:
        self._channel.send(Action.FINISH, encoded(text))
        self._printed, self.is_started = [self._channel.wait_until_paused()], True

    def next_program(self, same_author: bool) -> None:
        self._channel.next_program(same_author)
        self._refused.clear()

    def checkpoint_before(self, original: Original, pauses: list[Pause]) -> int:
        """The latest checkpoint among `pauses`. Those that it does not hold yet are made."""
        self._forget_lost_checkpoints()
        for pause in pauses:
            is_new = not self._held or self._held[-1] < pause
            if is_new and pause not in self._refused and len(self._refused) < _MOST_REFUSED_PAUSES:
                text = original.text[: pause.offset] + _PAUSE
                reply = self._ask(Action.CHECKPOINT, text, original.prelude, len(self._held))
                if reply.status == PAUSED and b"error: " not in reply.printed:
                    self._held.append(pause)
                    self._printed.append(reply.printed)
                else:
                    self._refused.add(pause)
                    self._forget_lost_checkpoints()
        return bisect_right(self._held, pauses[-1]) if pauses else 0

    def run(self, action: Action, text: str, prelude: Prelude, checkpoint: int) -> Reply:
        reply = self._ask(action, text, prelude, checkpoint)
        # The pause itself can upset the token after it, if that is a macro for `else`.
        if checkpoint and reply.status == 1 and self._channel.checkpoints > checkpoint:
            pause = self._held[checkpoint - 1]
            if (
                b"<stdin>:%d:%d: note: in expansion" % (pause.line, pause.column) in reply.printed
                and b"else" in reply.printed
            ):
                return self._ask(action, text, prelude, checkpoint - 1)
        return reply

    def _ask(self, action: Action, text: str, prelude: Prelude, checkpoint: int) -> Reply:
        offset, line = (
            self._held[checkpoint - 1][:2] if checkpoint else (prelude.length, prelude.lines + 1)
        )
        if self._renumbers:
            start = f'{self._opening}#line {line} "<stdin>"\n'
        else:  # After any `#line`, gcc no longer points into string literals.
            start = self._opening + "\n" * (line - 1 - bool(self._opening))
        rest = start + text[offset:]
        status, printed, assembly = self._channel.ask(action, encoded(rest), checkpoint)
        if not self._renumbers and action != Action.CHECKPOINT and self._printed[checkpoint]:
            return Reply(DECLINED)  # A warning from before a checkpoint lacks its quoted line.
        return Reply(status, self._printed[checkpoint] + printed, assembly)

    def _forget_lost_checkpoints(self) -> None:
        del self._held[self._channel.checkpoints - 1 :]
        del self._printed[self._channel.checkpoints :]
