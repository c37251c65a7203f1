"""Whether a repair means what the known fix means.

It does if both give the same object code, and have the same tokens where no code is generated.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from ..compiler import Unit
from ..syntax import code_tokens, spellings
from .declarations import TYPE_WORDS, declarators, is_word, with_declarations_first
from .directives import CONDITIONALS, directives
from .inspection import Inspector, SeenProgram
from .without_code import keeps_declarations, keeps_unreached, keeps_unused_text

# The lexer knows no dialects, and these are read differently from one to the next.
_DEPENDS_ON_DIALECT = re.compile(r"""\?\?[=/'()!<>-]|R"|\d'|//\*""")
_FREE_TO_DIFFER = TYPE_WORDS | {"using", "namespace", "return", "0"}


def has_same_tokens(repaired: str, fixed: str) -> bool:
    """Whether they differ only in spacing and comments. No compiler is needed."""
    if repaired.rstrip("\n") == fixed.rstrip("\n"):
        return True
    oddities = _DEPENDS_ON_DIALECT.findall(repaired), _DEPENDS_ON_DIALECT.findall(fixed)
    return not any(oddities) and _written(repaired) == _written(fixed)


def is_equivalent(inspector: Inspector, code: str, repaired: Unit, fixed: Unit) -> bool:
    """`code` is the broken program. Raises `CompilerFailedError`."""
    ours, theirs = inspector.object_code(repaired), inspector.object_code(fixed)
    if ours is None or theirs is None:
        return False
    if _can_detect_the_judge(repaired.text, fixed.text):
        return False
    has_same_code = ours.digest == theirs.digest
    if not has_same_code and _names(repaired.text) != _names(fixed.text):
        return False
    new, known = inspector.seen(repaired), inspector.seen(fixed)
    if new is None or known is None or _drops_names(code, repaired.text, fixed.text):
        return False
    if not keeps_unused_text(inspector, repaired, fixed):
        return False
    if _differ_only_in_declarations_places(new, known):
        return _directives(repaired.text) == _directives(fixed.text) or has_same_code
    return (
        has_same_code
        and not _drops_statements(new, known)
        and not _loses_a_value(inspector, repaired, fixed)
        and keeps_declarations(code, new, known, theirs)
        and keeps_unreached(new, known, inspector.reach(fixed, known, from_main=False).unreached)
    )


def _written(code: str) -> list[str]:
    """Tokens, with what else counts in a directive: its end, and where it has a space."""
    written, tokens = [], code_tokens(code)
    for token, following in zip_longest(tokens, tokens[1:]):
        written.append(token.text)
        if token.in_directive:
            gap = code[token.end : following.start] if following else "\n"
            if "\n" in re.sub(r"\\[ \t]*\n|/\*(?s:.*?)\*/", "", gap):
                written.append("\n")
            elif gap and written[-2:-1] == ["define"] and following and following.text == "(":
                written.append(" ")
        elif following and not token.end < following.start and token.text[-1] in "\"'":
            written += [""] * following.text.isidentifier()  # A literal's suffix.
    return written


def _directives(code: str) -> list[str]:
    return [token.text for token in code_tokens(code) if token.in_directive]


def _can_detect_the_judge(repaired: str, fixed: str) -> bool:
    """Code is compared under other flags than the row's, which a repair could test for."""

    def probes(code: str) -> Counter[str]:
        reserved = {one for one in spellings(code) if one.startswith("__") or one in ("##", "%:")}
        forks = (line for line in directives(code) if line[1:] and line[1].text in CONDITIONALS)
        return Counter([*reserved, *(" ".join(one.text for one in line) for line in forks)])

    return bool(probes(repaired) - probes(fixed))


def _names(code: str) -> set[str]:
    """Its words, apart from those of types and includes."""
    tokens = code_tokens(code)
    includes = {token.line for token in tokens if token.in_directive and token.text == "include"}
    words = {token.text for token in tokens if token.line not in includes}
    return set(filter(is_word, words)) - _FREE_TO_DIFFER


def _drops_names(code: str, repaired: str, fixed: str) -> bool:
    """Whether something of the author's is gone, such as an unused macro, and not just renamed."""
    ours, theirs = _names(repaired), _names(fixed)
    lost = {name for name in (theirs & _names(code)) - ours if not name[0].isdigit()}
    return len(lost - {"for", "while", "if", "else"}) > len(ours - theirs)


def _differ_only_in_declarations_places(new: SeenProgram, known: SeenProgram) -> bool:
    """Such a change moves variables about on the stack, which object code would show."""
    ours, theirs = (with_declarations_first(one.tokens, one.tree) for one in (new, known))
    return new.directives == known.directives and ours == theirs


def _loses_a_value(inspector: Inspector, repaired: Unit, fixed: Unit) -> bool:
    """Where a variable may be unset, gcc assumes a value for it and folds away what others hold.

    So a literal that stands in place of another must give the same code without the optimiser.
    """
    ours, theirs = (
        Counter(one.text for one in code_tokens(unit.text) if one.kind in ("number", "character"))
        for unit in (repaired, fixed)
    )
    if not (ours - theirs and theirs - ours):
        return False
    new, known = (inspector.object_code(unit, "-O0") for unit in (repaired, fixed))
    return new is None or known is None or new.digest != known.digest


def _drops_statements(new: SeenProgram, known: SeenProgram) -> bool:
    """The optimiser drops a statement whose result is not used. A repair may not."""
    ours, theirs = _actions(new), _actions(known)
    returns = [sum(one[0] == "return" for one in side) for side in (ours, theirs)]
    return len(ours) < len(theirs) or returns[0] < returns[1]


def _actions(seen: SeenProgram) -> list[Sequence[str]]:
    """What assigns, calls or jumps. It may stand alone, in a declaration, or in a `for`."""
    actions: list[Sequence[str]] = []
    for parent in seen.tree.walk():
        for node in parent.children if parent.form in ("block", "control") else ():
            tokens = [seen.tokens[at] for at in node.own_tokens()]
            if node.form == "control" and tokens[0] == "for":
                clauses = " ".join(tokens[2:-1]).split(" ; ")
                actions += [["for"] for clause in clauses[::2] if clause.strip(" ;")]
            elif node.form == "simple" and (found := declarators(tokens)):
                actions += [one.rest for one in found if one.rest[:1] == ("=",)]
            elif node.form == "simple" and any(map(str.isidentifier, tokens)):
                actions += [tokens] * (tokens[0] != "using")
    return actions
