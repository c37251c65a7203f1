"""Holds a reply to the nodes that were in question."""

import ast
import keyword
import re

from ..analysis.findings import Suspect, label
from ..analysis.program import DEFINITIONS, FUNCTIONS, IMPORTS, Located, Program, first_line
from ..excerpts import Excerpt
from ..patterns import WrongAttribute
from .graft import Graft, Hunk, RefusedError, names_bound_by, names_read_by
from .guesses import require_grounds
from .logical_lines import LogicalLine

_GAP = "\0"
_LEAVING = (ast.Return, ast.Raise, ast.Break, ast.Continue, ast.Yield, ast.YieldFrom, ast.Delete)


def require_same_signatures(graft: Graft) -> None:
    offered = _signatures(graft.body)
    for name, signature in _signatures(graft.excerpt.statements).items():
        if name not in offered:
            raise RefusedError(f"it leaves out `{name}`")
        if offered[name] != signature and not _is_about_signature(graft.excerpt, name):
            raise RefusedError(f"it changes the signature of `{name}`")


def require_within_question(graft: Graft) -> None:
    """Each old line must come back, differing only in the expressions that were asked about."""
    excerpt = graft.excerpt
    doubts = _mere_doubts(excerpt)
    for hunk in graft.hunks:
        open_to_change = [one for one in excerpt.suspects if _may_change(one, hunk)]
        holes = [_hole(excerpt.program, one.node) for one in open_to_change]
        added = list(hunk.new)
        after = 0
        for line in hunk.old:
            shape = _shape(excerpt.program, line, holes)
            like = (one for one in hunk.new[after:] if one.depth == line.depth)
            twin = next((one for one in like if _matches(shape, one.words)), None)
            if twin is None and shape != [None]:
                raise RefusedError(f"it changes code that was not in question, in `{line}`")
            if twin is not None:
                after = hunk.new.index(twin, after) + 1
                added.remove(twin)
        _require_same_inputs(excerpt, hunk, holes)
        _require_replacement(excerpt.program, hunk, open_to_change)
        if guesses := [one for one in open_to_change if one in doubts]:
            require_grounds(graft, hunk, guesses, is_alone=guesses == open_to_change)
        for line in added:
            if doubts == excerpt.suspects or not _is_preparation(graft, line):
                raise RefusedError(f"it adds `{line}`, which no question asked for")


def _mere_doubts(excerpt: Excerpt) -> list[Suspect]:
    """The attributes that are unknown, and not part of an expression with another fault."""
    suspects = excerpt.asked
    unknown = [one for by, one in suspects if isinstance(by, WrongAttribute) and not one.is_likely]
    others = (_hole(excerpt.program, one.node) for _, one in suspects if one not in unknown)
    faulty = {node for hole in others for node in ast.walk(hole)}
    return [one for one in unknown if one.node not in faulty]


def _signatures(statements: list[ast.stmt]) -> dict[str, str]:
    found = {}
    for node in statements:
        if isinstance(node, FUNCTIONS):
            parts = [node.args, *node.decorator_list, *filter(None, [node.returns])]
            found[node.name] = " ".join([type(node).__name__, *map(ast.dump, parts)])
        elif isinstance(node, ast.ClassDef):
            found[node.name] = " ".join(map(ast.dump, [*node.bases, *node.keywords]))
            found |= {f"{node.name}.{key}": value for key, value in _signatures(node.body).items()}
    return found


def _is_about_signature(excerpt: Excerpt, name: str) -> bool:
    """An undefined annotation or default can be repaired only there. Other checks limit that."""
    program = excerpt.program
    return any(
        isinstance(above, DEFINITIONS)
        and above.name == name.rpartition(".")[2]
        and program.field_of(one.node, above) != "body"
        for one in excerpt.suspects
        for above in program.ancestors(one.node)
    )


def _may_change(suspect: Suspect, hunk: Hunk) -> bool:
    """A reply that keeps an unknown attribute has found it right, and must keep its use too."""
    if not any(line.first <= suspect.node.lineno <= line.last for line in hunk.old):
        return False
    is_doubt = suspect.verdict == "unknown" and isinstance(suspect.node, ast.Attribute)
    return not is_doubt or _is_taken_out(suspect.node, hunk)


def _is_taken_out(node: Located, hunk: Hunk) -> bool:
    if not isinstance(node, ast.Attribute):
        return False
    old, new = (" ".join(_words(lines)) for lines in (hunk.old, hunk.new))
    access = re.compile(rf"\. ?{node.attr}\b")  # Within an f-string it has no space.
    return len(access.findall(new)) < len(access.findall(old))


def _words(lines: list[LogicalLine]) -> list[str]:
    return [word for line in lines for word in line.words]


