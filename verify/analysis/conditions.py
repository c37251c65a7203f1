"""Code whose author allowed for another Python, another platform, or a name that is missing."""

import ast
import functools
import math
import re
from collections.abc import Iterator

from .program import Program

# Whole words of an identifier, as in `IS_PY2`, `onWindows` or `sys.version_info`.
_ENVIRONMENT_WORD = re.compile(
    r"(?:^|_)(?:(?:is)?(?:py(?:thon)?_?\d+k?|pypy|jython|ironpython|cpython|java|win(?:32|64)?"
    r"|(?:ms)?windows|nt|linux|darwin|mac(?:os)?x?|osx|posix|unix|cygwin|android|emscripten)"
    r"|version_info|hexversion|(?:py|python)_?ver(?:sion)?|platform|uname|type_checking|mypy"
    r"|hasattr|implementation|frozen)(?:_|$)"
)
_ENVIRONMENT_TEXT = re.compile(
    r"\bos\.(?:name|sep)\b|\bsys\.(?:version|modules|max|builtin_module_names)"
    r"|\bbytes (?:is|==|!=) (?:not )?str\b|\bstr (?:is|==|!=) (?:not )?bytes\b"
    r"|\bin (?:dir|globals|locals|vars)\(|\bgetattr\(|__version__|^(?:False|0)$"
)
_PYTHON_2_METHOD = re.compile(
    r"__(?:[ri]?div|unicode|nonzero|long|cmp|coerce|hex|oct|(?:get|set|del)slice)__"
)
_SKIPS_A_TEST = re.compile(r"skip|xfail|expectedFailure")
_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_SILENCED = re.compile(
    r"#.*(?:noqa\b(?!:)|F82[12]|type: *ignore|undefined-variable|no-member|E0602|E1101)", re.I
)
_ABSENCE = re.compile(r"\b(?:Name|UnboundLocal|Attribute|Import|ModuleNotFound)Error\b")
_TRIES = (ast.Try, ast.TryStar)
_EXITS = (ast.Return, ast.Raise, ast.Continue, ast.Break)
_MOST_USES = 50


