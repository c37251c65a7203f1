"""A header that the project does not have is included, beside a real one or in its place.

#include "spool/queue.h"    ->      #include "spool/queue.h"
                                    #include "spool/queue_utils.h"
#include "spool/buffer.h"   ->      #include "spool/buf.h"
"""

from collections.abc import Iterator
from pathlib import PurePosixPath
from random import Random

from ....files.edits import Edit
from ... import names
from ..local import Bodies, LocalModule, Slip
from ..local.inventing import is_in_style
from ..order import shuffled

_COMPANIONS = ("utils", "types", "internal", "helpers", "impl")
_OTHER_SUFFIX = {".h": ".hpp", ".hpp": ".h", ".hh": ".h"}


class InventedHeader(LocalModule):
    name = "invented_header"
    family = "header"
    expects = "No such file|file not found"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        files = code.symbols.codebase.files
        existing = {PurePosixPath(path).name for path in files}
        for include in shuffled(code.source.includes, rng):
            path = PurePosixPath(include.path)
            read = [one for one in code.step.reads if f"/{one}".endswith(f"/{include.path}")]
            if (
                include.is_angled
                or not read
                or files[code.step.source][include.end + 1 :][:1] != "\n"
            ):
                continue
            stems = (one for one in names.for_variable(path.stem) if is_in_style(path.stem, one))
            others = [stem + path.suffix for stem in stems]
            if not code.is_c and path.suffix in _OTHER_SUFFIX:
                others.append(path.stem + _OTHER_SUFFIX[path.suffix])
            if (others := [one for one in others if one not in existing]) and rng.random() < 0.6:
                renamed = str(path.with_name(rng.choice(others)))
                yield Slip(Edit(include.start, include.end, renamed), evidence=[(read[0], 0, 0)])
                continue
            word = rng.choice(_COMPANIONS)
            added = path.with_stem(
                path.stem + (f"_{word}" if path.stem.islower() else word.title())
            )
            if added.name not in existing:
                head = code.source.code[include.directive.tokens[0].start : include.start]
                yield Slip(Edit(include.end + 1, include.end + 1, f'\n{head}{added}"'))
