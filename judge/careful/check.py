"""Whether a repair is a small, needed change to code that the compiler sees, and that can run."""

import re
from collections.abc import Sequence

from ...compiler import Unit
from ...compiler.diagnostics import ParsedDiagnostic
from ...compiler.kinds import Kind
from ...files.diff import differences
from ...syntax import code_tokens, lex, spellings
from ...syntax.reader import Node
from ..equivalence.besides import lost_comment
from ..inspection import Inspector, SeenProgram
from ..reading import read_program
from .hidden_from_compiler import hides_from_compiler, with_includes_of
from .hidden_from_execution import SeenChange
from .inventions import invents
from .needed import changes_between, mended_errors
from .size import is_small_change
from .tokens import careful_size
from .words import brings_words

# An include, or a comment that has lost half of its mark.
_NOT_CODE = re.compile(r"^[ \t]*(?:#?[ \t]*include\b|/(?![/*])|\\\\).*", re.MULTILINE)
_UNDEFINED = (Kind.UNDECLARED_FUNCTION, Kind.UNDEFINED_REFERENCE)


def is_careful(inspector: Inspector, code: str, repaired: Unit) -> bool:
    """`repaired` is known to compile. Raises `CompilerFailedError`."""
    if not is_small_change(code, repaired.text):
        return False
    if (mended := mended_errors(inspector, repaired, changes_between(code, repaired.text))) is None:
        return False
    errors = [error for _, error in mended]
    if not any(error.kind is Kind.UNCLOSED_COMMENT for error in errors):
        if lost_comment(code, repaired.text, code) or not _keeps_words(code, repaired.text, errors):
            return False
        programs = (read_program(text, repaired.language) for text in (code, repaired.text))
        if invents(next(programs), next(programs), mended):
            return False
    return not _hides_code(inspector, code, repaired)


def _keeps_words(code: str, repaired: str, errors: Sequence[ParsedDiagnostic]) -> bool:
    old, new = (_code_lines(text) for text in (code, repaired))
    changed = differences(old, new)
    before = "\n".join(line for one in changed for line in one.lost)
    after = "\n".join(line for one in changed for line in one.added)
    # `invents` knows more about a call that cannot be linked: a header or a prototype may mend it.
    others = [error for error in errors if error.kind not in _UNDEFINED]
    return careful_size(before, after, others, code) is not None


def _code_lines(code: str) -> list[str]:
    bare = "".join(" " if token.kind == "comment" else token.text for token in lex(code))
    return [line.strip() for line in _NOT_CODE.sub("", bare).split("\n")]


def _hides_code(inspector: Inspector, code: str, repaired: Unit) -> bool:
    if (new := inspector.seen(repaired)) is None:
        return True
    seen = inspector.seen(repaired.with_text(with_includes_of(repaired.text, code)))
    old = seen.tokens if seen else [one.text for one in code_tokens(code) if not one.in_directive]
    if hides_from_compiler(code, repaired.text, old if seen else [], new):
        return True
    change = SeenChange(old, new)
    # A macro whose name was misspelled brings logic too, but that is the author's.
    written = differences(spellings(code), spellings(repaired.text))
    if seen and any(map(brings_words, written)) and change.brings_logic():
        return True
    suspects = change.suspects()
    return bool(suspects and suspects & _first_unreached(inspector, repaired, new))


def _first_unreached(inspector: Inspector, unit: Unit, seen: SeenProgram) -> frozenset[Node]:
    """Those that are not inside another, which would be the cause."""
    unreached = inspector.unreached(unit, seen)
    return unreached - {
        one for node in unreached for child in node.children for one in child.walk()
    }
