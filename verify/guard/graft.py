"""Carries what a reply changes into the original text, which keeps its comments and layout."""

import ast
from collections.abc import Iterable
from typing import NamedTuple

from ...files.diff import differences
from ..analysis.program import DEFINITIONS, IMPORTS, Program, bound_name, first_line, is_docstring
from ..excerpts import Excerpt
from ..rule_repairs import above_comments, import_block, import_line_for
from .logical_lines import LogicalLine, indent_unit, logical_lines, reindented


class RefusedError(Exception):
    """Why a reply is not taken, in words that finish "That correction is refused: ..."."""


class Hunk(NamedTuple):
    """`new` takes the place of `old`, which starts at the physical line `at`."""

    old: list[LogicalLine]
    new: list[LogicalLine]
    at: int


class Graft:
    """A reply, sorted into changes to the excerpt and additions that those rely on."""

    def __init__(self, excerpt: Excerpt, reply: Program) -> None:
        self.excerpt, self.reply = excerpt, reply
        self._reply_lines = logical_lines(reply)
        self._unit = indent_unit(excerpt.program)
        self.body, offered = self._sort()
        self.additions = _needed(offered, self.body)
        old = [one for one in logical_lines(excerpt.program) if one.first in excerpt.lines]
        new = self._lines_of(self.body)
        self.hunks = [
            Hunk(list(one.lost), list(one.added), self._place(old, one.old.start))
            for one in differences(old, new)
        ]

    def apply(self) -> Program:
        program, lines = self.excerpt.program, list(self.excerpt.program.lines)
        for hunk in reversed(self.hunks):
            if hunk.at <= program.lines_before:
                raise RefusedError("it changes the context, which comes before the code")
            stop = hunk.old[-1].last if hunk.old else hunk.at - 1
            lines[hunk.at - 1 : stop] = self._rewritten(hunk)
        if self.additions:
            self._add(lines)
        return program.with_lines(lines)

    def _sort(self) -> tuple[list[ast.stmt], list[ast.stmt]]:
        program, statements = self.excerpt.program, self.excerpt.statements
        taken = {name for one in program.tree.body for name in names_bound_by(one)}
        own = {name for one in statements for name in names_bound_by(one)}
        elsewhere = {ast.dump(one) for one in program.tree.body if one not in statements}
        elsewhere -= set(map(ast.dump, statements))
        is_definition = isinstance(statements[0], DEFINITIONS)
        body, offered = [], []
        for statement in self.reply.tree.body:
            names = names_bound_by(statement)
            is_import = isinstance(statement, IMPORTS)
            if ast.dump(statement) in elsewhere or is_docstring(statement):
                continue
            if names & own and not is_import:
                body.append(statement)
            elif is_import or isinstance(statement, DEFINITIONS) or (is_definition and names):
                # The program's own definition of a name stands, whatever the reply makes of it.
                offered += _without(statement, taken)
            elif not is_definition:  # Beside a definition, it is an example of its use.
                body.append(statement)
        return body, offered

    def _lines_of(self, statements: Iterable[ast.stmt]) -> list[LogicalLine]:
        spans = [range(first_line(one), (one.end_lineno or 0) + 1) for one in statements]
        return [line for line in self._reply_lines if any(line.first in span for span in spans)]

    def _place(self, old: list[LogicalLine], start: int) -> int:
        return old[start].first if start < len(old) else old[-1].last + 1

    def _rewritten(self, hunk: Hunk) -> list[str]:
        program = self.excerpt.program
        indents = {line.depth: program.indent_of(line.first) for line in hunk.old}
        texts = []
        for line in hunk.new:
            below = [depth for depth in indents if depth <= line.depth]
            base = max(below, default=0)
            indent = indents.get(base, "") + self._unit * (line.depth - base)
            texts += reindented(self.reply, line, indent)
        return _with_comments(program, hunk.old, texts)

    def _add(self, lines: list[str]) -> None:
        """Both sites are above every hunk, so their line numbers still hold."""
        program = self.excerpt.program
        site = import_line_for(program, self.excerpt.suspects[0].node)
        if site is None:
            raise RefusedError("it adds code where the context leaves no room for any")
        is_whole = program.owns(self.excerpt.statements[0])
        at = above_comments(program, self.excerpt.lines.start) if is_whole else site
        indent = "" if is_whole else self._unit
        block: list[str] = []
        for statement in (one for one in self.additions if not isinstance(one, IMPORTS)):
            for line in self._lines_of([statement]):
                block += reindented(self.reply, line, indent + self._unit * line.depth)
            block += [""] * (2 if is_whole else 1)
        lines[at - 1 : at - 1] = block
        if imports := [ast.unparse(one) for one in self.additions if isinstance(one, IMPORTS)]:
            lines[site - 1 : site - 1] = import_block(program, site, imports)


def names_bound_by(statement: ast.AST) -> set[str]:
    """In the scope that the statement stands in."""
    if isinstance(statement, DEFINITIONS):
        return {statement.name}
    if isinstance(statement, ast.Lambda | ast.comprehension):
        return set()
    own = {name} if (name := bound_name(statement)) else set()
    return own.union(*map(names_bound_by, ast.iter_child_nodes(statement)))


def names_read_by(node: ast.AST) -> set[str]:
    names = (one for one in ast.walk(node) if isinstance(one, ast.Name))
    return {one.id for one in names if isinstance(one.ctx, ast.Load)}


def _without(statement: ast.stmt, taken: set[str]) -> list[ast.stmt]:
    """An import is split into one for each name."""
    if isinstance(statement, ast.Import):
        parts: list[ast.stmt] = [ast.Import([alias]) for alias in statement.names]
    elif isinstance(statement, ast.ImportFrom):
        parts = [
            ast.ImportFrom(statement.module, [one], statement.level) for one in statement.names
        ]
    else:
        parts = [statement]
    return [part for part in parts if not names_bound_by(part) & taken]


def _needed(offered: list[ast.stmt], body: list[ast.stmt]) -> list[ast.stmt]:
    read: set[str] = set()
    used = list(body)
    while more := set().union(*map(names_read_by, used)) - read:
        read |= more
        used += [one for one in offered if names_bound_by(one) & more]
    return [one for one in offered if one in used]


def _with_comments(program: Program, old: list[LogicalLine], texts: list[str]) -> list[str]:
    """Comments among the replaced lines, and one at the end of the last, are the author's."""
    if not old:
        return texts
    covered = {at for line in old for at in range(line.first, line.last + 1)}
    between = [at for at in range(old[0].first, old[-1].last) if at not in covered]
    kept = [program.lines[at - 1] for at in between if program.lines[at - 1].strip()]
    ending = program.lines[old[-1].last - 1][old[-1].tokens[-1].end[1] :]
    if texts and "#" in ending and "#" not in texts[-1]:
        texts[-1] += ending
    return kept + texts
