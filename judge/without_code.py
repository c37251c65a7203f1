"""Whether a repair keeps those parts of the known fix for which no code is generated."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from ..compiler import Unit
from ..syntax import code_tokens, spellings
from .declarations import Declarator, declarators, is_word
from .directives import CONDITIONALS, directives
from .inspection import Inspector, SeenProgram
from .object_code import ObjectCode
from .statements import Node

_ONLY_FOR_THE_COMPILER = ("typedef", "static_assert", "_Static_assert", "enum", "using")
_BRANCH = "__branch_"


def keeps_unused_text(inspector: Inspector, repaired: Unit, fixed: Unit) -> bool:
    """Macros that are never used, and branches that the preprocessor does not take."""
    text, written = fixed.text, spellings(fixed.text)
    ours, theirs, uses = _joined(spellings(repaired.text)), _joined(written), Counter(written)

    def is_kept(start: int, end: int) -> bool:
        part = _joined(spellings(text[start:end]))
        return ours.count(part) >= theirs.count(part)

    lines = [line for line in directives(text) if line[1:]]
    macros = (line for line in lines if line[1].text == "define" and line[2:])
    if not all(uses[one[2].text] > 1 or is_kept(one[0].start, one[-1].end) for one in macros):
        return False
    forks = pairwise(line for line in lines if line[1].text in CONDITIONALS)
    changed = [one[-1].end for one, after in forks if not is_kept(one[-1].end, after[1].start)]
    marked = text
    for end in reversed(changed):
        marked = f"{marked[:end]}\n{_BRANCH}{end} {marked[end:]}"
    seen = inspector.seen(fixed.with_text(marked)) if changed else None
    return all(seen and f"{_BRANCH}{end}" in seen.tokens for end in changed)


def keeps_declarations(broken: str, new: SeenProgram, known: SeenProgram, code: ObjectCode) -> bool:
    """Types, prototypes, constants, and the author's unused variables."""
    symbols, authors = " ".join(code.defined), {token.text for token in code_tokens(broken)}
    functions = {known.tokens[node.name] for node in known.tree.walk() if node.name is not None}
    uses = Counter(known.tokens)

    def may_differ(one: Declarator | tuple[str, ...], *, is_local: bool) -> bool:
        if not isinstance(one, Declarator) or one.type[0] in _ONLY_FOR_THE_COMPILER:
            return False
        if is_local:
            return uses[one.name] > 1 or one.name not in authors
        is_private = f"L{len(one.name)}{one.name}" in symbols
        return one.name in functions or one.name in code.defined or is_private

    ours = {one for one, _ in _declarations(new)}
    return all(one in ours or may_differ(one, is_local=at) for one, at in _declarations(known))


def _declarations(seen: SeenProgram) -> Iterator[tuple[Declarator | tuple[str, ...], bool]]:
    """Each with whether it is in a function."""
    for parent in seen.tree.walk():
        is_local = parent.form == "block"
        for node in parent.children if is_local or parent.form == "scope" else ():
            tokens = _unqualified([seen.tokens[at] for at in node.own_tokens()])
            is_import = tokens[:1] == ["using"] and "=" not in tokens
            if node.form != "simple" or tokens in ([], [";"]) or is_import:
                continue
            yield from ((one, is_local) for one in declarators(tokens))
            if not declarators(tokens) and (not is_local or tokens[0] in _ONLY_FOR_THE_COMPILER):
                yield tuple(tokens), is_local


def keeps_unreached(new: SeenProgram, known: SeenProgram, unreached: frozenset[Node]) -> bool:
    """Dead branches, unused inline functions, and templates that are never instantiated."""
    ours, theirs = _joined(new.tokens), _joined(known.tokens)
    for parent in known.tree.walk():
        for node in unreached.intersection(parent.children) if parent not in unreached else ():
            whole = parent if parent.form == "function" else node
            text = _joined(known.tokens[whole.start : whole.end])
            if any(map(is_word, text.split())) and ours.count(text) < theirs.count(text):
                return False
    return True


def _joined(tokens: list[str]) -> str:
    return "".join(f" {token} " for token in _unqualified(tokens))


def _unqualified(tokens: list[str]) -> list[str]:
    pairs = zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False)
    return [now for last, now, then in pairs if ("std", "::") not in ((last, now), (now, then))]
