"""Sorts attribute accesses into sound, broken and unknown."""

import ast
import difflib
import re
from collections.abc import Iterable

from .certainty import is_assigned, is_certain, visible_bindings
from .findings import Suspect, label
from .inference import Inferred, Types
from .names import undefined_names
from .program import Program
from .stdlib import stdlib_index

_LITERAL_TYPES: dict[type, type] = {ast.JoinedStr: str, ast.List: list, ast.Dict: dict}
_DYNAMIC = frozenset({"setattr", "__dict__", "vars"})
# These take any attribute, and have no `__getattr__` that would say so.
_BAGS = frozenset({"types.SimpleNamespace", "threading.local", "_thread._local"})
_FOR_SUBCLASSING = re.compile(r"Base|Mix[iI]n|Abstract")


class Attributes:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._types = Types(program)
        self._undefined = {one.node for one in undefined_names(program) if one.verdict == "broken"}
        self._guarded = set(self._tested_or_stored())
        self._is_dynamic = any(word in program.text for word in _DYNAMIC)

    def judge(self, node: ast.Attribute) -> Suspect:
        if not isinstance(node.ctx, ast.Load) or self._is_deliberate(node):
            return Suspect(node, "sound")
        if hasattr(object, node.attr):
            return Suspect(node, "sound")
        if module := module_named(self._program, node.value):
            return self._judge_in_module(node, module)
        if node.value in self._undefined or not (inferred := self._infer(node)):
            return Suspect(node, "unknown")
        return self._judge_in_type(node, inferred)

    def _judge_in_module(self, node: ast.Attribute, name: str) -> Suspect:
        module, child = stdlib_index().modules[name], f"{name}.{node.attr}"
        if missing_submodule(self._program, node):
            return Suspect(node, "broken", f"importing `{name}` does not import `{child}`")
        if node.attr in module.attributes:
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
        is_mangled = node.attr.startswith("__") and is_assigned(self._program, node.attr)
        if node.attr in inferred.attributes or (is_mangled and inferred.is_local):
            return Suspect(node, "sound")
        takes_any = "__getattr__" in inferred.attributes or _BAGS.intersection(inferred.names)
        if takes_any or node.attr in self._program.stored_attributes:
            return Suspect(node, "unknown")
        is_open = self._is_dynamic if inferred.is_local else node.attr.startswith("_")
        is_open |= any(self._subclass_may_have(name, node.attr) for name in inferred.names)
        certain = (
            not is_open and is_certain(self._program, node.value) and not self._is_tested(node)
        )
        types = " or ".join(f"`{name}`" for name in inferred.names)
        evidence = (
            f"`{label(node.value)}` {'is' if certain else 'may be'} of type {types}, which has no "
            f"`{node.attr}`{_closest(node, inferred.attributes)}"
        )
        return Suspect(node, "broken" if certain else "unknown", evidence)

    def _subclass_may_have(self, kind: str, attribute: str) -> bool:
        """jedi takes `Self` for the class that has the method: `Path().parent` is a `PurePath`."""
        module, _, name = kind.rpartition(".")
        if _FOR_SUBCLASSING.search(name) or attribute in stdlib_index().members_in(module):
            return True
        classes = (one for one in self._program.parents if isinstance(one, ast.ClassDef))
        bases = (ast.unparse(base).rpartition(".")[2] for one in classes for base in one.bases)
        return attribute in self._program.class_members and name in bases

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
        return ast.unparse(node) in self._guarded or any(
            handler.type and "AttributeError" in ast.unparse(handler.type)
            for above in self._program.ancestors(node)
            if isinstance(above, ast.Try) and self._program.field_of(node, above) == "body"
            for handler in above.handlers
        )

    def _is_tested(self, node: ast.Attribute) -> bool:
        """Code that tests a value's type expects more types than inference saw."""
        value = ast.unparse(node.value)
        return any(f"{test}({value}" in self._program.text for test in ("isinstance", "type"))


def module_named(program: Program, value: ast.expr) -> str | None:
    """The standard module that the expression is, if it can be nothing else."""
    name = None
    if isinstance(value, ast.Attribute) and (package := module_named(program, value.value)):
        name = f"{package}.{value.attr}"
    elif isinstance(value, ast.Name):
        names = {_imported(program, one) for one in visible_bindings(program, value)}
        name = names.pop() if len(names) == 1 else None
    return name if name in stdlib_index().modules else None


def missing_submodule(program: Program, node: ast.Attribute) -> str | None:
    """`urllib.parse` where only `urllib` is imported. Any sibling's import might bring it."""
    package = module_named(program, node.value)
    if not package or node.attr not in stdlib_index().modules[package].lazy_children:
        return None
    aliases = (node for node in program.parents if isinstance(node, ast.alias))
    has_sibling = any(_source(program, alias).startswith(f"{package}.") for alias in aliases)
    return None if has_sibling else f"{package}.{node.attr}"


def _source(program: Program, alias: ast.alias) -> str:
    statement = program.parents[alias]
    if isinstance(statement, ast.ImportFrom):
        return f"{'.' * statement.level}{statement.module}.{alias.name}"
    return alias.name


def _imported(program: Program, binding: ast.AST) -> str | None:
    if not isinstance(binding, ast.alias):
        return None
    is_whole = binding.asname or isinstance(program.parents[binding], ast.ImportFrom)
    return _source(program, binding) if is_whole else binding.name.partition(".")[0]


def _closest(node: ast.Attribute, real: frozenset[str]) -> str:
    public = sorted(name for name in real if not name.startswith("_"))
    like = difflib.get_close_matches(node.attr, public, n=3, cutoff=0.3)
    return f"; its closest are {', '.join(f'`{name}`' for name in like)}" if like else ""
