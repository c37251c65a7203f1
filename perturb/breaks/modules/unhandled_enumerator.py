"""A `switch` over an enum loses the case, or the `default`, that did nothing.

case JOB_WAITING:           ->      case JOB_WAITING:
    start(job);                         start(job);
    break;                              break;
default:                            }
    break;
}
"""

from collections.abc import Iterator
from random import Random

from ....syntax.symbols import Enumerator
from ..local import Bodies, LocalModule, Slip
from ..order import shuffled


class UnhandledEnumerator(LocalModule):
    name = "unhandled_enumerator"
    family = "flow"
    warning = "switch"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        text, cursor = code.text, code.cursor
        for header in shuffled(code.layout.headers("switch"), rng):
            if header.start not in code.inside or text(header.stop) != "{":
                continue
            body = cursor.bracketed(header.stop)
            labels = [at for at in cursor.outermost(body[1:-1]) if text(at) in ("case", "default")]
            colons = {
                at: next(one for one in range(at, body.stop) if text(one) in ":}") for at in labels
            }
            named = [colons[at] - 1 for at in labels if text(at) == "case"]
            meant = code.meanings(named[0]) if named else []
            given = code.type_of(header[1:-1])
            if not (given and len(meant) == 1 and isinstance(meant[0].symbol, Enumerator)):
                continue
            enum, home = meant[0].symbol.enum, meant[0].source
            if enum.name not in given.base and enum.name.removesuffix("_e") not in given.base:
                continue
            every = {one.name for one in home.outline.enumerators if one.enum is enum}
            has_default = len(named) < len(labels)
            if has_default and every <= {text(at) for at in named}:
                continue
            for at in labels:
                span = range(at, colons[at] + 3)
                is_idle = code.texts(span)[-2:] == ["break", ";"] and text(at - 1) in (";", "}")
                is_needed = text(at) == "default" or not has_default
                if (
                    is_idle
                    and is_needed
                    and code.has_own_lines(span)
                    and not code.follows_comment(at)
                ):
                    shown = (meant[0].path, *home.extent(enum.body))
                    yield Slip(code.drop(span), evidence=[shown])
