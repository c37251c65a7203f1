"""The differences between two versions of a program, with the tokens around each."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..files.diff import differences
from ..syntax import Token, code_tokens


class TokenChange(NamedTuple):
    """`added` replaces `dropped`, between the tokens `before` and `after`."""

    line: int
    dropped: Sequence[Token]
    added: Sequence[Token]
    before: str
    after: str


def token_changes(old: str, new: str) -> Iterator[TokenChange]:
    """Spaces and comments do not count."""
    was, now = code_tokens(old), code_tokens(new)
    texts = [token.text for token in was]
    for one in differences(texts, [token.text for token in now]):
        start, stop = one.old.start, one.old.stop
        dropped, added = was[start:stop], now[one.new.start : one.new.stop]
        near = dropped or was[max(start - 1, 0) : start + 1]
        before, after = texts[max(start - 1, 0) : start], texts[stop : stop + 1]
        line = near[0].line if near else 1
        yield TokenChange(line, dropped, added, "".join(before), "".join(after))
