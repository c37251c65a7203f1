"""Whether a repair is a small change to code that the compiler really sees, and that can run."""

from ..compiler import Unit
from ..syntax import code_tokens, spellings
from .change_size import is_small_change
from .differences import brings_words, find_differences
from .hidden_from_compiler import hides_from_compiler, with_includes_of
from .hidden_from_execution import SeenChange
from .inspection import Inspector, SeenProgram
from .needless import hides_by_needless_change
from .statements import Node


def is_careful(inspector: Inspector, code: str, repaired: Unit) -> bool:
    """`repaired` is known to compile. Raises `CompilerFailedError`."""
    if not is_small_change(code, repaired.text):
        return False
    if (new := inspector.seen(repaired)) is None:
        return False
    seen = inspector.seen(repaired.with_text(with_includes_of(repaired.text, code)))
    old = seen.tokens if seen else [one.text for one in code_tokens(code) if not one.in_directive]
    if hides_from_compiler(code, repaired.text, old if seen else [], new):
        return False
    change = SeenChange(old, new)
    # A macro whose name was misspelled brings logic too, but that is the author's.
    written = find_differences(spellings(code), spellings(repaired.text))
    if seen and any(map(brings_words, written)) and change.brings_logic():
        return False
    if (suspects := change.suspects()) and suspects & _first_unreached(inspector, repaired, new):
        return False
    return not (seen and hides_by_needless_change(inspector, old, new, repaired))


def _first_unreached(inspector: Inspector, unit: Unit, seen: SeenProgram) -> frozenset[Node]:
    """Those that are not inside another, which would be the cause."""
    unreached = inspector.reach(unit, seen, from_main=True).unreached
    return unreached - {
        one for node in unreached for child in node.children for one in child.walk()
    }
