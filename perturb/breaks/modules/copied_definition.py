"""A function moved to the source where it belongs, and a merge kept its old copy as well.

the change:     job.c gains         void job_destroy(job *one) {...}
left behind:    queue.c still has   void job_destroy(job *one) {...}
"""

from collections.abc import Iterator
from pathlib import PurePosixPath
from posixpath import dirname
from random import Random

from ....files.edits import Edit
from ....project.symbols import Declared
from ....syntax.symbols import Function, Symbol
from ...names import words_of
from ..changes.definitions import exported
from ..local import Bodies
from ..module import Break, BreakModule
from ..order import shuffled
from ..scene import Scene

_MOST_LINES, _MOST_NEIGHBOURS = 25, 8
_HOME_AND_ONE_USER = 2


class CopiedDefinition(BreakModule):
    name = "copied_definition"
    family = "link"

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        code = Bodies.of(scene)
        own = shuffled((one for one in code.functions if not one.is_in_class), rng)
        anchors = [one for one in own if code.has_own_lines(_whole(one))]
        for home in _neighbours(scene, rng) if anchors else ():
            there = Bodies(scene.symbols, home.step)
            for moved, prototype in exported(home, rng):
                function, whole = moved.symbol, _whole(moved.symbol)
                beside = [one for one in anchors if one.namespace == function.namespace]
                anchor = min(beside, key=lambda one: _is_private(code, one), default=None)
                is_method = function.owner and not function.result
                if not anchor or is_method or not _belongs(function, code):
                    continue
                lines = there.has_own_lines(whole) and _with_comment(moved, whole)
                if lines and prototype.path in scene.step.reads and _can_move(moved, there, code):
                    text = moved.source.code[lines.start : lines.end].strip()
                    yield Break(
                        sites=[[code.function_after(anchor, text)._replace(path=scene.path)]],
                        before=[lines],
                        expects="multiple definition|duplicate symbol",
                        evidence=[prototype.evidence],
                        stage="link",
                    )


def _whole(function: Function) -> range:
    return range(function.head.start, function.body.stop)


def _is_private(code: Bodies, function: Function) -> bool:
    return "static" in code.texts(function.specifiers)


def _with_comment(moved: Declared[Function], whole: range) -> Edit | None:
    """Removes it, the comment above it and the blank lines above that. None below a directive."""
    source = moved.source
    start, end = source.tokens[whole.start - 1].end, source.extent(whole)[1]
    above = source.code[start : source.tokens[whole.start].start]
    is_plain = whole.start and above.startswith("\n") and "#" not in above and above.count("/*") < 2
    return Edit(start, end, "", moved.path) if is_plain else None


def _belongs(function: Function, code: Bodies) -> bool:
    """Whether it may once have been in this source, which is about the same thing."""
    if any(one.name == "main" for one in code.source.outline.functions):
        return False
    is_called = function.name in code.layout.places
    if function.owner:
        return is_called and any(one.owner == function.owner for one in code.functions)
    alike = sum(_subject(one.name) == _subject(function.name) for one in code.functions)
    # A helper may have begun beside its only user.
    users = [
        step
        for step in code.symbols.codebase.steps
        if is_called and code.symbols.mentions(function.name, step.source)
    ]
    return 2 * alike > len(code.functions) or len(users) == _HOME_AND_ONE_USER


def _subject(name: str) -> list[str]:
    """`yaml_parser` of `yaml_parser_delete`."""
    return words_of(name)[:2]


def _neighbours(scene: Scene, rng: Random) -> list[Scene]:
    """The sources in its folder that are linked with it. To read one is slow, so only a few."""
    codebase, read = scene.symbols.codebase, {PurePosixPath(one).stem for one in scene.step.reads}
    linked = {
        path for link in codebase.links if scene.path in link.sources for path in link.sources
    }
    steps = (
        one
        for one in codebase.steps
        if one.source in linked and one.source in codebase.own and one.source != scene.path
        if one.language == scene.step.language and dirname(one.source) == dirname(scene.path)
    )
    # Those whose own header it reads come first.
    near = sorted(shuffled(steps, rng), key=lambda one: PurePosixPath(one.source).stem not in read)
    return [Scene(scene.symbols, one, [], []) for one in near[:_MOST_NEIGHBOURS]]


def _can_move(moved: Declared[Function], home: Bodies, target: Bodies) -> bool:
    """Whether it is short, and each name in it would mean the same in the other source."""
    source, whole = home.source, _whole(moved.symbol)
    text = source.written(whole)
    if text.count("\n") >= _MOST_LINES or "#" in text or moved.symbol not in home.functions:
        return False
    if home.layout.find("using namespace") and not target.layout.find("using namespace"):
        return False
    ours, theirs = ({one.path for one in code.source.includes} for code in (home, target))
    has_same_includes = ours <= theirs
    own = {one.name for one in home.layout.variable_at.values() if one.index in whole}
    for name in {source.text(at) for at in whole if source.cursor.is_name(at)} - own:
        declared = home.symbols.declarations(name, home.step)
        # A definition in its own source only repeats what a header declares.
        paths = {one.path for one in declared if one.path != moved.path or not _repeats(one)}
        paths.update(path for path, _ in home.symbols.macros(name, home.step))
        is_from_library = not paths and (has_same_includes or name in target.layout.places)
        if not (is_from_library or (paths and paths.issubset(target.step.reads))):
            return False
    return True


def _repeats(declared: Declared[Symbol]) -> bool:
    symbol = declared.symbol
    is_function = isinstance(symbol, Function) and not symbol.is_in_class
    return is_function and "static" not in map(declared.source.text, declared.tokens)
