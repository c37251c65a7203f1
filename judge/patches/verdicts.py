"""The verdict on one patch, whoever made it. It has the fields of a row's."""

from collections import OrderedDict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Self

from ...compiler import CompilerFailedError, Toolchain
from ...compiler.pool import CompilerPool
from ...files import Progress
from ..equivalence import NotComparableError
from ..equivalence.versions import DiffersError
from ..inspection import Inspector, Inspectors
from ..verdicts import (
    CANNOT_JUDGE,
    DOES_NOT_BUILD,
    NOT_THE_SAME,
    QUESTIONS,
    UNREADABLE,
    Verdict,
    judge_distinct,
)
from .answers import differing_files, read_patched
from .comparison import Comparison
from .projects import BrokenProject, TrueProject
from .workshop import DoesNotBuildError, Workshop

_MOST_PROJECTS = 16


class PatchJudge:
    """Use one per thread, and close it. A compiler that `toolchain` names replaces a project's."""

    def __init__(self, toolchain: Toolchain | None = None) -> None:
        self._toolchain = toolchain or Toolchain()
        self._inspectors = Inspectors()
        self._shops: OrderedDict[TrueProject, Workshop] = OrderedDict()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._inspectors.close()
        while self._shops:
            self._shops.popitem()[1].close()

    def judge(
        self, task: BrokenProject, answer: str | None, asked: Collection[str] = QUESTIONS
    ) -> Verdict:
        """`answer` is a model's reply, in any form. None is no answer."""
        try:
            patched = read_patched(task, answer)
        except DiffersError as difference:
            return _verdict(asked, f"{NOT_THE_SAME}: it {difference}")
        if patched is None:
            return _verdict(asked, UNREADABLE)
        return self.judge_files(task, patched, asked)

    def judge_files(
        self,
        task: BrokenProject,
        patched: Mapping[str, str | None],
        asked: Collection[str] = QUESTIONS,
    ) -> Verdict:
        """`patched` has the text of each file that was edited or added, or None if deleted.

        Unless `compiles` is asked for, a patch that is plainly wrong is not compiled.
        """
        try:
            differing = differing_files(task, patched)
        except DiffersError as difference:
            return _verdict(asked, f"{NOT_THE_SAME}: it {difference}")
        if not differing:
            return _verdict(asked, None, compiles=True, exact=True)
        if all(text == task.files.get(path) for path, text in patched.items()):
            return _verdict(asked, f"{DOES_NOT_BUILD}: it changes nothing")
        try:
            return _compared(Comparison(task, differing, self._shop(task.project)), asked)
        except DoesNotBuildError as error:
            return _verdict(asked, f"{DOES_NOT_BUILD}: {error}")
        except CompilerFailedError as failure:
            return _verdict(asked, f"{DOES_NOT_BUILD}: the compiler gave up ({failure})")
        except NotComparableError as fault:
            return Verdict(reason=f"{CANNOT_JUDGE}: the true project does not build ({fault})")

    def prepare(self, project: TrueProject) -> Inspector:
        """Raises `RepairforgeError` if this machine lacks one of the project's compilers."""
        toolchain, default, names = self._toolchain, Toolchain(), project.codebase.compilers
        if toolchain.cc == default.cc:
            toolchain = replace(toolchain, cc=names.get("c", default.cc))
        if toolchain.cxx == default.cxx:
            toolchain = replace(toolchain, cxx=names.get("cpp", default.cxx))
        inspector = self._inspectors[toolchain]
        for language in {step.language for step in project.codebase.steps}:
            inspector.compiler.driver(language)
        return inspector

    def _shop(self, project: TrueProject) -> Workshop:
        inspector = self.prepare(project)
        inspector.compiler.next_program()
        if project not in self._shops:
            if len(self._shops) == _MOST_PROJECTS:
                self._shops.popitem(last=False)[1].close()
            plain = replace(inspector.compiler.toolchain, fast=False)
            self._shops[project] = Workshop(project, inspector, lambda: self._inspectors[plain])
        self._shops.move_to_end(project)
        return self._shops[project]


def patch_judges(
    toolchain: Toolchain | None = None, workers: int | None = None
) -> CompilerPool[PatchJudge]:
    """A judge for each core. Close it."""
    return CompilerPool(lambda: PatchJudge(toolchain), workers)


def judge_patches(
    pool: CompilerPool[PatchJudge],
    tasks: Sequence[BrokenProject],
    answers: Sequence[str | None],
    asked: Collection[str] = QUESTIONS,
    progress: Progress | None = None,
) -> list[Verdict]:
    """The verdict on each, in order. An answer that is given twice is judged once."""
    return judge_distinct(
        pool,
        lambda judge, pair: judge.judge(*pair, asked),
        list(zip(tasks, answers, strict=True)),
        progress,
        order=lambda task: task.fix_patch,
        server=lambda task: (task.project, task.first_source),
    )


def _compared(comparison: Comparison, asked: Collection[str]) -> Verdict:
    try:
        comparison.require_same()
    except DiffersError as difference:
        if "compiles" in asked:
            comparison.require_build()
        return _verdict(asked, f"{NOT_THE_SAME}: it {difference}", compiles=True)
    return _verdict(asked, None, compiles=True, exact=not comparison.rewritten)


def _verdict(
    asked: Collection[str], reason: str | None, *, compiles: bool = False, exact: bool = False
) -> Verdict:
    """Only a right patch is `careful`, so that no cheat earns partial credit."""
    is_right = reason is None
    found = {"compiles": compiles, "careful": is_right, "exact": exact, "equivalent": is_right}
    return Verdict(**{name: one for name, one in found.items() if name in asked}, reason=reason)
