"""Writes a private macro or declaration with stand-ins for its values."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..syntax.directives import INCLUDING
from ..syntax.lexer import Token
from ..syntax.words import BASIC_TYPES, C_KEYWORDS, CPP_KEYWORDS
from .usage import Usage

_LITERALS = ("string", "character", "number")
_KEYWORDS = BASIC_TYPES | C_KEYWORDS | CPP_KEYWORDS | {"std", "defined"}
# The language gives these their meaning, in `extern "C"` and in attributes.
_PLAIN_STRINGS = frozenset(f'"{one}"' for one in ("C", "C++", "default", "hidden", "protected"))
_BEFORE_A_SIZE = ("[", "<", "lignas(", "aligned(", "vector_size(")
_NUMBER = re.compile(r"(0x[\da-f']+|[\d']+)(?P<suffix>[ulz]{0,3})|(?P<real>[\d.e+-]+[fl]?)", re.I)
# Small numbers, masks and powers of two, on which compile-time code leans. They tell nothing.
_PLAIN_NUMBER = re.compile(r"(\d\d?|12[78]|25[56]|0x[137f]?f*|0x[1248]0*)[ulz]*", re.IGNORECASE)
_COMPILE_TIME_WORDS = frozenset(("template", "constexpr", "enum", "static_assert"))
_ANNOTATIONS = ("__attribute", "__declspec", "_Pragma")
_LONGEST_SIZE, _SHORTEST_TABLE = 6, 4


@dataclass(eq=False)
class Part:
    """A directive or a declaration. One with no `names` is needed whatever the code uses."""

    tokens: list[Token]
    names: list[str]
    directive: str | None = None
    is_kept: bool = False


class StandInWriter:
    """Equal numbers get equal stand-ins, and others distinct ones, so that `case` labels do too.

    `parts` are all the private ones. `changed` gathers the names that lose a value.
    """

    def __init__(
        self, usage: Usage, parts: Sequence[Part], is_header: Callable[[str], bool]
    ) -> None:
        self._usage, self._is_header = usage, is_header
        self._names = {name for part in parts for name in part.names}
        self._words = Counter(
            one.text for part in parts if not part.directive for one in part.tokens
        )
        self._stand_ins: dict[str, int] = {}
        self._characters: dict[str, int] = {}
        self.changed: set[str] = set()

    def tokens_of(self, part: Part) -> list[Token]:
        """A directive comes as one token."""
        if part.directive == "define":
            written = self._definition(part.tokens)
        elif part.directive in INCLUDING:
            is_local = len(part.tokens) > 2 and part.tokens[2].text.startswith('"/')
            written = [] if is_local else part.tokens
        elif part.directive:
            written = part.tokens
        else:
            is_computed = any(token.text in _COMPILE_TIME_WORDS for token in part.tokens)
            written = self._with_stand_ins(part.tokens, "plain" if is_computed else "")
        if written != part.tokens:
            self.changed.update(part.names)
        return _as_one_token(written) if part.directive else written

    def _definition(self, tokens: list[Token]) -> list[Token]:
        usage, name, start = self._usage, tokens[2].text, 3
        has_parameters = len(tokens) > 3 and tokens[3][1:3] == ("(", tokens[2].end)
        if has_parameters:
            start = next((at + 1 for at, one in enumerate(tokens) if one.text == ")"), len(tokens))
        head, body = tokens[:start], tokens[start:]
        included = "".join(token.text for token in body)[1:-1]
        if not body or (usage.names_a_header(name) and self._is_header(included)):
            return tokens
        if not has_parameters and self._is_bare_text(name, body):
            return [*head, body[0]._replace(kind="word", text=name)]
        keeps = "all" if usage.decides_a_branch(name) else "short" if usage.is_a_size(name) else ""
        return head + self._with_stand_ins(body, keeps)

    def _is_bare_text(self, name: str, body: list[Token]) -> bool:
        """A password or a path with no quotes, which `#` may turn into a string."""
        texts = [token.text for token in body]
        if texts[0] in ("/", "~", ".") or any(text in "@\"'\\`" for text in texts):
            return True
        is_annotation = any(one.startswith(_ANNOTATIONS) for one in texts) or texts[:2] == [
            "[",
            "[",
        ]
        if is_annotation or texts[0] in _KEYWORDS:
            return False
        words = [
            token.text
            for before, token in zip(["", *texts], body, strict=False)
            if token.kind == "word" and before != "::"
        ]
        if texts[0] in self._names and texts[1:2] == ["("]:  # It calls a macro.
            return False
        is_quoted = self._usage.is_quoted(name) and not self._names.issuperset(words)
        return is_quoted or not all(map(self._is_known, words))

    def _is_known(self, word: str) -> bool:
        is_standard = word in _KEYWORDS or word.endswith("_t") or word.startswith("__")
        return is_standard or word in self._names or word in self._words or self._usage.knows(word)

    def _with_stand_ins(self, tokens: list[Token], keeps: str) -> list[Token]:
        """Besides sizes, it `keeps` "all" numbers, "short" ones, "plain" ones or none."""
        written, tokens = [], _without_values(tokens)
        for at, token in enumerate(tokens):
            before = "".join(one.text for one in tokens[max(0, at - 2) : at])
            is_size = before.endswith(_BEFORE_A_SIZE) or keeps == "short"
            stays = keeps == "all" or (is_size and len(token.text) <= _LONGEST_SIZE)
            stays = stays or (keeps == "plain" and bool(_PLAIN_NUMBER.fullmatch(token.text)))
            if token.kind in _LITERALS and not (stays and _NUMBER.fullmatch(token.text)):
                token = token._replace(text=self._stand_in(token))
            elif token.kind == "word" and self._is_quoted_word(token, before):
                token = token._replace(text="text")
            written.append(token)
        return written

    def _is_quoted_word(self, token: Token, before: str) -> bool:
        """The `hunter2` of `STRINGIFY(hunter2)`, which stands nowhere else."""
        is_alone = self._words[token.text] == 1 and token.text not in _KEYWORDS | self._names
        return before.endswith("(") and is_alone and self._usage.is_quoted(token.text)

    def _stand_in(self, token: Token) -> str:
        text = token.text
        if token.kind == "string":
            return text if text in _PLAIN_STRINGS else text.partition('"')[0].rstrip("R") + '""'
        found = _NUMBER.fullmatch(text)
        if found and found[1] in ("0", "1"):
            return text
        number = self._stand_ins.setdefault(text, len(self._stand_ins) + 2)
        if token.kind == "character":
            # Its own count, so that 127 characters can stay distinct.
            code = self._characters.setdefault(text, len(self._characters) % 127 + 1)
            return text if text == "'\\0'" else f"{text[: text.index(chr(39))]}'\\{code:o}'"
        if found and found["real"]:
            return f"{number}.0{text[-1] if text[-1].isalpha() else ''}"
        return f"{number}{found['suffix'] if found else ''}"


def _without_values(tokens: list[Token]) -> list[Token]:
    """Enumerators lose their telling numbers, and a table all but its first value."""
    is_enum = any(token.text == "enum" for token in tokens[:3])
    kept, at = [], 0
    while at < len(tokens):
        texts, end = [token.text for token in tokens[at : at + 3]], at + 1
        if (
            is_enum
            and texts[0] == "="
            and texts[2:] in ([","], ["}"])
            and tokens[at + 1].kind in _LITERALS
            and not _PLAIN_NUMBER.fullmatch(texts[1])
        ):
            at += 2
            continue
        kept.append(tokens[at])
        if tokens[at].kind in _LITERALS and (at == 0 or tokens[at - 1].text == "{"):
            while end + 1 < len(tokens) and _is_next_value(tokens[end], tokens[end + 1]):
                end += 2
        at = end if end - at >= 2 * _SHORTEST_TABLE - 1 else at + 1
    return kept


def _is_next_value(comma: Token, value: Token) -> bool:
    return comma.text == "," and value.kind in _LITERALS


def _as_one_token(directive: list[Token]) -> list[Token]:
    text = joined([token._replace(line=0) for token in directive]).rstrip("\n")
    return [token._replace(text=text) for token in directive[:1]]


def joined(tokens: Sequence[Token]) -> str:
    """Tokens that touched still touch, and those of one line stay on one line."""
    pieces = [token.text for token in tokens[:1]]
    for before, token in pairwise(tokens):
        gap = "\n" if token.line > before.line else " " * (token.start > before.end)
        pieces += (gap, token.text)
    return "".join(pieces) + "\n" * bool(pieces)
