"""Finds functions, classes and lambdas by their brackets."""

from dataclasses import dataclass

from ..words import BASIC_TYPES, SPECIFIERS, TAGS
from .reader import MARKS, Reader

ACCESS_LABELS = ("public", "protected", "private")
_BEFORE_LAMBDA = ("=", "(", ",", "return", "{")
_LONGEST_LAMBDA_HEAD, _DEEPEST_SCOPE = 40, 50


@dataclass(frozen=True, slots=True)
class Function:
    """A definition, or a declaration, whose `body` is empty. Places are indexes of tokens.

    `result` is the written type, less `const` and `*`. `parameters` and `body` hold their brackets.
    `owner` is the class that it stands in, or that its name is qualified with.
    """

    name: str
    index: int
    head: range
    result: range
    parameters: range
    body: range
    owner: str
    is_in_class: bool


@dataclass(frozen=True, slots=True)
class Record:
    """A class, struct or union with a body. `keyword` is where that word stands."""

    name: str
    keyword: int
    body: range


@dataclass(frozen=True, slots=True)
class Lambda:
    """Each part holds its brackets."""

    captures: range
    parameters: range
    body: range


class Definitions:
    """What a program defines outside functions, and its lambdas."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self.functions: list[Function] = []
        self.records: list[Record] = []
        self._read_scope(range(len(reader.tokens)), "", 0)
        brackets = (at for at, token in enumerate(reader.tokens) if token.text == "[")
        self.lambdas = [found for at in brackets if (found := self._lambda(at))]

    def _read_scope(self, scope: range, owner: str, depth: int) -> None:
        reader, start = self._reader, scope.start
        for at in reader.outermost(scope if depth < _DEEPEST_SCOPE else range(0)):
            text = reader.text(at)
            if text == "{":
                block = range(at, reader.skip(at))
                if self._read_block(range(start, at), block, owner, depth):
                    start = block.stop
            elif text == ";":
                function = self._function(range(start, at), range(at, at), owner)
                if function and self._has_typed_parameters(function):
                    self.functions.append(function)
                start = at + 1
            elif text == ":" and reader.text(at - 1) in ACCESS_LABELS:
                start = at + 1

    def _read_block(self, head: range, block: range, owner: str, depth: int) -> bool:
        """Whether the block ends what `head` began; an initializer does not."""
        reader, text = self._reader, self._reader.text
        places = list(reader.outermost(self._after_template(head)))
        words = list(map(text, places))
        if "namespace" in words or words[-1:] == ['"C"']:
            self._read_scope(block[1:-1], "", depth + 1)
        elif function := self._function(head, block, owner):
            if ":" in words and reader.is_name(block.start - 1):
                return False
            self.functions.append(function)
        elif "=" not in words and "enum" not in words and not TAGS.isdisjoint(words):
            keyword = next(at for at in places if text(at) in TAGS)
            end = next((at for at in places if at > keyword and text(at) in (":", "<")), head.stop)
            name = next((text(at) for at in range(end - 1, keyword, -1) if reader.is_name(at)), "")
            self.records.append(Record(name, keyword, block))
            self._read_scope(block[1:-1], name, depth + 1)
        else:
            return text(block.stop) not in (";", ",")
        return True

    def _function(self, head: range, body: range, owner: str) -> Function | None:
        reader, text = self._reader, self._reader.text
        if not (found := self._name_and_bracket(self._after_template(head))):
            return None
        name, opening = found
        start, qualifier = name - (text(name - 1) == "~"), ""
        while text(start - 1) == "::" and reader.is_name(start - 2):
            start, qualifier = start - 2, qualifier or text(start - 2)
        types = (range(at, reader.type_end(at)) for at in self._after_template(head))
        ending = (one for one in types if one and reader.marks_end(one.stop) == start)
        result, parameters = next(ending, range(start, start)), range(opening, reader.skip(opening))
        return Function(
            text(name), name, head, result, parameters, body, qualifier or owner, bool(owner)
        )

    def _name_and_bracket(self, head: range) -> tuple[int, int] | None:
        """A macro with arguments may stand before or after the name, so capitals come last."""
        reader, text = self._reader, self._reader.text
        at, called = head.start, []
        while at < head.stop and text(at) not in ("=", ":", "->", "typedef", "using"):
            if text(at) == "operator":
                opening = next((one for one in range(at + 2, head.stop) if text(one) == "("), None)
                return None if opening is None else (at, opening)
            if reader.is_name(at) and text(at + 1) == "(" and not text(at).startswith("__"):
                called.append(at)
            at = max(reader.skip(at), reader.angles_end(at))
        name = min(called, key=lambda one: text(one).isupper(), default=None)
        return None if name is None else (name, name + 1)

    def _has_typed_parameters(self, function: Function) -> bool:
        """Tells `int f(int n);` from `vector<int> v(n);`."""
        reader, first = self._reader, function.parameters.start + 1
        if function.is_in_class or reader.text(first) in (")", *SPECIFIERS, *BASIC_TYPES):
            return True
        end = reader.type_end(first)
        is_marked = reader.text(end) in MARKS and reader.is_name(reader.marks_end(end))
        return end > first and (reader.is_name(end) or is_marked)

    def _after_template(self, head: range) -> range:
        if self._reader.text(head.start) == "template":
            return range(self._reader.angles_end(head.start + 1), head.stop)
        return head

    def _lambda(self, at: int) -> Lambda | None:
        reader, opening = self._reader, self._reader.skip(at)
        if reader.text(at - 1) not in _BEFORE_LAMBDA or reader.text(opening) not in ("(", "{"):
            return None
        parameters = range(opening, reader.bracket_end(opening, "("))
        for brace in range(parameters.stop, parameters.stop + _LONGEST_LAMBDA_HEAD):
            if reader.text(brace) == "{":
                return Lambda(range(at, opening), parameters, range(brace, reader.skip(brace)))
        return None
