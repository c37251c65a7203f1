"""A short name is used and never defined: `ll`, `pii`, `pb`. A run of them may go at once.

delete
  - typedef long long ll;
  - using vi = vector<int>;
  - ll k; vi w;
  + ll k; vi w;
"""

from collections.abc import Iterator
from typing import NamedTuple

from .. import changes
from ..changes import Change
from ..headers import is_below_includes
from ..module import Module
from ..rules import one_of
from ..spelling import abbreviates

_MOST_AT_ONCE = 3


class _ShortName(NamedTuple):
    """An alias or a macro. `start` and `end` bound its definition in the program's text."""

    start: int
    end: int
    name: str
    words: list[str]


class DroppedAlias(Module):
    name = "dropped_alias"
    longest_repair = 6

    @one_of
    def delete(self) -> Iterator[Change]:
        code, run = self.source.code, list[_ShortName]()
        for one in filter(self._can_be_guessed, sorted(self._short_names())):
            follows = run and code[run[-1].end : one.start] == "\n"
            run = [*run, one][-_MOST_AT_ONCE:] if follows else [one]
            for start in dict.fromkeys((one.start, run[0].start)):
                yield changes.drop_lines(code, start, one.end)

    def _short_names(self) -> Iterator[_ShortName]:
        source = self.source
        for alias in source.outline.aliases:
            words = [source.text(at) for at in alias.meaning]
            yield _ShortName(*source.extent(alias.statement), alias.name, words)
        for macro in source.macros:
            first, last = macro.directive.tokens[0], macro.directive.tokens[-1]
            if first.line == last.line:
                yield _ShortName(first.start, last.end, macro.name, [t.text for t in macro.body])

    def _can_be_guessed(self, one: _ShortName) -> bool:
        uses = self.layout.places.get(one.name, ())
        return (
            any(self.source.tokens[at].start > one.end for at in uses)
            and one.name not in one.words
            and abbreviates(one.name, "".join(one.words))
            and not any(word[0].isdigit() for word in one.words)
            and len(one.words) < 10
            and is_below_includes(self.layout, one.start)
        )
