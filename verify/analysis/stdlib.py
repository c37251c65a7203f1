"""An index of the standard library, made once for each interpreter and then cached."""

import functools
import json
import subprocess
import sys
import threading
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from ...files.cache import Cache, cache_home
from ...schemas import RepairforgeError

_PROBE = Path(__file__).with_name("stdlib_probe.py")
_building = threading.Lock()


class Export(NamedTuple):
    """One public name of one module.

    `imports` and `mentions` count the library's own files that import it by name, or spell it at
    all. `specificity` is the share of the files with this word in them that also name the module.
    """

    module: str
    name: str
    identity: int
    is_alias: bool
    attributes: list[str]
    is_callable: bool
    is_coroutine: bool
    is_subscriptable: bool
    is_exception: bool
    is_type: bool
    subclasses: int
    parameters: list[tuple[str, int, bool]] | None
    imports: int
    mentions: int
    specificity: float


class Module(NamedTuple):
    attributes: frozenset[str]
    instance_attributes: frozenset[str]
    lazy_children: frozenset[str]
    starred: frozenset[str]


class Index:
    def __init__(self, stored: dict[str, Any]) -> None:
        self.modules: dict[str, Module] = {}
        exports = defaultdict(list)
        for module, about in stored.items():
            self.modules[module] = Module(*(frozenset(about[part]) for part in Module._fields))
            for name, export in about["exports"].items():
                exports[name].append(Export(module, name, **export))
        self.exports: dict[str, list[Export]] = dict(exports)

    @functools.cached_property
    def member_names(self) -> frozenset[str]:
        """Every attribute that some class or object of the library has."""
        every = (export for same_name in self.exports.values() for export in same_name)
        return frozenset(name for export in every for name in export.attributes)

    def members_in(self, module: str) -> set[str]:
        """Every attribute that some class of one module has."""
        return self._class_members.get(module.lstrip("_"), set())

    @functools.cached_property
    def _class_members(self) -> dict[str, set[str]]:
        members = {name: set(one.instance_attributes) for name, one in self.modules.items()}
        for export in (one for same_name in self.exports.values() for one in same_name):
            if export.is_type:
                members[export.module].update(export.attributes)
        return members


def is_standard(module: str) -> bool:
    return module.partition(".")[0] in sys.stdlib_module_names


def stdlib_index() -> Index:
    with _building:
        return _load()


@functools.cache
def _load() -> Index:
    question = (sys.version, sys.base_prefix, _PROBE.read_text("utf-8"))
    try:
        with Cache.in_folder(cache_home(), "stdlib") as cache:
            return Index(cache.answer(question, _probe))
    except (OSError, RepairforgeError):  # A read-only home costs only time.
        return Index(_probe())


def _probe() -> Any:
    command = [sys.executable, "-I", "-S", str(_PROBE)]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise RepairforgeError(f"The standard library of {sys.executable} cannot be read: {cause}")
    return json.loads(done.stdout)
