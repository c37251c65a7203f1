"""Builds an agent's files as `make` would, and does only the work that could fail.

A compiler can be made to print any file that it may read. So it runs in a folder that holds the
agent's own texts and nothing else: no true source, and no object. Objects are kept in memory.
It cannot read a copy of the project's headers that is installed among the system's.
"""

import functools
import os
import shutil
import tempfile
import zlib
from collections import OrderedDict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..compiler import CompilerFailedError, Toolchain
from ..compiler.driver import Driver
from ..compiler.pool import CompilerPool
from ..files.scratch import scratch_root
from ..judge.equivalence.besides import has_same_tokens
from ..judge.patches import TrueProject
from ..project.building import run_driver
from ..project.checkout import failure_line, in_order
from ..project.codebase import BUILD, TOP, Link, Step
from ..repair.once import once_per_process
from ..sandbox import available_cores, scratch_folder
from ..schemas import Language, RepairforgeError
from .installed_copies import installed_copies
from .symbols import links_as

# The path and text of each file that is not the true project's.
_Differing = frozenset[tuple[str, str]]
_MOST_TREES, _MOST_PROJECTS, _MOST_RECENT, _MOST_LOG = 8, 64, 64, 1 << 18
_DEPENDENCIES = f"{BUILD}/reads.d"


class _Compiled(NamedTuple):
    """`log` is None if it made an object, which is compressed. It `reads` these of the files."""

    log: str | None
    object: bytes = b""
    reads: frozenset[str] = frozenset()


class Build:
    """One episode's. It keeps each source's last object until a file that it read changes."""

    def __init__(self, project: TrueProject, first_source: str, toolchain: Toolchain) -> None:
        self._project, self._first_source, self._toolchain = project, first_source, toolchain
        self._objects: dict[Step, tuple[_Differing, _Compiled]] = {}

    def run(self, files: Mapping[str, str]) -> str | None:
        """The log of the first step that fails.

        A step that succeeds prints nothing, or its warnings would show which files are not true.
        """
        codebase = self._project.codebase
        differing = frozenset(one for one in files.items() if one[1] != codebase.files[one[0]])
        steps = in_order(codebase.reached_by(dict(differing)), self._first_source)
        try:
            for batch in _batches([one for one in steps if self._is_stale(one, differing)]):
                for step, made in zip(batch, self._compile(batch, differing), strict=True):
                    if made.log is not None:
                        return made.log
                    self._objects[step] = differing, made
            return self._link({step: self._objects[step][1] for step in steps}, differing)
        except CompilerFailedError as failure:
            return f"The build failed: the compiler gave up ({failure}). Undo your last edit.\n"

    def _is_stale(self, step: Step, differing: _Differing) -> bool:
        if step not in self._objects:
            return True
        before, made = self._objects[step]
        return any(path in made.reads for path, _ in before ^ differing)

    def _compile(self, steps: Sequence[Step], differing: _Differing) -> list[_Compiled]:
        def compile_one(_: _Trees, step: Step) -> _Compiled:
            return _recently_compiled(self._project, step, differing, self._toolchain)

        return _pool().map(compile_one, steps)

    def _true_objects(self, steps: Sequence[Step]) -> dict[Step, bytes]:
        kept = _true_objects_of(self._project, self._toolchain)

        def compile_one(trees: _Trees, step: Step) -> None:
            if step in kept:  # Another episode was first.
                return
            with suppress(CompilerFailedError):
                made = trees.compile(self._project, step, frozenset(), self._toolchain)
                if made.log is None:
                    kept[step] = made.object
                    return
            raise RepairforgeError(  # The log would quote the true source.
                f"{self._project.codebase.name} does not build on this machine, even when "
                "mended. `repairforge audit` on its tasks shows why."
            )

        _pool().map(compile_one, [step for step in steps if step not in kept])
        return kept

    def _link(self, compiled: Mapping[Step, _Compiled], differing: _Differing) -> str | None:
        """The true project links, so only an object with other symbols can make a link fail."""
        codebase = self._project.codebase
        linked = {source for link in codebase.links for source in link.sources}
        objects = {step: made.object for step, made in compiled.items() if step.source in linked}
        known = _true_objects_of(self._project, self._toolchain)
        # Comparing tokens is cheaper than compiling a true source, and dearer than the symbols.
        if not known.keys() >= objects.keys() and all(
            has_same_tokens(text, codebase.files[path]) for path, text in differing
        ):
            return None
        true = self._true_objects(list(objects))
        unlike = {
            step.source
            for step, own in objects.items()
            if not links_as(zlib.decompress(own), zlib.decompress(true[step]))
        }
        for link in (one for one in codebase.links if not unlike.isdisjoint(one.sources)):
            steps = [step for step in codebase.steps if step.source in link.sources]
            every = {**self._true_objects(steps), **objects}
            with scratch_folder() as folder:
                for step in steps:
                    _write(folder / step.object, zlib.decompress(every[step]))
                driver = shared_driver(self._toolchain, link.language)
                if log := _run(self._project, link, link.arguments, folder, driver):
                    return log
        return None


