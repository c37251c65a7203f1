"""What `fix` is asked to mend."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from .draft import Draft
from .history import History


@dataclass(frozen=True, kw_only=True)
class Build:
    """The `goal` sources must compile, in this order, and so must all that a patch reaches.

    It `is_whole` if the goal is all that the project builds. `targets` has the libraries and
    programs that each source is built into, where the build names them. The files were
    `named_together` if the user said that they are one program. `defined_elsewhere` says whether a
    build script, or a source in another language, may give a symbol.
    """

    draft: Draft
    goal: Sequence[str]
    history: History
    links: bool = True
    is_whole: bool = True
    named_together: bool = False
    targets: Mapping[str, Sequence[str]] = field(default_factory=dict)
    defined_elsewhere: Callable[[str], bool] = lambda _: False
