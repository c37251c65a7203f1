"""A declaration that is missing or repeated, and a type where none belongs."""

import re
from collections.abc import Iterator

from ...compiler.kinds import Kind
from ...files.edits import Edit
from ...syntax.words import BASIC_TYPES, TAGS
from ..site import Candidate, Site
from .library import HEADER_OF
from .names import uses
from .spans import STATEMENT_ENDS, definitions_of, statement_start

# `%d` or `%5.2lf`, less the width.
_CONVERSION = re.compile(r"%[\d.]*(l{0,2}[a-z])")
_TYPE_OF_CONVERSION = {
    "f": "float",
    "lf": "double",
    "c": "char",
    "ld": "long",
    "lld": "long long",
    "u": "unsigned",
}
_REPEATS = (Kind.REDECLARED, Kind.REDECLARED_AS_OTHER_KIND)
_CALLED_EARLY = (
    Kind.UNDECLARED,
    Kind.UNDECLARED_FUNCTION,
    Kind.CONFLICTING_TYPES,
    Kind.STATIC_AFTER_USE,
)


def declare_variable(site: Site) -> Iterator[Candidate]:
    """Only a variable that the program gives a value: another would be read uninitialised."""
    name, blocks = site.text(site.at), site.enclosing_blocks(site.at)
    if site.kind is not Kind.UNDECLARED or site.arguments["name"] != name or not blocks:
        return
    places = uses(site, name)
    if not places or any(site.text(index + 1) in ("[", "(", ".", "->") for index in places):
        return
    if not any(_is_set(site, index) for index in places):
        return
    kind = _type_of(site, name, places)
    cost = 1.0 if _is_set(site, site.at) else 3.5
    cost += (len(places) == 1) * 1.5 + (name in HEADER_OF[site.language])
    if site.text(site.at + 1) == "=" and site.text(site.at - 2) == "for":
        yield site.prepend(site.at, f"{kind} ", cost - 0.2)
    block = next((at for at in reversed(blocks) if _holds(site, at, places[-1])), blocks[0])
    if (end := _declaration_end(site, blocks[0], kind)) is not None:
        yield site.append(end - 1, site.comma + name, cost)
    elif site.starts_line(block + 1):
        end = site.code.index("\n", site.tokens[block].end)
        yield Candidate(Edit(end, end, f"\n{site.indent(block + 1)}{kind} {name};"), cost)
    else:
        yield site.prepend(block + 1, f"{kind} {name}; ", cost)


def _holds(site: Site, block: int, index: int) -> bool:
    return site.partners.get(block, index) >= index


def _is_set(site: Site, index: int) -> bool:
    is_address = site.text(index - 1) == "&" and site.text(index - 2) in (",", "(")
    return site.text(index + 1) == "=" or site.text(index - 1) == ">>" or is_address


def _type_of(site: Site, name: str, places: list[int]) -> str:
    """By a format that reads or prints it, its declaration elsewhere, or the value given to it."""
    for index in places:
        if conversion := _conversion_for(site, index):
            return _TYPE_OF_CONVERSION.get(conversion, "int")
    if kind := _declared_type(site, name):
        return kind
    value = places[0] + 2
    while site.text(places[0] + 1) == "=" and site.text(value) not in ("", ",", *STATEMENT_ENDS):
        if site.is_a(value, "number") and "." in site.text(value):
            return "double"
        kind = _declared_type(site, site.text(value))
        if kind and kind != "int":
            return kind
        value += 1
    return "int"


def _conversion_for(site: Site, index: int) -> str | None:
    """The `%` conversion that goes with the argument at `index`."""
    if site.text(index - 1) not in (",", "&") or site.text(index + 1) not in (",", ")"):
        return None
    commas = 0
    while index > 0 and site.text(index) not in ("(", *STATEMENT_ENDS):
        if site.is_a(index, "string"):
            conversions: list[str] = _CONVERSION.findall(site.text(index))
            return conversions[commas - 1] if 0 < commas <= len(conversions) else None
        commas += site.text(index) == ","
        index -= 1
    return None


