"""The base classes of the modules that make one mistake in one source."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import ClassVar, TypeVar

from ....files.edits import Edit
from ....project.symbols import Declared
from ....syntax.symbols import Symbol
from ...changes import parts_of
from ...fairness import is_fair
from ...module import Module
from ..changes.editing import realigned
from ..module import Break, BreakModule, Stage
from ..scene import Scene
from .bodies import Bodies

_T = TypeVar("_T")
# A row's module draws with replacement. It has run out after this many draws with nothing new.
_MOST_IDLE_DRAWS = 40
_MOST_EVIDENCE = 3


class Slip:
    """One mistake. Its edits name no file. `evidence` has the declarations that tell its fix."""

    def __init__(
        self,
        *edits: Edit,
        evidence: Sequence[Declared[Symbol] | tuple[str, int, int]] = (),
        before: Sequence[Edit] = (),
    ) -> None:
        self.edits, self.before = edits, before
        shown = evidence[:_MOST_EVIDENCE]
        self.evidence = [one.evidence if isinstance(one, Declared) else one for one in shown]


class LocalModule(BreakModule):
    """A subclass gives `slips`, and either the `warning` that they cause or what it `expects`."""

    warning: ClassVar[str] = ""
    expects: ClassVar[str] = ""
    stage: ClassVar[Stage] = "parse"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        """In random order, made lazily."""
        raise NotImplementedError

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        code, seen = Bodies.of(scene), set[tuple[Edit, ...]]()
        if self.warning and not code.warns(self.warning):
            return
        for slip in self.slips(code, rng):
            is_compiled = all(code.source.may_edit(one.start, one.end) for one in slip.edits)
            if is_compiled and slip.edits not in seen:
                seen.add(slip.edits)
                yield Break(
                    sites=[_placed(scene, slip.edits)],
                    before=_placed(scene, slip.before),
                    expects=self.expects or rf"\[-W.*{self.warning}",
                    evidence=slip.evidence,
                    stage=self.stage,
                )


class RowModule(LocalModule):
    """The fair mistakes that the modules of rows make inside functions, by `actions`.

    An action is a module and the name of one of its methods.
    """

    actions: ClassVar[Sequence[tuple[type[Module], str]]]

    def allows(self, code: Bodies, edit: Edit) -> bool:
        """A subclass may leave out what would build, or would have several cures."""
        return True

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        source, seen, idle = code.source, set[Edit](), 0
        makers = [
            getattr(module(source), action)
            for module, action in self.actions
            if source.language in module.languages
        ]
        while makers and (idle := idle + 1) <= _MOST_IDLE_DRAWS:
            made = parts_of(rng.choice(makers)(rng))
            if len(made) != 1 or (edit := made[0]) in seen:
                continue
            seen.add(edit)
            is_change = edit.text != source.code[edit.start : edit.end]
            is_inside = source.index_at(edit.start) in code.inside
            if is_change and is_inside and is_fair(code.layout, edit) and self.allows(code, edit):
                idle = 0
                yield Slip(edit)


def _placed(scene: Scene, edits: Sequence[Edit]) -> list[Edit]:
    """In the scene's source, with the edits that keep continuation lines aligned."""
    own = [one._replace(path=scene.path) for one in edits]
    return realigned(scene.symbols.codebase.files, own)


def interleaved(rng: Random, *streams: Iterator[_T]) -> Iterator[_T]:
    """Each item is from a stream drawn at random, so that a rare form is not drowned."""
    waiting = list(streams)
    while waiting:
        stream = rng.choice(waiting)
        if (item := next(stream, None)) is None:
            waiting.remove(stream)
        else:
            yield item
