"""Builds a codebase with some files changed, in the sandbox, as its checkout's `make` would."""

import os
import re
import shutil
import tempfile
import weakref
from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..compiler import Compiler, Unit
from ..compiler.driver import Driver
from ..compiler.flags import FILE_OPTIONS, header_path
from ..files.scratch import scratch_root
from .checkout import failure_line, in_order
from .codebase import TOP, Codebase, Link, Step

# The new text of each file that differs from the codebase's; None for one that is gone.
Changed = Mapping[str, str | None]
_ERROR = re.compile(
    r"^(?P<path>[^\s:][^:\n]*):(?P<line>\d+):(?:\d+:)? (?:fatal )?error: (.*)", re.M
)
_LINK_ERROR = re.compile(
    r"(undefined reference to .*|multiple definition of [^;\n]*|hidden symbol .*)"
)
_ANY_ERROR = re.compile(r"[Ee]rror: (.*)")
_MOST_OVERLAYS = 3


@dataclass(frozen=True)
class Failure:
    """`log` is all that make prints. `places` has the file and line of each error in it."""

    log: str
    message: str
    places: Sequence[tuple[str, int]]
    failed: Step | Link

    @property
    def path(self) -> str | None:
        return self.places[0][0] if self.places else None

    @property
    def line(self) -> int | None:
        return self.places[0][1] if self.places else None


class Builder:
    """Use one for each thread. `stored_object` may give the object of an unchanged source.

    Its methods raise `CompilerFailedError` where the compiler gives no verdict.
    """

    def __init__(
        self,
        codebase: Codebase,
        compiler: Compiler,
        stored_object: Callable[[Step], bytes | None] = lambda step: None,
    ) -> None:
        self.codebase, self.compiler, self._stored_object = codebase, compiler, stored_object
        self._folder = Path(tempfile.mkdtemp(dir=scratch_root()))
        self.close = weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
        self._base = _Tree(self._folder / "base" / TOP, codebase, {})
        self._overlays: OrderedDict[frozenset[tuple[str, str | None]], _Tree] = OrderedDict()

    def build(self, changed: Changed, first: str | None = None) -> Failure | None:
        """The first failure. Only what the change reaches is compiled, from the source `first`."""
        for step in in_order(self.codebase.reached_by(changed), first):
            if failure := self.make_object(step, changed):
                return failure
        return self.link(changed)

    def unit(self, step: Step, changed: Changed) -> Unit:
        """The source as a text on stdin, for the compiler's fast path.

        It holds until this builder is next called with other changes.
        """
        tree = self._tree(changed)
        flags = tuple(self._from_above(flag) for flag in step.flags)
        beside = os.path.dirname(f"{TOP}/{step.source}")
        text = changed.get(step.source, self.codebase.files[step.source]) or ""
        return Unit(text, step.language, (f"-iquote{beside}", *flags), (str(tree.root),))

    def compile(self, step: Step, changed: Changed, *, until: int | None = None) -> Failure | None:
        """By the fast path where it serves. It makes no object.

        With `until`, it may stop at that offset in the source, before any code is generated.
        """
        tree, original = self._tree(changed), self.codebase.files[step.source]
        text = changed.get(step.source, original)
        # Changed headers would need a server of their own, which costs as much as this compile.
        if tree is self._base and text and not tree.has_object(step):
            unit = Unit(text, step.language, tuple(step.flags))
            served = self.compiler.output_as_file(
                unit, tree.root, step.source, original=original, until=until, generate=True
            )
            if served:
                output = _without_own_folders(served[1], self.compiler.driver(step.language))
                return self.failure(step, output) if served[0] else None
        if until is not None and not tree.has_object(step):
            arguments = (*step.flags, "-fsyntax-only", *step.arguments)
            return self._run(step, arguments, tree.with_room_for(step.object))
        return self.make_object(step, changed)

    def make_object(self, step: Step, changed: Changed) -> Failure | None:
        """A plain compile, whose object is kept until its source or a header changes."""
        tree = self._tree(changed)
        if tree.has_object(step):
            return None
        failure = self._run(step, (*step.flags, *step.arguments), tree.with_room_for(step.object))
        if failure is None:
            tree.note_object(step)
        return failure

    def compile_anew(self, step: Step) -> tuple[int, str]:
        """The status and the output of a plain compile of an unchanged source, with any flags."""
        root = self._tree({}).with_room_for(step.object)
        return run_driver(
            self.compiler.driver(step.language), (*step.flags, "-MD", *step.arguments), root
        )

    def headers_read(self, step: Step) -> tuple[str, ...]:
        """Those of the codebase's that have plain paths. Call it after `compile_anew`."""
        listed = (self._base.root / step.object).with_suffix(".d").read_text(errors="replace")
        paths = set(map(os.path.normpath, listed.split())) - {step.source}
        return tuple(sorted(paths & self.codebase.files.keys()))

    def link_output(self, link: Link, *more: str) -> str:
        """What linking the unchanged objects prints."""
        for source in link.sources:
            self._place_unchanged(self.codebase.step(source), {})
        root = self._tree({}).with_room_for(link.output)
        return run_driver(self.compiler.driver(link.language), (*link.arguments, *more), root)[1]

    def object_of(self, step: Step) -> bytes:
        """Call it after a compile of the unchanged source has succeeded."""
        return (self._base.root / step.object).read_bytes()

    def link(self, changed: Changed, links: Sequence[Link] | None = None) -> Failure | None:
        """Run each of the links that the change reaches, after any compile that they need."""
        reached = {step.source for step in self.codebase.reached_by(changed)}
        for link in self.codebase.links if links is None else links:
            if links is None and reached.isdisjoint(link.sources):
                continue
            for step in map(self.codebase.step, link.sources):
                make = self.make_object if step.source in reached else self._place_unchanged
                if failure := make(step, changed):
                    return failure
            root = self._tree(changed).with_room_for(link.output)
            if failure := self._run(link, link.arguments, root):
                return failure
        return None

    def failure(self, failed: Step | Link, output: str) -> Failure:
        """From what the compiler's driver printed."""
        errors = _ERROR.findall(output)
        other = (_LINK_ERROR if isinstance(failed, Link) else _ANY_ERROR).search(output)
        if not (errors or other):
            self.compiler.driver(failed.language).probe()  # A full disk is no verdict.
        message = errors[0][2] if errors else other[1] if other else output.partition("\n")[0]
        places = [(os.path.normpath(path), int(line)) for path, line, _ in errors]
        is_known = failed in (*self.codebase.steps, *self.codebase.links)
        log = output + (failure_line(self.codebase, failed) if is_known else "")
        return Failure(log, message, places, failed)

    def _run(self, rule: Step | Link, arguments: Sequence[str], root: Path) -> Failure | None:
        status, output = run_driver(self.compiler.driver(rule.language), arguments, root)
        return self.failure(rule, output) if status else None

    def compile_unchanged(self, step: Step) -> Failure | None:
        """It is done once: that object serves every change which does not reach the source."""
        kept = self._folder / "objects" / step.object
        if not kept.exists():
            if (content := self._stored_object(step)) is None:
                if failure := self.make_object(step, {}):
                    return failure
                content = self.object_of(step)
            kept.parent.mkdir(parents=True, exist_ok=True)
            kept.write_bytes(content)
        return None

    def _place_unchanged(self, step: Step, changed: Changed) -> Failure | None:
        if failure := self.compile_unchanged(step):
            return failure
        kept = self._folder / "objects" / step.object
        if not (tree := self._tree(changed)).has_object(step):
            os.link(kept, tree.with_room_for(step.object) / step.object)
            tree.note_object(step)
        return None

    def _tree(self, changed: Changed) -> "_Tree":
        """A compiler's server holds a folder's headers, so other headers get another folder."""
        sources = {step.source for step in self.codebase.steps} - self.codebase.included
        headers = {path: text for path, text in changed.items() if path not in sources}
        tree = self._base
        if key := frozenset(headers.items()):
            if key not in self._overlays:
                if len(self._overlays) == _MOST_OVERLAYS:
                    shutil.rmtree(self._overlays.popitem(last=False)[1].root.parent)
                root = Path(tempfile.mkdtemp(dir=self._folder), TOP)
                self._overlays[key] = _Tree(root, self.codebase, headers)
            self._overlays.move_to_end(key)
            tree = self._overlays[key]
        tree.set_sources({path: text for path, text in changed.items() if path in sources})
        return tree

    def _from_above(self, flag: str) -> str:
        path = header_path(flag)
        if path is None or (flag.startswith(FILE_OPTIONS) and path not in self.codebase.files):
            return flag
        return flag.removesuffix(path) + os.path.normpath(f"{TOP}/{path}")


