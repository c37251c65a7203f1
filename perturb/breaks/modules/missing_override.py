"""A method overrides another without saying so, in a project whose flags ask that it does.

const char *name() const override;      ->      const char *name() const;
"""

from collections.abc import Iterator
from random import Random

from ... import changes
from ..module import Break, BreakModule
from ..order import shuffled
from ..scene import Scene

_ASKING = ("-Wsuggest-override", "-Werror=suggest-override")


class MissingOverride(BreakModule):
    name = "missing_override"
    family = "warning"
    languages = ("cpp",)

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        flags = scene.step.flags
        if not any(one in flags for one in _ASKING) or "-Wno-suggest-override" in flags:
            return
        for path in (scene.path, *shuffled(scene.headers, rng)):
            source = scene.symbols.source(path)
            marks = (
                at
                for one in source.outline.functions
                if source.text(one.index - 1) != "~"
                for at in one.suffix
                if source.text(at) == "override" and "final" not in map(source.text, one.suffix)
            )
            for at in shuffled(source.keep_editable(marks), rng):
                edit = changes.delete(source, at)._replace(path=path)
                yield Break(sites=[[edit]], expects="suggest-override|missing-override")
