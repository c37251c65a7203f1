"""A function with all its calls, for the changes to its parameters."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from ....files.edits import Edit
from ....project.entities import Entity, Use
from ....project.symbols import Declared
from ....syntax import Source
from ....syntax.symbols import Function, Parameter, Symbol
from ....syntax.words import BASIC_TYPES, C_LIBRARY_TYPES
from .callers import uses_of_parameter
from .editing import indent_at, line_end, without_item
from .leaving import InterfaceChange

Sort = Literal["pointer", "reference", "number", "other"]
_NUMBERS = (BASIC_TYPES | C_LIBRARY_TYPES | {"const"}) - {"void", "FILE", "va_list"}
WRONG_COUNT = r"too (few|many) arguments|no matching (member )?function"
WRONG_TYPE = (
    r"incompatible|makes (pointer|integer) from|conver|no matching|invalid initialization"
    r"|not (bind|initialize)"
)


@dataclass(frozen=True)
class Calls:
    """`functions` are the prototypes and the one `definition`. Each call has every argument."""

    functions: Sequence[Declared[Function]]
    definition: Declared[Function]
    arguments: Mapping[Use, Sequence[range]]

    @property
    def parameters(self) -> Sequence[Parameter]:
        return self.definition.symbol.parameter_list

    def passed(self, number: int) -> dict[Use, list[str]]:
        """The tokens of each call's argument."""
        return {use: words(use.source, own[number]) for use, own in self.arguments.items()}

    def in_body(self, number: int) -> list[int]:
        return uses_of_parameter(self.definition, number)

    def without_parameter(self, number: int) -> Iterator[Edit]:
        for one in self.functions:
            edit = without_item(one, [part.span for part in one.symbol.parameter_list], number)
            is_last = len(self.parameters) == 1 and one.source.language == "c"
            yield edit._replace(text="void") if is_last else edit

    def with_first_statement(self, text: str) -> Edit | None:
        """None if the body is on one line, or has initialisers."""
        source, function = self.definition.source, self.definition.symbol
        brace, first = source.tokens[function.body.start : function.body.start + 2]
        if brace.line == first.line or ":" in words(
            source, range(function.parameters.stop, function.body.start)
        ):
            return None
        at = line_end(source.code, brace.start)
        return Edit(at, at, f"{indent_at(source.code, first.start)}{text}\n", self.definition.path)


class ParameterChange(InterfaceChange):
    def fits(self, found: Declared[Symbol]) -> bool:
        return isinstance(found.symbol, Function) and not found.symbol.template


def calls_of(entity: Entity) -> Calls | None:
    """None if it is overloaded, is passed as a pointer, or has optional arguments."""
    functions = entity.functions
    definitions = [one for one in functions if one.symbol.body]
    arguments = {use: use.arguments or [] for use in entity.uses}
    if len(definitions) != 1 or any(use.arguments is None for use in arguments):
        return None
    counts = {len(one.symbol.parameter_list) for one in functions}.union(
        map(len, arguments.values())
    )
    is_plain = not any(
        part.default or "..." in words(one.source, part.span)
        for one in functions
        for part in one.symbol.parameter_list
    )
    # An old-style definition lists only names.
    is_plain &= all(len(part.span) > 1 for part in definitions[0].symbol.parameter_list)
    return Calls(functions, definitions[0], arguments) if len(counts) == 1 and is_plain else None


def words(source: Source, tokens: range) -> list[str]:
    return [source.text(at) for at in tokens]


def type_span(parameter: Parameter) -> range:
    """All that stands before its name."""
    span = parameter.span
    stop = parameter.default.start - 1 if parameter.default else span.stop
    return range(span.start, stop if parameter.index is None else parameter.index)


def sort_of(source: Source, parameter: Parameter) -> Sort:
    """A typedef of the project's is `other`, and so is a pointer to a function."""
    written = words(source, type_span(parameter))
    if not written or {"(", "["} & set(words(source, parameter.span)):
        return "other"
    if written[-1] in ("*", "&"):
        return "pointer" if written[-1] == "*" else "reference"
    return "number" if _NUMBERS.issuperset(written) else "other"


def usual_constant(arguments: Sequence[Sequence[str]]) -> str | None:
    """The constant that at least half of the calls pass, if few pass anything but a constant."""
    constants = Counter("".join(one) for one in arguments if _is_constant(one))
    value, count = next(iter(constants.most_common(1)), (None, 0))
    return (
        value
        if 2 * count >= len(arguments) and 4 * constants.total() >= 3 * len(arguments)
        else None
    )


def _is_constant(argument: Sequence[str]) -> bool:
    word = argument[-1]
    is_named = word in ("true", "false", "nullptr") or (word.isupper() and len(word) > 2)
    return (
        list(argument[:-1]) in ([], ["-"]) and word[-1] != '"' and (word[0].isdigit() or is_named)
    )


def null_pointer(source: Source) -> str:
    return "nullptr" if "nullptr" in source.code else "NULL"
