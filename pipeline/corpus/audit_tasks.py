"""Checks tasks against plain compiles and links, as their checkouts' `make` would run them."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from ...compiler import Compiler, CompilerFailedError, Toolchain
from ...compiler.driver import Driver
from ...compiler.pool import CompilerPool
from ...files import Progress
from ...files.patch import PatchError, apply_patch
from ...project.building import Builder
from ...project.codebase import Codebase, Link
from ...project.stored_tasks import StoredTasks, broken_files, reversed_patch
from ...schemas import RepairforgeError
from ...schemas.tasks import Task, task_from_row

_CLOSING_LINES = re.compile(r"(?:^(?:cc1\w*|make): .*\n)+\Z", re.MULTILINE)


def require_same_compiler(driver: Driver, recorded: str) -> None:
    # The first word is only the name that it was called by.
    if driver.version.partition(" ")[2] != recorded.partition(" ")[2]:
        raise RepairforgeError(
            f"The corpus was made with another compiler: {recorded!r}, not {driver.version!r}.\n"
            "Its checksums hold; to check its labels, name that compiler with --cc or --cxx."
        )


def task_faults(
    stored: StoredTasks, rows: Sequence[Mapping[str, Any]], toolchain: Toolchain, progress: Progress
) -> dict[str, str]:
    """What is false in each task that has a fault, by its id."""
    tasks = sorted(
        map(task_from_row, rows), key=lambda one: (one.project, one.commit or "", one.first_source)
    )
    jobs = [(stored.codebase_of(task), task) for task in tasks]
    with CompilerPool(lambda: _Auditor(toolchain)) as pool:
        faults = pool.map(
            _Auditor.fault, jobs, progress, group_by=lambda job: job[1].project, group_size=200
        )
    return {task.id: fault for task, fault in zip(tasks, faults, strict=True) if fault}


class _Auditor:
    def __init__(self, toolchain: Toolchain) -> None:
        self._toolchain = toolchain
        self._builder: Builder | None = None

    def close(self) -> None:
        if self._builder:
            self._builder.compiler.close()
            self._builder.close()

    def fault(self, job: tuple[Codebase, Task]) -> str | None:
        codebase, task = job
        if not self._builder or self._builder.codebase is not codebase:
            toolchain = self._toolchain.defaulting_to(codebase.compilers)
            if self._builder and self._builder.compiler.toolchain == toolchain:
                compiler = self._builder.compiler
            else:
                compiler = Compiler(toolchain)
            self.close()
            self._builder = Builder(codebase, compiler)
        require_same_compiler(self._builder.compiler.driver(task.language), task.compiler)
        try:
            return _fault(task, self._builder)
        except CompilerFailedError as failure:
            return f"the compiler gave no verdict: {failure}"
        except PatchError as error:
            return f"one of its patches does not apply: {error}"


def _fault(task: Task, builder: Builder) -> str | None:
    codebase = builder.codebase
    broken = broken_files(codebase, task.fix_patch)
    files = {**codebase.files, **{path: text or "" for path, text in broken.items()}}
    if any(
        codebase.files[path] != text for path, text in apply_patch(files, task.fix_patch).items()
    ):
        return "its fix does not give the stored project"
    if task.change:
        apply_patch(files, reversed_patch(task.change))
    if (failure := builder.build(broken, task.first_source)) is None:
        return "it builds"
    claimed = (task.error_path, task.error_line, task.error_message)
    if (found := (failure.path, failure.line, failure.message)) != claimed:
        return f"the first error is {found}, not {claimed}"
    # The compile that gave the log may have stopped after the last function that is broken.
    if not failure.log.startswith(_CLOSING_LINES.sub("", task.build_log)):
        return "the build prints another log"
    steps = codebase.reached_by(broken)
    after = next(filter(None, (builder.compile_unchanged(step) for step in steps)), None)
    if isinstance(failure.failed, Link):
        after = after or builder.link({}, [failure.failed])
    return f"with its fix, the build fails with {after.message!r}" if after else None
