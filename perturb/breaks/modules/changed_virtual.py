"""A virtual method changed its signature, and an override did not.

Status Skip(uint64_t n) override {      ->      Status Skip(uint32_t n) override {
"""

from collections import defaultdict
from collections.abc import Iterator
from random import Random

from ....files.edits import Edit
from ....project.entities import Entities, Entity, entities_of
from ....project.symbols import Declared
from ....syntax.symbols import Function, Record
from ..changes.calls import words
from ..changes.definitions import has_specifier, own_functions
from ..changes.leaving import finished
from ..changes.signatures import Signature, earlier_signatures, written_signature
from ..module import Break, BreakModule
from ..order import in_rounds, shuffled
from ..scene import Scene

_NO_OVERRIDE = r"override|abstract|conflicting return type|different return type|was hidden|hides"


class ChangedVirtual(BreakModule):
    name = "changed_virtual"
    family = "declaration"
    languages = ("cpp",)

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        return in_rounds(lambda: _breaks(scene, rng))


def _breaks(scene: Scene, rng: Random) -> Iterator[Break | None]:
    index = entities_of(scene.symbols)
    for path in (scene.path, *scene.headers):
        for method in shuffled(own_functions(scene, path), rng):
            base = _overridden(index, method)
            entity = index.of(method) if base else None
            if (
                base
                and entity
                and method in entity.functions
                and len(set(map(written_signature, entity.functions))) == 1
            ):
                # Otherwise the method would only stop overriding, which is no error.
                is_checked = _is_marked(method) or _is_pure(base)
                options = [
                    one
                    for one in earlier_signatures(scene.symbols, method)
                    if is_checked or one.changes_result
                ]
                if options:
                    sites, before = _split(scene, entity, method, rng.choice(options), rng)
                    if all(scene.may_edit(edit.path) for site in sites for edit in site):
                        yield finished(scene, sites, before, _NO_OVERRIDE, [base.evidence])


def _overridden(index: Entities, method: Declared[Function]) -> Declared[Function] | None:
    owner = index.meanings.owner_of(method) if method.symbol.is_in_class else None
    inherited = list(index.meanings.inherited(owner, method.symbol.name)) if owner else []
    if len(inherited) < 2 or not isinstance(symbol := inherited[-1].symbol, Function):
        return None
    base = Declared(inherited[-1].path, inherited[-1].source, symbol)
    return base if has_specifier(base, "virtual") else None


def _split(
    scene: Scene, entity: Entity, method: Declared[Function], signature: Signature, rng: Random
) -> tuple[list[list[Edit]], list[Edit]]:
    """The edits of each class that is left behind, and those of the rest."""
    owner_of = entities_of(scene.symbols).meanings.owner_of
    edits = defaultdict[Declared[Record] | None, list[Edit]](list)
    for one in entity.functions:
        edits[owner_of(one)].append(signature.edit(one))
    sites = [edits.pop(owner_of(method))]
    for other in shuffled(entity.functions, rng)[:2]:
        owner = owner_of(other)
        is_compiled = other.is_active and owner and not owner.symbol.template
        if is_compiled and _is_marked(other) and other.path in scene.others and owner in edits:
            sites.append(edits.pop(owner))
    return sites, [edit for own in edits.values() for edit in own]


def _is_marked(method: Declared[Function]) -> bool:
    return "override" in words(method.source, method.symbol.suffix)


def _is_pure(method: Declared[Function]) -> bool:
    return words(method.source, method.symbol.suffix)[-2:] == ["=", "0"]
