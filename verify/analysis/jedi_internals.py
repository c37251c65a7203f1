"""Every use of jedi's private parts. The `verify` extra holds jedi to the series that was tested.

They serve two ends that its public API cannot: nothing is imported, and a query takes time in
proportion to the scopes that it visits, where jedi's own look-ups read the whole file.
"""

import builtins
import os
import threading
import typing
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import jedi
from jedi.api import classes, completion, helpers
from jedi.file_io import FileIO
from jedi.inference import filters
from jedi.inference.compiled.access import create_access_path
from jedi.inference.compiled.subprocess import InferenceStateSameProcess
from jedi.inference.gradual.conversion import convert_values
from jedi.inference.value.instance import SelfAttributeFilter
from jedi.parser_utils import get_parent_scope

# Of one name in one scope, only this many definitions are followed: the nearest above the use.
MOST_DEFINITIONS = 20

_lock = threading.Lock()  # jedi is not thread-safe, and its settings are the whole process's.
_SETTINGS = {
    "auto_import_modules": [],  # It would really import these.
    "dynamic_params": False,  # One call says little about the others.
    "dynamic_array_additions": False,
    "fast_parser": False,
}
_NamesByScope = dict[Any, dict[str, list[Any]]]


class Kind(NamedTuple):
    """One type of a value. `category` is `instance`, `class`, `module`, `function` and so on."""

    category: str
    name: str
    line: int
    is_local: bool


class Inference:
    """Queries on one text, to be made within `active`."""

    def __init__(self, text: str, stub_cache: str) -> None:
        self._settings = _SETTINGS | {"cache_directory": stub_cache}
        with _lock, _replaced(jedi.settings, self._settings):
            project = jedi.Project(os.devnull, sys_path=[], smart_sys_path=False)
            self._script = jedi.Script(text, environment=_StubsOnly(), project=project)
        self._module = self._script._get_module_context()
        self._definitions = _Definitions(self._script._module_node)

    @contextmanager
    def active(self) -> Iterator[None]:
        def restrict(name_filter: Any, *arguments: Any, **keywords: Any) -> None:
            initialize(name_filter, *arguments, **keywords)
            self._definitions.restrict(name_filter)

        with _lock, _replaced(jedi.settings, self._settings):
            initialize = filters._AbstractUsedNamesFilter.__init__
            with _replaced(filters._AbstractUsedNamesFilter, {"__init__": restrict}):
                yield

    def receivers_of(self, place: tuple[int, int]) -> Any:
        """The values before the dot of the attribute whose name ends at `place`."""
        state = self._script._inference_state
        state.reset_recursion_limitations()
        # Reset jedi's work limit for each query. Once it is spent, answers are partial.
        state.inferred_element_counts.clear()
        name = self._leaf_at(place)
        # Python 3.11 misplaces some nodes within f-strings.
        if name is None or name.end_pos != place or name.get_previous_leaf() != ".":
            return ()
        leaf = name.get_previous_leaf().get_previous_leaf()
        return helpers.infer(state, self._module.create_context(leaf), leaf)

    def kinds(self, values: Any) -> tuple[Kind, ...]:
        state = self._script._inference_state
        names = (classes.Name(state, one.name) for one in convert_values(values))
        kinds = {
            Kind(one.type, one.full_name or one.name, one.line or 0, one.module_name == "__main__")
            for one in names
        }
        return tuple(sorted(kinds))

    def members(self, values: Any, place: tuple[int, int]) -> frozenset[str]:
        """What can follow a dot at `place`."""
        context = self._module.create_context(self._leaf_at(place))
        return frozenset(one.string_name for one in completion.complete_trailer(context, values))

    def _leaf_at(self, place: tuple[int, int]) -> Any:
        return self._script._module_node.get_leaf_for_position(place)


class _Definitions:
    """A module's defining names by scope. Each of jedi's filters is shown only its own scope's."""

    def __init__(self, module: Any) -> None:
        self._module = module
        self._bound: _NamesByScope = defaultdict(dict)
        self._on_self: _NamesByScope = defaultdict(dict)
        self._global: dict[str, list[Any]] = {}
        for text, names in module.get_used_names().items():
            for name in names:
                if name.parent.type == "global_stmt":
                    self._global.setdefault(text, []).append(name)
                elif name.is_definition(include_setitem=True):
                    self._add(name)

    def restrict(self, name_filter: Any) -> None:
        scope = name_filter._parser_scope
        if name_filter._used_names is not self._module.get_used_names():
            return  # It reads a stub.
        if isinstance(name_filter, filters.GlobalNameFilter):
            name_filter._used_names = self._global
        elif isinstance(name_filter, SelfAttributeFilter):
            name_filter._used_names = _Nearest(self._on_self[scope], name_filter)
        else:
            name_filter._used_names = _Nearest(self._bound[scope], name_filter)

    def _add(self, name: Any) -> None:
        if name.parent.type != "trailer":
            node = name.parent if name.parent.type in ("classdef", "funcdef") else name
            self._bound[get_parent_scope(node)].setdefault(name.value, []).append(name)
            return
        owner = name
        while owner := owner.search_ancestor("classdef"):
            self._on_self[owner].setdefault(name.value, []).append(name)


class _Nearest(Mapping[str, list[Any]]):
    def __init__(self, names: dict[str, list[Any]], name_filter: Any) -> None:
        self._names, self._filter = names, name_filter

    def __getitem__(self, text: str) -> list[Any]:
        names = self._names[text]
        if until := getattr(self._filter, "_until_position", None):
            stop = bisect_left(names, until, key=lambda name: name.start_pos)
            return names[max(stop - MOST_DEFINITIONS, 0) : stop]
        return names[:MOST_DEFINITIONS]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


class _NoImports(InferenceStateSameProcess):  # type: ignore[misc]
    """Stops jedi from importing real modules, which could load compiled extensions."""

    def get_module_info(self, *, full_name: str, **_: object) -> tuple[Any, bool | None]:
        if full_name == "typing":  # Read as text. Without it, `str`'s methods have no result type.
            return FileIO(typing.__file__), False
        return None, False if full_name == "builtins" else None

    def iter_module_names(self, *_: object) -> list[str]:
        return []

    def load_module(self, *, dotted_name: str, **_: object) -> Any:
        state = self._inference_state_weakref()
        return create_access_path(state, builtins) if dotted_name == "builtins" else None


class _StubsOnly(jedi.InterpreterEnvironment):  # type: ignore[misc]
    def get_inference_state_subprocess(self, inference_state: object) -> _NoImports:
        return _NoImports(inference_state)

    def get_sys_path(self) -> list[str]:
        return []


@contextmanager
def _replaced(owner: object, values: Mapping[str, object]) -> Iterator[None]:
    usual = {name: getattr(owner, name) for name in values}
    try:
        for name, value in values.items():
            setattr(owner, name, value)
        yield
    finally:
        for name, value in usual.items():
            setattr(owner, name, value)
