"""`fix` on tasks: the baseline that a model has to beat."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...compiler import Compiler, CompilerFailedError, Toolchain
from ...compiler.flags import FILE_OPTIONS, header_path
from ...compiler.pool import CompilerPool
from ...files import Progress
from ...files.patch import make_patch
from ...judge.patches import BrokenProject
from ...project.checkout import in_order
from ...project.codebase import TOP, Codebase, Step
from ..options import FixOptions
from .build import Build
from .draft import Draft
from .history import history_of_patch
from .mending import Mender, Outcome
from .searching import SlipSearch
from .workshop import Workshop

_MOST_TASKS_KEPT = 200


class TaskFixer:
    """Use one for each thread, and close it. Tasks of one project share their compiles."""

    def __init__(self, options: FixOptions) -> None:
        self._options, self._mended = options, 0
        self._tools: dict[Toolchain, tuple[Workshop, SlipSearch]] = {}

    def close(self) -> None:
        for shop, search in self._tools.values():
            search.close()
            shop.compiler.close()
            shop.close()
        self._tools.clear()

    def tools_for(self, build: Build) -> tuple[Workshop, SlipSearch]:
        toolchain = self._options.toolchain.defaulting_to(build.draft.codebase.compilers)
        if toolchain not in self._tools:
            shop = Workshop(Compiler(toolchain))
            self._tools[toolchain] = (
                shop,
                SlipSearch(replace(self._options, toolchain=toolchain), shop),
            )
        return self._tools[toolchain]

    def mend(self, task: BrokenProject) -> Outcome | None:
        """None if the compiler gave no verdict."""
        self._mended += 1
        if self._mended % _MOST_TASKS_KEPT == 0:
            self.close()  # Their compiles would fill the disk.
        build = build_of_task(task)
        shop, search = self.tools_for(build)
        try:
            return Mender(build, shop, rules=self._options.rules, fallbacks=[search]).mend()
        except CompilerFailedError:
            return None

    def patch(self, task: BrokenProject) -> str | None:
        outcome = self.mend(task)
        return patch_of(task, outcome.changed) if outcome else None


def fix_broken_projects(
    tasks: Sequence[BrokenProject], options: FixOptions, progress: Progress | None = None
) -> list[str | None]:
    """For each task a patch that `git apply` takes, or None where `fix` declines."""
    with CompilerPool(lambda: TaskFixer(options), options.workers) as pool:
        return pool.map(TaskFixer.patch, tasks, progress, group_by=lambda task: task.project)


def build_of_task(task: BrokenProject) -> Build:
    """Only what a checkout shows, and the change. What the true fix reads or skips is left out."""
    stored = task.project.codebase
    files = {f"{TOP}/{path}": text for path, text in task.files.items()}
    steps = [
        Step(
            f"{TOP}/{one.source}",
            one.language,
            tuple(_from_above(flag, task.files) for flag in one.flags),
        )
        for one in in_order(stored.steps, task.first_source)
    ]
    links = [
        replace(one, sources=tuple(f"{TOP}/{each}" for each in one.sources)) for one in stored.links
    ]
    own = [f"{TOP}/{path}" for path in stored.own]
    codebase = Codebase(
        name=stored.name, files=files, steps=steps, links=links, compilers=stored.compilers, own=own
    )
    return Build(
        draft=Draft(codebase),
        goal=[one.source for one in steps],
        history=history_of_patch(task.change, files, TOP),
        links=bool(links),
    )


def patch_of(task: BrokenProject, changed: Mapping[str, str]) -> str | None:
    files = {path.removeprefix(f"{TOP}/"): text for path, text in changed.items()}
    return make_patch(task.files, files) or None


def _from_above(flag: str, files: Mapping[str, str]) -> str:
    path = header_path(flag)
    if path is None or (flag.startswith(FILE_OPTIONS) and path not in files):
        return flag
    return flag.removesuffix(path) + os.path.normpath(f"{TOP}/{path}")
