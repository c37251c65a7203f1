"""One attempt at one task: its edits, its builds and its verdict."""

import functools
import logging
from collections.abc import Collection, Mapping

from ..compiler import Toolchain
from ..files.patch import make_patch
from ..judge.patches import BrokenProject, patch_judges
from ..judge.verdicts import QUESTIONS, Verdict
from ..project.checkout import checkout_files, in_order
from ..project.same_compiler import require_same_compiler
from ..repair.once import once_per_process
from .building import Build, shared_driver
from .progress import with_the_rest_mended

_log = logging.getLogger(__name__)


class Episode:
    """`files` are the project's as they now stand, and are only in memory.

    `compiler` is the one that made the task. Raises `RepairforgeError` if this machine lacks it.
    """

    def __init__(
        self, task: BrokenProject, compiler: str | None = None, toolchain: Toolchain | None = None
    ) -> None:
        self._task, self.files = task, dict(task.files)
        self._edited: dict[str, str] = {}
        codebase = task.project.codebase
        self._toolchain = (toolchain or Toolchain()).defaulting_to(codebase.compilers)
        languages = dict.fromkeys(
            one.language for one in in_order(codebase.steps, task.first_source)
        )
        drivers = [shared_driver(self._toolchain, one) for one in languages]
        require_same_compiler(compiler, drivers[0])
        self._build = Build(task.project, task.first_source, self._toolchain)

    @property
    def visible(self) -> Mapping[str, str]:
        """The files of a checkout: with the Makefile and the compile commands."""
        return {**self._checkout, **self.files}

    def edit(self, texts: Mapping[str, str]) -> None:
        self.files |= texts
        self._edited |= texts

    def patch(self) -> str:
        """All the edits so far, as a unified diff."""
        return make_patch({path: self._task.files[path] for path in self._edited}, self._edited)

    def build(self) -> str | None:
        """What make would print for the first step that fails, or None if none does."""
        return self._build.run(self.files)

    def verdict(self, asked: Collection[str] = QUESTIONS) -> Verdict:
        """Its reason speaks of the true fix, so it is not for the agent."""
        return self._judged(self._edited, asked)

    def reward(self, partial_credit: float = 0.0) -> float | None:
        verdict = self.verdict(["equivalent"])
        if verdict.equivalent is None:
            _warn_once(f"A task {verdict.reason}. It earns None.")
            return None
        if verdict.equivalent or not partial_credit:
            return float(verdict.equivalent)
        share, completed = with_the_rest_mended(self._task, self._edited)
        is_earned = share > 0 and self._judged(completed, ["equivalent"]).equivalent
        return partial_credit * share if is_earned else 0.0

    @functools.cached_property
    def _checkout(self) -> Mapping[str, str]:
        return checkout_files(
            self._task.project.codebase, self._task.files, self._task.first_source
        )

    def _judged(self, edited: Mapping[str, str], asked: Collection[str]) -> Verdict:
        pool = _judges(self._toolchain)
        return pool.map(lambda judge, one: judge.judge_files(self._task, one, asked), [edited])[0]


_judges = once_per_process(patch_judges)
_warn_once = functools.lru_cache(maxsize=256)(_log.warning)
