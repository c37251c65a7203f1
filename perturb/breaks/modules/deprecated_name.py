"""Code uses a deprecated name where it should use the successor.

    std::unique_ptr<Job> job;       ->      std::auto_ptr<Job> job;
    job_cost(job)                   ->      job_price(job)

The second is for a project that deprecates a function, and names the successor in the attribute.
"""

import re
from collections.abc import Iterator
from random import Random

from ....project.symbols import Declared
from ....syntax.symbols import Function
from ... import changes
from ..local import Bodies, LocalModule, Slip, interleaved, shuffled
from ..local.types import type_of

_IN_LIBRARY = {
    "std :: @unique_ptr < NAME > NAME": "auto_ptr",
    "std :: @mem_fn (": "mem_fun",
    "std :: @uncaught_exceptions (": "uncaught_exception",
}
_DEPRECATES = re.compile(r"DEPRECATED|\[\[deprecated|\(\(\s*_*deprecated")


class DeprecatedName(LocalModule):
    name = "deprecated_name"
    warning = "deprecated-declarations"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        return interleaved(rng, self._of_library(code, rng), self._of_project(code, rng))

    def _of_library(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        sites = ((site, old) for form, old in _IN_LIBRARY.items() for site in code.find(form))
        for site, old in shuffled(sites, rng):
            yield Slip(changes.replace(code.source, site, old))

    def _of_project(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        files = code.symbols.codebase.files
        older = {
            word: one
            for path in code.step.reads
            if _DEPRECATES.search(files[path])
            for named in code.symbols.declared_in(path).values()
            for one in named
            if isinstance(one.symbol, Function) and one.is_active
            if _DEPRECATES.search(one.source.written(one.tokens))
            for word in re.findall(r"\w+", one.source.written(one.tokens))
            if word != one.symbol.name
        }
        calls = (one for one in code.find("CALL") if code.text(one.start) in older)
        for site in shuffled(calls, rng):
            old, new = older[code.text(site.start)], code.callee(site.start)
            if new and isinstance(old.symbol, Function) and old.symbol.owner == new.symbol.owner:
                if _signature(Declared(old.path, old.source, old.symbol)) == _signature(new):
                    edit = changes.replace(code.source, site, old.symbol.name)
                    yield Slip(edit, evidence=[old, new])


def _signature(function: Declared[Function]) -> list[object]:
    parts = (function.symbol, *function.symbol.parameter_list)
    return [type_of(function.source, one) for one in parts]
