"""Sorts attribute accesses into sound, broken, likely to be broken, and unknown."""

import ast
from collections.abc import Iterable

from .certainty import origins
from .classes import Classes, is_familiar
from .conditions import conditions_of
from .findings import INFERENCE_FAILED, Suspect, Verdict, label
from .inference import InferenceError, Inferred, Types
from .modules import imports_within, missing_submodule, module_named
from .names import undefined_names
from .program import Program
from .spelling import SLIP, closest
from .stdlib import stdlib_index

_LITERAL_TYPES: dict[type, type] = {ast.JoinedStr: str, ast.List: list, ast.Dict: dict}


class Attributes:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._types, self._classes = Types(program), Classes(program)
        self._conditions = conditions_of(program)
        self._undefined = {one.node for one in undefined_names(program) if one.is_likely}
        self._deliberate = set(self._tested_or_stored())

    def judge(self, node: ast.Attribute) -> Suspect:
        try:
            suspect = self._judge(node)
        except InferenceError as error:
            return Suspect(node, "unknown", f"{INFERENCE_FAILED} `{label(node.value)}` ({error})")
        conditions = self._conditions
        if suspect.is_likely and (conditions.is_guarded(node) or conditions.is_silenced(node)):
            return suspect._replace(verdict="unknown")
        if suspect.verdict == "broken" and conditions.is_swallowed(node):
            return suspect._replace(verdict="likely")
        return suspect

    def _judge(self, node: ast.Attribute) -> Suspect:
        is_read = isinstance(node.ctx, ast.Load)
        if not is_read or hasattr(object, node.attr) or self._is_deliberate(node):
            return Suspect(node, "sound")
        if self._classes.is_own_member(node):
            return Suspect(node, "sound")
        if module := module_named(self._program, node.value):
            return self._judge_in_module(node, module)
        if node.value in self._undefined or not (inferred := self._infer(node)):
            return Suspect(node, "unknown")
        return self._judge_in_type(node, inferred)

    def _judge_in_module(self, node: ast.Attribute, name: str) -> Suspect:
        module, child = stdlib_index().modules[name], f"{name}.{node.attr}"
        if missing_submodule(self._program, node):
            # Any other module may have imported it.
            verdict: Verdict = "likely" if len(self._program.imported_paths) > 1 else "broken"
            return Suspect(node, verdict, f"importing `{name}` does not import `{child}`")
        if node.attr in module.attributes or imports_within(self._program, child):
            return Suspect(node, "sound")
        if node.attr.startswith("_") or node.attr in self._program.stored_attributes:
            return Suspect(node, "unknown")  # Tools add their own, such as `sys._MEIPASS`.
        # The stubs also know what other platforms have.
        stub = self._types.of_receiver(node)
        if stub and node.attr in stub.attributes:
            return Suspect(node, "unknown", f"`{child}` does not exist on every platform")
        evidence = f"the module `{name}` has no `{node.attr}`{_closest(node, module.attributes)}"
        return Suspect(node, "broken", evidence)

    def _judge_in_type(self, node: ast.Attribute, inferred: Inferred) -> Suspect:
        is_mangled = node.attr.startswith("__") and self._program.defines_attribute(node.attr)
        if node.attr in inferred.attributes or (is_mangled and inferred.is_local):
            return Suspect(node, "sound")
        if "__getattr__" in inferred.attributes or node.attr in self._program.stored_attributes:
            return Suspect(node, "unknown")
        verdict = self._verdict_on_absence(node, inferred)
        types = " or ".join(f"`{name}`" for name in inferred.names)
        evidence = (
            f"`{label(node.value)}` {'is' if verdict == 'broken' else 'may be'} of type {types}, "
            f"which has no `{node.attr}`{_closest(node, inferred.attributes)}"
        )
        return Suspect(node, verdict, evidence)

    def _verdict_on_absence(self, node: ast.Attribute, inferred: Inferred) -> Verdict:
        if any(self._classes.may_have(kind, node.attr) for kind in inferred.names):
            return "unknown"
        if self._program.is_type_tested(node.value):
            return "unknown"
        if (found := origins(self._program, node.value)) is None:
            return "unknown"
        # Nothing checks a function's result against its annotation, and real ones go stale.
        is_promised = any(isinstance(one, ast.FunctionDef) for one in found)
        if is_promised and is_familiar(self._program, node.attr):
            return "likely"
        is_self = any(isinstance(one, ast.arg) and one.arg == "self" for one in found)
        if not is_self or all(map(self._classes.is_instantiated, inferred.names)):
            return "broken"
        is_slip = closest(node.attr, inferred.attributes, 1, SLIP)
        is_whole = all(map(self._classes.sets_itself_up, inferred.names))
        return "likely" if is_slip or is_whole else "unknown"

    def _infer(self, node: ast.Attribute) -> Inferred | None:
        value = node.value
        kind = type(value.value) if isinstance(value, ast.Constant) else None
        if kind := kind or _LITERAL_TYPES.get(type(value)):
            return Inferred((kind.__name__,), frozenset(dir(kind)), is_local=False)
        return self._types.of_receiver(node)

    def _tested_or_stored(self) -> Iterable[str]:
        for node in self._program.parents:
            match node:
                case ast.Call(func=ast.Name(id="hasattr"), args=[value, ast.Constant(str(name))]):
                    yield f"{ast.unparse(value)}.{name}"
                case ast.Attribute(ctx=ast.Store()):
                    if not isinstance(self._program.parents[node], ast.AugAssign):
                        yield ast.unparse(node)

    def _is_deliberate(self, node: ast.Attribute) -> bool:
        """The author has allowed for its absence, or has put it there."""
        is_present = ast.unparse(node) in self._deliberate
        return is_present or self._conditions.expects(node, "AttributeError")


def _closest(node: ast.Attribute, real: frozenset[str]) -> str:
    public = sorted(name for name in real if not name.startswith("_"))
    like = closest(node.attr, public, 3, 0.3)
    return f"; its closest are {', '.join(f'`{name}`' for name in like)}" if like else ""
