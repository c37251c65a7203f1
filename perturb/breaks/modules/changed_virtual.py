"""A virtual method changed its signature, and an override did not.

Status Skip(uint64_t n) override {      ->      Status Skip(uint32_t n) override {
"""

from collections import defaultdict
from collections.abc import Iterator
from random import Random

from ....files.edits import Edit
from ....project.entities import entities_of
from ....project.symbols import Declared
from ....syntax.symbols import Function, Record
from ..changes.calls import words
from ..changes.definitions import has_specifier, own_functions
from ..changes.leaving import finished
from ..changes.signatures import earlier_signatures, written_signature
from ..module import Break, BreakModule
from ..order import in_rounds, shuffled
from ..scene import Scene

_NO_OVERRIDE = r"override|abstract|conflicting return type|different return type|was hidden|hides"


class ChangedVirtual(BreakModule):
    name = "changed_virtual"
    languages = ("cpp",)

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        return in_rounds(lambda: _breaks(scene, rng))


def _breaks(scene: Scene, rng: Random) -> Iterator[Break | None]:
    index = entities_of(scene.symbols)
    for path in (scene.path, *scene.headers):
        for method in shuffled(own_functions(scene, path), rng):
            owner = index.meanings.owner_of(method) if method.symbol.is_in_class else None
            inherited = list(index.meanings.inherited(owner, method.symbol.name)) if owner else []
            if len(inherited) < 2 or not (entity := index.of(method)):
                continue
            base = next(
                (one for one in entity.functions if one.symbol is inherited[-1].symbol), None
            )
            options = list(earlier_signatures(method))
            if (
                not (options and base and has_specifier(base, "virtual"))
                or len(set(map(written_signature, entity.functions))) > 1
            ):
                continue
            signature, edits = (
                rng.choice(options),
                defaultdict[Declared[Record] | None, list[Edit]](list),
            )
            if not (signature.changes_result or _is_marked(method) or _is_pure(base)):
                continue
            for one in entity.functions:
                edits[index.meanings.owner_of(one)].append(signature.edit(one))
            sites = [edits.pop(owner)]
            for other in shuffled(entity.functions, rng)[:2]:
                theirs = index.meanings.owner_of(other)
                if (
                    _is_marked(other)
                    and other.is_active
                    and other.path in scene.others
                    and theirs in edits
                    and not (theirs and theirs.symbol.template)
                ):
                    sites.append(edits.pop(theirs))
            if all(scene.may_edit(edit.path) for site in sites for edit in site):
                before = [edit for own in edits.values() for edit in own]
                yield finished(scene, sites, before, _NO_OVERRIDE, [base.evidence])


def _is_marked(method: Declared[Function]) -> bool:
    return "override" in words(method.source, method.symbol.suffix)


def _is_pure(method: Declared[Function]) -> bool:
    return words(method.source, method.symbol.suffix)[-2:] == ["=", "0"]
