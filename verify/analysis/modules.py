"""Which expressions are modules of the standard library."""

import ast

from .program import Program
from .stdlib import stdlib_index


def module_named(program: Program, value: ast.expr) -> str | None:
    """The standard module that the expression is, if it can be nothing else."""
    name = None
    if isinstance(value, ast.Attribute) and (package := module_named(program, value.value)):
        name = f"{package}.{value.attr}"
    elif isinstance(value, ast.Name):
        bindings = program.visible_bindings(value)
        if all(isinstance(one, ast.alias) for one in bindings):
            names = {_bound_module(program, one) for one in bindings if isinstance(one, ast.alias)}
            name = names.pop() if len(names) == 1 else None
    return name if name in stdlib_index().modules else None


def missing_submodule(program: Program, node: ast.Attribute) -> str | None:
    """`urllib.parse` where only `urllib` is imported. Any sibling's import might bring it."""
    package = module_named(program, node.value)
    if not package or node.attr not in stdlib_index().modules[package].lazy_children:
        return None
    has_sibling = any(path.startswith(f"{package}.") for path in program.imported_paths)
    return None if has_sibling else f"{package}.{node.attr}"


def imports_within(program: Program, module: str) -> bool:
    """Whether `import` names the module or one inside it. The index leaves some modules out."""
    return any(
        f"{alias.name}.".startswith(f"{module}.") and not alias.asname
        for alias in program.bindings.get(module.partition(".")[0], ())
        if isinstance(alias, ast.alias)
    )


def _bound_module(program: Program, alias: ast.alias) -> str:
    is_whole = alias.asname or isinstance(program.parents[alias], ast.ImportFrom)
    return program.imported_path(alias) if is_whole else alias.name.partition(".")[0]
