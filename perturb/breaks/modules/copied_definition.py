"""A function moved to the source where it belongs, and a merge kept its old copy as well.

the change:     job.c gains         void job_destroy(job *one) {...}
left behind:    queue.c still has   void job_destroy(job *one) {...}
"""

from collections.abc import Iterator
from pathlib import PurePosixPath
from random import Random

from ....files.edits import Edit
from ....project.symbols import Declared
from ....syntax.symbols import Function, Symbol
from ..changes.definitions import exported
from ..local import Bodies
from ..module import Break, BreakModule
from ..order import shuffled
from ..scene import Scene

_MOST_LINES = 15


class CopiedDefinition(BreakModule):
    name = "copied_definition"

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        code = Bodies.of(scene)
        own = [one.symbol for one, _ in exported(scene, rng)]
        anchors = [one for one in own if code.has_own_lines(_whole(one))]
        for home in _neighbours(scene, rng) if anchors else ():
            there = Bodies(scene.symbols, home.step)
            for moved, prototype in exported(home, rng):
                function, whole = moved.symbol, _whole(moved.symbol)
                anchor = next((one for one in anchors if one.namespace == function.namespace), None)
                # It is where its users were: this source calls it.
                if not (anchor and function.result) or function.name not in code.layout.places:
                    continue
                is_bare = there.has_own_lines(whole) and not there.follows_comment(whole.start)
                if is_bare and prototype.path in scene.step.reads and _can_move(moved, there, code):
                    end = code.source.extent(anchor.body)[1]
                    copy = "\n\n" + code.indent(anchor.head.start) + moved.source.written(whole)
                    yield Break(
                        sites=[[Edit(end, end, copy, scene.path)]],
                        before=[there.drop(whole)._replace(path=home.path)],
                        expects="multiple definition|duplicate symbol",
                        evidence=[prototype.evidence],
                        stage="link",
                    )


def _whole(function: Function) -> range:
    return range(function.head.start, function.body.stop)


def _neighbours(scene: Scene, rng: Random) -> list[Scene]:
    """The sources that are linked with this one, and whose own header it reads."""
    codebase, read = scene.symbols.codebase, {PurePosixPath(one).stem for one in scene.step.reads}
    linked = {
        path for link in codebase.links if scene.path in link.sources for path in link.sources
    }
    steps = (
        one
        for one in codebase.steps
        if one.source in linked and one.source in codebase.own and one.source != scene.path
        if one.language == scene.step.language and PurePosixPath(one.source).stem in read
    )
    return [Scene(scene.symbols, one, [], []) for one in shuffled(steps, rng)]


def _can_move(moved: Declared[Function], home: Bodies, target: Bodies) -> bool:
    """Whether it is short, and each name in it would mean the same in the other source."""
    source, whole = home.source, _whole(moved.symbol)
    text = source.written(whole)
    if text.count("\n") >= _MOST_LINES or "#" in text or moved.symbol not in home.functions:
        return False
    if home.layout.find("using namespace") and not target.layout.find("using namespace"):
        return False
    own = {one.name for one in home.layout.variable_at.values() if one.index in whole}
    for name in {source.text(at) for at in whole if source.cursor.is_name(at)} - own:
        declared = home.symbols.declarations(name, home.step)
        # A definition in its own source only repeats what a header declares.
        paths = {one.path for one in declared if one.path != moved.path or not _repeats(one)}
        paths.update(path for path, _ in home.symbols.macros(name, home.step))
        is_from_library = not paths and name in target.layout.places
        if not (is_from_library or (paths and paths.issubset(target.step.reads))):
            return False
    return True


def _repeats(declared: Declared[Symbol]) -> bool:
    symbol = declared.symbol
    is_function = isinstance(symbol, Function) and not symbol.is_in_class
    return is_function and "static" not in map(declared.source.text, declared.tokens)
