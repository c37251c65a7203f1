"""Names that do not exist, each of which plainly stands for one that does."""

from collections.abc import Callable, Iterable, Iterator
from random import Random

from ....syntax.symbols import Symbol
from ....syntax.words import RESERVED
from ... import changes
from ...names import words_of
from ..order import shuffled
from .bodies import Bodies
from .module import Slip

Options = Callable[[str], tuple[str, ...]]
_ALIKE_ONLY_LAST = ({"num", "count"}, {"type", "kind"}, {"set", "update"})


def other_name(code: Bodies, name: str, options: Options, rng: Random) -> str | None:
    """One of `options(name)` that names nothing, and that no other name could be mistaken for."""
    words = code.symbols.words
    for other in shuffled(options(name), rng):
        if other in words or other in RESERVED[code.step.language] or not other.isidentifier():
            continue
        if not (is_in_style(name, other) and _is_recognisable(name, other)):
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
    for site in shuffled(sites, rng):
        name = code.text(site.start)
        other = other_name(code, name, options, rng)
        if other is None or code.has_twin(site.start):
            continue
        meant = code.meanings(site.start)
        if meant and all(isinstance(one.symbol, kind) for one in meant):
            yield Slip(changes.replace(code.source, site, other), evidence=meant)


def is_in_style(name: str, other: str) -> bool:
    """Whether one author might have written both. Nobody turns `hi_free` into `hiFree`."""
    ours, theirs = words_of(name), words_of(other)
    is_respelled = sorted(ours) == sorted(theirs) and name.strip("_") != other.strip("_")
    is_plural = other.lower() == f"{name}s".lower()
    gets_action = theirs == ["get", *ours] and name[0].isupper() and len(ours) > 1
    # `NumShards` and `SetError` do not read as `CountShards` and `UpdateError`.
    is_misread = any(set(pair) in _ALIKE_ONLY_LAST for pair in zip(ours[:-1], theirs, strict=False))
    # A public function is not `internal`, and not every result is a return code.
    may_not_fit = not {"internal", "rc"}.isdisjoint(set(theirs) - set(ours))
    is_odd = is_respelled or is_plural or gets_action or is_misread or may_not_fit
    return not is_odd and name.isupper() == other.isupper()


def _is_recognisable(name: str, other: str) -> bool:
    """`size` for `len` might as well mean a `capacity` or a `count`. `length` could not."""
    shares_word = not set(words_of(name)).isdisjoint(words_of(other))
    return shares_word or name.lower().strip("_")[:2] == other.lower().strip("_")[:2]
