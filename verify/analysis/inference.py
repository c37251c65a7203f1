"""Type inference by jedi, from the code's text and the stubs that jedi ships, and nothing else."""

import ast
import functools
import os
import re
import tempfile
from contextlib import suppress
from typing import NamedTuple

from ...files.cache import cache_home
from .jedi_internals import Inference, Kind
from .program import FUNCTIONS, Program
from .stdlib import is_standard

_VAGUE = frozenset({"NoneType", "Any", "object", "ellipsis", "EllipsisType", "NamedTuple"})
_Members = dict[tuple[Kind, ...], frozenset[str]]
_standard_members: _Members = {}


class InferenceError(Exception):
    """jedi raised an exception, as it does on some odd code."""


class Inferred(NamedTuple):
    """The types that a value may have, and every attribute that any of them has."""

    names: tuple[str, ...]
    attributes: frozenset[str]
    is_local: bool


class Types:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._local_members: _Members = {}

    def of_receiver(self, node: ast.Attribute) -> Inferred | None:
        """What is known of `x` in `x.y`."""
        if self._starts_untyped(node.value):
            return None
        try:
            with self._inference.active():
                return self._infer(node)
        except Exception as error:
            raise InferenceError(type(error).__name__) from error

    @functools.cached_property
    def _inference(self) -> Inference:
        return Inference(self._program.text + "\n", _stub_cache())

    def _infer(self, node: ast.Attribute) -> Inferred | None:
        place = self._program.end(node)
        values = self._inference.receivers_of(place)
        kinds = self._inference.kinds(values)
        names = tuple(
            kind.name.removeprefix("builtins.").removeprefix("__main__.")
            for kind in kinds
            if kind.name.rpartition(".")[2] not in _VAGUE
        )
        if not names:
            return None
        is_local = any(kind.is_local for kind in kinds)
        known = self._local_members if is_local else _standard_members
        if not (members := known.get(kinds)):
            members = known[kinds] = self._inference.members(values, place)
        return Inferred(names, members, is_local) if members else None

    def _starts_untyped(self, value: ast.expr) -> bool:
        """Whether it comes from a bare parameter or another package. jedi is slow to say so."""
        while isinstance(value, ast.Attribute | ast.Subscript | ast.Call):
            value = value.func if isinstance(value, ast.Call) else value.value
        if not isinstance(value, ast.Name) or self._program.is_type_tested(value):
            return False
        bindings = self._program.visible_bindings(value)
        return len(bindings) == 1 and self._is_untyped(bindings[0])

    def _is_untyped(self, binding: ast.AST) -> bool:
        program = self._program
        if isinstance(binding, ast.alias):
            module = program.imported_path(binding)
            return not is_standard(module) and not module.startswith("typing")
        function = program.scope_of(binding)
        if not isinstance(binding, ast.arg) or not isinstance(function, FUNCTIONS):
            return False
        positional = [*function.args.posonlyargs, *function.args.args]
        is_method = isinstance(program.scope_of(function), ast.ClassDef)
        required = positional[is_method : len(positional) - len(function.args.defaults)]
        # jedi also reads types from docstrings and from `# type:` comments.
        heading = "\n".join(program.lines[function.lineno - 1 : function.body[0].lineno])
        is_described = re.search(rf"\b{binding.arg}\b", ast.get_docstring(function, False) or "")
        return binding in required and not (binding.annotation or is_described or "#" in heading)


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
