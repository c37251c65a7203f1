"""What a value may have beyond the members that its inferred class spells."""

import abc
import ast
import enum
import functools
import io
import re
from collections import defaultdict

from .program import Program
from .stdlib import stdlib_index

_EVERYDAY_TYPES = (str, bytes, int, float, list, tuple, dict, set, io.TextIOWrapper)
_EVERYDAY_MEMBERS = frozenset(name for kind in _EVERYDAY_TYPES for name in dir(kind))
# Arithmetic changes one into another, and an annotation of one allows the others.
_STAND_INS = {"int": (float,), "float": (int,), "bytes": (bytearray,)}
# These take any attribute, and have no `__getattr__` that would say so.
_BAGS = frozenset(
    {"types.SimpleNamespace", "threading.local", "_thread._local", "logging.LogRecord"}
)
_METACLASS_MEMBERS = frozenset({*dir(abc.ABCMeta), *dir(enum.EnumMeta)})
# A standard class with this many subclasses, such as `Exception`, usually stands for one of them.
_FEWEST_IN_A_FAMILY = 3
_FOR_SUBCLASSING = re.compile(r"Base|Mix[iI]n|Abstract")
_DOCUMENTED_FOR_SUBCLASSING = re.compile(r"mix-?in|sub-?class|abstract|base class|inherit", re.I)
_DYNAMIC = re.compile(r"setattr|__dict__|\bvars\(|\blocals\(|\bexec\b|\.__class__ *=[^=]")
_HOOKS = frozenset({"__new__", "__getattribute__", "__init_subclass__"})


class Classes:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._named: dict[str, list[ast.ClassDef]] = defaultdict(list)
        self._subclassed: set[str] = set()
        self._called: set[str] = set()
        self._strings: set[str] = set()
        for node in program.parents:
            match node:
                case ast.ClassDef():
                    self._named[node.name].append(node)
                    self._subclassed.update(map(_last_name, node.bases))
                case ast.Call(func=function):
                    self._called.add(_last_name(function))
                case ast.Constant(value=str(text)):
                    self._strings.add(text)
        self._is_dynamic = bool(_DYNAMIC.search(program.text))
        self._lineage = functools.cache(self._find_lineage)

    def may_have(self, kind: str, attribute: str) -> bool:
        """Whether a value of this inferred type could have an attribute that jedi did not list."""
        name = kind.rpartition(".")[2]
        if _FOR_SUBCLASSING.search(name) or name in self._subclassed:
            return True
        if name not in self._named:
            return _standard_class_may_have(kind, attribute)
        # `__slots__` and ctypes' `_fields_` name attributes in strings.
        if self._is_dynamic or attribute in self._strings or attribute.startswith("__"):
            return True
        lineage = self._lineage(name)
        bases = {_last_name(base) for one in lineage for base in one.bases} - {"object"}
        # Stubs leave out private members, and jedi those that a standard metaclass adds.
        is_inherited = attribute.startswith("_") or attribute in stdlib_index().member_names
        return (
            any(map(_is_open, lineage))
            or any(map(_is_documented_for_subclassing, self._named[name]))
            or (is_inherited and any(base not in self._named for base in bases))
        )

    def is_own_member(self, node: ast.Attribute) -> bool:
        """Whether it is `self.x` in a class whose body binds `x`, which needs no inference."""
        program = self._program
        if not isinstance(node.value, ast.Name) or node.value.id not in ("self", "cls"):
            return False
        match program.visible_bindings(node.value):
            case [ast.arg() as parameter]:
                owner = program.scope_of(program.scope_of(parameter))
                return isinstance(owner, ast.ClassDef) and bool(
                    program.bindings_in(owner, node.attr)
                )
        return False

    def is_instantiated(self, kind: str) -> bool:
        """If it never is here, a class may be a mixin or a base for classes in other files."""
        return kind.rpartition(".")[2] in self._called

    def sets_itself_up(self, kind: str) -> bool:
        """Whether it has an `__init__`, as a mixin seldom does."""
        lineage = self._lineage(kind.rpartition(".")[2])
        return any(self._program.bindings_in(one, "__init__") for one in lineage)

    def _find_lineage(self, name: str) -> list[ast.ClassDef]:
        names, lineage = [name], []
        for one in names:
            for definition in self._named.get(one, ()):
                lineage.append(definition)
                names += {_last_name(base) for base in definition.bases}.difference(names)
        return lineage


def is_familiar(program: Program, attribute: str) -> bool:
    """Whether a common type, or one that the program defines, has this attribute."""
    return attribute in _EVERYDAY_MEMBERS or program.defines_attribute(attribute)


def _standard_class_may_have(kind: str, attribute: str) -> bool:
    module, _, name = kind.rpartition(".")
    # A private type may be one of the stubs' protocols, such as `_SupportsClose`.
    if attribute.startswith("_") or name.startswith("_"):
        return True
    if any(hasattr(one, attribute) for one in _STAND_INS.get(kind, ())):
        return True
    if any(one.__name__ == name for one in _EVERYDAY_TYPES):
        return False
    index = stdlib_index()
    return (
        kind in _BAGS
        or attribute in _METACLASS_MEMBERS
        # jedi takes `Self` for the class that has the method: `Path().parent` is a `PurePath`.
        or attribute in index.members_in(module)
        or any(one.subclasses >= _FEWEST_IN_A_FAMILY for one in index.exports.get(name, ()))
    )


def _is_open(definition: ast.ClassDef) -> bool:
    hooks = _HOOKS.intersection(getattr(one, "name", "") for one in definition.body)
    return bool(hooks or definition.keywords)


def _is_documented_for_subclassing(definition: ast.ClassDef) -> bool:
    return bool(_DOCUMENTED_FOR_SUBCLASSING.search(ast.get_docstring(definition, False) or ""))


def _last_name(node: ast.expr) -> str:
    """`c` for `a.b.c` and for `c[T]`."""
    node = node.value if isinstance(node, ast.Subscript) else node
    return str(getattr(node, "id", None) or getattr(node, "attr", ""))