def run_driver(driver: Driver, arguments: Sequence[str], root: Path) -> tuple[int, str]:
    """The status and the output of the compiler's driver, run in the project's top folder."""
    outcome = driver.run(
        Unit("", driver.language, ()), inputs=arguments, folder=root, makes_file=True
    )
    output = outcome.stderr.decode(errors="replace")
    is_killed = driver.traits.killed.search(output) or driver.traits.out_of_memory.search(output)
    if outcome.status not in (0, 1) or outcome.exceeded == "time" or (outcome.status and is_killed):
        driver.give_up(outcome)
    return outcome.status, _without_own_folders(output, driver)


def _without_own_folders(output: str, driver: Driver) -> str:
    """A compiler outside /usr may lie in a user's home folder."""
    installation = driver.installation
    folders = (*installation.header_folders, *map(os.path.dirname, installation.tools))
    for folder in sorted(folders, key=len, reverse=True):
        if not f"{folder}/".startswith(("/usr/", "/bin/", "/lib/", "/lib64/", "//")):
            output = output.replace(f"{folder}/", "")
    return output


class _Tree:
    """The codebase on the disk, with these `headers`. Its sources change in place."""

    def __init__(self, root: Path, codebase: Codebase, headers: Changed) -> None:
        self.root, self._files = root, codebase.files
        self._sources: Changed = {}
        # For each source whose object is on the disk, the changed text that it was made from.
        self._objects: dict[str, str | None] = {}
        for path, text in {**codebase.files, **headers}.items():
            self._write(path, text)

    def set_sources(self, sources: Changed) -> None:
        for path in {*self._sources, *sources}:
            text = sources.get(path, self._files[path])
            if text != self._sources.get(path, self._files[path]):
                self._write(path, text)
        self._sources = dict(sources)

    def has_object(self, step: Step) -> bool:
        return step.source in self._objects and self._objects[step.source] == self._text(step)

    def note_object(self, step: Step) -> None:
        self._objects[step.source] = self._text(step)

    def with_room_for(self, output: str) -> Path:
        """Its root, once `output` has a folder and is no link to a kept object."""
        (path := self.root / output).parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        self._objects.pop(output.partition("/")[2].removesuffix(".o"), None)
        return self.root

    def _text(self, step: Step) -> str | None:
        return self._sources.get(step.source, self._files[step.source])

    def _write(self, name: str, text: str | None) -> None:
        (path := self.root / name).unlink(missing_ok=True)
        if text is not None:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode(errors="replace"))
            os.utime(path, (0, 0))  # `#pragma once` knows two copies of a header by their time.
