"""The standard cures for mistakes in a C++ class or template."""

import re
from collections.abc import Iterator

from ...compiler.kinds import Kind
from ..site import Candidate, Site
from .spans import (
    Span,
    arguments,
    class_bodies,
    parameters_of,
    statement_end,
    statement_start,
    top_level,
    written,
)

_COMPARISONS = ("<", ">", "==", "(")
_ONLY_INSIDE = ("static", "virtual", "explicit", "friend", "override")
_OF_CONST_METHOD = (Kind.DISCARDS_CONST, Kind.NO_MATCHING_OPERATOR, Kind.NO_MATCHING_DECLARATION)


def _declarations(site: Site, name: int) -> list[int]:
    """The `(` of each declaration and definition of the function that is named at `name`."""
    width = 2 if site.text(name) == "operator" else 1
    found = []
    for index in site.places(site.text(name)):
        is_same = width == 1 or site.text(index + 1) == site.text(name + 1)
        before = site.text(index - 1)
        has_type = before in ("&", "*", ">", "::") or site.is_a(index - 1, "word")
        opener = parameters_of(site, index)
        if is_same and opener and has_type and before != "return" and not _is_in_body(site, index):
            found.append(opener)
    return found


def _is_in_body(site: Site, index: int) -> bool:
    return any(site.text(at - 1) in (")", "const") for at in site.enclosing_blocks(index))


def make_method_const(site: Site) -> Iterator[Candidate]:
    """A method that is called on a constant, as the library calls a key's `operator<`."""
    if site.language != "cpp" or (site.error.is_in_program and site.kind not in _OF_CONST_METHOD):
        return
    names = site.noted_tokens()
    if not site.error.is_in_program:
        names += [at for at in site.places("operator") if site.text(at + 1) in _COMPARISONS]
    for name in dict.fromkeys(names):
        openers, texts = _declarations(site, name), {}
        for opener in openers:
            if site.text((closer := site.partners[opener]) + 1) in ("{", ";", "override"):
                texts[closer] = ") const"
        references = _const_references(site, openers)
        for change in (texts, references, texts | references):
            if change:
                yield site.cure(site.replace(change, 0))


def _const_references(site: Site, openers: list[int]) -> dict[int, str]:
    texts = {}
    for first, last in (span for opener in openers for span in arguments(site, opener)):
        words = [site.text(at) for at in range(first, last + 1)]
        if "&" in words and "const" not in words and not any("stream" in it for it in words):
            texts[first] = f"const {words[0]}"
    return texts


def take_const_reference(site: Site) -> Iterator[Candidate]:
    """A temporary or a constant is passed to a reference that the function only reads."""
    if site.kind in (Kind.BAD_CONVERSION, Kind.DISCARDS_CONST, Kind.NO_MATCHING_CALL):
        for noted in site.noted_tokens():
            line = [at for at in site.line_of(noted) if site.is_a(at, "word")]
            name = next((at for at in line if parameters_of(site, at)), None)
            texts = _const_references(site, _declarations(site, name)) if name else {}
            if own := {at: it for at, it in texts.items() if it == texts.get(noted)}:
                yield site.cure(site.replace(own, 0.2))
            if texts:
                yield site.cure(site.replace(texts, 0.5))


def make_public(site: Site) -> Iterator[Candidate]:
    """Only in a class with no `public:`. Another hides its members on purpose."""
    if site.kind is not Kind.INACCESSIBLE:
        return
    owner = re.findall(r"(\w+)(?:<.*>)?::", site.arguments["declared"].partition("(")[0])
    if not owner or (body := class_bodies(site).get(owner[-1])) is None:
        return
    members = list(top_level(site, body + 1, site.partners[body]))
    if any(site.text(at) in ("public", "private") for at in members):
        return
    methods = [statement_start(site, at) for at in members if site.text(at) == "("]
    for cost, first in ((0, methods[0] if methods else body + 1), (0.1, body + 1)):
        yield site.cure(site.line_above(first, "public:", cost, indent=site.indent(body)))


def inherit_publicly(site: Site) -> Iterator[Candidate]:
    """`class B : A`."""
    if site.kind in (Kind.INACCESSIBLE, Kind.INACCESSIBLE_BASE):
        for index in site.places("class"):
            is_private = site.text(index + 3) not in ("public", "protected", "private", "virtual")
            if site.text(index + 2) == ":" and is_private and site.is_a(index + 3, "word"):
                yield site.cure(site.prepend(index + 3, "public ", 0.2))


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
    for owner, body in class_bodies(site).items():
        closer = site.partners[body]
        declared = {
            site.text(at - 1)
            for at in top_level(site, body + 1, closer)
            if site.text(at) == "(" and site.text(site.partners.get(at, at) + 1) in (";", "const")
        }
        for at in top_level(site, closer + 1):
            is_defined = site.text(site.partners.get(at + 1, at) + 1) in ("{", "const")
            if site.text(at) in declared and is_defined and site.text(at - 1) != "::":
                yield site.cure(site.prepend(at, f"{owner}::", 0))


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
                    yield site.prepend(start, "static ", 1)


def name_dependent(site: Site) -> Iterator[Candidate]:
    """What a template must spell out: `typename` before a type, `this->` for a base's member."""
    if site.kind is Kind.NEEDS_TYPENAME and site.is_a(site.at, "word"):
        yield site.cure(site.prepend(site.at, "typename ", 0))
    elif site.kind in (Kind.UNDECLARED, Kind.NO_DEPENDENT_ARGUMENT) and site.places("template"):
        name, blocks = site.text(site.at), site.enclosing_blocks(site.at)
        bodies = class_bodies(site).values()
        members = (at for body in bodies for at in top_level(site, body + 1, site.partners[body]))
        if blocks and name.isidentifier() and any(site.text(at) == name for at in members):
            uses = [at for at in site.line_of(site.at) if site.text(at) == name]
            yield site.cure(site.replace(dict.fromkeys(uses, f"this->{name}"), 0.2))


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


def befriend_operator(site: Site) -> Iterator[Candidate]:
    """`ostream& operator<<(ostream&, const T&)` inside `T`."""
    if site.kind is Kind.OPERATOR_ARITY:
        start = statement_start(site, site.at)
        yield site.cure(site.prepend(start + 2 * (site.text(start + 1) == ":"), "friend ", 0))


def declare_class(site: Site) -> Iterator[Candidate]:
    """A class is named above its definition."""
    name = site.arguments.get("name", "")
    if site.language == "cpp" and class_bodies(site).get(name, 0) > site.at:
        tag = "struct" if re.search(rf"\bstruct\s+{re.escape(name)}\b", site.code) else "class"
        start = statement_start(site, [*site.enclosing_blocks(site.at), site.at][0])
        yield site.cure(site.line_above(start, f"{tag} {name};", 0.2))


RULES = (
    *(make_method_const, take_const_reference, make_public, inherit_publicly),
    *(define_static_member, initialize_in_class, drop_qualification, drop_what_was_declared),
    *(qualify_definition, make_static, name_dependent, construct_plainly),
    *(befriend_operator, declare_class),
)
