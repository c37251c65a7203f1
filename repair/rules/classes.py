"""The standard cures for mistakes in the members of a C++ class."""

import re
from collections.abc import Iterator

from ...compiler.kinds import Kind
from ...judge.careful.words import is_alike
from ..site import Candidate, Site
from .spans import (
    Span,
    arguments,
    calls,
    class_bodies,
    function_around,
    members,
    statement_end,
    statement_start,
    top_level,
    written,
)

_LABELS = ("public", "private", "protected", ":")
_ONLY_INSIDE = ("static", "virtual", "explicit", "friend", "override")


def define_static_member(site: Site) -> Iterator[Candidate]:
    if site.kind is not Kind.UNDEFINED_REFERENCE:
        return
    found = re.fullmatch(r"(\w+)::(\w+)(?:\[abi:\w+\])?", site.arguments["name"])
    if not found or (body := class_bodies(site).get(found[1])) is None:
        return
    closer = site.partners[body]
    for index in top_level(site, body + 1, closer):
        if site.text(index) == "static" and (end := statement_end(site, index)):
            named = [at for at in range(index + 2, end) if site.text(at) == found[2]]
            if named and site.text(closer + 1) == ";":
                kind = written(site, Span(index + 1, named[0] - 1))
                rest = site.code[site.tokens[named[0]].start : site.tokens[end].start]
                definition = f"{kind} {found[1]}::{rest.partition('=')[0].rstrip()};"
                yield site.cure(site.append(closer + 1, f"\n\n{definition}", 0))


def initialize_in_class(site: Site) -> Iterator[Candidate]:
    """`static const double eps = 1e-6;` and `static int count = 0;`."""
    if site.kind in (Kind.NEEDS_CONSTEXPR, Kind.STATIC_INITIALIZED_IN_CLASS):
        head = range(statement_start(site, site.at), site.at)
        for index in head:
            if site.text(index) == "const" and site.kind is Kind.NEEDS_CONSTEXPR:
                yield site.cure(site.replace({index: "constexpr"}, 0))
            elif site.text(index) == "static":
                yield site.cure(site.prepend(index, "inline ", 0.2))


def drop_qualification(site: Site) -> Iterator[Candidate]:
    """`int Ruler::length();` inside `Ruler`."""
    if site.kind is Kind.EXTRA_QUALIFICATION:
        owners = class_bodies(site)
        for index in site.nearby():
            if site.text(index) in owners and site.text(index + 1) == "::":
                yield site.cure(site.remove(index, index + 1, 0))


def drop_what_was_declared(site: Site) -> Iterator[Candidate]:
    """A definition repeats a default argument, or a word that belongs inside the class."""
    if site.kind is Kind.ONLY_INSIDE_CLASS:
        for index in site.nearby():
            if site.text(index) in _ONLY_INSIDE:
                yield site.cure(site.remove(index, index, 0))
    elif site.kind is Kind.REPEATED_DEFAULT:
        opener = next((at for at in site.nearby() if at >= site.at and site.text(at) == "("), None)
        defaults = {
            (site.tokens[at - 1].end, site.tokens[last].end): ""
            for first, last in (arguments(site, opener) if opener else ())
            for at in top_level(site, first, last)
            if site.text(at) == "="
        }
        if defaults:
            yield site.cure(site.rewrite(defaults, 0))
    elif site.kind is Kind.CONSTRUCTOR_WITH_TYPE:
        for index in site.nearby():
            if site.text(index) == "void":
                yield site.cure(site.remove(index, index, 0))


def qualify_definition(site: Site) -> Iterator[Candidate]:
    """A method is defined outside its class without the class's name."""
    if site.language != "cpp" or site.kind not in (Kind.UNDECLARED, Kind.UNDEFINED_REFERENCE):
        return
    functions = site.outline.functions
    for method in (one for one in functions if one.is_in_class and not one.body):
        for free in (one for one in functions if one.body and not one.owner):
            if free.name == method.name and free.index > method.index:
                yield site.cure(site.prepend(free.index, f"{method.owner}::", 0))


def make_static(site: Site) -> Iterator[Candidate]:
    """A method that is called without an object, or is passed to `sort`."""
    if site.kind in (Kind.NEEDS_OBJECT, Kind.UNCALLED_METHOD):
        names = {site.text(at) for at in site.nearby()}
        for body in class_bodies(site).values():
            for at in top_level(site, body + 1, site.partners[body]):
                start = statement_start(site, at)
                start += 2 * (site.text(start + 1) == ":")
                is_named = site.text(at) in names and any(
                    site.text(at) in it for it in site.error.quoted
                )
                if is_named and site.text(at + 1) == "(" and start < at:
                    yield site.cure(site.prepend(start, "static ", 0.3))


