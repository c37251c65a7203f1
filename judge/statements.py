"""The functions, declarations and statements in the preprocessed tokens of a valid program."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ..syntax.brackets import OPENERS, matched_pairs

# A `scope` is the file, a namespace or a class's body. A `control` is an `if`, a loop or a `try`.
# Any other statement or declaration is `simple`; its children are its lambdas and classes.
Form = Literal["scope", "function", "block", "control", "simple"]

_WITH_CONDITION = ("if", "for", "while", "switch")
_CLASS_KEYS = frozenset(("struct", "class", "union"))
_ACCESS = ("public", "protected", "private")
_NOT_FUNCTIONS = ("__attribute__", "alignas", "decltype", "__typeof__", "typeof")
_DEEPEST = 100


@dataclass(eq=False)
class Node:
    """Tokens `start` to `end`, less any labels before them. A function's `name` is an index."""

    form: Form
    start: int
    end: int
    children: list["Node"] = field(default_factory=list)
    name: int | None = None

    def walk(self) -> Iterator["Node"]:
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)

    def own_tokens(self) -> Iterator[int]:
        """The indexes that are in none of its children."""
        at = self.start
        for child in self.children:
            yield from range(at, child.start)
            at = child.end
        yield from range(at, self.end)


def parse_program(tokens: Sequence[str]) -> Node:
    """It takes any tokens. What it cannot make out, or finds nested too deep, is `simple`."""
    return _Parser(tokens).scope(0, len(tokens), 0)


class _Parser:
    def __init__(self, tokens: Sequence[str]) -> None:
        self._tokens = [*tokens, "", ""]
        self._closers = dict(matched_pairs(tokens, any_kind=True))

    def scope(self, start: int, end: int, depth: int) -> Node:
        scope, at = Node("scope", start, end), start
        while at < end:
            if self._tokens[at] in _ACCESS and self._tokens[at + 1] == ":":
                at += 2
            else:
                scope.children.append(self._simple(at, end, depth + 1, in_scope=True))
                at = scope.children[-1].end
        return scope

    def _after(self, at: int) -> int:
        return self._closers.get(at, at) + 1

    def _block(self, start: int, depth: int) -> Node:
        block, at = Node("block", start, self._after(start)), start + 1
        while (at := self._after_labels(at, block.end - 1)) < block.end - 1:
            block.children.append(self._statement(at, block.end - 1, depth + 1))
            at = block.children[-1].end
        return block

    def _after_labels(self, at: int, end: int) -> int:
        tokens = self._tokens
        while at < end and (tokens[at] == "case" or tokens[at + 1] == ":"):
            while at < end and tokens[at] != ":":
                at = self._after(at)
            at += 1
        return min(at, end)

    def _statement(self, start: int, end: int, depth: int) -> Node:
        tokens, word = self._tokens, self._tokens[start]
        if start >= end or depth > _DEEPEST:
            return Node("simple", start, max(start, end))
        if word == "{":
            return self._block(start, depth)
        if word not in (*_WITH_CONDITION, "do", "try"):
            return self._simple(start, end, depth)
        node = Node("control", start, start)

        def take_body(at: int) -> None:
            node.children.append(self._statement(self._after_labels(at, end), end, depth + 1))
            node.end = node.children[-1].end

        opener = start + 1 + (tokens[start + 1] == "constexpr")
        take_body(self._after(opener) if word in _WITH_CONDITION else start + 1)
        if word == "if" and tokens[node.end] == "else":
            take_body(node.end + 1)
        while word == "try" and tokens[node.end] == "catch":
            take_body(self._after(node.end + 1))
        if word == "do":
            node.end = min(self._after(node.end + 1) + 1, end)
        return node

    def _simple(self, start: int, end: int, depth: int, *, in_scope: bool = False) -> Node:
        tokens, node = self._tokens, Node("simple", start, end)
        head, at = list[int](), self._after_template(start, end)
        while at < end and tokens[at] != ";":
            if tokens[at] == "{" and depth <= _DEEPEST:
                words, closer = [tokens[index] for index in head], self._after(at) - 1
                name = self._function_name(head)
                if name is not None or (in_scope and not head):  # The latter is in the K&R style.
                    return Node("function", start, closer + 1, [self._block(at, depth)], name)
                if "namespace" in words or words[-1:] in (['"C"'], ['"C++"']):
                    return Node("simple", start, closer + 1, [self.scope(at + 1, closer, depth)])
                if _CLASS_KEYS.intersection(words) and not {"=", "enum"}.intersection(words):
                    node.children.append(self.scope(at + 1, closer, depth))
                else:
                    node.children += self._inner_blocks(at, depth)
            elif tokens[at] in OPENERS and depth <= _DEEPEST:
                node.children += self._inner_blocks(at, depth)
            head.append(at)
            at = self._after(at)
        node.end = min(at + 1, end)
        return node

    def _after_template(self, at: int, end: int) -> int:
        tokens, open_angles = self._tokens, 0
        while at < end and (open_angles > 0 or tokens[at : at + 2] == ["template", "<"]):
            at += open_angles <= 0
            open_angles += {"<": 1, ">": -1, ">>": -2}.get(tokens[at], 0)
            at = self._after(at)
        return at

    def _function_name(self, head: list[int]) -> int | None:
        """`head` has what stands before a `{`, with a bracketed part as its opening bracket."""
        words = [self._tokens[at] for at in head]
        if "operator" in words and "(" in words:
            return head[words.index("operator")]
        for place, word in enumerate(words):
            if word in ("=", "return") or (word == "[" and place == 0 and "(" in words[:2]):
                return None
            if word == "(" and place and words[place - 1] not in _NOT_FUNCTIONS:
                opens_member = ":" in words[place:] and words[-1] not in ("(", "{", "...")
                is_lambda = words[place - 1] == "["
                return None if opens_member or is_lambda else head[place - 1]
        return None

    def _inner_blocks(self, opener: int, depth: int) -> list[Node]:
        """The bodies of lambdas and of statement expressions, at or inside a bracket."""
        blocks, at, end = [], opener, self._after(opener)
        while at < end:
            if self._tokens[at] == "{" and self._holds_statements(at):
                blocks.append(self._block(at, depth))
                at = blocks[-1].end
            else:
                at += 1
        return blocks

    def _holds_statements(self, opener: int) -> bool:
        tokens, at, end = self._tokens, opener + 1, self._after(opener) - 1
        if _CLASS_KEYS.intersection(tokens[max(opener - 2, 0) : opener]):
            return False
        while at < end and tokens[at] not in (";", *_WITH_CONDITION):
            at = self._after(at)
        return at < end
