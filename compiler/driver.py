"""One installed compiler, run the plain way, in the sandbox."""

import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ..sandbox import Limits, Outcome, Sandbox
from ..schemas import Diagnostic, Language, RepairforgeError
from .diagnostics import first_error
from .toolchain import Toolchain, from_stdin


class CompilerFailedError(Exception):
    """The compiler gave no verdict. `reason` is how the program's drop is counted."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason

    @classmethod
    def timed_out(cls, seconds: int) -> "CompilerFailedError":
        return cls("compiler_timeout", f"no answer in {seconds} s")


class Driver:
    """The `gcc` or `g++` of a toolchain. Making one checks that it and the sandbox work."""

    def __init__(self, toolchain: Toolchain, language: Language) -> None:
        self.toolchain, self.language = toolchain, language
        self.limits = Limits(seconds=toolchain.timeout)
        name = toolchain.executable(language)
        found = shutil.which(name)
        if found is None:
            option = "--cc" if language == "c" else "--cxx"
            raise RepairforgeError(
                f"{name} is not installed. Install it (on Debian or Ubuntu: apt install gcc g++) "
                f"or name another compiler with {option}."
            )
        for folder in toolchain.include:
            if not Path(folder).is_dir():
                raise RepairforgeError(f"--include {folder} is not a folder.")
        self.path = str(Path(found).absolute())
        self.sandbox = Sandbox(confined=False)
        self.version = self._ask("--version").stdout.decode().partition("\n")[0]
        self._header_folders = self._find_header_folders()
        readable = (self.path, *self._header_folders, *self._find_own_folders())
        links = map(str, toolchain.include_links.values())
        self.sandbox = Sandbox(readable=(*readable, *links), confined=toolchain.sandbox)
        self.sandbox.probe()
        if (trial := self.run(toolchain.flags(language), "int main(void) { return 0; }\n")).status:
            cause = trial.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise RepairforgeError(
                f"{name} cannot compile an empty program: {cause}\nCheck --std and --cflags."
            )

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A folder to run in, where the user's header folders have their bare names."""
        with tempfile.TemporaryDirectory(prefix="repairforge-") as folder:
            for name, target in self.toolchain.include_links.items():
                Path(folder, name).symlink_to(target)
            yield Path(folder)

    def run(self, flags: Sequence[str], code: str) -> Outcome:
        return self._ask(*flags, "-fsyntax-only", *from_stdin(self.language), stdin=code)

    def check(self, flags: Sequence[str], code: str) -> tuple[Diagnostic | None, str]:
        """The first error, if any, and everything that the compiler printed."""
        outcome = self.run(flags, code)
        output = self.readable(outcome.stderr)
        if outcome.exceeded == "time":
            raise CompilerFailedError.timed_out(self.limits.seconds)
        if outcome.status == 0:
            return None, output
        whole_lines = output[: output.rfind("\n") + 1]
        error = first_error(whole_lines) if outcome.status == 1 or outcome.exceeded else None
        if error and "terminated program" not in error.message:  # gcc's words for a killed cc1
            return error, output
        if outcome.exceeded:
            raise CompilerFailedError("compiler_flood", f"over {self.limits.output_bytes} bytes")
        if re.search("out of memory|memory exhausted", output):
            raise CompilerFailedError("compiler_memory", f"over {self.limits.memory_bytes} bytes")
        raise CompilerFailedError("compiler_crash", f"status {outcome.status}: {output[:200]}")

    def readable(self, printed: bytes) -> str:
        """Compiler output as text, with headers named as `#include` names them."""
        output = printed.decode(errors="replace")
        if "/" in output:
            for folder in self._header_folders:
                output = output.replace(folder + "/", "")
        return output

    def _ask(self, *arguments: str, stdin: str = "") -> Outcome:
        with self.scratch() as folder:
            command = [self.path, *arguments]
            return self.sandbox.run(command, folder, stdin=stdin.encode(), limits=self.limits)

    def _find_header_folders(self) -> list[str]:
        report = self._ask("-E", "-v", *from_stdin(self.language)).stderr.decode()
        listed = re.findall(r"^ (/\S+)$", report.partition("search starts here")[2], re.MULTILINE)
        spellings = {*listed, *(str(Path(folder).resolve()) for folder in listed)}
        return sorted(spellings, key=len, reverse=True)

    def _find_own_folders(self) -> list[str]:
        report = self._ask("-print-search-dirs").stdout.decode()
        lists = re.findall(r"^(?:programs|libraries): =(.*)", report, re.MULTILINE)
        return sorted({folder for found in lists for folder in found.split(":") if folder})
