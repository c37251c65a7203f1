"""Which names no scope defines. pyflakes does the analysis; this keeps what fails at run time."""

import ast
import builtins
import functools
import re
import sys
from collections.abc import Iterator

from pyflakes import messages
from pyflakes.checker import Checker

from .conditions import conditions_of
from .findings import Suspect, Verdict
from .program import DEFINITIONS, FUNCTIONS, LOOPS, Program, parse
from .stdlib import stdlib_index

# From Python 3.14 an annotation is evaluated only when something reads it.
DEFERS_ANNOTATIONS = sys.version_info >= (3, 14)
_UNRESOLVED = (messages.UndefinedName, messages.UndefinedLocal, messages.ImportStarUsage)
_BRANCHES = (ast.If, ast.IfExp, ast.BoolOp, ast.Try, ast.match_case)
# Calls that can add names to the module or to `builtins`.
_MAKES_NAMES = re.compile(
    r"(?:exec|exec_|execfile|globals)$|(?:.*\.)?(?:_convert_?|global_enum|exec_)$|gettext\.install$"
)
_MODULE_ITSELF = re.compile(r"sys\.modules\[__name__\]|setattr\((?:__)?builtins?|__builtins__\[")
# The builtins of other versions of Python, Windows, IPython, gettext and type checkers.
_SUPPLIED_ELSEWHERE = frozenset({
    "StandardError", "apply", "basestring", "buffer", "cmp", "coerce", "execfile", "file", "intern",
    "long", "raw_input", "reduce", "reload", "unichr", "unicode", "xrange", "WindowsError",
    "get_ipython", "display", "__IPYTHON__", "_", "PythonFinalizationError", "reveal_type",
})  # fmt: skip


@functools.lru_cache(maxsize=4)
def undefined_names(program: Program) -> list[Suspect]:
    places = _unresolved_places(program)
    unbound = _globals_never_bound(program)
    starred, foreign = _star_imports(program)
    names = [
        node
        for node in program.nodes(ast.Name)
        if (node.lineno, node.col_offset, node.id) in places or node.id in unbound
        if node.id not in starred and not _cannot_fail(program, node)
    ]
    if not names:
        return []
    definer = f"`from {foreign[0]} import *`" if foreign else _name_maker(program)
    submodules = _own_submodules(program)
    found = []
    for node in sorted(names, key=program.start):
        if source := "importing it as a submodule" if node.id in submodules else definer:
            found.append(Suspect(node, "unknown", f"only {source} could define `{node.id}`"))
        else:
            fault = "has no value where it is used"
            fault = fault if node.id in program.bindings else "is not defined"
            found.append(Suspect(node, _verdict(program, node), f"`{node.id}` {fault}"))
    return found


def _verdict(program: Program, node: ast.Name) -> Verdict:
    conditions = conditions_of(program)
    if conditions.is_silenced(node) or conditions.expects(node, "NameError", "UnboundLocalError"):
        return "unknown"
    if node.id in program.stored_attributes and "builtins" in program.imported_paths:
        return "unknown"
    if conditions.is_guarded(node) or conditions.is_swallowed(node):
        return "unknown" if node.id in _SUPPLIED_ELSEWHERE else "likely"
    return "likely" if node.id in ("get_ipython", "__IPYTHON__") else "broken"


def _name_maker(program: Program) -> str | None:
    """What in the program can define names that its text does not show."""
    for node in program.parents:
        called = [node.func] if isinstance(node, ast.Call) else getattr(node, "decorator_list", [])
        for function in (one for one in called if isinstance(one, ast.Name | ast.Attribute)):
            name = ast.unparse(function)
            is_outside = not isinstance(program.scope_of(node), FUNCTIONS)
            gives_namespace = name in ("locals", "vars") and not getattr(node, "args", None)
            if _MAKES_NAMES.match(name) or (gives_namespace and is_outside):
                return f"`{name}`"
    return "a change to the module itself" if _MODULE_ITSELF.search(program.text) else None


def _own_submodules(program: Program) -> set[str]:
    """In a package's `__init__.py`, `from .a import b` also defines `a`."""
    relative = (path for path in program.imported_paths if re.match(r"\.\w+\.", path))
    return {path.split(".")[1] for path in relative}


def is_annotation(program: Program, node: ast.AST) -> bool:
    return any(_annotated(program, node))


