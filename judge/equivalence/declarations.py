"""Compares what two programs declare. Most of an interface leaves no trace in object code."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field

from ...files.edits import Edit
from ...syntax.macros import Macro
from ..reading import Program
from .besides import macro_body, macro_spelling
from .interface import Item, interface_of
from .spelling import Word, texts
from .versions import DiffersError, Versions

_Pairs = list[tuple[Item, Item]]
_SAME_TYPE = {"c": "__builtin_types_compatible_p({} *, {} *)", "cpp": "__is_same({}, {})"}


@dataclass
class Agreement:
    """What is left for the compiler to confirm. Each pair has the fix's item first.

    `type_checks` are edits to the fix that compile only if types that are spelled differently are
    the same. `initializers` are the variables whose values are spelled differently.
    """

    functions: _Pairs = field(default_factory=list)
    type_checks: list[Edit] = field(default_factory=list)
    initializers: _Pairs = field(default_factory=list)


def compare_declarations(versions: Versions) -> Agreement:
    """Raises `DiffersError`."""
    theirs, ours = (interface_of(p, versions.imported) for p in (versions.fixed, versions.repaired))
    pairs, lost, added = _paired(theirs, ours, lambda item: item.spelling)
    respelled, lost, added = _paired(lost, added, lambda item: item.name and item.identity)
    agreement = Agreement([pair for pair in (*pairs, *respelled) if pair[0].kind == "function"])
    for was, now in respelled:
        _compare_respelled(versions, was, now, agreement)
    stand_ins = _compare_macros(versions, lost, added)
    for item in lost:
        if item.name not in stand_ins and not _may_be_lost(versions, item, ours):
            raise DiffersError(f"drops or changes {_described(item)}")
    for item in added:
        if item.name not in stand_ins and not _may_be_added(versions, item, ours):
            raise DiffersError(f"adds {_described(item)}")
    _require_same_layouts(theirs, ours, dict((*pairs, *respelled)))
    return agreement


def _paired(
    theirs: list[Item], ours: list[Item], key: Callable[[Item], Hashable]
) -> tuple[_Pairs, list[Item], list[Item]]:
    """Those with the same key, in order; and what is left of each list."""
    waiting = defaultdict(list)
    for item in reversed(ours):
        waiting[key(item)].append(item)
    pairs = [
        (item, waiting[key(item)].pop()) for item in theirs if key(item) and waiting[key(item)]
    ]
    taken = {item for pair in pairs for item in pair}
    lost, added = ([item for item in side if item not in taken] for side in (theirs, ours))
    return pairs, lost, added


def _compare_respelled(versions: Versions, was: Item, now: Item, agreement: Agreement) -> None:
    fixed = versions.fixed
    if was.scope.access != now.scope.access:
        raise DiffersError(f"makes {was.name} {now.scope.access}")
    differing = [pair for pair in zip(was.head, now.head, strict=False) if _differ(*pair)]
    if len(was.head) != len(now.head) or not all(a.type and b.type for a, b in differing):
        raise DiffersError(f"changes {_described(was)}")
    # The compiler has matched a member's definition to its declaration, which the symbol names.
    is_member = was.kind == "function" and was.declarator and was.declarator.qualifier
    if not is_member or was.node in fixed.in_templates:
        agreement.type_checks += (_type_check(versions, was, *pair) for pair in differing)
    if texts(was.value) != texts(now.value):
        if was.kind != "variable" or was.scope.access or was.node in fixed.in_templates:
            raise DiffersError(f"changes the value of {was.name}")
        agreement.initializers.append((was, now))


def _differ(one: Word, other: Word) -> bool:
    return one.text != other.text


def _type_check(versions: Versions, item: Item, theirs: Word, ours: Word) -> Edit:
    """It stands outside any template, where a type that depends on a parameter is an error."""
    fixed, place = versions.fixed, item.node.start
    if item.scope.outermost is not None and (
        fixed.language == "c" or item.node in fixed.in_templates
    ):
        place = item.scope.outermost
    types = fixed.written(theirs.type), versions.repaired.written(ours.type)
    check = _SAME_TYPE[fixed.language].format(*types)
    offset = fixed.tokens[place].start
    return Edit(offset, offset, f"typedef char __same_{theirs.at}[{check} ? 1 : -1]; ")


def _compare_macros(versions: Versions, lost: list[Item], added: list[Item]) -> set[str]:
    """Gives the names that are a macro in one and a `typedef` or constant in the other."""
    repaired, fixed = versions.repaired, versions.fixed
    stand_ins = set()
    for macro in _macros_not_in(repaired, fixed):
        if not any(_means(item, macro) for item in lost if not _is_shown(versions, item)):
            verb = "changes" if any(one.name == macro.name for one in fixed.macros) else "adds"
            raise DiffersError(f"{verb} the macro {macro.name}")
        stand_ins.add(macro.name)
    for macro in _macros_not_in(fixed, repaired):
        if any(_means(item, macro) for item in added):
            stand_ins.add(macro.name)
        elif macro.name in repaired.names or versions.broken.shows(fixed, macro.directive.start):
            raise DiffersError(f"drops the macro {macro.name}")
    return stand_ins


def _macros_not_in(program: Program, other: Program) -> Iterator[Macro]:
    left = Counter(macro_spelling(other, macro) for macro in other.macros)
    for macro in program.macros:
        left[spelling := macro_spelling(program, macro)] -= 1
        if left[spelling] < 0:
            yield macro


def _means(item: Item, macro: Macro) -> bool:
    if item.name != macro.name or macro.parameters is not None or item.scope.access:
        return False
    body = macro_body(macro)
    if item.kind == "alias":
        meaning = " ".join(texts(item.head[2:])).split()
        return sorted(filter("int".__ne__, meaning)) == sorted(filter("int".__ne__, body))
    return "const" in texts(item.head) and texts(item.value) == ("=", *map(str.lower, body))


def _is_shown(versions: Versions, item: Item) -> bool:
    """Whether the broken program has this declaration of the fix as it is."""
    offset = versions.fixed.tokens[item.node.start].start
    return versions.fixed.line_text(offset) in versions.broken.squeezed_lines


def _may_be_lost(versions: Versions, item: Item, ours: list[Item]) -> bool:
    """A whole program has no other users. A project's part may lose only what it did not show."""
    if item.scope.access or item.kind in ("function", "other"):
        return False
    is_hidden = not versions.is_authors(item.node.start)
    if item.kind == "using":
        return (is_hidden or versions.fixed.has_main) and not _leans_on_using(versions.repaired)
    if item.kind in ("prototype", "forward") and _only_announces(item, ours):
        return is_hidden or versions.fixed.has_main
    has_defaults = "=" in texts(item.head)
    return (
        is_hidden
        and not has_defaults
        and (item.kind in ("prototype", "forward") or item.name not in versions.repaired.names)
    )


