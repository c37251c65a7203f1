"""A name that is declared, but not where it is used."""

from collections.abc import Iterator

from ...compiler.kinds import Kind
from ...syntax.words import BASIC_TYPES, TAGS
from ..site import Candidate, Site
from .names import unknown_name
from .spans import Span, class_bodies, function_around, members, top_level, written

_TYPES = BASIC_TYPES | {"string", "size_t", "ll", "LL"}


def widen_scope(site: Site) -> Iterator[Candidate]:
    """A variable of a loop or a branch is read after it. Its declaration moves above them."""
    name, function = site.text(site.at), function_around(site, site.at)
    if site.kind is not Kind.UNDECLARED or site.arguments["name"] != name or not function:
        return
    block = site.enclosing_blocks(site.at)[-1]
    earlier = [at for at in site.places(name) if block < at < site.at]
    declared = [at for at in earlier if site.text(at - 1) in _TYPES and site.text(at + 1) in "=;"]
    if not declared or site.text(site.at + 1) == "=":
        return
    statement = _outer_statement(site, block, declared[-1])
    texts, kinds = {}, set()
    for at in (at for at in declared if at > statement):
        first = at - 1
        while site.text(first - 1) in _TYPES:
            first -= 1
        kinds.add(written(site, Span(first, at - 1)))
        end = site.tokens[at].start if site.text(at + 1) == "=" else site.tokens[at + 1].end
        texts[site.tokens[first].start, end] = ""
    if len(kinds) == 1:
        above = site.line_above(statement, f"{kinds.pop()} {name};", 0)
        # A loop's counter is also used by mistake, in place of a later loop's.
        is_counter = site.text(statement) == "for" and site.text(statement + 3) == name
        is_in_loop = "for" in map(site.text, site.nearby())
        change = site.rewrite(above.texts | texts, 0.5 * is_counter)
        yield change._replace(is_cure=not is_in_loop)


def _outer_statement(site: Site, block: int, inner: int) -> int:
    """The start of the statement in `block` that holds `inner`, with all its branches."""
    start = block + 1
    for at in top_level(site, block + 1, inner):
        if site.text(at) in (";", "}") and site.text(at + 1) != "else":
            start = at + 1
    return start


def qualify_name(site: Site) -> Iterator[Candidate]:
    """A class's own type, outside the class."""
    if site.language != "cpp" or unknown_name(site) != (name := site.text(site.at)):
        return
    for owner, body in class_bodies(site).items():
        places = (at for at in members(site, body) if site.text(at) == name)
        is_own = any(site.text(at - 1) in (*TAGS, "using") for at in places)
        if is_own and site.at > site.partners[body]:
            yield site.cure(site.prepend(site.at, f"{owner}::", 0))


def mend_scope_mark(site: Site) -> Iterator[Candidate]:
    """`Maths.twice(2)`, `std:max` and `ios::base`."""
    owners = {"std", *class_bodies(site)} if site.language == "cpp" else set()
    for index in range(site.at - 2, site.at + 2) if owners else ():
        is_between = site.text(index - 1) in owners and site.is_a(index + 1, "word")
        if is_between and site.text(index) in (".", ":") and site.text(index - 2) not in TAGS:
            yield site.cure(site.replace({index: "::"}, 0))
        if site.text(index) == "::" and site.text(index - 1) + site.text(index + 1) == "iosbase":
            yield site.cure(site.replace({index: "_"}, 0))


def type_loop_variable(site: Site) -> Iterator[Candidate]:
    """`for (x : v)`."""
    for index in site.nearby() if site.language == "cpp" else ():
        if site.text(index) == "for" and site.text(index + 3) == ":":
            yield site.cure(site.prepend(index + 2, "auto ", 0))


def tag_struct(site: Site) -> Iterator[Candidate]:
    """`typedef struct { Node *next; } Node;`."""
    name, blocks = site.text(site.at), site.enclosing_blocks(site.at)
    if site.kind is Kind.UNKNOWN_TYPE and blocks and site.text(blocks[-1] - 1) == "struct":
        closer = site.partners.get(blocks[-1], site.at)
        if site.text(closer + 1) == name:
            uses = [at for at in site.places(name) if blocks[-1] < at < closer]
            texts = {blocks[-1] - 1: f"struct {name}"} | dict.fromkeys(uses, f"struct {name}")
            yield site.cure(site.replace(texts, 0))


RULES = (widen_scope, qualify_name, mend_scope_mark, type_loop_variable, tag_struct)
