"""A file as chunks: short runs of the author's tokens, each with what it expands to."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from ..directives import (
    BRANCHING,
    CONDITIONAL,
    INCLUDING,
    OPENING,
    Conditional,
    Directive,
    find_conditionals,
    tokens_and_directives,
)
from ..lexer import Token, spellings

WORD = re.compile(r"\b[^\W\d][\w$]*")
_PLACE, _BRANCH = "repairforge_place_", "repairforge_branch_"
_OWN_CHUNK = frozenset(";{}:")
_DEFINITION = re.compile(r"\n#define (\w+)(.*)")
_CHANGED_MACRO = re.compile(r"\n#(?:define|undef) (\w+)")
_PRINTED_DIRECTIVE = re.compile(r"\n#(?: \d+ \"|define |undef |pragma |ident ).*")
_REMOVED = (*CONDITIONAL, "line", "warning", "")


@dataclass(frozen=True)
class Chunk:
    """A directive, one of `;{}:`, or the code between those up to a line's end.

    What is in parentheses is never divided, because it may be a macro's arguments.
    """

    tokens: list[Token]
    directive: str | None
    expansion: str

    @property
    def start(self) -> int:
        return self.tokens[0].start

    @property
    def end(self) -> int:
        return self.tokens[-1].end

    @cached_property
    def expanded(self) -> list[str]:
        """An included file's tokens are left out: it is taken to close what it opens."""
        return [] if self.directive else spellings(_PRINTED_DIRECTIVE.sub("", self.expansion))

    @cached_property
    def written_words(self) -> frozenset[str]:
        return frozenset(token.text for token in self.tokens if token.kind == "word")

    @cached_property
    def expanded_words(self) -> frozenset[str]:
        if self.directive in INCLUDING:
            return frozenset(WORD.findall(_PRINTED_DIRECTIVE.sub("", self.expansion)))
        return frozenset(self.expanded)

    @cached_property
    def changed_macros(self) -> frozenset[str]:
        """Those that it defines or undefines, by way of an included file too."""
        return frozenset(_CHANGED_MACRO.findall(self.expansion))

    def is_only(self, text: str) -> bool:
        return len(self.tokens) == 1 and self.tokens[0].text == text


@dataclass(frozen=True)
class ExpandedFile:
    """`chunks` are of the active text. `macros` has every definition, the headers' too."""

    code: str
    chunks: list[Chunk]
    directives: list[Directive]
    conditionals: list[Conditional]
    macros: dict[str, str]


class MarkedFile:
    """Preprocess `text` with `-dD`, and give the output to `expand`."""

    def __init__(self, code: str) -> None:
        self._code = code
        self._items = list(tokens_and_directives(code))
        pieces: list[str] = []
        copied = 0
        for place, mark in self._marks():
            pieces += (code[copied:place], mark)
            copied = place
        self.text = "".join(pieces) + code[copied:]

    def expand(self, output: str) -> ExpandedFile:
        macros: defaultdict[str, str] = defaultdict(str)
        for name, body in _DEFINITION.findall(output):
            macros[name] += f" {body}"
        directives = [item for item in self._items if isinstance(item, Directive)]
        taken = {one.start for one in directives if f"{_BRANCH}{one.start}" in macros}
        conditionals = find_conditionals(directives, taken)
        unread = span_mask(len(self._code), (span for one in conditionals for span in one.unread))
        _, *halves = re.split(rf"{_PLACE}(\d{{1,9}})\b", output)
        expansions = dict(zip(map(int, halves[::2]), halves[1::2], strict=True))
        chunks: list[Chunk] = []
        for index, item in enumerate(self._items):
            directive = item.name if isinstance(item, Directive) else None
            if unread[item.start] or directive in _REMOVED:
                continue
            if index in expansions or not chunks:
                chunks.append(Chunk([], directive, expansions.get(index, "")))
            chunks[-1].tokens.extend(item.tokens if isinstance(item, Directive) else [item])
        return ExpandedFile(self._code, chunks, directives, conditionals, dict(macros))

    def _marks(self) -> Iterator[tuple[int, str]]:
        """Where to insert what: a word before each chunk, and a definition in each branch."""
        depth, previous = 0, None
        # For each open conditional, the depth of parentheses at its start and its branches' ends.
        depths: list[list[int]] = []
        for index, item in enumerate(self._items):
            if isinstance(item, Directive):
                if item.name in OPENING:
                    depths.append([depth])
                elif item.name in CONDITIONAL and depths:
                    depths[-1].append(depth)
                    depth = min(depths.pop()) if item.name == "endif" else depths[-1][0]
                if item.name in BRANCHING:
                    yield item.end, f"#define {_BRANCH}{item.start}\n"
                elif not depth and item.name not in _REMOVED:
                    yield item.start, f"{_PLACE}{index}\n"
                previous = None
                continue
            if not depth and _begins_chunk(item, previous):
                yield item.start, f" {_PLACE}{index} "
            depth = max(0, depth + (item.text == "(") - (item.text == ")"))
            previous = item


def _begins_chunk(token: Token, previous: Token | None) -> bool:
    if previous is None or token.text in _OWN_CHUNK or previous.text in _OWN_CHUNK:
        return True
    return token.line > previous.line and token.text != "("


def span_mask(length: int, spans: Iterable[range]) -> bytearray:
    """1 at each place that is in one of `spans`."""
    mask = bytearray(length)
    for span in spans:
        mask[span.start : span.stop] = b"\1" * len(span)
    return mask


def clear_spans(mask: bytearray, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The runs of 0 in a part of a mask."""
    while (start := mask.find(0, start, end)) >= 0:
        stop = mask.find(1, start, end)
        yield start, (start := end if stop < 0 else stop)