def _may_be_added(versions: Versions, item: Item, ours: list[Item]) -> bool:
    if item.kind == "using":
        return "std" in texts(item.head) or _is_named_in(item, versions.fixed)
    if item.kind == "forward":
        return item.name in versions.fixed.names
    return item.kind == "prototype" and not item.scope.access and _only_announces(item, ours)


def _is_named_in(item: Item, program: Program) -> bool:
    names = (word for word in texts(item.head)[1:] if word.isidentifier() and word != "namespace")
    return "=" not in texts(item.head) and all(name in program.names for name in names)


def _only_announces(item: Item, ours: list[Item]) -> bool:
    """Whether it declares no more than a definition among `ours` does."""
    defined = [one for one in ours if one.name == item.name and one.kind in ("function", "type")]
    if item.kind == "forward" or item.value:
        return bool(defined) and not item.value
    return "=" not in texts(item.head) and any(_types(one) == _types(item) for one in defined)


def _types(function: Item) -> list[str]:
    marks = ("*", "&", "&&", "[", ",", "...")
    return [word.text for word in function.head if word.type or word.text in marks]


def _leans_on_using(program: Program) -> bool:
    """In a template, a call that has lost its `using` may compile, and mean another function."""
    declared = {one.name for one in program.outline.symbols}
    return any(
        program.cursor.is_name(at)
        and program.text(at) not in declared
        and program.text(at + 1) == "("
        and program.text(at - 1) not in (".", "->", "::")
        for node in program.in_templates
        for at in node.own_tokens()
    )


def _require_same_layouts(theirs: list[Item], ours: list[Item], partner: dict[Item, Item]) -> None:
    members: dict[tuple[str, ...], list[Item]] = defaultdict(list)
    for item in ours:
        if item.has_a_place_in_layout:
            members[item.scope.path].append(item)
    for item in theirs:
        if item.has_a_place_in_layout:
            waiting = members[item.scope.path]
            if not waiting or waiting.pop(0) is not partner[item]:
                raise DiffersError(
                    f"changes the order of the members of {item.scope.path[-1].split()[0]}"
                )


def _described(item: Item) -> str:
    return (
        f"the declaration of {item.name}" if item.name else f"`{' '.join(texts(item.head))[:60]}`"
    )
