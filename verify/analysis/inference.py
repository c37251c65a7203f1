"""Type inference by jedi, from the code's text and the stubs that jedi ships, and nothing else."""

import ast
import builtins
import functools
import os
import tempfile
import threading
import typing
from contextlib import suppress
from typing import Any, NamedTuple

import jedi
from jedi.file_io import FileIO
from jedi.inference.compiled.access import create_access_path
from jedi.inference.compiled.subprocess import InferenceStateSameProcess

from ...files.cache import cache_home
from .program import Program

# jedi is not thread-safe, and its settings are the whole process's.
_turn = threading.Lock()
_SETTINGS = {
    "auto_import_modules": [],  # It would import these in earnest.
    "dynamic_params": False,  # One call says little about the others.
    "dynamic_array_additions": False,
    "fast_parser": False,
}
_VAGUE = frozenset({"NoneType", "Any", "object", "ellipsis", "EllipsisType", "NamedTuple"})
_Members = dict[tuple[tuple[str, str, int], ...], frozenset[str]]
_standard_members: _Members = {}


class Inferred(NamedTuple):
    """The types that a value may have, and every attribute that any of them has."""

    names: tuple[str, ...]
    attributes: frozenset[str]
    is_local: bool


class _NoImports(InferenceStateSameProcess):  # type: ignore[misc]
    """jedi's two ways to a real module, closed. Left open, they import compiled extensions."""

    def get_module_info(self, *, full_name: str, **_: object) -> tuple[Any, bool | None]:
        if full_name == "typing":  # Read as text. Without it, `str`'s methods have no result type.
            return FileIO(typing.__file__), False
        return None, False if full_name == "builtins" else None

    def load_module(self, *, dotted_name: str, **_: object) -> Any:
        state = self._inference_state_weakref()
        return create_access_path(state, builtins) if dotted_name == "builtins" else None


class _StubsOnly(jedi.InterpreterEnvironment):  # type: ignore[misc]
    def get_inference_state_subprocess(self, inference_state: object) -> _NoImports:
        return _NoImports(inference_state)

    def get_sys_path(self) -> list[str]:
        return []


def _stub_cache() -> str:
    """jedi infers nothing where it cannot store the stubs that it has parsed."""
    with suppress(OSError):
        (folder := cache_home() / "jedi").mkdir(mode=0o700, parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return str(folder)
    return _scratch().name


@functools.cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="repairforge-")


class Types:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._script: Any = None
        self._local_members: _Members = {}

    def of_receiver(self, node: ast.Attribute) -> Inferred | None:
        """What is known of `x` in `x.y`."""
        with _turn:
            ours = _SETTINGS | {"cache_directory": _stub_cache()}
            usual = {name: getattr(jedi.settings, name) for name in ours}
            vars(jedi.settings).update(ours)
            try:
                return self._infer(node)
            except Exception:  # jedi fails in many ways on odd code, and then nothing is known.
                return None
            finally:
                vars(jedi.settings).update(usual)

    def _infer(self, node: ast.Attribute) -> Inferred | None:
        if self._script is None:
            project = jedi.Project(os.devnull, sys_path=[], smart_sys_path=False)
            self._script = jedi.Script(
                self._program.text + "\n", environment=_StubsOnly(), project=project
            )
        # jedi's allowance of work is for one query. Spent, it would give partial answers.
        self._script._inference_state.inferred_element_counts.clear()
        values = self._script.infer(*self._program.end(node.value))
        kinds = tuple(
            sorted({(one.type, one.full_name or one.name, one.line or 0) for one in values})
        )
        names = tuple(
            name.removeprefix("builtins.").removeprefix("__main__.")
            for _, name, _ in kinds
            if name.rpartition(".")[2] not in _VAGUE
        )
        if not names:
            return None
        is_local = any(one.module_name == "__main__" for one in values)
        known = self._local_members if is_local else _standard_members
        if not (members := known.get(kinds)):
            line, end = self._program.end(node)
            members = frozenset(
                one.name for one in self._script.complete(line, end - len(node.attr))
            )
            known[kinds] = members
        return Inferred(names, members, is_local) if members else None
