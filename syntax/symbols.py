"""The things that a program declares. Every number is the index of a token."""

from dataclasses import dataclass
from typing import Literal

from .declarators import Place

Role = Literal["variable", "function", "type", "enumerator"]


@dataclass(frozen=True, slots=True, eq=False)
class Symbol:
    """A `name`, the token that declares it, and the last token that can see it.

    `owner` is the class that it is a member of, or the class or namespace that qualifies its name.
    `access` is "" outside a class. `namespace` is the one that it stands in, such as `a::b`.
    """

    name: str
    role: Role
    index: int
    scope_end: int
    owner: str
    access: str
    namespace: str

    @property
    def is_in_class(self) -> bool:
        return bool(self.access)


@dataclass(frozen=True, slots=True, eq=False)
class Variable(Symbol):
    """A global, a field, a parameter or a local, as `place` says.

    `static const int n = 0, *p;` has the `specifiers` `static const` and the `type` `int`. The
    `span` of `n` is `n = 0`, and its `value` is `0`. `sort` is one of `sorts.SORTS`.
    """

    specifiers: range
    type: range
    span: range
    value: range
    sort: str
    place: Place
    is_const: bool
    is_alone: bool


@dataclass(frozen=True, slots=True)
class Parameter:
    """`span` is all of `const T &x = T()`. `index` is None if it has no name."""

    span: range
    type: range
    index: int | None
    default: range


@dataclass(frozen=True, slots=True, eq=False)
class Function(Symbol):
    """A definition, or a declaration, whose `body` is empty. Any operator is named `operator`.

    `head` is all that comes before the `{` or the `;`. `result` is the written type, less `const`
    and `*`. `suffix` is the `const override = 0` after the parameters. `parameters` and `body` hold
    their brackets.
    """

    head: range
    template: range
    specifiers: range
    result: range
    parameters: range
    parameter_list: tuple[Parameter, ...]
    suffix: range
    body: range


@dataclass(frozen=True, slots=True, eq=False)
class Record(Symbol):
    """A class, struct, union or enum with a body, which holds its braces.

    One with no name of its own goes by that of its `typedef`, or else by "", at its `keyword`.
    """

    keyword: int
    template: range
    bases: range
    body: range


@dataclass(frozen=True, slots=True, eq=False)
class Enumerator(Symbol):
    """`span` is all of `RED = 1`."""

    enum: Record
    span: range


@dataclass(frozen=True, slots=True, eq=False)
class Alias(Symbol):
    """A `typedef` or a `using`. `meaning` is the type with its `*`, and `statement` has the `;`."""

    meaning: range
    statement: range


@dataclass(frozen=True, slots=True)
class Lambda:
    """Each part holds its brackets."""

    captures: range
    parameters: range
    body: range
