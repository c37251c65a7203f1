"""A statement loses its semicolon.

count = 0;      ->      count = 0
"""

from collections.abc import Iterator
from random import Random

from ....files.edits import Edit
from ..module import Break, BreakModule
from ..scene import Scene


class LostSemicolon(BreakModule):
    name = "lost_semicolon"

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        source = scene.source
        ends = [
            token
            for function in source.outline.functions
            for token in source.tokens[function.body.start : function.body.stop]
            if token.text == ";" and source.code.startswith("\n", token.end)
        ]
        for token in rng.sample(ends, len(ends)):
            yield Break(sites=[[Edit(token.start, token.end, "", scene.path)]], expects="^expected")
