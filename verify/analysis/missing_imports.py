"""The standard-library imports that would explain an undefined name, given how it is used."""

import ast
import functools
import inspect
from collections.abc import Callable
from typing import Any

from .names import is_annotation
from .program import Program
from .stdlib import Export, stdlib_index

_LEAST_SPECIFICITY = 0.5
_CLEAR_LEAD = 4  # How many times more often the library must mention one reading than another.


def candidate_imports(program: Program, uses: list[ast.Name]) -> list[str]:
    """Import statements. If there is exactly one, it is safe to add."""
    name = uses[0].id
    if not _is_shadowed(program, uses) and (statement := _as_module(program, uses)):
        return [statement]
    if name in program.bindings or len(name) < 2:  # A variable that is out of scope.
        return []
    exports = stdlib_index().exports.get(name, [])
    fitting = [one for one in exports if all(_fits(program, use, one) for use in uses)]
    fitting = _likeliest(program, uses, fitting)
    if not any(_is_distinctive(program, uses, one) for one in fitting):
        fitting = []
    modules = [one.module for one in fitting] or _packages_with(program, uses)
    return [f"from {module} import {name}" for module in modules]


def _is_shadowed(program: Program, uses: list[ast.Name]) -> bool:
    """Another function's parameter `time` does not keep `time.sleep` from being the module's."""
    return uses[0].id in program.shared_names or any(
        program.bindings_in(scope, use.id) and program.field_of(use, scope) == "body"
        for use in uses
        for scope in program.ancestors(use)
    )


def _as_module(program: Program, uses: list[ast.Name]) -> str | None:
    needed = {_module_reached(program, use, uses[0].id) for use in uses}
    return None if None in needed else f"import {', '.join(sorted(map(str, needed)))}"


def _module_reached(program: Program, use: ast.AST, name: str) -> str | None:
    """The module to import, if `use` is the module `name` and what is taken from it exists."""
    modules, above = stdlib_index().modules, program.parents[use]
    if name not in modules or not isinstance(above, ast.Attribute):
        return None
    if above.attr in modules[name].lazy_children:
        return _module_reached(program, above, f"{name}.{above.attr}")
    return name if above.attr in modules[name].attributes else None


def _packages_with(program: Program, uses: list[ast.Name]) -> list[str]:
    """`ElementTree.parse(...)` and `parse.quote(...)` use a submodule by its last name."""
    return [
        module.rpartition(".")[0]
        for module in stdlib_index().modules
        if module.endswith(f".{uses[0].id}")
        and all(_module_reached(program, use, module) == module for use in uses)
        and all(_is_export(module, program.parents[use]) for use in uses)
    ]


def _is_export(module: str, access: ast.AST) -> bool:
    exports = stdlib_index().exports.get(getattr(access, "attr", ""), [])
    # `utils.quote` could be anyone's; `ElementTree.parse` could not.
    is_proper_name = not module.rpartition(".")[2].islower()
    return any(one.module == module and (one.mentions or is_proper_name) for one in exports)


def _fits(program: Program, use: ast.Name, export: Export) -> bool:
    match above := program.parents[use]:
        case ast.Attribute():
            return above.attr in export.attributes or above.attr.startswith("__")
        case ast.Subscript() if above.value is use:
            return export.is_subscriptable
        case ast.Call() if above.func is use:
            role = program.parents[above]
            if isinstance(role, ast.Raise) and not export.is_exception:
                return False
            if isinstance(role, ast.Await | ast.Expr):
                return export.is_coroutine == isinstance(role, ast.Await) and _takes(export, above)
            return _takes(export, above)
        case ast.ExceptHandler() | ast.Raise():
            return export.is_exception
    return isinstance(use.ctx, ast.Load) and (export.is_type or not is_annotation(program, use))


def _takes(export: Export, call: ast.Call) -> bool:
    keywords = {one.arg or "": None for one in call.keywords}
    is_spread = "" in keywords or any(isinstance(one, ast.Starred) for one in call.args)
    if not export.is_callable or export.parameters is None or is_spread:
        return export.is_callable
    listed: list[Any] = export.parameters
    empty = inspect.Parameter.empty
    try:
        inspect.Signature(
            [inspect.Parameter(name, kind, default=has or empty) for name, kind, has in listed]
        ).bind(*call.args, **keywords)
    except (TypeError, ValueError):
        return False
    return True


def _likeliest(program: Program, uses: list[ast.Name], fitting: list[Export]) -> list[Export]:
    """One export for each distinct object, less those that a stronger sign rules out."""
    annotates = any(is_annotation(program, use) for use in uses)
    imported = _imported_modules(program)
    signs: list[Callable[[Export], object]] = [
        lambda one: annotates and one.module == "typing",
        lambda one: one.module in imported,
        lambda one: one.mentions * _CLEAR_LEAD > max(other.mentions for other in fitting),
    ]
    for sign in signs:
        shown = {one.identity for one in fitting if sign(one)}
        fitting = [one for one in fitting if one.identity in shown] or fitting
    # Of several names for one object, the last wins: the one that is most usual.
    ranked = sorted(fitting, key=lambda one: (_is_portable(one), not one.is_alias, one.mentions))
    return list({one.identity: one for one in ranked}.values())


def _is_portable(export: Export) -> bool:
    return export.module not in ("posix", "nt", "posixpath", "ntpath", "genericpath")


@functools.lru_cache(maxsize=4)
def _imported_modules(program: Program) -> set[str]:
    return {
        getattr(program.parents[node], "module", None) or node.name
        for node in program.parents
        if isinstance(node, ast.alias)
    }


def _is_distinctive(program: Program, uses: list[ast.Name], export: Export) -> bool:
    """`heappush(...)` means heapq's. `merge(...)` is as likely a helper that was never written."""
    if export.specificity >= _LEAST_SPECIFICITY:
        return True
    roles = [program.parents[use] for use in uses]
    if any(is_annotation(program, use) for use in uses):
        return export.module == "typing" or bool(export.mentions)
    is_put_to_work = any(
        isinstance(role, ast.Attribute)
        or use is getattr(role, "func", None)
        or use in (*getattr(role, "decorator_list", ()), *getattr(role, "bases", ()))
        for use, role in zip(uses, roles, strict=True)
    )
    return is_put_to_work and bool(export.imports)
