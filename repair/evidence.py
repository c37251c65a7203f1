"""What speaks for and against a repair that builds, as named numbers for `confidence` to weigh."""

import math
import operator
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import pairwise

from ..compiler.concerns import CONCERN_OF_FLAG, Concern
from ..compiler.diagnostics import parse
from ..compiler.unit import Unit
from ..judge.careful.needed import Change, changes_between
from ..judge.careful.size import changed_lines
from ..judge.careful.words import is_alike
from ..syntax import Cursor, Token, spellings
from ..syntax.words import BASIC_TYPES, CPP_KEYWORDS
from .name_swaps import unfounded_swap
from .oddities import oddities
from .rules.punctuation import COMPARISONS
from .search import Attempt, Move

Evidence = dict[str, float]
# Costs and counts are capped, since larger ones tell no more.
_MOST_COST, _MOST_TOKENS, _LONGEST_SHAPE = 12.0, 6, 2
_LAST_RESORT = 4.0
UNFOUNDED_SWAP = "swaps a name for no reason"
# The other rules know why they change a name, as from `push` to `push_back`.
_GUESSING_RULES = ("", "respell_unknown", "respell_keyword", "take_hint", "take_fix_its")
_OF_SLIPS = {"respells a word", "only marks"}
_BY_LANGUAGE = ("swaps a word", "respells a word", "brings a name", "loses a word")


def evidence_for(
    unit: Unit, attempts: Sequence[Attempt], *, has_model: bool = True
) -> list[Evidence]:
    """For each of one program's rival repairs."""
    concerns = [_concerns(attempt) for attempt in attempts]
    shared = reduce(operator.and_, concerns) if concerns else Counter()
    found = [_evidence(unit, attempt) for attempt in attempts]
    for evidence, own, odd in zip(found, concerns, _of_braces(unit, attempts), strict=True):
        evidence |= {f"{concern} beyond a rival": 1 for concern in own - shared} | odd
        is_slip = "swaps a word" not in evidence and evidence.keys() & _OF_SLIPS
        if not has_model and is_slip and (by_rule := evidence.get("by rule")):
            # The weights assume a model. With none, count half of a slip as if it had agreed.
            evidence |= {"by rule": by_rule / 2, "by both": by_rule / 2}
    return found


def harm_in(original: str, attempt: Attempt) -> Evidence:
    """The warnings about a repaired program, by whether they bear on the change."""
    changes = changes_between(original, attempt.code)
    touched = {one.text for change in changes for one in (*change.lost, *change.added)}
    changed, evidence = changed_lines(original, attempt.code), Evidence()
    for warning in attempt.check.warnings:
        if concern := CONCERN_OF_FLAG.get(warning.flag or ""):
            if any(name in touched for name in warning.quoted if name.isidentifier()):
                evidence[f"{concern} of a changed name"] = 1
            elif warning.line in changed:
                evidence[f"{concern} at the change"] = 1
    return evidence


def _of_braces(unit: Unit, attempts: Sequence[Attempt]) -> list[Evidence]:
    """Where rivals place a brace differently, what each leaves looking odder than the others do."""
    if all(_braces(one.code) == _braces(unit.text) for one in attempts):
        return [{} for _ in attempts]
    counts = [oddities(one.code) for one in attempts]
    shared = reduce(operator.and_, counts)
    return [
        {name: math.log2(1 + min(count, _MOST_TOKENS)) for name, count in (own - shared).items()}
        | {f"leaves {name}": 1 for name in +own}
        for own in counts
    ]


def _braces(code: str) -> tuple[int, int]:
    return code.count("{"), code.count("}")


def _concerns(attempt: Attempt) -> Counter[Concern]:
    flags = (warning.flag or "" for warning in attempt.check.warnings)
    return Counter(CONCERN_OF_FLAG[flag] for flag in flags if flag in CONCERN_OF_FLAG)


def _evidence(unit: Unit, attempt: Attempt) -> Evidence:
    evidence: Evidence = defaultdict(float, {"repair": 1, "only cures": attempt.is_cure})
    versions = [unit.text, *(move.step.code for move in attempt.moves)]
    for move, (old, new) in zip(attempt.moves, pairwise(versions), strict=True):
        if move.is_cure and f"rule {move.rule}" in evidence:
            continue  # One mistake that is made in several places is no harder to cure.
        for name, amount in _of_proposers(move):
            evidence[name] += amount
        if not move.is_cure:
            changes = changes_between(old, new)
            for name in _of_changes(move, changes, Counter(spellings(old))):
                evidence[name] += 1
                evidence[f"{name} in C++"] += unit.language == "cpp" and name in _BY_LANGUAGE
            for name in _of_statements(changes, new):
                evidence[name] = 1
            evidence["echoes the program"] += _echo(old, new)
            if move.rule in _GUESSING_RULES and unfounded_swap(old, new, unit.language):
                evidence[UNFOUNDED_SWAP] = 1
                evidence["cost of a swap for no reason"] += min(move.step.cost, _MOST_TOKENS) / 2
    evidence["further step"] = sum(not move.is_cure for move in attempt.moves[1:])
    evidence["guess in C++"] = unit.language == "cpp" and not attempt.is_cure
    evidence |= harm_in(unit.text, attempt)
    return {name: float(amount) for name, amount in evidence.items() if amount}


def _echo(old: str, new: str) -> float:
    """From -0.5 to 0.5, by how many of the new runs of tokens the author wrote elsewhere."""
    before, after = (_runs(spellings(code)) for code in (old, new))
    brought = after - before
    return sum(run in before for run in brought) / len(brought) - 0.5 if brought else 0


