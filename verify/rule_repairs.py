"""The repairs that need no model."""

import ast
import re
from itertools import takewhile

from .analysis.attributes import Attributes
from .analysis.missing_imports import candidate_imports
from .analysis.modules import missing_submodule
from .analysis.names import undefined_names
from .analysis.program import FUNCTIONS, IMPORTS, Program, UnreadableError, first_line, is_docstring
from .patterns import uses_by_name

# The builtins that Python 3 only renamed.
_RENAMED = {
    "xrange": "range",
    "unicode": "str",
    "basestring": "str",
    "unichr": "chr",
    "long": "int",
    "raw_input": "input",
}
_VERSION_TEST = re.compile(r"version|py_?[23]|python_?[23]", re.IGNORECASE)
_HEADING = re.compile(r"#!|#.*coding[:=]")


def apply_rules(program: Program, *, only_broken: bool = False) -> tuple[Program, list[str]]:
    """The program with every repair that has one good reading, and what each was.

    With `only_broken`, what is merely likely to fail is left, since the code may work as it is.
    """
    program, renamed = _rename_builtins(program, only_broken)
    needs: dict[str, ast.expr] = {}
    for uses in _undefined(program, only_broken):
        if len(found := candidate_imports(program, uses)) == 1:
            needs[found[0]] = uses[0]
    for node in program.nodes(ast.Attribute):
        module = missing_submodule(program, node)
        if module and (not only_broken or Attributes(program).judge(node).verdict == "broken"):
            needs.setdefault(f"import {module}", node)
    sites = {statement: import_line_for(program, use) for statement, use in needs.items()}
    placed = {statement: line for statement, line in sites.items() if line}
    lines = list(program.lines)
    for line in sorted(set(placed.values()), reverse=True):
        block = import_block(program, line, [one for one in placed if placed[one] == line])
        lines[line - 1 : line - 1] = block
    try:
        mended = program.with_lines(lines) if placed else program
    except UnreadableError:  # The place is in the middle of a line: `"docstring"; f()`.
        return program, renamed
    return mended, [*renamed, *(f"added `{statement}`" for statement in placed)]


def import_line_for(program: Program, use: ast.expr | ast.stmt) -> int | None:
    """The line before which an import serves `use`, in the outermost block that the code owns."""
    for block in reversed(list(program.ancestors(use))):
        if not isinstance(block, (ast.Module, *FUNCTIONS)):
            continue
        own = [one for one in block.body if program.owns(one)]
        if not own or first_line(own[0]) > use.lineno:
            continue
        opening = list(takewhile(lambda one: is_docstring(one) or isinstance(one, IMPORTS), own))
        opening = [one for one in opening if (one.end_lineno or 0) < use.lineno]
        if opening:
            return (opening[-1].end_lineno or 0) + 1
        return above_comments(program, first_line(own[0]))
    return None


def import_block(program: Program, line: int, statements: list[str]) -> list[str]:
    """The lines to insert before `line`."""
    following = next((one for one in program.lines[line - 1 :] if _is_code(one)), "")
    indent = following[: len(following) - len(following.lstrip())]
    ordered = sorted(statements, key=lambda one: (one.startswith("from"), one))
    joined: dict[str, list[str]] = {}
    for statement in ordered:
        head, _, names = statement.partition(" import ")
        joined.setdefault(head, []).extend([names] if names else [])
    block = [
        f"{head} import {', '.join(names)}" if names else head for head, names in joined.items()
    ]
    is_apart = indent or not program.lines[line - 1].strip()
    gap = 0 if is_apart else 2 if re.match(r"(async |def |class |@)", following) else 1
    return [indent + one for one in block] + [""] * gap


def _is_code(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith("#")


def above_comments(program: Program, line: int) -> int:
    """A comment stays with the statement below it, and `#!` stays first."""
    while line - 1 > program.lines_before:
        above = program.lines[line - 2].strip()
        if not above.startswith("#") or _HEADING.match(above):
            break
        line -= 1
    return line


def _undefined(program: Program, only_broken: bool) -> list[list[ast.Name]]:
    """The uses of each name that needs a repair."""
    likely = [one for one in undefined_names(program) if one.is_likely]
    failing = {one.node for one in likely if one.verdict == "broken" or not only_broken}
    return [uses for _, uses in uses_by_name(likely) if not failing.isdisjoint(uses)]


def _rename_builtins(program: Program, only_broken: bool) -> tuple[Program, list[str]]:
    uses = [
        use
        for uses in _undefined(program, only_broken)
        if uses[0].id in _RENAMED
        and not {uses[0].id, _RENAMED[uses[0].id]} & program.bindings.keys()
        and all(_is_used_as_builtin(program, use) for use in uses)
        for use in uses
    ]
    lines = list(program.lines)
    for use in sorted(uses, key=program.start, reverse=True):
        (line, start), (_, end) = program.start(use), program.end(use)
        lines[line - 1] = lines[line - 1][:start] + _RENAMED[use.id] + lines[line - 1][end:]
    names = dict.fromkeys(f"replaced `{use.id}` with `{_RENAMED[use.id]}`" for use in uses)
    return program.with_lines(lines) if uses else program, list(names)


def _is_used_as_builtin(program: Program, use: ast.Name) -> bool:
    """It is called or tested for, and not on a branch that is meant for Python 2."""
    above = list(program.ancestors(use))
    tests = (ast.unparse(one.test) for one in above if isinstance(one, ast.If | ast.IfExp))
    if any(map(_VERSION_TEST.search, tests)):
        return False
    line, start = program.start(use)
    if not program.lines[line - 1].startswith(use.id, start):  # Misplaced, within an f-string.
        return False
    match above[1] if isinstance(above[0], ast.Tuple) else above[0]:
        case ast.Call(func=ast.Name(id="isinstance")):
            return True
        case ast.Call(func=function):
            return function is use
    return False
