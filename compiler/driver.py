"""One installed compiler, run the plain way, in the sandbox."""

import copy
import math
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, NoReturn

from ..sandbox import Limits, Outcome, Sandbox, scratch_folder
from ..schemas import Language, RepairforgeError
from ..syntax import code_tokens
from .diagnostics import ParsedDiagnostic, read_error
from .failures import CompilerFailedError
from .flags import from_stdin
from .installation import find_installation
from .toolchain import Toolchain
from .unit import Unit

# The limit on output bounds object files too, and those hold every initialised array.
LARGEST_FILE = 1 << 27
EXECUTABLE = "program"
_EMPTY_PROGRAM = "int main(void) { return 0; }\n"


class Translation(NamedTuple):
    """The first error, if any; what went to stdout; and the compiler's messages."""

    error: ParsedDiagnostic | None
    written: bytes
    output: str


class Driver:
    """The C or the C++ compiler of a toolchain. Making one checks that it and the sandbox work."""

    def __init__(self, toolchain: Toolchain, language: Language) -> None:
        self.toolchain, self.language = toolchain, language
        self.limits = Limits(seconds=toolchain.timeout)
        # A time of `time.monotonic`. A compile is then cut off, though it has at least a second.
        self.deadline = math.inf
        for folder in toolchain.include:
            if not Path(folder).is_dir():
                raise RepairforgeError(f"--include {folder} is not a folder.")
        with scratch_for(()) as scratch:
            self.installation = found = find_installation(toolchain, language, scratch)
        self.path, self.version, self.traits = found.path, found.version, found.traits
        readable = (*found.tools, *found.libraries, *found.header_folders)
        self._sandbox = Sandbox(readable=readable, confined=toolchain.sandbox, compiler=self.path)
        self.confinement = self._sandbox.probe()
        self.probe()

    def hiding(self, files: Iterable[str]) -> "Driver":
        """The same compiler, unable to read the files with these real paths."""
        driver = copy.copy(self)
        driver._sandbox = replace(self._sandbox, hidden=frozenset(files))
        return driver

    def sandbox_for(self, unit: Unit, *readable: str) -> Sandbox:
        return replace(self._sandbox, readable=(*self._sandbox.readable, *unit.headers, *readable))

    def sealed(self, program: Path) -> Sandbox:
        """The sandbox for an executable that this compiler built."""
        readable = (str(program), *self.installation.libraries)
        return replace(self._sandbox, readable=readable, sealed=True)

    def seconds_left(self, most: int) -> int:
        return math.ceil(max(1, min(most, self.deadline - time.monotonic())))

    def probe(self) -> None:
        """Raise unless an empty program compiles with the user's flags, and links."""
        deadline, self.deadline = self.deadline, math.inf
        try:
            self._probe()
        finally:
            self.deadline = deadline

    def _probe(self) -> None:
        unit = self.toolchain.unit(_EMPTY_PROGRAM, self.language)
        trials = (
            ("compile", (*unit.flags, "-fsyntax-only"), "Check --std and --cflags."),
            ("link", ("-o", EXECUTABLE), "Check its assembler, its linker, and TMPDIR."),
        )
        for verb, flags, cure in trials:
            outcome = self.run(unit._replace(flags=flags), makes_file=True)
            if outcome.status:
                said = self.readable(outcome.stderr).strip()
                cause = " ".join(said.split("\n")[:3]) or f"it ended with status {outcome.status}"
                name = self.toolchain.executable(self.language)
                raise RepairforgeError(f"{name} cannot {verb} an empty program: {cause}\n{cure}")

    def run(
        self,
        unit: Unit,
        *,
        inputs: Sequence[str] = (),
        folder: Path | None = None,
        makes_file: bool = False,
    ) -> Outcome:
        """Run with exactly the unit's flags, and then `inputs` or the unit's language on stdin."""
        if folder is None:
            with scratch_for(unit.headers) as scratch:
                return self.run(unit, inputs=inputs, folder=scratch, makes_file=makes_file)
        limits = replace(self.limits, output_bytes=LARGEST_FILE) if makes_file else self.limits
        limits = replace(limits, seconds=self.seconds_left(limits.seconds))
        command = [self.path, *unit.flags, *(inputs or from_stdin(self.language))]
        return self.sandbox_for(unit).run(command, folder, stdin=encoded(unit.text), limits=limits)

    def compile(self, unit: Unit) -> Translation:
        """Check the unit, as a row's `compile_command` does."""
        return self.translate(unit.with_flags("-fsyntax-only"))

    def translate(self, unit: Unit) -> Translation:
        """Go as far as the flags say. Raises `CompilerFailedError` if there is no verdict."""
        outcome = self.run(unit, makes_file="-fsyntax-only" not in unit.flags)
        output = self.readable(outcome.stderr[: self.limits.output_bytes])
        if outcome.status == 0 and not outcome.exceeded:
            return Translation(None, outcome.stdout, output)
        if outcome.exceeded != "time" and (outcome.status == 1 or outcome.exceeded):
            error = self.error_in(output[: output.rfind("\n") + 1], unit)
            if error and (error.line or not self.traits.killed.search(output)):
                return Translation(error, b"", output)
        return self.give_up(outcome)

    def error_in(self, output: str, unit: Unit) -> ParsedDiagnostic | None:
        """Raises `CompilerFailedError` if the compiler refused a construct before any error."""
        refusal = self.traits.unimplemented.search(output)
        if refusal and not read_error(output[: refusal.start()], unit.language):
            raise CompilerFailedError("compiler_unimplemented", refusal[1])
        error = read_error(output, unit.language)
        return _at_named_declaration(error, unit) if error and error.line is None else error

    def give_up(self, outcome: Outcome) -> NoReturn:
        """Blame the program for a run with no verdict, unless the toolchain has stopped working."""
        output = self.readable(outcome.stderr[-self.limits.output_bytes :])
        if outcome.exceeded == "time":
            raise CompilerFailedError.timed_out(self.limits.seconds)
        self.probe()
        if outcome.exceeded:
            raise CompilerFailedError("compiler_flood", f"over {self.limits.output_bytes} bytes")
        if self.traits.out_of_memory.search(output):
            message = f"out of memory: over {self.limits.memory_bytes} bytes"
            raise CompilerFailedError("compiler_memory", message)
        raise CompilerFailedError("compiler_crash", f"status {outcome.status}: {output[:200]}")

    def readable(self, printed: bytes) -> str:
        """Compiler output as text, with headers named as `#include` names them."""
        output = printed.decode(errors="replace")
        if "/" in output:
            for folder in self.installation.header_folders:
                output = output.replace(folder + "/", "")
        return output


def is_about_no_file(error: ParsedDiagnostic) -> bool:
    """Whether the compiler gave its own name for the place. Any line is then inferred."""
    return error.file.startswith("cc1")


def _at_named_declaration(error: ParsedDiagnostic, unit: Unit) -> ParsedDiagnostic:
    """gcc has no place for some errors, such as that about `long long main()`."""
    name = error.quoted[0].removeprefix("::") if error.quoted and is_about_no_file(error) else ""
    tokens = (token for token in code_tokens(unit.text) if not token.in_directive)
    depth = 0
    for token in tokens if name else ():
        depth += (token.text == "{") - (token.text == "}")
        if token.text == name and depth == 0:
            return replace(error, line=token.line, column=None)
    return error


@contextmanager
def scratch_for(headers: Sequence[str]) -> Iterator[Path]:
    """A folder to run in, where each of a unit's header folders has its bare name."""
    with scratch_folder() as folder:
        for target in map(Path, headers):
            (folder / target.name).symlink_to(target)
        yield folder


def encoded(text: str) -> bytes:
    """Bytes that were not UTF-8 reach the compiler as their author saved them."""
    return text.encode(errors="surrogateescape")
