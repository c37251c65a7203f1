"""A brace too few or too many. The compiler notices late, so the indentation says where."""

from collections.abc import Iterator
from itertools import accumulate, islice

from ...compiler.kinds import Kind
from ...files.edits import Edit
from ...syntax.words import BASIC_TYPES
from ..oddities import reused_counters
from ..site import Candidate, Site

_MOST_PLACES = 6
_AFTER_SURPLUS_BRACE = (
    *(Kind.EXPECTED, Kind.ELSE_WITHOUT_IF),
    *(Kind.CONFLICTING_TYPES, Kind.CONFLICTING_DECLARATION),
)


def _surplus(site: Site) -> int:
    return sum((token.text == "{") - (token.text == "}") for token in site.tokens)


def _depth(site: Site, index: int) -> int:
    return len(site.indent(index).expandtabs(4))


def close_block(site: Site) -> Iterator[Candidate]:
    if (missing := _surplus(site)) <= 0:
        return
    for index in _where_indentation_closes(site)[:_MOST_PLACES]:
        yield _close_before(site, index, 0.3)
    for index in _function_starts(site)[:_MOST_PLACES]:
        yield _close_before(site, index, 0.6)
    for index in islice(reused_counters(site.cursor), _MOST_PLACES):
        yield _close_before(site, index, 0.7)
    if site.text(site.at) == "else":
        yield _close_before(site, site.at, 0.7)
    if site.error.is_at_end_of_input:
        last = len(site.tokens) - 1
        returns = [index for index in range(max(last - 5, 1), last) if site.text(index) == "return"]
        for index in returns if site.text(last) == "}" else ():
            yield _close_before(site, index, 1.5)
        end = site.code.index("\n", site.tokens[last].end - 1)
        yield Candidate(Edit(end, end, "\n}" * missing), 0.8 if site.text(last) != "}" else 1.3)


def _close_before(site: Site, index: int, cost: float) -> Candidate:
    if not site.starts_line(index):
        return site.prepend(index, "} ", cost)
    blocks = site.enclosing_blocks(index)
    end = site.code.index("\n", site.tokens[index - 1].end)
    return Candidate(Edit(end, end, f"\n{site.indent(blocks[-1]) if blocks else ''}}}"), cost)


def _where_indentation_closes(site: Site) -> list[int]:
    """The first lines that stand no deeper than the `{` before them, and are not its `}`."""
    places: list[int] = []
    opened: list[int] = []
    for index, token in enumerate(site.tokens):
        if opened and site.starts_line(index) and not token.in_directive:
            depth, outer = _depth(site, index), _depth(site, opened[-1])
            is_indented = _depth(site, opened[-1] + 1) > outer
            if is_indented and (depth < outer or (depth == outer and token.text != "}")):
                places.append(index)
                opened.pop()
        if token.text == "{":
            opened.append(index)
        elif token.text == "}" and opened:
            opened.pop()
    return places


def _function_starts(site: Site) -> list[int]:
    """Where a function is defined inside another, which gcc allows and no beginner means."""
    depths = list(accumulate((t.text == "{") - (t.text == "}") for t in site.tokens))
    return [
        index
        for index in range(1, len(site.tokens))
        if site.text(index) in BASIC_TYPES
        and site.text(index + 2) == "("
        and site.text(site.partners.get(index + 2, -2) + 1) == "{"
        and depths[index] > 0
    ]


def balance_closing(site: Site) -> Iterator[Candidate]:
    """Drop a `}`, or give back its `{` to a statement that has none."""
    if _surplus(site) >= 0 or site.kind not in _AFTER_SURPLUS_BRACE:
        return
    before = range(min(site.at, len(site.tokens) - 1), -1, -1)
    closers = [index for index in before if site.text(index) == "}"]
    for rank, index in enumerate(closers[:_MOST_PLACES]):
        opener = site.partners.get(index)
        is_aligned = opener is not None and 0 < _depth(site, opener) == _depth(site, index)
        yield site.remove(index, index, 1 + 0.3 * rank + is_aligned)
    heads = [index for index in before if _heads_bare_body(site, index)]
    for rank, index in enumerate(heads[:_MOST_PLACES]):
        yield site.append(index, " {", (0.7 if _has_own_closer(site, index) else 3) + 0.2 * rank)


def _heads_bare_body(site: Site, index: int) -> bool:
    keyword = site.text(site.partners.get(index, 0) - 1) if site.text(index) == ")" else ""
    is_head = keyword in ("if", "for", "while", "switch", "main") or site.text(index) == "else"
    return is_head and site.text(index + 1) not in ("{", ";", "")


def _has_own_closer(site: Site, head: int) -> bool:
    """Whether indented lines follow, and then a `}` level with the head."""
    depth = _depth(site, head)
    for index in range(head + 2, len(site.tokens)):
        if site.starts_line(index) and _depth(site, index) <= depth:
            is_level = site.text(index) == "}" and _depth(site, index) == depth
            return is_level and _depth(site, head + 1) > depth
    return False


def open_function(site: Site) -> Iterator[Candidate]:
    """`int main {`, `int main(); {`, and `int main()` with no `{`."""
    if site.enclosing_blocks(site.at):
        return
    if site.text(site.at - 1) + site.text(site.at) == "main{":
        yield site.append(site.at - 1, "()", 0)
    elif site.text(site.at - 1) + site.text(site.at) == ";{":
        yield site.remove(site.at - 1, site.at - 1, 0)
    elif site.kind in (Kind.EXPECTED, Kind.BAD_PARAMETER):
        for index in range(min(site.at, len(site.tokens)) - 1, -1, -1):
            kind = site.text(site.partners.get(index, 0) - 2)
            if site.text(index) == ")" and kind in BASIC_TYPES:
                if site.text(index + 1) not in ("{", ";"):
                    yield site.append(index, " {", 0.3)
                return


def adopt_else(site: Site) -> Iterator[Candidate]:
    """`if (x); a(); else` and `if (x) a(); b(); else`."""
    if site.text(site.at) != "else" or site.error.is_at_end_of_input:
        return
    for index in range(site.at - 1, max(site.at - 200, 0), -1):
        if site.text(index) == ";" and site.text(index - 1) == "}" and index == site.at - 1:
            yield site.remove(index, index, 0.3)
        if site.text(index) == ")" and site.text(site.partners.get(index, 0) - 1) == "if":
            if site.text(index + 1) == ";":
                yield site.remove(index + 1, index + 1, 0)
            elif site.text(index + 1) != "{" and index < site.at - 1:
                yield site.replace({index: ") {", site.at: "} else"}, 1)
                return


RULES = (close_block, balance_closing, open_function, adopt_else)