def _runs(texts: Sequence[str]) -> Counter[tuple[str, ...]]:
    return Counter((*pairwise(texts), *zip(texts, texts[1:], texts[2:], strict=False)))


def _of_proposers(move: Move) -> Iterator[tuple[str, float]]:
    yield "cure" if move.is_cure else f"by {move.step.origin}", 1
    if move.rule_cost is not None:
        yield f"rule {move.rule}", 1
        yield "cost of a cure" if move.is_cure else "cost to a rule", move.rule_cost
        yield (
            "only a rule's last resort",
            move.rule_cost >= _LAST_RESORT and move.model_cost is None,
        )
    if move.model_cost is not None:
        yield "cost to the model", min(move.model_cost, _MOST_COST)
        yield "model unsure", min(move.model_cost, 1)
        yield "model doubtful", min(move.model_cost, 3) / 3


def _of_changes(move: Move, changes: Sequence[Change], counts: Counter[str]) -> Iterator[str]:
    error = parse(move.step.error, "c")
    yield f"error {error.kind}"
    dropped = [token for change in changes for token in change.lost]
    added = [token for change in changes for token in change.added]
    yield from ["token dropped"] * min(len(dropped), _MOST_TOKENS)
    yield from ["token added"] * min(len(added), _MOST_TOKENS)
    yield from {f"drops {_sort(token)}" for token in dropped}
    yield from {f"adds {_sort(token)}" for token in added}
    lines = [_line(one, move.step.code) for one in changes]
    if lines and error.line and min(abs(line - error.line) for line in lines) > 1:
        yield "far from the error"
    if len(shapes := set(map(_shape, changes))) > 1:
        yield "unlike changes"
    elif shapes and (shape := shapes.pop()):
        yield shape
        yield f"{shape} for {error.kind}"
    if all(token.kind == "punctuation" for token in (*dropped, *added)):
        yield "only marks"
    yield from {name for change in changes for name in _of_words(change, counts)}


def _of_statements(changes: Sequence[Change], repaired: str) -> Iterator[str]:
    """What the changed lines say once they are repaired."""
    lines = repaired.split("\n")
    for change in changes:
        lost, added = ([one.text for one in run] for run in (change.lost, change.added))
        if BASIC_TYPES.intersection(lost) and BASIC_TYPES.intersection(added):
            yield "changes a type"
        if any(one.kind == "string" for one in change.lost):
            yield "changes a string"
        if change.following == ")" and lost and not added and lost[-1] not in "()[];":
            yield "drops what awaited an operand"
        for token in change.added:
            if _sort(token) == "name":
                line = spellings(lines[token.line - 1])
                yield from ["repeats a name in its line"] * (line.count(token.text) > 1)
                is_array = "[" in added and BASIC_TYPES.intersection(line[:1])
                yield from ["declares an array"] * bool(is_array)
            elif token.text in (")", "]") and not lost:
                yield from _of_bracket(spellings(repaired[: token.end].rpartition("\n")[2]))


def _of_bracket(texts: Sequence[str]) -> Iterator[str]:
    """`texts` end with a new closing bracket. A subscript or an argument is seldom a comparison."""
    cursor = Cursor(texts)
    opener = cursor.partners.get(len(texts) - 1)
    if opener and (cursor.is_name(opener - 1) or texts[opener] == "["):
        inside = cursor.outermost(range(opener + 1, len(texts) - 1))
        if any(texts[at] in COMPARISONS for at in inside):
            yield "encloses a comparison"


def _line(change: Change, repaired: str) -> int:
    """An insertion belongs to the line of the token before it."""
    return change.lost[0].line if change.lost else repaired.count("\n", 0, change.undo.start) + 1


def _of_words(change: Change, counts: Counter[str]) -> Iterator[str]:
    """What becomes of the author's names, and what the repair makes up."""
    if "".join(one.text for one in change.lost) == "".join(one.text for one in change.added):
        yield "only spacing"
        return
    lost, new = ([one.text for one in run if _is_word(one)] for run in (change.lost, change.added))
    for name in lost:
        if any(is_alike(name, other) for other in new if len(name) > 1):
            yield "respells a word"
        elif change.following == "(":
            yield "loses a call"
        else:
            yield "swaps a word" if new else "loses a word"
        if new and any(counts[name[:at]] and counts[name[at:]] for at in range(1, len(name))):
            yield "splits two names" if "".join(new) == name else "replaces two joined names"
        if counts[name] > 1 and new and name not in CPP_KEYWORDS:
            yield "replaces a name that recurs"
    if len(new) > len(lost) and any(_sort(token) == "name" for token in change.added):
        yield "brings a name"
    if any(token.kind == "number" for token in change.added):
        yield "makes up a number"
    if any(name in ("return", "break", "continue", "goto") for name in new if name not in lost):
        yield "brings a jump"


def _is_word(token: Token) -> bool:
    return token.kind == "word" and token.text not in BASIC_TYPES


def _sort(token: Token) -> str:
    """Its class, such as `name` or `number`. Each mark and keyword is a class of its own."""
    if token.text in BASIC_TYPES:
        return "type"
    if token.kind == "word":
        return token.text if token.text in CPP_KEYWORDS else "name"
    return token.text if token.kind == "punctuation" and token.text.isascii() else token.kind


def _shape(change: Change) -> str:
    """Such as `, => ;`. Empty for a long change."""
    runs = (change.lost, change.added)
    if max(map(len, runs)) > _LONGEST_SHAPE:
        return ""
    return " => ".join(" ".join(map(_sort, run)) or "nothing" for run in runs)
