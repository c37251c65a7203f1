"""When an inferred type is the whole truth.

jedi lists the types that it can see and is silent about the rest: for `names or []` it says `list`.
That is enough to find an attribute, but not to say that one is missing.
"""

import ast
import builtins

from .jedi_internals import MOST_DEFINITIONS
from .program import LOOPS, Program
from .stdlib import stdlib_index

_LITERALS = (
    *(ast.JoinedStr, ast.List, ast.Tuple, ast.Set, ast.Dict),
    *(ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp),
)
# What these give depends on what they are given, or on what a container was filled with.
_PASSING = frozenset({
    "abs", "cast", "choice", "copy", "deepcopy", "eval", "get", "getattr", "getenv", "iter", "max",
    "min", "next", "pop", "popleft", "reduce", "setdefault", "sum", "super", "type",
    "aclosing", "closing", "enter_context", "nullcontext",
})  # fmt: skip
_MOST_STEPS = 200


def origins(program: Program, value: ast.expr) -> set[ast.AST] | None:
    """The nodes that the type of `value` follows from.

    None unless every path to it starts at a literal, an annotation or a known constructor.
    """
    waiting: list[ast.AST] = [value]
    seen: set[ast.AST] = set()
    while waiting:
        if (node := waiting.pop()) in seen:
            continue
        seen.add(node)
        if (sources := _sources(program, node)) is None or len(seen) > _MOST_STEPS:
            return None
        waiting += sources
    return seen


def _sources(program: Program, node: ast.AST) -> list[ast.AST] | None:
    """What the node's type follows from; None if that cannot be told."""
    match node:
        case _ if isinstance(node, (ast.Constant, *_LITERALS)):
            return []
        case ast.Name(ctx=ast.Load()):
            if not (bindings := program.visible_bindings(node)):
                return [] if hasattr(builtins, node.id) else None
            return bindings if _are_all_seen(program, node, bindings) else None
        case ast.Name():
            return _assigned(program.parents[node])
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)) if name not in _PASSING:
            return [node.func]
        case ast.Attribute() if not program.defines_attribute(node.attr):
            return [node.value]
        case ast.IfExp():
            return [node.body, node.orelse]
        case ast.BoolOp():
            return list(node.values)
        case ast.BinOp(op=ast.Mod()):  # Where jedi cannot tell the left side, it gives the right.
            return [] if isinstance(node.left, ast.Constant) else None
        case ast.BinOp():
            return [node.left, node.right]
        case ast.Subscript(slice=ast.Slice()) if not isinstance(node.value, ast.Constant):
            return [node.value]
        case ast.Subscript(value=ast.Name(id=name)) if _is_container_type(program, name):
            return []
    return _declared(program, node)


def _are_all_seen(program: Program, use: ast.Name, bindings: list[ast.AST]) -> bool:
    """jedi reads from top to bottom. A loop or a later call can bring a value from elsewhere."""
    if len(bindings) == 1:
        return True
    if len(bindings) > MOST_DEFINITIONS:
        return False
    scope = program.scope_of(use)
    loops = {one for one in program.ancestors(use) if isinstance(one, LOOPS)}
    return all(
        program.scope_of(one) is scope
        and (getattr(one, "lineno", 0) <= use.lineno or loops.isdisjoint(program.ancestors(one)))
        for one in bindings
        if not isinstance(program.parents[one], ast.AugAssign)
    )


def _is_container_type(program: Program, name: str) -> bool:
    is_variable = not all(isinstance(one, ast.alias) for one in program.bindings.get(name, ()))
    return name.lower() in ("list", "dict", "set", "tuple") and not is_variable


def _declared(program: Program, node: ast.AST) -> list[ast.AST] | None:
    match node:
        case ast.arg(arg="self", annotation=None):
            owners = (one for one in program.ancestors(node) if isinstance(one, ast.ClassDef))
            return [owner] if (owner := next(owners, None)) else None
        case ast.arg(annotation=ast.Constant()):
            return None
        case ast.arg(annotation=ast.expr() as annotation):
            return [annotation]
        case ast.FunctionDef(returns=ast.expr() as annotation, decorator_list=[]):
            return [annotation]
        case ast.ClassDef(keywords=[]) if all(
            "dataclass" in ast.unparse(one) for one in node.decorator_list
        ):
            return (
                list(node.bases) if all(isinstance(one, ast.Name) for one in node.bases) else None
            )
        case ast.alias():
            statement = program.parents[node]
            module = getattr(statement, "module", None) or node.name
            # Whatever is given for a `Sequence` has more attributes than `Sequence` has.
            is_concrete = module not in ("typing", "collections.abc", "numbers", "abc")
            is_absolute = not getattr(statement, "level", 0)
            return [] if module in stdlib_index().modules and is_absolute and is_concrete else None
    return None


def _assigned(statement: ast.AST) -> list[ast.AST] | None:
    match statement:
        case ast.Assign(value=value) | ast.NamedExpr(value=value) | ast.AugAssign(value=value):
            return [value]
        case ast.AnnAssign(value=ast.expr() as value):
            return [value]
        case ast.withitem(context_expr=value):
            return [value]
    return None
