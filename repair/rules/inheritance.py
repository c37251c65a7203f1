"""Access to members, and virtual functions."""

import re
from collections.abc import Iterator

from ...compiler.kinds import Kind
from ..site import Candidate, Site
from .spans import (
    Span,
    class_bodies,
    declarations_of,
    function_around,
    members,
    statement_end,
    statement_start,
    top_level,
    written,
)


def make_public(site: Site) -> Iterator[Candidate]:
    """A `class` with no `public:`. One that has access labels hides its members on purpose."""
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


def grant_access(site: Site) -> Iterator[Candidate]:
    """`protected` for a derived class, `friend` for an operator. Other uses get no access."""
    if site.kind is not Kind.INACCESSIBLE or not (function := function_around(site, site.at)):
        return
    bodies, head = class_bodies(site), statement_start(site, function.opener)
    words = {site.text(at) for at in range(head, function.opener)}
    for noted in site.noted_tokens()[:1]:
        for owner, body in bodies.items():
            if not body < noted < site.partners[body]:
                continue
            heirs = [
                (name, at)
                for name, at in bodies.items()
                if at != body and owner in map(site.text, range(statement_start(site, at), at))
            ]
            if any(name in words or at in site.enclosing_blocks(site.at) for name, at in heirs):
                labels = [at for at in site.places("private") if body < at < noted]
                opening = site.line_above(body + 1, "protected:", 0, indent=site.indent(body))
                yield site.cure(site.replace({labels[-1]: "protected"}, 0) if labels else opening)
            elif "operator" in words and len(site.enclosing_blocks(function.opener)) == 0:
                declared = written(site, Span(head, function.body.first - 1))
                yield site.cure(site.line_above(body + 1, f"friend {declared};", 0))


def befriend_operator(site: Site) -> Iterator[Candidate]:
    """`ostream& operator<<(ostream&, const T&)` inside `T`."""
    if site.kind is Kind.OPERATOR_ARITY:
        start = statement_start(site, site.at)
        yield site.cure(site.prepend(start + 2 * (site.text(start + 1) == ":"), "friend ", 0))


def override_as_meant(site: Site) -> Iterator[Candidate]:
    """The base's function is not virtual, or is `const` where the derived class's is not."""
    if site.kind not in (Kind.NOT_OVERRIDING, Kind.ABSTRACT_CLASS):
        return
    places = [site.at] if site.kind is Kind.NOT_OVERRIDING else site.noted_tokens()
    for place in (at for at in places if at < len(site.tokens)):
        names = [at for at in site.line_of(place) if site.text(at + 1) == "(" and at <= place]
        openers = declarations_of(site, names[-1]) if names else []
        closers = [site.partners[at] for at in openers]
        plain = [at for at in closers if site.text(at + 1) != "const"]
        if plain and closers[0] not in plain:
            yield site.cure(site.replace(dict.fromkeys(plain, ") const"), 0))
        if len(openers) > 1 and site.text(start := _member_start(site, openers[0])) != "virtual":
            yield site.cure(site.prepend(start, "virtual ", 0.1))


def _member_start(site: Site, index: int) -> int:
    start = statement_start(site, index)
    return start + 2 * (site.text(start + 1) == ":")


def make_polymorphic(site: Site) -> Iterator[Candidate]:
    """`dynamic_cast` needs a virtual function, and a destructor is the usual one."""
    for name, body in class_bodies(site).items() if site.kind is Kind.NOT_POLYMORPHIC else ():
        if any(re.search(rf"\b{re.escape(name)}\b", one) for one in site.error.quoted[:3]):
            inside = list(members(site, body))
            for at in (at for at in inside if site.text(at) == "~"):
                yield site.cure(site.prepend(at, "virtual ", 0))
            label = next((at for at in inside if site.text(at) == "public"), body - 1)
            yield site.cure(site.line_above(label + 2, f"virtual ~{name}() = default;", 0.1))


def define_special(site: Site) -> Iterator[Candidate]:
    """A destructor, a plain constructor or a base's virtual function that is only declared."""
    symbol = site.arguments["name"] if site.kind is Kind.UNDEFINED_REFERENCE else ""
    for name, body in class_bodies(site).items():
        if not re.search(rf"(^| for ){re.escape(name)}(::|$)", symbol):
            continue
        for at in (
            at for at in members(site, body) if site.text(at) == "(" and at in site.partners
        ):
            end, function = statement_end(site, at), site.text(at - 1)
            after = [site.text(one) for one in range(site.partners[at] + 1, end or 0)]
            mark = "~?" if function == name else ""
            if after not in ([], ["const"]) or not end:
                continue
            if re.search(rf"\b{re.escape(name)}\s*::\s*{mark}{re.escape(function)}\b", site.code):
                continue
            if function == name and site.text(at + 1) == ")":
                is_destructor = site.text(at - 2) == "~"
                yield site.append(end - 1, " = default", 0)._replace(is_cure=is_destructor)
            elif site.text(_member_start(site, at)) == "virtual":
                yield site.cure(site.append(end - 1, " = 0", 0))


RULES = (
    *(make_public, inherit_publicly, grant_access, befriend_operator),
    *(override_as_meant, make_polymorphic, define_special),
)