def _unresolved_places(program: Program) -> set[tuple[int, int, str]]:
    tree = parse(program.text)
    for node in ast.walk(tree):
        # pyflakes takes a bare `except:` for a test of whether a name exists. It rarely is one.
        if isinstance(node, ast.ExceptHandler) and node.type is None:
            node.type = ast.copy_location(ast.Name("BaseException", ast.Load()), node)
        # It also takes a `del` in a handler or a loop for one that always runs.
        if not isinstance(node, (ast.Module, *DEFINITIONS)):
            deletions = (one for one in ast.iter_child_nodes(node) if isinstance(one, ast.Delete))
            for part in (part for one in deletions for part in ast.walk(one)):
                if isinstance(part, ast.Name):
                    part.ctx = ast.Load()
    return {
        (message.lineno, message.col, _first(message.message_args))
        for message in Checker(tree, "__init__.py", withDoctest=False).messages
        if isinstance(message, _UNRESOLVED)
    }


def _first(arguments: tuple[object, ...] | str) -> str:
    return arguments if isinstance(arguments, str) else str(arguments[0])


def _globals_never_bound(program: Program) -> set[str]:
    """To pyflakes, declaring a name `global` defines it."""
    return {
        name
        for name in program.shared_names - set(dir(builtins))
        if all(
            isinstance(program.parents[node], ast.AugAssign)
            for node in program.bindings.get(name, ())
        )
    }


def _star_imports(program: Program) -> tuple[set[str], list[str]]:
    """The names that the standard ones bring, and the modules of the others."""
    names: set[str] = set()
    foreign = []
    for alias in program.bindings.get("*", ()):
        statement = program.parents[alias]
        assert isinstance(statement, ast.ImportFrom)
        source = "." * statement.level + (statement.module or "")
        if module := stdlib_index().modules.get(source):
            names |= module.starred
        else:
            foreign.append(source)
    return names, foreign


def _cannot_fail(program: Program, node: ast.Name) -> bool:
    checks = (_is_never_evaluated, _is_from_an_earlier_turn, _is_bound_further_out)
    return any(check(program, node) for check in checks)


def _is_bound_further_out(program: Program, node: ast.Name) -> bool:
    """A function may run while an outer name has a value, before `del` or within its handler."""
    scope = program.scope_of(node)
    return isinstance(scope, (ast.Lambda, *FUNCTIONS)) and any(
        program.scope_of(one) is not scope and not _is_loop_variable_or_update(program, one)
        for one in program.visible_bindings(node)
    )


def _is_loop_variable_or_update(program: Program, binding: ast.AST) -> bool:
    """Neither a comprehension's variable nor `n += 1` gives a name its first value in a scope."""
    above = next(one for one in program.ancestors(binding) if not isinstance(one, ast.Tuple))
    return isinstance(above, ast.AugAssign | ast.comprehension)


def _annotated(program: Program, node: ast.AST) -> Iterator[ast.AST]:
    for ancestor in program.ancestors(node):
        can_be = isinstance(ancestor, (ast.arg, ast.AnnAssign, *FUNCTIONS))
        if can_be and program.field_of(node, ancestor) in ("annotation", "returns"):
            yield ancestor


def _is_never_evaluated(program: Program, node: ast.Name) -> bool:
    if (owner := next(_annotated(program, node), None)) is None:
        return False
    is_local = isinstance(owner, ast.AnnAssign) and isinstance(program.scope_of(owner), FUNCTIONS)
    imports = (program.parents[alias] for alias in program.bindings.get("annotations", ()))
    is_postponed = any(getattr(one, "module", "") == "__future__" for one in imports)
    return is_local or is_postponed or DEFERS_ANNOTATIONS


def _is_from_an_earlier_turn(program: Program, node: ast.Name) -> bool:
    """A loop may read, under a condition, what its last turn assigned further down."""
    above = list(program.ancestors(node))
    branches = [at for at, one in enumerate(above) if isinstance(one, _BRANCHES)]
    loops = [
        loop
        for at, loop in enumerate(above)
        if isinstance(loop, LOOPS) and ((branches and branches[0] < at) or _skips(loop, node))
    ]
    return bool(loops) and any(
        loop in program.ancestors(binding)
        for binding in program.visible_bindings(node)
        if not _is_loop_variable_or_update(program, binding)
        for loop in loops
    )


def _skips(loop: ast.AST, node: ast.Name) -> bool:
    return any(isinstance(one, ast.Continue) and one.lineno < node.lineno for one in ast.walk(loop))
