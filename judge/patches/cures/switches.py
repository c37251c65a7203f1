"""A `switch` may pass over an enumerator by `case X: break;` or by `default: break;`, anywhere."""

import re
from collections.abc import Iterator

from ....files.edits import Edit, apply_edits
from ...equivalence.versions import Versions
from ...reading import Program
from .patterns import runs_like

_IDLE = re.compile(r"(?<=[;{}] )(?:(?:case (?:\w+ :: )*\w+|default) : )+(?:break ;|\{ break ; \})")
_JUMPS = ("break", "continue", "return", "goto")


def without_idle_cases(versions: Versions) -> tuple[str, str]:
    broken, repaired, fixed = versions.broken, versions.repaired, versions.fixed
    if all(fixed.names[label] <= broken.names[label] for label in ("case", "default")):
        return repaired.code, fixed.code
    return apply_edits(repaired.code, _removals(repaired)), apply_edits(
        fixed.code, _removals(fixed)
    )


def _removals(program: Program) -> Iterator[Edit]:
    """Of each case that nothing falls into, in a `switch` whose `default` does nothing either."""
    text = program.text
    idle = [tokens for _, tokens in runs_like(_IDLE, program)]
    for switch in program.where("switch"):
        opening = program.cursor.skip(switch + 1)
        body = range(opening, program.cursor.partners.get(opening, opening))
        own = [one for one in idle if one.start in body and _is_directly_in(program, opening, one)]
        kept = set(body).difference(*own)
        if not any(text(at) == "default" for at in kept):
            for tokens in own:
                if tokens.stop == body.stop or _follows_a_jump(program, tokens.start):
                    yield Edit(*program.extent(tokens), "")


def _is_directly_in(program: Program, opening: int, tokens: range) -> bool:
    between = program.cursor.texts[opening : tokens.start]
    return between.count("{") - between.count("}") == 1


def _follows_a_jump(program: Program, at: int) -> bool:
    """Or opens the `switch`."""
    text = program.text
    if text(at - 1) == "{":
        return True
    if text(at - 1) == "}":  # The block must be a case's own, and not that of an `if` or a loop.
        opening = program.cursor.partners.get(at - 1, 0)
        return text(opening - 1) == ":" and text(at - 2) == ";" and _follows_a_jump(program, at - 1)
    start = at - 1
    while start > 0 and text(start - 1) not in (";", "{", "}", ":"):
        start -= 1
    return text(start) in _JUMPS
