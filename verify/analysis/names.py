"""Which names no scope defines. pyflakes does the analysis; this keeps what fails at run time."""

import ast
import builtins
from collections.abc import Iterator

from pyflakes import messages
from pyflakes.checker import Checker

from .findings import Suspect
from .program import FUNCTIONS, Program, parse
from .stdlib import stdlib_index

_UNRESOLVED = (messages.UndefinedName, messages.UndefinedLocal, messages.ImportStarUsage)
_LOOPS = (ast.For, ast.AsyncFor, ast.While)
_NAME_MAKERS = frozenset({"exec", "globals"})


def undefined_names(program: Program) -> list[Suspect]:
    names = program.nodes(ast.Name)
    places = _unresolved_places(program)
    unbound = _globals_never_bound(program)
    makes_names = any(node.id in _NAME_MAKERS for node in names)
    starred, foreign = _star_imports(program)
    found = []
    for node in sorted(names, key=program.start):
        is_unresolved = (node.lineno, node.col_offset, node.id) in places or node.id in unbound
        if not is_unresolved or node.id in starred or _cannot_fail(program, node):
            continue
        if foreign or makes_names:
            source = f"`from {foreign[0]} import *`" if foreign else "`exec` or `globals()`"
            found.append(Suspect(node, "unknown", f"only {source} could define `{node.id}`"))
        elif node.id in program.bindings:
            found.append(Suspect(node, "broken", f"`{node.id}` has no value where it is used"))
        else:
            found.append(Suspect(node, "broken", f"`{node.id}` is not defined"))
    return found


def is_annotation(program: Program, node: ast.AST) -> bool:
    return any(_annotated(program, node))


def _unresolved_places(program: Program) -> set[tuple[int, int, str]]:
    tree = parse(program.text)
    for node in ast.walk(tree):
        # pyflakes takes a bare `except:` for a test of whether a name exists. It rarely is one.
        if isinstance(node, ast.ExceptHandler) and node.type is None:
            node.type = ast.copy_location(ast.Name("BaseException", ast.Load()), node)
    return {
        (message.lineno, message.col, _first(message.message_args))
        for message in Checker(tree, withDoctest=False).messages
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
    checks = (_is_never_evaluated, _is_from_an_earlier_turn, _is_tidied_away)
    return any(check(program, node) for check in checks)


def _is_tidied_away(program: Program, node: ast.Name) -> bool:
    """A module may delete its helpers once its functions have used them."""
    scopes = {program.scope_of(one) for one in program.bindings.get(node.id, ())}
    deleted = (one for one in program.tree.body if isinstance(one, ast.Delete))
    names = (ast.unparse(target) for one in deleted for target in one.targets)
    return scopes == {program.tree} and program.scope_of(node) not in scopes and node.id in names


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
    return is_local or any(getattr(one, "module", "") == "__future__" for one in imports)


def _is_from_an_earlier_turn(program: Program, node: ast.Name) -> bool:
    """A loop may read, under a condition, what its last turn assigned further down."""
    above = list(program.ancestors(node))
    conditions = [
        at for at, one in enumerate(above) if isinstance(one, ast.If | ast.IfExp | ast.BoolOp)
    ]
    loops = [one for one in above[conditions[0] :] if isinstance(one, _LOOPS)] if conditions else []
    return any(
        loop in program.ancestors(binding)
        for binding in program.bindings.get(node.id, ())
        if not isinstance(program.parents[binding], ast.AugAssign | ast.comprehension)
        for loop in loops
    )
