"""How a program's author spaces code."""

import re
from functools import cached_property

from .source import Source

_SPACED_OPERATOR = re.compile(r" ([-+*/%<>=!&|^]{1,3}) ")
_SURELY_BINARY = frozenset({"=", "==", "!=", "<=", "+=", "%", "<<", "&&"})
_MARK_ON_TYPE = re.compile(r"[\w>][*&] \w")
_MARK_ON_NAME = re.compile(r"[\w>] [*&]\w")


class Style:
    """The author's usual choices, each found when it is first asked for."""

    def __init__(self, source: Source) -> None:
        self._source = source

    def respace(self, text: str) -> str:
        """`text`, which has a space after each comma and round each operator, in this style."""
        if not self._spaces_commas:
            text = text.replace(", ", ",")
        return text if self._spaces_operators else _SPACED_OPERATOR.sub(r"\1", text)

    def marked(self, mark: str) -> str:
        """What stands between a type and a name to make it a pointer or a reference."""
        return f"{mark} " if self._marks_types else f" {mark}"

    @cached_property
    def _spaces_commas(self) -> bool:
        return self._is_spaced(frozenset(","))

    @cached_property
    def _spaces_operators(self) -> bool:
        return self._is_spaced(_SURELY_BINARY)

    @cached_property
    def _marks_types(self) -> bool:
        code = self._source.code
        return len(_MARK_ON_TYPE.findall(code)) > len(_MARK_ON_NAME.findall(code))

    def _is_spaced(self, texts: frozenset[str]) -> bool:
        code = self._source.code
        after = [code[one.end : one.end + 1] for one in self._source.tokens if one.text in texts]
        return 2 * sum(map(str.isspace, after)) >= len(after)
