"""Names that do not exist, each of which plainly stands for one that does."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from random import Random

from ....project.symbols import Symbols
from ....syntax.symbols import Function, Symbol
from ....syntax.words import RESERVED
from ... import changes
from ...habits import Habits
from ...names import words_of
from ..order import shuffled
from .bodies import NEAR_LINES, Bodies
from .module import Slip

Options = Callable[[str], tuple[str, ...]]
_LINES_TO_COPY_A_CALL = 6
_ALIKE_ONLY_LAST = ({"num", "count"}, {"type", "kind"}, {"set", "update"}, {"state", "status"})


def other_name(code: Bodies, name: str, options: Options, rng: Random) -> str | None:
    """One of `options(name)` that names nothing, and that no other name could be mistaken for."""
    words = code.symbols.words
    for other in shuffled(options(name), rng):
        if other in words or other in RESERVED[code.step.language] or not other.isidentifier():
            continue
        if not (could_be(code.symbols, name, other) and _is_recognisable(name, other)):
            continue
        rivals = (one for one in options(other) if one != name and one in words)
        if not any(code.symbols.declarations(one, code.step) for one in rivals):
            return other
    return None


def inventions(
    code: Bodies,
    sites: Iterable[range],
    kind: tuple[type[Symbol], ...],
    options: Options,
    rng: Random,
) -> Iterator[Slip]:
    """The use at each site gets another name, if the project declares what it names."""
    near = _LINES_TO_COPY_A_CALL if kind == (Function,) else NEAR_LINES
    for site in shuffled(sites, rng):
        name = code.text(site.start)
        other = other_name(code, name, options, rng)
        if other is None or code.has_twin(site.start, lines=near):
            continue
        meant = code.meanings(site.start)
        if meant and all(isinstance(one.symbol, kind) for one in meant):
            yield Slip(changes.replace(code.source, site, other), evidence=meant)


def could_be(symbols: Symbols, name: str, other: str) -> bool:
    """Whether this project's authors might have written `other` for `name`."""
    return is_in_style(name, other) and _habits_of(symbols).could_write(other, name)


@lru_cache(maxsize=1)
def _habits_of(symbols: Symbols) -> Habits:
    """By its names of several words, since a single word may be a comment's prose."""
    compounds = (one for one in symbols.words if len(words_of(one)) > 1 or one.endswith("_"))
    return Habits(compounds, is_c=any(step.language == "c" for step in symbols.codebase.steps))


def is_in_style(name: str, other: str) -> bool:
    """Whether one author might have written both. Nobody turns `hi_free` into `hiFree`."""
    ours, theirs = words_of(name), words_of(other)
    is_respelled = sorted(ours) == sorted(theirs) and name.strip("_") != other.strip("_")
    is_plural = other.lower() == f"{name}s".lower()
    gets_action = theirs == ["get", *ours] and name[0].isupper() and len(ours) > 1
    # `NumShards` and `SetError` do not read as `CountShards` and `UpdateError`.
    is_misread = any(set(pair) in _ALIKE_ONLY_LAST for pair in zip(ours[:-1], theirs, strict=False))
    # A public function is not `internal`, not every result is a return code, a `dir` may be a
    # direction, and a socket is not saved or loaded.
    may_not_fit = not {"internal", "rc", "directory", "save", "load"}.isdisjoint(
        set(theirs) - set(ours)
    )
    is_odd = is_respelled or is_plural or gets_action or is_misread or may_not_fit
    return not is_odd and name.isupper() == other.isupper()


def _is_recognisable(name: str, other: str) -> bool:
    """`size` for `len` might as well mean a `capacity` or a `count`. `length` could not."""
    shares_word = not set(words_of(name)).isdisjoint(words_of(other))
    return shares_word or name.lower().strip("_")[:2] == other.lower().strip("_")[:2]