def _declared_type(site: Site, name: str) -> str | None:
    """The basic type of a variable of this name, in any scope."""
    for variable in site.outline.variables:
        words = [site.text(index) for index in variable.type]
        if variable.name == name and words and BASIC_TYPES.issuperset(words):
            return " ".join(words)
    return None


def _declaration_end(site: Site, body: int, kind: str) -> int | None:
    """The `;` of the function's first declaration of `kind`, if that comes before the error."""
    index, start = body + 1, body + 1
    while index < site.at:
        if site.text(index) == ";":
            if site.text(start) == kind and site.text(start + 1) not in BASIC_TYPES:
                return index
            start = index + 1
        elif site.text(index) in ("(", "{"):
            index = site.partners.get(index, site.at)
            start = index + 1 if site.text(index) == "}" and site.text(index + 1) != ";" else start
        index += 1
    return None


def drop_repeat(site: Site) -> Iterator[Candidate]:
    """`int i, j, i;`, and `int i = 0;` where `i` is declared already."""
    if site.kind not in _REPEATS or not site.is_a(site.at, "word"):
        return
    before, after = site.text(site.at - 1), site.text(site.at + 1)
    if before == "," and after in (",", ";"):
        yield site.remove(site.at - 1, site.at, 0.5)
    elif before in BASIC_TYPES and after == ",":
        yield site.remove(site.at, site.at + 1, 0.5)
    elif before in BASIC_TYPES and after in ("=", ";"):
        yield site.remove(site.at - 1, site.at + (1 if after == ";" else -1), 0.5)


def drop_type(site: Site) -> Iterator[Candidate]:
    """`f(int a)` as a call, and `int a, int b;`."""
    if site.text(site.at) in BASIC_TYPES and site.text(site.at - 1) in ("(", ","):
        kinds = [site.text(index) for index in range(site.nearby().start, site.at)]
        changes_type = site.text(site.at - 1) == "," and site.text(site.at) not in kinds
        yield site.remove(site.at, site.at, 3 if changes_type else 0.7)


def type_parameter(site: Site) -> Iterator[Candidate]:
    """`int f(int a, b)`."""
    is_first = site.text(site.at - 1) in ("(", ",") and site.text(site.at + 1) in (",", ")", "[")
    is_array = (site.arguments.get("expected"), site.arguments.get("before")) == (")", "[")
    if is_first and (is_array or site.kind is Kind.UNKNOWN_TYPE):
        yield site.prepend(site.at, f"{_declared_type(site, site.text(site.at)) or 'int'} ", 1.5)


def name_struct(site: Site) -> Iterator[Candidate]:
    """`node *next;` in C, where only `struct node` is a type."""
    name = site.text(site.at)
    if site.language == "c" and site.is_a(site.at, "word") and name in site.error.quoted:
        for tag in sorted(TAGS):
            if re.search(rf"\b{tag}\s+{re.escape(name)}\b", site.code):
                yield site.cure(site.prepend(site.at, f"{tag} ", 0.3))


def declare_function(site: Site) -> Iterator[Candidate]:
    """A function that is called above its definition needs a prototype above its caller."""
    name = site.arguments["name"] if site.kind in _CALLED_EARLY else ""
    calls = [at for at in site.places(name) if site.text(at + 1) == "("]
    defined = [at for at in definitions_of(site, name) if at + 1 in site.partners]
    if defined and calls[0] < defined[0] and (blocks := site.enclosing_blocks(calls[0])):
        start = site.tokens[statement_start(site, defined[0])].start
        head = site.code[start : site.tokens[site.partners[defined[0] + 1]].end]
        yield site.cure(site.prepend(statement_start(site, blocks[0]), f"{head};\n", 0))


RULES = (declare_variable, drop_repeat, drop_type, type_parameter, name_struct, declare_function)
