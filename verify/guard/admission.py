"""Refuses replies that make things worse."""

import ast
from collections import Counter
from collections.abc import Sequence

from ..analysis.findings import Pattern, Survey
from ..analysis.program import DEFINITIONS, FUNCTIONS, Program, UnreadableError
from ..analysis.stdlib import is_standard, stdlib_index
from ..excerpts import Excerpt
from ..rule_repairs import apply_rules
from .changes import require_same_signatures, require_within_question
from .graft import Graft, RefusedError, names_read_by
from .stubs import is_stub


def admit(excerpt: Excerpt, code: str, patterns: Sequence[Pattern]) -> Survey:
    """The program with the reply's repairs in it, surveyed afresh. Raises `RefusedError`."""
    try:
        graft = Graft(excerpt, Program(code))
        require_same_signatures(graft)
        require_within_question(graft)
        changed = graft.apply()
    except UnreadableError as error:
        raise RefusedError(f"it does not parse ({error}, line {error.line})") from None
    before = after = excerpt.survey
    if changed.code != before.program.code:
        after = Survey(apply_rules(changed, only_broken=bool(excerpt.only_broken))[0], patterns)
    _require_real_definitions(before.program, after.program)
    _require_real_imports(before.program, after.program)
    _require_no_new_recursion(before.program, after.program)
    _require_no_new_doubts(before, after)
    broken = [one for one in excerpt.suspects if one.verdict == "broken"]
    if broken and not _broken(before) - _broken(after):
        raise RefusedError(
            f"it is not repaired: {broken[0].evidence or ast.unparse(broken[0].node)}"
        )
    return after


def _broken(survey: Survey) -> Counter[str]:
    return Counter(one.symbol for one in survey.findings() if one.verdict == "broken")


def _require_no_new_doubts(before: Survey, after: Survey) -> None:
    known = {(one.symbol, one.severity) for one in before.findings()}
    for finding, (_, suspect) in zip(after.findings(), after.suspects, strict=True):
        node = suspect.node
        if (finding.symbol, finding.severity) in known:
            continue
        if isinstance(node, ast.Name):
            raise RefusedError(f"it brings a new undefined name, `{node.id}`")
        if finding.likely:
            raise RefusedError(f"it brings a new bug: {finding.evidence or finding.symbol}")
        if isinstance(node, ast.Attribute) and _is_invented(node.attr, before.program):
            raise RefusedError(f"nothing shows that `{finding.symbol}` exists")


def _is_invented(attribute: str, program: Program) -> bool:
    spelled = any(getattr(node, "attr", None) == attribute for node in program.parents)
    return not (
        spelled or attribute in program.bindings or attribute in stdlib_index().member_names
    )


def _require_real_definitions(before: Program, after: Program) -> None:
    missing = names_read_by(before.tree) - before.bindings.keys()
    for name in sorted(after.bindings.keys() - before.bindings.keys()):
        for node in after.bindings[name]:
            if (name in missing or isinstance(node, DEFINITIONS)) and is_stub(after, node):
                raise RefusedError(f"it defines `{name}` as a stub that does no work")


def _require_real_imports(before: Program, after: Program) -> None:
    """`from utils import helper` only moves the hallucination."""
    known = {_origin(before, node)[0] for node in before.parents if isinstance(node, ast.alias)}
    modules = stdlib_index().modules
    for alias in after.nodes(ast.alias):
        module, name = _origin(after, alias)
        bound = alias.asname or alias.name.partition(".")[0]
        if bound in before.bindings:
            continue
        if is_standard(module):
            about = modules.get(module)
            is_real = about is not None and (name is None or name in about.attributes)
        else:
            # The code's own `yaml.dump(...)` vouches for `import yaml`.
            uses = [before.parents[one] for one in before.nodes(ast.Name) if one.id == bound]
            is_implied = uses and all(isinstance(use, ast.Attribute) for use in uses)
            is_real = module in known or bool(is_implied)
        if not is_real:
            statement = ast.unparse(after.parents[alias])
            raise RefusedError(f"nothing shows that `{statement}` would work")


def _origin(program: Program, alias: ast.alias) -> tuple[str, str | None]:
    statement = program.parents[alias]
    if isinstance(statement, ast.ImportFrom):
        return "." * statement.level + (statement.module or ""), alias.name
    return alias.name, None


def _require_no_new_recursion(before: Program, after: Program) -> None:
    """A missing helper is not made by calling its caller, or itself, with the same arguments."""
    if endless := sorted(_endless(after) - _endless(before)):
        raise RefusedError(f"it makes `{endless[0]}` call itself without end")


def _endless(program: Program) -> set[str]:
    passes_on: dict[str, set[str]] = {}
    for call in program.nodes(ast.Call):
        caller = program.scope_of(call)
        if isinstance(caller, FUNCTIONS) and isinstance(call.func, ast.Name):
            given = [ast.unparse(one) for one in call.args]
            if given == [one.arg for one in caller.args.args]:
                passes_on.setdefault(caller.name, set()).add(call.func.id)
    return {
        name
        for name, called in passes_on.items()
        if name in called or any(name in passes_on.get(other, ()) for other in called)
    }
