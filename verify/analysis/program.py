"""Code under review, parsed together with the context that precedes it. Nothing here runs it."""

import ast
import re
import threading
import warnings
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import TypeVar

MOST_LEVELS = 200
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
LOOPS = (ast.For, ast.AsyncFor, ast.While)
IMPORTS = (ast.Import, ast.ImportFrom)
SYNTAX_ERROR = "syntax error"
TOO_DEEP = f"it is nested too deeply to review; the limit is {MOST_LEVELS} levels"
Located = ast.expr | ast.stmt
_Node = TypeVar("_Node", bound=ast.AST)
_TYPE_TEST = re.compile(
    r"(?:type|callable|setattr|vars)$|_?is(?:[_A-Z]|instance|subclass)|assertIsInstance"
)
_filtering_warnings = threading.Lock()


class UnreadableError(Exception):
    """Text that cannot be reviewed as Python. `line` is 0 or less for a fault in the context."""

    def __init__(self, reason: str, line: int = 1, column: int = 1) -> None:
        super().__init__(reason)
        self.line, self.column = line, column


def parse(text: str, lines_before: int = 0) -> ast.Module:
    try:
        with _filtering_warnings, warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
            _require_shallow(tree)
            # Only the compiler objects to a `return` outside a function. Its output is dropped.
            compile(tree, "<code>", "exec", dont_inherit=True)
    except SyntaxError as error:
        line = (error.lineno or lines_before + 1) - lines_before
        raise UnreadableError(f"{SYNTAX_ERROR}: {error.msg}", line, error.offset or 1) from None
    except (RecursionError, MemoryError):
        raise UnreadableError(TOO_DEEP) from None
    except ValueError:
        raise UnreadableError("it is not text; save it as UTF-8") from None
    return tree


def _require_shallow(tree: ast.AST) -> None:
    level = [tree]
    for _ in range(MOST_LEVELS):
        if not (level := [child for node in level for child in ast.iter_child_nodes(node)]):
            return
    raise UnreadableError(TOO_DEEP)


def bound_name(node: ast.AST) -> str | None:
    """The name that this very node binds, if it binds one."""
    match node:
        case ast.Name(ctx=ast.Store()):
            return node.id
        case ast.arg():
            return node.arg
        case ast.alias():
            return node.asname or node.name.partition(".")[0]
        case ast.MatchMapping():
            return node.rest
    name = getattr(node, "name", None)  # Definitions, `except ... as` and capture patterns.
    return name if isinstance(name, str) else None


def first_line(node: Located) -> int:
    return min([node.lineno, *(one.lineno for one in getattr(node, "decorator_list", ()))])


def is_docstring(node: ast.AST) -> bool:
    match node:
        case ast.Expr(value=ast.Constant(value=str())):
            return True
    return False


