"""A short name is used and never defined: `ll`, `pii`, `pb`. A run of them may go at once."""

from collections.abc import Iterator

from ...syntax.cpp import Alias
from .. import changes
from ..changes import Change
from ..headers import is_below_includes
from ..module import Module
from ..rules import one_of
from ..spelling import abbreviates

_MOST_AT_ONCE = 3


class DroppedAlias(Module):
    name = "dropped_alias"
    longest_repair = 6

    @one_of
    def delete(self) -> Iterator[Change]:
        code, run = self.source.code, list[Alias]()
        for alias in filter(self._can_be_guessed, self.layout.aliases):
            follows = run and code[run[-1].end : alias.start] == "\n"
            run = [*run, alias][-_MOST_AT_ONCE:] if follows else [alias]
            for first in dict.fromkeys((alias, run[0])):
                yield changes.drop_lines(code, first.start, alias.end)

    def _can_be_guessed(self, alias: Alias) -> bool:
        uses = self.layout.places.get(alias.name, ())
        return (
            any(self.source.tokens[at].start > alias.end for at in uses)
            and alias.name not in alias.words
            and abbreviates(alias.name, "".join(alias.words))
            and not any(word[0].isdigit() for word in alias.words)
            and len(alias.words) < 10
            and is_below_includes(self.layout, alias.start)
        )