def _hole(program: Program, node: Located) -> Located:
    """What may be rewritten along with `node`: the calls, attributes and indexes that follow it."""
    while True:
        match above := program.parents[node]:
            case ast.Attribute(value=head) | ast.Subscript(value=head) | ast.Call(func=head) if (
                head is node
            ):
                node = above
            case _:
                return node


def _shape(program: Program, line: LogicalLine, holes: list[Located]) -> list[str | None]:
    """The line's words, with None for each stretch that is in question."""
    spans = [(program.start(one), program.end(one)) for one in holes]
    shape: list[str | None] = []
    for word, token in zip(line.words, line.tokens, strict=True):
        if not any(start < token.end and token.start < end for start, end in spans):
            shape.append(word)
        elif not shape or shape[-1] is not None:
            shape.append(None)
    return shape


def _matches(shape: list[str | None], words: tuple[str, ...]) -> bool:
    """As a shell pattern does, with None for `*`."""
    if shape[0] is None and words[0] != "await" and words[0] in _STATEMENT_WORDS:
        return False
    spelled = "".join("\1" if word is None else f"{_GAP}{word}{_GAP}" for word in shape)
    *leading, last = spelled.split("\1")
    text = "".join(f"{_GAP}{word}{_GAP}" for word in words)
    # Atomic groups take each piece at its first place, so that no input makes this slow.
    middle = "".join(f"(?>.+?{re.escape(piece)})" for piece in leading[1:])
    pattern = f"{re.escape(leading[0])}{middle}.+{re.escape(last)}" if leading else re.escape(last)
    return bool(re.fullmatch(pattern, text, re.DOTALL))


_STATEMENT_WORDS = frozenset(keyword.kwlist) - {"await", "not", "lambda"}


def _require_same_inputs(excerpt: Excerpt, hunk: Hunk, holes: list[Located]) -> None:
    """Deleting a suspect, or putting a constant in its place, is no repair."""
    program = excerpt.program
    words = {part for line in hunk.new for word in line.words for part in re.findall(r"\w+", word)}
    suspected = {one.node.id for one in excerpt.suspects if isinstance(one.node, ast.Name)}
    for hole in holes:
        for name in sorted(names_read_by(hole) - suspected - words):
            if any(not isinstance(one, ast.alias) for one in program.bindings.get(name, ())):
                raise RefusedError(f"it drops `{name}` from `{ast.unparse(hole)[:80]}`")
        if not hunk.new:
            raise RefusedError(f"it deletes `{ast.unparse(hole)[:80]}` and does not replace it")


def _require_replacement(program: Program, hunk: Hunk, suspects: list[Suspect]) -> None:
    """`text.uppercase()` is not repaired by `text`."""
    old = iter(_words(hunk.old))
    if not all(word in old for word in _words(hunk.new)):
        return
    for node, verdict, _ in suspects:
        # Only a surplus one may go: `datetime.datetime.now()`, or `decode` on what is text.
        is_step = isinstance(program.parents[node], ast.Attribute)
        is_spare = verdict != "unknown" and (is_step or getattr(node, "attr", "") == "decode")
        if _is_taken_out(node, hunk) and not is_spare:
            raise RefusedError(f"it deletes `{label(node)}` and does not replace it")


def _is_preparation(graft: Graft, line: LogicalLine) -> bool:
    """A new line may be part of a statement that only makes something new for the repair to use."""
    program, reply = graft.excerpt.program, graft.reply
    new_lines = {one.first for hunk in graft.hunks for one in hunk.new}
    around = [
        one
        for one in reply.nodes(ast.stmt)
        if first_line(one) <= line.first <= (one.end_lineno or 0) and one.lineno in new_lines
    ]
    scopes = {program.scope_of(one.node) for one in graft.excerpt.suspects} | {program.tree}
    missing = {one.node.id for one in graft.excerpt.suspects if isinstance(one.node, ast.Name)}
    taken = {
        name
        for name, nodes in program.bindings.items()
        if name not in missing and any(program.scope_of(node) in scopes for node in nodes)
    }
    return any(_only_prepares(statement, taken, reply) for statement in around)


def _only_prepares(statement: ast.stmt, taken: set[str], reply: Program) -> bool:
    bound = names_bound_by(statement)
    if isinstance(statement, (*DEFINITIONS, *IMPORTS)):
        return isinstance(statement, IMPORTS) or not bound & taken
    fresh = reply.bindings.keys() - taken
    for node in ast.walk(statement):
        match node:
            case _ if isinstance(node, _LEAVING):
                return False
            case ast.Expr(value=acted_on):
                pass
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                acted_on = node
            case _:
                continue
        if re.split(r"\W", ast.unparse(acted_on))[0] not in fresh:
            return False
    return not bound & taken and bool(fresh & (bound | names_read_by(statement)))