class Program:
    """`context` and `code` as one module. The tree's line numbers count the context too."""

    def __init__(self, code: str, context: str = "") -> None:
        self.code = code
        self.context = context + "\n" * bool(context and not context.endswith("\n"))
        self.lines_before = self.context.count("\n")
        self.text = self.context + code
        self.lines = self.text.split("\n")
        self.tree = parse(self.text, self.lines_before)

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        return {child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)}

    @cached_property
    def bindings(self) -> dict[str, list[ast.AST]]:
        """Every node that binds each name, in whatever scope."""
        found = defaultdict(list)
        for node in self.parents:
            if name := bound_name(node):
                found[name].append(node)
        return dict(found)

    @cached_property
    def _scoped_bindings(self) -> dict[tuple[str, ast.AST], list[ast.AST]]:
        found = defaultdict(list)
        for name, nodes in self.bindings.items():
            for node in nodes:
                found[name, self.scope_of(node)].append(node)
        return dict(found)

    def bindings_in(self, scope: ast.AST, name: str) -> list[ast.AST]:
        return self._scoped_bindings.get((name, scope), [])

    def visible_bindings(self, name: ast.Name) -> list[ast.AST]:
        """The name's bindings in the nearest scope that has any."""
        if name.id in self.shared_names:
            return self.bindings.get(name.id, [])
        for scope in self.ancestors(name):
            is_seen = not isinstance(scope, ast.ClassDef) or self.scope_of(name) is scope
            if is_seen and (within := self.bindings_in(scope, name.id)):
                return within
        return []

    @cached_property
    def imported_paths(self) -> set[str]:
        return {self.imported_path(one) for one in self.parents if isinstance(one, ast.alias)}

    def imported_path(self, alias: ast.alias) -> str:
        """`a.b` for `import a.b` and for `from a import b`. A relative one keeps its dots."""
        statement = self.parents[alias]
        if isinstance(statement, ast.ImportFrom):
            return "." * statement.level + ".".join(filter(None, [statement.module, alias.name]))
        return alias.name

    @cached_property
    def _type_tests(self) -> set[tuple[ast.AST, str]]:
        tested = []
        for node in self.parents:
            match node:
                case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=[value, *_]):
                    tested += [value] if _TYPE_TEST.match(name) else []
                case (
                    ast.Match(subject=value)
                    | ast.Attribute(value=value, attr="__class__" | "__dict__")
                ):
                    tested.append(value)
        values = (one.target if isinstance(one, ast.NamedExpr) else one for one in tested)
        return {(self.scope_of(one), ast.unparse(one)) for one in values}

    def is_type_tested(self, value: ast.expr) -> bool:
        """Code that tests a value's type, or fills it by name, knows more than inference does."""
        spelled = ast.unparse(value)
        return any((scope, spelled) in self._type_tests for scope in self.ancestors(value))

    @cached_property
    def shared_names(self) -> set[str]:
        """Those that some function declares `global` or `nonlocal`."""
        declarations = (one for one in self.parents if isinstance(one, ast.Global | ast.Nonlocal))
        return {name for one in declarations for name in one.names}

    @cached_property
    def stored_attributes(self) -> set[str]:
        attributes = (node for node in self.parents if isinstance(node, ast.Attribute))
        return {node.attr for node in attributes if isinstance(node.ctx, ast.Store)}

    def defines_attribute(self, name: str) -> bool:
        """Whether the program itself gives anything an attribute of this name."""
        return name in self.stored_attributes or name in self.class_members

    @cached_property
    def class_members(self) -> set[str]:
        return {
            name
            for name, nodes in self.bindings.items()
            if any(isinstance(self.scope_of(node), ast.ClassDef) for node in nodes)
        }

    def scope_of(self, node: ast.AST) -> ast.AST:
        """The nearest function or class around `node`, or else the module."""
        scopes = (
            one for one in self.ancestors(node) if isinstance(one, (ast.Lambda, *DEFINITIONS))
        )
        return next(scopes, self.tree)

    def nodes(self, kind: type[_Node]) -> list[_Node]:
        """The code's nodes of one kind, without the context's."""
        return [node for node in self.parents if isinstance(node, kind) and self.owns(node)]

    def owns(self, node: ast.AST) -> bool:
        return getattr(node, "lineno", 0) > self.lines_before

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def field_of(self, node: ast.AST, ancestor: ast.AST) -> str:
        """Which part of `ancestor` holds `node`: `body`, `annotation`, `test` and so on."""
        while self.parents[node] is not ancestor:
            node = self.parents[node]
        return self._field_names[node]

    @cached_property
    def _field_names(self) -> dict[ast.AST, str]:
        return {
            child: name
            for node in (self.tree, *self.parents)
            for name, value in ast.iter_fields(node)
            for child in (value if isinstance(value, list) else [value])
            if isinstance(child, ast.AST)
        }

    def start(self, node: Located) -> tuple[int, int]:
        """Line and column in `text`. The tree's own columns count bytes."""
        return node.lineno, self._column(node.lineno, node.col_offset)

    def end(self, node: Located) -> tuple[int, int]:
        line = node.end_lineno or node.lineno
        return line, self._column(line, node.end_col_offset or 0)

    def indent_of(self, line: int) -> str:
        text = self.lines[line - 1]
        return text[: len(text) - len(text.lstrip())]

    def with_lines(self, lines: list[str]) -> "Program":
        """The program that results from an edited copy of `self.lines`."""
        return Program("\n".join(lines[self.lines_before :]), self.context)

    def _column(self, line: int, offset: int) -> int:
        return len(self.lines[line - 1].encode()[:offset].decode(errors="ignore"))