def construct_plainly(site: Site) -> Iterator[Candidate]:
    """`Timer t();` declares a function, and `Timer t = new Timer();` is Java."""
    if site.language == "cpp" and site.kind in (Kind.NOT_A_STRUCT, Kind.BAD_CONVERSION):
        named = {site.text(at) for at in site.nearby() if site.is_a(at, "word")}
        for index in site.places(*named):
            is_empty = [site.text(index + step) for step in (1, 2, 3)] == ["(", ")", ";"]
            has_type = site.is_a(index - 1, "word") or site.text(index - 1) == ">"
            if is_empty and has_type and site.text(index - 1) not in ("return", "else", "new"):
                yield site.cure(site.remove(index + 1, index + 2, 0))
        for index in site.nearby():
            if site.text(index) == "new" and site.text(index + 1) == site.text(index - 3):
                yield site.cure(site.remove(index, index, 0.5))


def declare_class(site: Site) -> Iterator[Candidate]:
    """A class is named above its definition."""
    name = site.arguments.get("name", "")
    if site.language == "cpp" and class_bodies(site).get(name, 0) > site.at:
        tag = "struct" if re.search(rf"\bstruct\s+{re.escape(name)}\b", site.code) else "class"
        start = statement_start(site, [*site.enclosing_blocks(site.at), site.at][0])
        yield site.cure(site.line_above(start, f"{tag} {name};", 0.2))


def match_declaration(site: Site) -> Iterator[Candidate]:
    """A method's definition lacks its type, or its class lacks its declaration."""
    if site.kind not in (Kind.MISSING_TYPE, Kind.NO_MATCHING_DECLARATION):
        return
    for name in (at for at in calls(site) if site.text(at - 1) == "::"):
        if (body := class_bodies(site).get(site.text(name - 2))) is None:
            continue
        inside = [at for at in members(site, body) if site.text(at) == site.text(name)]
        start, closer = statement_start(site, name), site.partners[name + 1]
        if inside and site.kind is Kind.MISSING_TYPE:
            words = range(statement_start(site, inside[0]), inside[0])
            kind = [at for at in words if site.text(at) not in (*_ONLY_INSIDE, *_LABELS)]
            if kind:
                yield site.cure(
                    site.prepend(start, f"{written(site, Span(kind[0], kind[-1]))} ", 0)
                )
        elif not inside:
            names = [site.text(at - 1) for at in members(site, body) if site.text(at) == "("]
            closer += site.text(closer + 1) == "const"
            kind_text = written(site, Span(start, name - 3)) + " " if start < name - 2 else ""
            line = f"{kind_text}{written(site, Span(name, closer))};"
            change = site.line_above(site.partners[body], line, 0.2, indent=site.indent(body + 1))
            yield change._replace(is_cure=not any(is_alike(site.text(name), it) for it in names))


def construct_by_default(site: Site) -> Iterator[Candidate]:
    """An element of a map or an array needs a default constructor. Other objects get none."""
    is_element = not site.error.is_in_program or "[" in map(site.text, site.nearby())
    if site.kind is Kind.NO_MATCHING_CALL and is_element:
        name = site.arguments.get("name", "")
        if (body := class_bodies(site).get(name)) is not None:
            for at in members(site, body):
                if site.text(at) == name and site.text(at + 1) == "(":
                    first = at - (site.text(at - 1) == "explicit")
                    yield site.cure(site.line_above(first, f"{name}() = default;", 0.3))
                    return


def initialize_member(site: Site) -> Iterator[Candidate]:
    """`vector<int> cells(9);` in a class."""
    if site.enclosing_blocks(site.at)[-1:] and not function_around(site, site.at):
        for name in calls(site)[:1] if site.language == "cpp" else ():
            start = statement_start(site, name)
            start += 2 * (site.text(start + 1) == ":")
            if start < name < site.at and site.text(site.partners[name + 1] + 1) == ";":
                yield site.cure(site.append(name, f" = {written(site, Span(start, name - 1))}", 0))


RULES = (
    *(define_static_member, initialize_in_class, drop_qualification, drop_what_was_declared),
    *(qualify_definition, make_static, construct_plainly, declare_class),
    *(match_declaration, construct_by_default, initialize_member),
)