class Conditions:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._is_guarded: dict[ast.AST, bool] = {}
        self._tests_environment: dict[ast.AST, bool] = {}
        self._first_exit = functools.cache(self._find_first_exit)

    def is_guarded(self, node: ast.AST) -> bool:
        """Whether it may run only on some Pythons or platforms, or once something is found."""
        if node not in self._is_guarded:
            self._is_guarded[node] = False  # A function that calls itself does not guard itself.
            above = self._program.parents.get(node)
            self._is_guarded[node] = above is not None and (
                self._guards(above, node) or self.is_guarded(above)
            )
        return self._is_guarded[node]

    def is_silenced(self, node: ast.expr) -> bool:
        """Whether a comment tells linters that the line is right."""
        return bool(_SILENCED.search(self._program.lines[(node.end_lineno or node.lineno) - 1]))

    def expects(self, node: ast.AST, *errors: str) -> bool:
        """Whether a handler, `suppress` or a test's `raises` around it names one of `errors`."""
        for above in self._program.ancestors(node):
            match above:
                case ast.Try() | ast.TryStar() if self._is_in_body(node, above):
                    named = [one.type for one in above.handlers if one.type]
                case ast.With() | ast.AsyncWith() if self._is_in_body(node, above):
                    named = [one.context_expr for one in above.items]
                case ast.Call(args=[ast.Name() as error, *_, ast.Lambda()]):
                    named = [error]
                case _:
                    continue
            spelled = " ".join(map(ast.unparse, named))
            if any(one in spelled for one in errors):
                return True
        return False

    def is_swallowed(self, node: ast.AST) -> bool:
        """Whether a handler for every exception would carry on after its failure."""
        return any(
            (handler.type is None or ast.unparse(handler.type) in ("Exception", "BaseException"))
            and not isinstance(handler.body[-1], ast.Raise)
            for above in self._program.ancestors(node)
            if isinstance(above, _TRIES) and self._is_in_body(node, above)
            for handler in above.handlers
        )

    def _is_in_body(self, node: ast.AST, above: ast.AST) -> bool:
        return self._program.field_of(node, above) == "body"

    def _guards(self, above: ast.AST, node: ast.AST) -> bool:
        if isinstance(node, ast.stmt):
            block = self._program.field_of(node, above)
            if node.lineno > self._first_exit(above, block):
                return True
        match above:
            case ast.If() | ast.IfExp() | ast.While():
                return node is not above.test and self._is_about_environment(above.test)
            case ast.BoolOp(values=values):
                earlier = (one for one in values[: list[ast.AST](values).index(node)])
                return any(map(self._is_about_environment, earlier))
            case ast.Match(subject=subject):
                return node is not subject and self._is_about_environment(subject)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                tests = (test for one in above.generators for test in one.ifs)
                return node not in above.generators and any(map(self._is_about_environment, tests))
            case ast.Try() | ast.TryStar() if node not in above.finalbody:
                # The first statement is the probe. What follows runs only if it works, or fails.
                return node is not above.body[0] and _is_probe(above)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                return self._is_for_one_environment(above)
        return False

    def _find_first_exit(self, owner: ast.AST, block: str) -> float:
        """The line after which only some environments are left, as after `if PY3: return`."""
        return next((one.lineno for one in getattr(owner, block) if self._ends_some(one)), math.inf)

    def _ends_some(self, statement: ast.stmt) -> bool:
        match statement:
            case ast.Raise():
                return True
            case ast.Assert(test=test):
                return self._is_about_environment(test)
            case ast.If(test=test, body=body, orelse=orelse):
                return (_exits(body) or _exits(orelse)) and self._is_about_environment(test)
            case ast.Try() | ast.TryStar() if _is_probe(statement):
                handlers = (one.body for one in statement.handlers)
                return any(map(_exits, (statement.body, statement.orelse, *handlers)))
        return False

    def _is_for_one_environment(
        self, definition: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
    ) -> bool:
        """Its name or a decorator says so, or it is used only behind guards."""
        if _names_environment(definition.name) or _PYTHON_2_METHOD.fullmatch(definition.name):
            return True
        for decorator in definition.decorator_list:
            is_skip = _SKIPS_A_TEST.match(_identifier(getattr(decorator, "func", decorator)))
            if is_skip or self._is_about_environment(decorator):
                return True
        uses = self._uses.get(definition.name, [])
        return 0 < len(uses) <= _MOST_USES and all(map(self.is_guarded, uses))

    @functools.cached_property
    def _uses(self) -> dict[str, list[ast.AST]]:
        uses: dict[str, list[ast.AST]] = {}
        for node in self._program.parents:
            if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
                uses.setdefault(_identifier(node), []).append(node)
        return uses

    def _is_about_environment(self, test: ast.AST) -> bool:
        if test not in self._tests_environment:
            self._tests_environment[test] = False  # Stops the recursion on `flag = not flag`.
            self._tests_environment[test] = (
                bool(_ENVIRONMENT_TEXT.search(ast.unparse(test)))
                or any(_names_environment(_identifier(one)) for one in ast.walk(test))
                or any(map(self._holds_environment, self._flags_in(test)))
            )
        return self._tests_environment[test]

    def _flags_in(self, test: ast.AST) -> Iterator[ast.AST]:
        for node in ast.walk(test):
            if isinstance(node, ast.Name):
                yield from self._program.visible_bindings(node)[:_MOST_USES]

    def _holds_environment(self, binding: ast.AST) -> bool:
        """As `old` does after `old = sys.version_info < (3,)`, or a flag set in a guarded block."""
        statement = self._program.parents[binding]
        match binding, statement:
            case ast.FunctionDef(body=[*_, ast.Return(value=ast.expr() as value)]), _:
                return self._is_about_environment(value)
            case _, ast.Assign(value=ast.Constant()) | ast.AnnAssign(value=ast.Constant()):
                return self.is_guarded(statement)
            case _, ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value):
                return self._is_about_environment(value)
            case _, ast.Tuple() if isinstance(
                above := self._program.parents[statement], ast.Assign
            ):
                return self._is_about_environment(above.value)
        return False


@functools.lru_cache(maxsize=4)
def conditions_of(program: Program) -> Conditions:
    return Conditions(program)


def _identifier(node: ast.AST) -> str:
    return str(getattr(node, "id", None) or getattr(node, "attr", ""))


def _names_environment(identifier: str) -> bool:
    return bool(_ENVIRONMENT_WORD.search(_CAPITAL.sub("_", identifier).lower()))


def _is_probe(statement: ast.Try | ast.TryStar) -> bool:
    return any(one.type and _ABSENCE.search(ast.unparse(one.type)) for one in statement.handlers)


def _exits(block: list[ast.stmt]) -> bool:
    match block:
        case [*_, ast.Expr(value=ast.Call(func=function))]:
            return _identifier(function) in ("exit", "skip", "skipTest")
    return bool(block) and isinstance(block[-1], _EXITS)
