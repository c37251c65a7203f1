"""One thing that is wrong with a build, with all that a cure may ask about it."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

from ...compiler.columns import error_offset
from ...compiler.kinds import Kind
from ...files.edits import Edit
from ...project.codebase import Step
from ...project.entities import Use
from ...project.symbols import Declared
from ...schemas import Diagnostic
from ...syntax import Source
from ...syntax.reader import Node
from ...syntax.symbols import Function, Symbol
from ..linking import bare_name
from .draft import Draft
from .history import History
from .links import LinkProblem
from .messages import Message

_S = TypeVar("_S", bound=Symbol)
_UNKNOWN = (
    *(Kind.UNDECLARED, Kind.UNDECLARED_SCOPE, Kind.UNDECLARED_FUNCTION, Kind.UNKNOWN_TYPE),
    *(Kind.NOT_IN_NAMESPACE, Kind.NO_MEMBER),
)
_OTHER_UNKNOWN = (
    r"(?:no (?:template|type|member) named|undeclared (?:library )?function"
    r"|declaring library function|there are no arguments to"
    r"|has no (?:non-static data )?member named"
    r"|does not have any field named|unknown field) '(\w+)'"
    r"|'(?:[\w:]+::)?(\w+)' (?:does not name a|in '.*' does not name a|is not a template"
    r"|was not declared)"
)


class Rivals(NamedTuple):
    """Readings of which none is preferred. One is taken only if no other compiles."""

    proposals: Sequence[Sequence[Edit]]


# A cure yields lists of edits, the likeliest first.
Proposals = Iterator[Sequence[Edit] | Rivals]


class Fault:
    """An error of one compile. It is at the token `at` of the file `path`.

    An error inside a system header is placed where the project's code led to it.
    """

    def __init__(
        self,
        draft: Draft,
        history: History,
        step: Step,
        message: Message,
        errors: Sequence[Message],
        system_folders: Sequence[str] = (),
    ) -> None:
        self.draft, self.history, self.step = draft, history, step
        self.message, self.errors = message, errors
        self.system_folders = system_folders
        self.says, self.kind = message.says, message.parsed.kind
        self.flag = (message.parsed.flag or "").rstrip("=")
        self.is_cpp = step.language == "cpp"
        inside = (one for one in (message, *message.notes) if one.path in draft.files and one.line)
        place = next(inside, None)
        self.path = place.path if place else step.source
        self.offset = self.offset_of(place) if place else 0

    @cached_property
    def source(self) -> Source:
        return self.draft.source(self.path)

    @cached_property
    def at(self) -> int:
        return _token_at(self.source, self.offset)

    def text(self, at: int) -> str:
        return self.source.text(at)

    def offset_of(self, message: Message) -> int:
        return error_offset(self.draft.files[message.path], message.parsed)

    def alike(self) -> list["Fault"]:
        """It, and the compile's other errors of its kind that the project's own code has."""
        sort = self.kind, self.flag, re.sub(r"['‘].*", "", self.message.text)
        found = (
            Fault(self.draft, self.history, self.step, one, self.errors) for one in self.errors
        )
        return [
            one
            for one in found
            if (one.kind, one.flag, re.sub(r"['‘].*", "", one.message.text)) == sort
            if one.path in self.draft.own
        ]

    def noted(self, pattern: str) -> Iterator[Use]:
        """The tokens of the project at which the notes that match point."""
        for note in self.message.notes:
            if note.path in self.draft.files and note.line and note.says(pattern):
                source = self.draft.source(note.path)
                yield Use(note.path, source, _token_at(source, self.offset_of(note)))

    def note(self, pattern: str) -> re.Match[str] | None:
        return next(filter(None, (one.says(pattern) for one in self.message.notes)), None)

    def hinted(self) -> Iterator[list[Edit]]:
        """The fix-it hints of the error, and then those of each of its notes."""
        for message in (self.message, *self.message.notes):
            if message.hints and all(path in self.draft.files for path, _ in message.hints):
                yield [
                    Edit(
                        self._offset(path, *one[:2]), self._offset(path, *one[2:4]), one.text, path
                    )
                    for path, one in message.hints
                ]

    def _offset(self, path: str, line: int, column: int) -> int:
        return error_offset(self.draft.files[path], Diagnostic(line, column, ""))

    @cached_property
    def unknown(self) -> str | None:
        """The name that the compiler does not know."""
        if self.kind in _UNKNOWN and (name := self.message.parsed.arguments.get("name")):
            return name
        found = self.says(_OTHER_UNKNOWN)
        return found[1] or found[2] if found else None

    def near(self, *words: str) -> int | None:
        """The token with one of these texts that is nearest to the error, within a few lines."""
        tokens = self.source.tokens
        line = self.source.code.count("\n", 0, self.offset) + 1
        close = (at for at in self.source.where(*words) if abs(tokens[at].line - line) <= 2)
        return min(close, key=lambda at: (tokens[at].line != line, abs(at - self.at)), default=None)

    @cached_property
    def name_at(self) -> int | None:
        """The token of the `unknown` name."""
        return self.near(self.unknown) if self.unknown else None

    @cached_property
    def is_member(self) -> bool:
        """Whether the `unknown` name follows `.` or `->`."""
        return self.name_at is not None and self.text(self.name_at - 1) in (".", "->")

    @cached_property
    def function(self) -> Function | None:
        """The one whose head or body has the error."""
        return function_around(self.source, self.at)

    @cached_property
    def statement(self) -> range:
        """The smallest statement or declaration that holds the error."""
        node = node_around(self.source, self.at)
        return range(node.start, node.end)

    def meaning(self, at: int) -> Declared[Symbol] | None:
        """The project's declaration of the name at a token of the error's file."""
        found = self.draft.meanings.of(self.path, at) if self.source.cursor.is_name(at) else ""
        return None if isinstance(found, str) else found

    def visible(self, kind: type[_S], name: str) -> list[Declared[_S]]:
        return self.draft.find(kind, name, self.step)


class LinkFault:
    """`name` is the last part of the symbol's name, and `owner` the part before it."""

    def __init__(self, draft: Draft, history: History, problem: LinkProblem) -> None:
        self.draft, self.history, self.problem = draft, history, problem
        self.symbol, self.is_undefined = problem.symbol, problem.is_undefined
        self.name = bare_name(problem.symbol)
        scopes = re.sub(r"<.*>", "", problem.symbol.partition("(")[0]).split("::")
        self.owner = scopes[-2].rpartition(" ")[2] if len(scopes) > 1 else ""
        # A source that fails to define the symbol may not have been linked at all.
        steps = map(draft.steps.__getitem__, draft.steps if self.is_undefined else problem.sources)
        self.paths = sorted({path for step in steps for path in (step.source, *step.reads)})

    def declared(self, kind: type[_S]) -> list[Declared[_S]]:
        """The symbol's declarations and definitions in the files that were linked."""
        return [
            one
            for one in self.draft.find(kind, self.name)
            if one.path in self.paths
            if self.owner == (one.symbol.owner or one.symbol.namespace.rpartition("::")[2])
        ]


Cure = Callable[[Fault], Proposals]
LinkCure = Callable[[LinkFault], Proposals]


def function_around(source: Source, at: int) -> Function | None:
    around = (
        one
        for one in reversed(source.outline.functions)
        if one.head.start <= at < max(one.body.stop, one.head.stop)
    )
    return next(around, None)


def node_around(source: Source, at: int) -> Node:
    node = source.outline.tree
    while inner := next((one for one in node.children if one.start <= at < one.end), None):
        node = inner
    return node


def _token_at(source: Source, offset: int) -> int:
    at = source.index_at(offset)
    is_inside = at > 0 and source.tokens[at - 1].end > offset
    return at - 1 if is_inside or at == len(source.tokens) else at