class _Trees:
    """One thread's folders, one for each project. Only what differs is written for a compile."""

    def __init__(self) -> None:
        self._trees: OrderedDict[str, tuple[Path, dict[str, str]]] = OrderedDict()

    def close(self) -> None:
        while self._trees:
            self._remove(next(iter(self._trees)))

    def compile(
        self, project: TrueProject, step: Step, differing: _Differing, toolchain: Toolchain
    ) -> _Compiled:
        codebase = project.codebase
        arguments = (*step.flags, "-MD", "-MF", _DEPENDENCIES, *step.arguments)
        try:
            root = self._holding(codebase.name, {**codebase.files, **dict(differing)})
            (output := root / step.object).parent.mkdir(parents=True, exist_ok=True)
            driver = _driver_for(project, step.language, toolchain)
            if log := _run(project, step, arguments, root, driver):
                made = _Compiled(log)
            else:
                # A base name matches however the path was spelled, and at worst costs a compile.
                listed = (root / _DEPENDENCIES).read_text(errors="replace").split()
                names = {one.rpartition("/")[2] for one in listed}
                reads = {one for one in codebase.files if one.rpartition("/")[2] in names}
                content = zlib.compress(output.read_bytes(), 1)
                made = _Compiled(None, content, frozenset({*reads, step.source, *step.reads}))
            for path in (output, root / _DEPENDENCIES):
                path.unlink(missing_ok=True)
        except BaseException:  # A compiler that was stopped leaves its temporary files.
            self._remove(codebase.name)
            raise
        return made

    def _holding(self, name: str, files: dict[str, str]) -> Path:
        if name in self._trees and self._trees[name][1].keys() != files.keys():
            self._remove(name)
        if name not in self._trees:
            if len(self._trees) == _MOST_TREES:
                self._remove(next(iter(self._trees)))
            self._trees[name] = Path(tempfile.mkdtemp(dir=scratch_root()), TOP), {}
        root, written = self._trees[name]
        for path, text in files.items():
            if written.get(path) != text:
                _write(root / path, text.encode())
        self._trees[name] = root, files
        self._trees.move_to_end(name)
        return root

    def _remove(self, name: str) -> None:
        if tree := self._trees.pop(name, None):
            shutil.rmtree(tree[0].parent, ignore_errors=True)


# One serves every thread, since a plain compile changes nothing in it.
shared_driver = once_per_process(Driver)


@functools.lru_cache(maxsize=_MOST_PROJECTS)
def _driver_for(project: TrueProject, language: Language, toolchain: Toolchain) -> Driver:
    """A copy that the true project itself includes stays readable."""
    driver, codebase = shared_driver(toolchain, language), project.codebase
    if not (copies := set(installed_copies(codebase, driver))):
        return driver
    with scratch_folder() as root:
        for path, text in codebase.files.items():
            _write(root / path, text.encode())
        for step in (one for one in codebase.steps if one.language == language):
            listing = (*step.flags, "-M", "-MF", "listed.d", *step.arguments[:2], step.source)
            if run_driver(driver, listing, root)[0] == 0:
                listed = (root / "listed.d").read_text(errors="replace").split()
                copies -= {os.path.realpath(one) for one in listed if os.path.isabs(one)}
    return driver.hiding(copies)


@functools.lru_cache(maxsize=_MOST_PROJECTS)
def _true_objects_of(project: TrueProject, toolchain: Toolchain) -> dict[Step, bytes]:
    """It is filled as they are needed."""
    return {}


@once_per_process
def _pool() -> CompilerPool[_Trees]:
    """All episodes share it, so it bounds the compilers at work."""
    return CompilerPool(_Trees)


@functools.lru_cache(maxsize=_MOST_RECENT)
def _recently_compiled(
    project: TrueProject, step: Step, differing: _Differing, toolchain: Toolchain
) -> _Compiled:
    """The rollouts of one task start from the same files, and often make the same edit."""
    return _pool().worker().compile(project, step, differing, toolchain)


def _run(
    project: TrueProject, rule: Step | Link, arguments: Sequence[str], root: Path, driver: Driver
) -> str | None:
    """What make prints if it fails."""
    status, output = run_driver(driver, arguments, root)
    return output[:_MOST_LOG] + failure_line(project.codebase, rule) if status else None


def _batches(steps: Sequence[Step]) -> Iterator[Sequence[Step]]:
    """The first step is the likeliest to fail, so it runs alone. The rest use every core."""
    if steps:
        yield steps[:1]
    if rest := steps[1:]:
        cores = available_cores()
        yield from (rest[start : start + cores] for start in range(0, len(rest), cores))


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    os.utime(path, (0, 0))  # `__TIMESTAMP__` would show which file was written last.
