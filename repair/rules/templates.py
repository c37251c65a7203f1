"""What a template or a lambda must spell out."""

import re
from collections.abc import Iterator

from ...compiler.kinds import Kind
from ..site import Candidate, Site
from .rewriting import put, std, with_header
from .spans import (
    Span,
    arguments,
    class_bodies,
    declared_at,
    function_around,
    statement_start,
    top_level,
    written,
)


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


def name_member_template(site: Site) -> Iterator[Candidate]:
    """`b.get<int>()` where the type of `b` is a parameter."""
    for index in site.nearby() if site.places("template") else ():
        is_named = site.text(index - 1) in (".", "->") and site.text(index + 1) == "<"
        if is_named and 0 <= site.at - index <= 4 and site.kind in (Kind.EXPECTED, Kind.OTHER):
            yield site.cure(site.prepend(index, "template ", 0))


def define_for_template(site: Site) -> Iterator[Candidate]:
    """`int Box::count()` where `Box` is a template."""
    bodies = class_bodies(site)
    for index in site.nearby() if not site.enclosing_blocks(site.at) else ():
        if (body := bodies.get(site.text(index))) is None or body > index:
            continue
        head = statement_start(site, body)
        found = re.match(r"template\s*<([^<>]*)>", written(site, Span(head, body)))
        if not found or site.text(index + 1) not in ("::", "<"):
            continue
        start, texts = statement_start(site, index), {}
        if site.text(index + 1) == "::":
            names = site.comma.join(re.findall(r"(\w+)\s*(?:=[^,]*)?(?:,|$)", found[1]))
            texts[index] = f"{site.text(index)}<{names}>"
        if site.text(start) != "template":
            texts[start] = f"{found[0]}\n{texts.get(start, site.text(start))}"
        if texts:
            yield site.cure(site.replace(texts, 0))


def end_recursion(site: Site) -> Iterator[Candidate]:
    """`if (sizeof...(rest))` guards a call that has to compile all the same."""
    function = function_around(site, site.at) if site.kind is Kind.NO_MATCHING_CALL else None
    for index in function.body.indexes if function else ():
        if [site.text(index + step) for step in range(4)] == ["if", "(", "sizeof", "..."]:
            yield site.cure(site.append(index, " constexpr", 0))


def close_arguments(site: Site) -> Iterator[Candidate]:
    """`vector<vector<int> grid;`."""
    if site.language == "cpp" and site.kind in (Kind.OTHER, Kind.EXPECTED):
        line = [at for at in site.nearby() if at < site.at]
        text = "".join(map(site.text, line))
        if line and text.count("<") == text.count(">") + 1 and site.is_a(site.at, "word"):
            yield site.append(site.at - 1, ">", 0)


def capture(site: Site) -> Iterator[Candidate]:
    if site.kind is Kind.NOT_CAPTURED:
        for body in reversed(site.enclosing_blocks(site.at)):
            head = range(statement_start(site, body), body)
            for index in head:
                if site.text(index) == "[" and site.text(index + 2) in ("(", "{"):
                    yield site.cure(site.append(index, "&", 0))


def type_recursive_lambda(site: Site) -> Iterator[Candidate]:
    """`auto f = [&](int n) { f(n - 1); };`."""
    if site.kind is not Kind.USED_BEFORE_DEDUCTION or not site.is_a(site.at, "word"):
        return
    name = declared_at(site, site.at)
    opener = site.partners.get(name + 2, name) + 1
    if site.text(name - 1) != "auto" or site.text(opener) != "(" or opener not in site.partners:
        return
    closer = site.partners[opener]
    body = next((at for at in site.places("{") if at > closer), closer)
    has_type = site.text(closer + 1) == "->"
    returns = (at for at in site.places("return") if body < at < site.partners.get(body, body))
    if has_type or all(site.text(at + 1) == ";" for at in returns):
        result = written(site, Span(closer + 2, body - 1)) if has_type else "void"
        taken = (written(site, Span(first, last - 1)) for first, last in arguments(site, opener))
        kind = f"{std(site)}function<{result}({site.comma.join(taken)})>"
        yield with_header(site, put(site, Span(name - 1, name - 1), kind, 0), "function")


RULES = (
    *(name_dependent, name_member_template, define_for_template, end_recursion),
    *(close_arguments, capture, type_recursive_lambda),
)
