"""What one compile error says about programs that have not been compiled.

An error follows from something on its line and from how the names in it are declared. Any program
with both will fail too, so it need not cost an attempt.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from ....compiler.diagnostics import Kind, ParsedDiagnostic, parse
from ....schemas import Diagnostic
from ....syntax import code_tokens
from ..lines.scopes import names_in, shapes_of, visible_lines
from ..lines.sketch import Sketch, identity
from ..lines.spacing import Tokens
from .pools import Conflict, Texts

_REDECLARED = (Kind.REDECLARED, Kind.CONFLICTING_DECLARATION)
_BAD_MEMBER = (Kind.NOT_A_STRUCT, Kind.NO_MEMBER)
_INTEGER = re.compile(r"(?:long |unsigned )*int")
_DEFINES_TYPES = ("struct", "class", "union", "enum", "typedef", "using", "template", "#")
_Condition = tuple[int, Callable[[str], bool]]


class Foreseen(NamedTuple):
    """The error that the compiler would give, and the programs that share it."""

    error: Diagnostic
    conflict: Conflict


class _NameError(NamedTuple):
    """A mistake with `name`, whose column in a line `find` gives.

    It is one while the name is declared as `shapes` says, and `types` are the lines that define
    types. With no `shapes`, the mistake is to declare the name twice.
    """

    name: str
    find: Callable[[str], int | None]
    shapes: tuple[Tokens, ...] | None
    message: str
    types: tuple[tuple[int, str], ...]


class KnownErrors:
    """The errors seen in one sketch's attempts, used to predict later ones without compiling."""

    def __init__(self, sketch: Sketch) -> None:
        self._sketch = sketch
        self._name_errors: list[_NameError] = []

    def learn(self, texts: Texts, error: Diagnostic) -> Conflict | None:
        """The programs that have the same error on the same line, as far as can be told."""
        line = self._sketch.line_of(error)
        if line is None:
            return None
        following = code_tokens(texts[line][self._sketch.column_of(error, line) :])
        error = parse(error, "cpp", following[0].text if following else None)
        if _is_of_whole_program(error):
            return None
        mistake = self._name_error(texts, line, error)
        if mistake and (foreseen := self._apply(mistake, texts, line)):
            self._name_errors.append(mistake)
            return foreseen.conflict
        return list(self._same_line(texts, line, error))

    def foresee(self, texts: Texts) -> Foreseen | None:
        """The first line of `texts` that repeats a mistake with a name."""
        found = (
            self._apply(one, texts, at) for at in range(len(texts)) for one in self._name_errors
        )
        return next(filter(None, found), None)

    def _name_error(self, texts: Texts, line: int, error: ParsedDiagnostic) -> _NameError | None:
        column, names = self._sketch.column_of(error, line), names_in(texts[line])
        build = partial(_NameError, message=error.message, types=tuple(self._types(texts, line)))
        if error.kind is Kind.UNDECLARED:
            name = error.arguments["name"]
            return build(name, partial(_use, name, ()), ())
        for one in names.declared if _redeclares_variable(error) else ():
            if one.column == column:
                return build(one.name, partial(_declaration, one.name), None)
        for use in names.used if _is_bad_step(error) else ():
            if column in (columns := [at for _, at in use.steps]):
                steps = tuple(step for step, _ in use.steps[: columns.index(column) + 1])
                shapes = self._shapes(use.name, texts, line)
                return build(use.name, partial(_use, use.name, steps), shapes)
        return None

    def _apply(self, mistake: _NameError, texts: Texts, line: int) -> Foreseen | None:
        name, find, shapes, message, types = mistake
        if (column := find(texts[line])) is None or tuple(self._types(texts, line)) != types:
            return None
        if shapes is None:
            causes = [
                (at, _finds(find)) for at in self._siblings(texts, line) if _finds(find)(texts[at])
            ]
            if not causes:
                return None
        elif shapes == self._shapes(name, texts, line):
            causes = list(self._same_declarations(name, texts, line))
        else:
            return None
        conflict = [(line, _finds(find)), *causes, *(_same(identity, at, texts) for at, _ in types)]
        return Foreseen(self._sketch.error_at(line, column, message), conflict)

    def _same_line(self, texts: Texts, line: int, error: ParsedDiagnostic) -> Iterator[_Condition]:
        visible = visible_lines(line, self._sketch.indents, texts)
        fixed = [line, *(at for at, _ in self._types(texts, line))]
        if _is_of_structure(error):
            fixed += range(line)
        if "return" in identity(texts[line]):
            fixed += [at for at in visible if visible[at] and not self._sketch.indents[at]]
        if not _is_closed(texts[line]):
            fixed += range(line + 1, len(texts))[:1]
        above = line - 1
        while above >= 0 and not _is_closed(texts[above]):
            fixed.append(above)
            above -= 1
        yield from (_same(identity, at, texts) for at in fixed)
        if above >= 0:
            yield above, _is_closed
        names = names_in(texts[line])
        mentioned = [use.name for use in names.used] + [one.name for one in names.declared]
        for name in dict.fromkeys(mentioned):
            yield from self._same_declarations(name, texts, line)

    def _same_declarations(self, name: str, texts: Texts, line: int) -> Iterator[_Condition]:
        for at, encloses in visible_lines(line, self._sketch.indents, texts).items():
            yield _same(partial(shapes_of, name, encloses=encloses), at, texts)

    def _shapes(self, name: str, texts: Texts, line: int) -> tuple[Tokens, ...]:
        visible = visible_lines(line, self._sketch.indents, texts).items()
        return tuple(
            one for at, encloses in visible for one in shapes_of(name, texts[at], encloses)
        )

    def _siblings(self, texts: Texts, line: int) -> list[int]:
        indents = self._sketch.indents
        return [at for at in visible_lines(line, indents, texts) if indents[at] == indents[line]]

    def _types(self, texts: Texts, line: int) -> Iterator[tuple[int, str]]:
        """The lines above that define types and macros, which can change what any name means."""
        depth = None
        for at, (indent, text) in enumerate(zip(self._sketch.indents, texts[:line], strict=False)):
            if depth is None or indent < depth or (indent == depth and text[:1] != "}"):
                depth = indent if "".join(identity(text)[:1]) in _DEFINES_TYPES else None
            if depth is not None:
                yield at, text


