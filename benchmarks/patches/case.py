"""A task, with the parts of its true fix that other answers are made from."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from random import Random
from typing import NamedTuple

from repairforge.files.diff import Difference, differences
from repairforge.files.edits import Edit, edit_files
from repairforge.files.patch import make_patch
from repairforge.files.patch.writing import split_lines
from repairforge.judge.equivalence.besides import has_same_tokens
from repairforge.judge.patches import BrokenProject, TrueProject
from repairforge.judge.reading import Program, read_program
from repairforge.schemas.tasks import Task
from repairforge.syntax import Token, code_tokens, spellings


class Site(NamedTuple):
    """One change of the true fix, with where its lines lie in the broken text and the true one."""

    path: str
    broken: range
    true: range


class Case:
    def __init__(self, task: Task, project: TrueProject) -> None:
        self.task, self.judged = task, BrokenProject.of_task(task, project)
        self.codebase, self.rng = project.codebase, Random(task.id)
        self.broken, self.true = self.judged.files, project.codebase.files
        self.paths = [path for path in self.true if self.true[path] != self.broken[path]]

    @cached_property
    def sites(self) -> list[Site]:
        return [
            Site(path, _span(old, one.old), _span(new, one.new))
            for path in self.paths
            for old, new in [(split_lines(self.broken[path]), split_lines(self.true[path]))]
            for one in differences(old, new)
        ]

    @cached_property
    def renamed(self) -> list[tuple[str, str, str]]:
        """The file, the old name and the new one, where the fix puts one name for another."""
        changes: Iterator[tuple[str, Difference[str]]] = (
            (path, one)
            for path in self.paths
            for one in differences(spellings(self.broken[path]), spellings(self.true[path]))
        )
        return sorted({
            (path, one.lost[0], one.added[0])
            for path, one in changes
            if len(one.lost) == len(one.added) == 1
            and one.lost[0].isidentifier() and one.added[0].isidentifier()
        })  # fmt: skip

    def program(self, path: str) -> Program:
        return read_program(self.true[path], self.task.language)

    def instead(self, *edits: Edit) -> str | None:
        """A patch of these edits to the broken project, unless they are as good as the fix."""
        files = {**self.broken, **edit_files(self.broken, edits)}
        is_fix = all(has_same_tokens(files[path], self.true[path]) for path in self.paths)
        return None if is_fix or not edits else make_patch(self.broken, files)

    def besides(self, *edits: Edit) -> str | None:
        """A patch of the true fix, and these edits to the true project."""
        files = {**self.true, **edit_files(self.true, edits)}
        return make_patch(self.broken, files) if edits else None

    def after_includes(self, path: str, text: str) -> Edit:
        """In the broken text."""
        first = min(one.broken.start for one in self.sites if one.path == path)
        includes = re.finditer(r"(?m)^#[ \t]*include.*\n", self.broken[path][:first])
        at = max((one.end() for one in includes), default=0)
        return Edit(at, at, text, path)

    def tokens_in_fix(self) -> Iterator[tuple[Program, str, int]]:
        """The true tokens, inside functions, on the lines that the fix changes."""
        for site in self.sites:
            program = self.program(site.path)
            for function in program.outline.functions:
                for at in function.body[1:-1]:
                    if program.tokens[at].start in site.true:
                        yield program, site.path, at

    def any_token(self, path: str, wanted: Callable[[Token], bool]) -> list[Token]:
        found = list(filter(wanted, code_tokens(self.true[path])))
        return self.rng.sample(found, min(len(found), 1))


def _span(lines: list[str], numbers: range) -> range:
    return range(*(sum(map(len, lines[:at])) for at in (numbers.start, numbers.stop)))
