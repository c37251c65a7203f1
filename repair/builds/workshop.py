"""Compiles and links drafts in the sandbox, in a copy of the project."""

import hashlib
import os
import re
import shutil
import tempfile
import weakref
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from ...compiler import Compiler, Unit
from ...compiler.driver import Driver, encoded
from ...files.scratch import scratch_root
from ...project.codebase import Step
from ...project.headers import searched_folders
from ...schemas import Language
from .draft import Draft
from .messages import Message, read_messages

# No folder of a project has a name that starts with a dot.
_OUTPUTS = ".outputs"
_GCC_WITH_BYTE_COLUMNS = 11


class Compiled(NamedTuple):
    """`assembly` is the name of its file, if there is no error."""

    messages: Sequence[Message]
    assembly: str | None

    @property
    def errors(self) -> list[Message]:
        return [one for one in self.messages if one.severity == "error"]


class Workshop:
    """Use one for each thread, and close it. A compile is kept by its flags and its texts.

    `mounted` are folders of headers outside the project, by name. They are read where they lie.
    """

    def __init__(
        self, compiler: Compiler, mounted: Mapping[str, str] | None = None, threads: int = 1
    ) -> None:
        self.compiler, self.threads, self._mounted = compiler, threads, dict(mounted or {})
        self._folder = Path(tempfile.mkdtemp(dir=scratch_root()))
        self.close = weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
        self._tree = self._folder / "tree"
        (self._tree / _OUTPUTS).mkdir(parents=True)
        for name, folder in self._mounted.items():
            (self._tree / name).symlink_to(folder)
        self._written: dict[str, str] = {}
        self._compiled: dict[str, Compiled] = {}
        self._linked: dict[tuple[str, ...], str] = {}

    def compile(self, draft: Draft, source: str) -> Compiled:
        """Raises `CompilerFailedError` where the compiler gives no verdict."""
        return self.compile_all(draft, [source])[0]

    def compile_all(self, draft: Draft, sources: Sequence[str]) -> list[Compiled]:
        steps = [draft.steps[source] for source in sources]
        keys = [_key(draft, step) for step in steps]
        fresh = {
            key: one for key, one in zip(keys, steps, strict=True) if key not in self._compiled
        }
        if fresh:
            self._write(draft, list(fresh.values()))
            for step in fresh.values():
                self.compiler.driver(step.language)  # Before the threads share it.
            with ThreadPoolExecutor(self.threads) as threads:
                made = threads.map(self._compile, fresh, fresh.values())
                self._compiled.update(zip(fresh, made, strict=True))
        return [self._compiled[key] for key in keys]

    def assembly(self, name: str) -> bytes:
        return (self._tree / name).read_bytes()

    def link(self, assemblies: Sequence[str], language: Language, *more: str) -> str:
        """What the linker prints. Empty if it succeeds."""
        key = (*assemblies, language, *more)
        if key not in self._linked:
            driver = self.compiler.driver(language)
            for name in (one for one in assemblies if not (self._tree / f"{one}.o").exists()):
                if (made := self._run(driver, "-c", name, "-o", f"{name}.o"))[0]:
                    return made[1]
            objects = (f"{name}.o" for name in assemblies)
            program = f"{_OUTPUTS}/program"
            status, output = self._run(driver, *objects, "-o", program, "-lm", "-pthread", *more)
            if status and not re.search("undefined|multiple definition", output):
                driver.probe()  # A full disk is no verdict.
            self._linked[key] = output if status else ""
        return self._linked[key]

    def unit(self, draft: Draft, step: Step) -> Unit:
        """The source as a text on stdin, with a copy of its headers that will not change."""
        copy = Path(tempfile.mkdtemp(dir=self._folder))
        top = step.source.partition("/")[0]
        for path in draft.inputs(step):
            if path.partition("/")[0] == top:
                _save(copy / path, draft.files[path])
        beside = f"-iquote{os.path.dirname(step.source)}"
        flags = step.flags if beside in step.flags else (beside, *step.flags)
        folders = str(copy / top), *self._mounted.values()
        return Unit(draft.files[step.source], step.language, flags, folders)

    def _write(self, draft: Draft, steps: Sequence[Step]) -> None:
        for path in self._written.keys() - draft.files.keys():
            (self._tree / path).unlink()
            del self._written[path]
        for path, text in draft.files.items():
            if path.partition("/")[0] not in self._mounted and self._written.get(path) != text:
                _save(self._tree / path, text)
                self._written[path] = text
        for folder in {one for step in steps for one in searched_folders(step.flags)}:
            if folder.partition("/")[0] not in self._mounted:
                (self._tree / folder).mkdir(parents=True, exist_ok=True)

    def _compile(self, key: str, step: Step) -> Compiled:
        driver, name = self.compiler.driver(step.language), f"{_OUTPUTS}/{key}.s"
        # A cure that changes a type must not leave a format behind, so formats are checked.
        checks = ("-Wformat",) if may_check_formats(step) else ()
        language = "c" if step.language == "c" else "c++"
        flags = (*step.flags, *checks, *_plain_output(driver), "-x", language)
        status, output = self._run(driver, *flags, "-S", step.source, "-o", name)
        messages = read_messages(output, step.language)
        if status and not any(one.severity == "error" for one in messages):
            driver.probe()
            first_line = output.strip().partition("\n")[0]
            messages.append(Message(step.source, 0, 0, "error", first_line, step.language))
        return Compiled(messages, None if status else name)

    def _run(self, driver: Driver, *arguments: str) -> tuple[int, str]:
        unit = Unit("", driver.language, (), tuple(self._mounted.values()))
        outcome = driver.run(unit, inputs=arguments, folder=self._tree, makes_file=True)
        output = driver.readable(outcome.stderr)
        signs = driver.traits.killed, driver.traits.out_of_memory
        was_stopped = outcome.status and any(sign.search(output) for sign in signs)
        if outcome.status not in (0, 1) or outcome.exceeded == "time" or was_stopped:
            driver.give_up(outcome)
        return outcome.status, output


def may_check_formats(step: Step) -> bool:
    """Whether `-Wformat` can be added without making an error that the build does not have."""
    return not any(
        flag == "-Werror" or flag.startswith(("-Werror=format", "-Werror=nonnull"))
        for flag in step.flags
    )


def _key(draft: Draft, step: Step) -> str:
    digest = hashlib.sha256(repr((step.language, step.flags)).encode())
    for path in draft.inputs(step):
        digest.update(encoded(f"\0{path}\0{draft.files[path]}"))
    return digest.hexdigest()[:32]


def _save(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encoded(text))
    os.utime(path, (0, 0))  # `#pragma once` knows two copies of a header by their time.


def _plain_output(driver: Driver) -> tuple[str, ...]:
    """One line for each message, columns in bytes, and fix-it hints."""
    hints = "-fdiagnostics-parseable-fixits"
    if driver.traits.name == "clang":
        return (hints,)  # It prints no hints unless it also quotes the source.
    major = re.search(r"\) (\d+)\.", driver.version)
    if major and int(major[1]) < _GCC_WITH_BYTE_COLUMNS:
        return hints, "-fno-diagnostics-show-caret"
    return hints, "-fdiagnostics-plain-output", "-fdiagnostics-column-unit=byte"