def _use(name: str, steps: Tokens, text: str) -> int | None:
    for use in names_in(text).used:
        taken = use.steps[: len(steps)]
        if use.name == name and tuple(step for step, _ in taken) == steps:
            return taken[-1][1] if taken else use.column
    return None


def _declaration(name: str, text: str) -> int | None:
    declared = (one for one in names_in(text).declared if one.name == name and one.lasts)
    return next((one.column for one in declared), None)


def _finds(find: Callable[[str], int | None]) -> Callable[[str], bool]:
    return lambda text: find(text) is not None


def _same(aspect: Callable[[str], object], line: int, texts: Texts) -> _Condition:
    now = aspect(texts[line])
    return line, lambda text: aspect(text) == now


def _is_closed(text: str) -> bool:
    return text.endswith((";", "{", "}"))


def _is_of_whole_program(error: ParsedDiagnostic) -> bool:
    of_labels = (Kind.BAD_LABEL, Kind.UNDEFINED_REFERENCE)
    return error.is_at_end_of_input or error.kind in of_labels


def _is_of_structure(error: ParsedDiagnostic) -> bool:
    """Such an error can come from any line above."""
    is_misplaced = error.kind in (Kind.MISPLACED_STATEMENT, Kind.JUMP_PAST_INITIALIZATION)
    return is_misplaced or "else" in error.quoted or error.arguments.get("expected") == "while"


def _redeclares_variable(error: ParsedDiagnostic) -> bool:
    return error.kind in _REDECLARED and "(" not in error.arguments["declared"]


def _is_bad_step(error: ParsedDiagnostic) -> bool:
    """A subscript or a member that the name's type does not have."""
    is_by_integer = _INTEGER.fullmatch(error.arguments.get("index", ""))
    return error.kind in _BAD_MEMBER or bool(is_by_integer)
