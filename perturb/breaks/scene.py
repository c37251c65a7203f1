"""The part of a project in which breaks are made."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...project.codebase import Step
from ...project.symbols import Symbols
from ...syntax import Source


@dataclass(frozen=True)
class Scene:
    """A break must fail in the compile `step`. Its sites may be in only these files:

    - the step's source;
    - `headers`, which the step reads. An edit there costs ten times as much to check;
    - `others`, the sources that it may leave behind as well.

    The edits of a break's `before` may be in any file.
    """

    symbols: Symbols
    step: Step
    headers: Sequence[str]
    others: Sequence[str]

    @property
    def path(self) -> str:
        return self.step.source

    @property
    def source(self) -> Source:
        return self.symbols.source(self.path)

    def may_edit(self, path: str) -> bool:
        return path == self.path or path in self.headers or path in self.others
