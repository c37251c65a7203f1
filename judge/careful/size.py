"""How much of the author's program a repair changes."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from rapidfuzz.distance import LCSseq, Levenshtein

MOST_LOST, MOST_ADDED = 5, 15
# difflib takes quadratic time, so longer programs are compared by longest common subsequence.
_MOST_FOR_DIFFLIB = 3000
# Coarser than the lexer on purpose: published figures depend on this very definition.
_PIECE = re.compile(
    r"""/\* (?s:.*?) \*/ | //.*
      | (?P<token> (?P<quote>["']) (?: \\(?s:.) | (?!(?P=quote))[^\\\n] )*+ (?P=quote)
                 | \w+ | && | \|\| | [!<=>]= | \S )""",
    re.VERBOSE,
)


class ChangeSize(NamedTuple):
    """Tokens dropped or replaced, and tokens brought in."""

    lost: int
    added: int

    @property
    def is_small(self) -> bool:
        return self.lost <= MOST_LOST and self.added <= MOST_ADDED


def judged_tokens(code: str) -> list[str]:
    """Literals, words, comparisons, `&&`, `||` and single characters. No comments."""
    return [token for token, _ in _PIECE.findall(code) if token]


def changed_lines(code: str, repaired: str) -> set[int]:
    """The lines of `repaired` (from 1) that are not lines of `code`."""
    edits = Levenshtein.editops(code.split("\n"), repaired.split("\n"))
    return {edit.dest_pos + 1 for edit in edits if edit.tag != "delete"}


def measure_change(code: str, repaired: str) -> ChangeSize:
    old, new = judged_tokens(code), judged_tokens(repaired)
    if max(len(old), len(new)) > _MOST_FOR_DIFFLIB:
        kept = LCSseq.similarity(old, new)
    else:
        blocks = SequenceMatcher(a=old, b=new, autojunk=False).get_matching_blocks()
        kept = sum(block.size for block in blocks)
    return ChangeSize(len(old) - kept, len(new) - kept)


def is_small_change(code: str, repaired: str) -> bool:
    """As `measure_change` has it. difflib keeps no more than the fast bound that is tried first."""
    old, new = judged_tokens(code), judged_tokens(repaired)
    kept = LCSseq.similarity(old, new, score_cutoff=max(len(new) - MOST_ADDED, 0))
    bound = ChangeSize(len(old) - kept, len(new) - kept)
    return bound.is_small and measure_change(code, repaired).is_small
