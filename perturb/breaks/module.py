"""What a kind of break has to provide.

The project as it stands is always the fix. A module invents a mistake in it, or invents the state
before a change and puts only some of the change's users back there.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import ClassVar, Literal

from ...files.edits import Edit
from ...schemas import Language
from .scene import Scene

Stage = Literal["parse", "generate", "link"]
Family = Literal[
    "name", "member", "type name", "header", "call", "conversion", "access", "declaration",
    "duplicate", "syntax", "unused", "range", "flow", "warning", "link",
]  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class Break:
    """Every edit names its file, and has offsets in the project as it stands.

    Each of the `sites` is a mistake that would fail the build alone: the compiler checks that, and
    a site that does not is left out. It is spared the check if the break `is_certain`, as is the
    use of a name that nothing declares. The first site is in the scene's source or a header of it.

    `before` are the further edits that give the state before the change. Undone, they are the
    task's `change`. `brought` are those edits of the sites that the change made, so that the state
    before it lacks them.

    The first error must match the pattern `expects`. It comes at `stage`: some warnings come only
    when code is generated. `evidence` has the file, start and end of each declaration that the fix
    has to be worked out from.
    """

    sites: Sequence[Sequence[Edit]]
    expects: str
    before: Sequence[Edit] = ()
    brought: Sequence[Edit] = ()
    evidence: Sequence[tuple[str, int, int]] = ()
    stage: Stage = "parse"
    is_certain: bool = False


class BreakModule:
    """A subclass in `modules/` is found by its `name`.

    The modules of a `family` give like errors, so they take the share of one that finds no break.
    """

    name: ClassVar[str]
    family: ClassVar[Family]
    languages: ClassVar[tuple[Language, ...]] = ("c", "cpp")

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        """Distinct breaks in random order, made lazily. The order depends only on `rng`."""
        raise NotImplementedError
