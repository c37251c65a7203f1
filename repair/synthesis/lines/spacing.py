"""One spacing for every line, so that nothing but its tokens tells where a line came from."""

import re
from collections.abc import Sequence

from ....syntax import spellings

Tokens = tuple[str, ...]
_HUG_LEFT = {",", ";", ")", "]", ".", "->", "::"}
_HUG_RIGHT = {"(", "[", ".", "->", "::", "!", "~"}
_PREFIXES = {"-", "+", "&", "*", "++", "--"}
_SPACED_WORDS = {"if", "for", "while", "switch", "return", "else", "case", "do", "and", "or", "not"}
_TEMPLATES = re.compile(
    r"vector|pair|(unordered_)?(multi)?(map|set)|(priority_)?queue|deque|stack|list|bitset|greater"
    r"|less|tuple|array|complex|numeric_limits|\w+_cast"
)


def tokens_of(text: str) -> Tokens:
    """A line's tokens. It cannot reach into the next line by a comment, a splice or a break."""
    # Text from a web page has no-break spaces, which gcc takes for part of a name.
    tokens = [token for token in spellings(" ".join(text.splitlines())) if not token.isspace()]
    while tokens[-1:] == ["\\"]:
        tokens.pop()
    return tuple(tokens)


def spell(tokens: Sequence[str]) -> str:
    """The tokens as a person would space them. They lex back to the same tokens."""
    text, hugs_next, follows_operand, open_templates, previous = "", True, False, 0, ""
    for token in tokens:
        opens = token == "<" and bool(_TEMPLATES.fullmatch(previous))
        closes = open_templates > 0 and token in (">", ">>")
        is_suffix = follows_operand and token in ("(", "[", "++", "--")
        is_tight = hugs_next or opens or closes or is_suffix or token in _HUG_LEFT
        text += token if is_tight else f" {token}"
        open_templates = max(0, open_templates + opens - closes * len(token))
        hugs_next = opens or token in _HUG_RIGHT or (token in _PREFIXES and not follows_operand)
        follows_operand, previous = (
            (is_suffix and token in ("++", "--")) or _is_operand(token),
            token,
        )
    return text if spellings(text) == list(tokens) else " ".join(tokens)


def _is_operand(token: str) -> bool:
    return (token[-1].isalnum() or token[-1] in "_)]\"'") and token not in _SPACED_WORDS
