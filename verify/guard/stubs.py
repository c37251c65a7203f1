"""Definitions that make a name exist and do nothing else."""

import ast

from ..analysis.program import FUNCTIONS, Program, is_docstring


def is_stub(program: Program, binding: ast.AST) -> bool:
    if isinstance(binding, FUNCTIONS):
        return _does_nothing(binding.body)
    if isinstance(binding, ast.ClassDef):
        # An empty class with a base is whole: most exceptions are written so.
        members = [one for one in binding.body if not isinstance(one, FUNCTIONS)]
        methods = [one for one in binding.body if isinstance(one, FUNCTIONS)]
        is_empty = _does_nothing(members) and all(is_stub(program, one) for one in methods)
        return is_empty and not binding.bases
    match getattr(program.parents[binding], "value", None):
        case ast.Lambda(body=result):
            return _is_trivial(result)
        case ast.Constant(value=value):
            return value is None or value is ...
    return False


def _does_nothing(body: list[ast.stmt]) -> bool:
    return all(map(_is_idle, body))


def _is_idle(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Raise() | ast.Expr(value=ast.Constant()):
            return True
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"))):
            return True
        case ast.Return(value=result) | ast.Expr(value=ast.Yield(value=result)):
            return result is None or _is_trivial(result)
        case ast.Assign(targets=[ast.Name()], value=result):
            return _is_trivial(result)
    return is_docstring(statement)


def _is_trivial(result: ast.expr) -> bool:
    """A constant, or an argument handed straight back."""
    match result:
        case ast.Name() | ast.Constant():
            return True
        case ast.UnaryOp(operand=ast.Constant()):
            return True
        case ast.Tuple(elts=parts) | ast.List(elts=parts) | ast.Dict(values=parts):
            return all(isinstance(part, ast.Constant) for part in parts)
        case ast.Call(func=ast.Name(id="list" | "dict" | "set" | "tuple" | "str"), args=[]):
            return not result.keywords
    return False
