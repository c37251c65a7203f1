"""A call of a function or a macro whose parameters the change added to, dropped or reordered.

The change:  - int scale(int n) { return n * 10; }   + int scale(int n, int by) { return n * by; }
Before:      scale(2)                                After: scale(2, 10)

If the old function lives on under another name, the call takes that name instead.
A new or retyped argument is written as all the calls that the change updated have it.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

from .....files.diff import differences
from .....files.edits import Edit
from .....perturb.breaks.changes.editing import replaced, with_item, without_item
from .....syntax import Cursor, Source
from ...code import calls_around, has_effect, joined, parameter_name, parameter_type, words
from ...draft import read_source
from ...faults import Fault, Proposals, Rivals
from ...history import Revision
from ..history.renamed import successors

_ABOUT_A_CALL = (
    r"arguments?\b|no matching (member )?(function|constructor)|conver|initializ|passing"
    r"|cannot bind"
)
_CONSTANTS = ("NULL", "nullptr", "true", "false")
_Words = tuple[str, ...]


class _Signature(NamedTuple):
    """A macro's parameters have no types. `least` is the count of those without a default."""

    names: _Words
    types: tuple[_Words, ...]
    least: int
    body: _Words


def propose(fault: Fault) -> Proposals:
    if not fault.says(_ABOUT_A_CALL):
        return
    for opening in calls_around(fault.source, fault.at):
        if fault.function and opening == fault.function.parameters.start:
            return
        for name in _names_called(fault, opening):
            for change in fault.history.touching(name):
                if pairs := list(_changed_signatures(fault, change, name)):
                    if heirs := _heirs(fault, change, name, [old for old, _ in pairs]):
                        yield Rivals([[replaced(fault, opening - 1, one)] for one in heirs])
                        break
                    readings = (_rewritten(fault, opening, change, name, *pair) for pair in pairs)
                    yield Rivals(list(filter(None, readings)))
                    break


def _heirs(
    fault: Fault, change: Sequence[Revision], name: str, olds: Sequence[_Signature]
) -> list[str]:
    """New functions that took its place in other calls, or that have its old parameters."""
    found = {one for one in successors(fault.history, name) if one.isidentifier()}
    lists = {(one.names, one.types) for one in olds if one.names}
    for revision in change:
        source = read_source(revision.new, fault.step.language)
        for fresh in {one.name for one in source.outline.functions if one.name not in revision.old}:
            is_alike = fresh.startswith(name) or name.startswith(fresh)
            if is_alike and any(one[:2] in lists for one in _signatures(source, fresh)):
                found.add(fresh)
    return sorted(one for one in found if fault.draft.files_with(one, fault.step))


def _names_called(fault: Fault, opening: int) -> list[str]:
    """In `Reader reader(file)` it is the class's."""
    is_declared = fault.is_cpp and fault.source.cursor.is_name(opening - 2)
    return [fault.text(opening - 1 - is_declared)]


def _changed_signatures(
    fault: Fault, change: Sequence[Revision], name: str
) -> Iterator[tuple[_Signature, _Signature]]:
    olds, news = dict[tuple[_Words, ...], _Signature](), dict[tuple[_Words, ...], _Signature]()
    for revision in change:
        for text, found in ((revision.old, olds), (revision.new, news)):
            source = read_source(text, fault.step.language)
            called = (
                [name]
                if text is revision.new or name in text
                else _old_names(fault, revision, name)
            )
            for one in (each for word in called for each in _signatures(source, word)):
                key = one.types if any(one.types) else (one.names,)
                known = found.get(key, one)
                best = max(known, one, key=lambda each: (bool(each.body), all(each.names)))
                found[key] = best._replace(least=min(one.least, known.least))
    gone, come = olds.keys() - news.keys(), news.keys() - olds.keys()
    yield from ((olds[old], news[new]) for old in sorted(gone) for new in sorted(come))


def _old_names(fault: Fault, revision: Revision, name: str) -> set[str]:
    lost = {word for old, new in revision.edited_lines() if name in new for word in {*old} - {*new}}
    return {
        word for word in lost if word.isidentifier() and name in successors(fault.history, word)
    }


def _signatures(source: Source, name: str) -> Iterator[_Signature]:
    for function in source.outline.functions:
        if function.name == name:
            listed = function.parameter_list
            yield _Signature(
                tuple(parameter_name(source, one) for one in listed),
                tuple(tuple(parameter_type(source, one)) for one in listed),
                sum(not one.default for one in listed),
                tuple(words(source, range(function.parameters.stop, function.body.stop)))
                if function.body
                else (),
            )
    for macro in source.macros:
        if macro.name == name and (names := macro.parameters) is not None:
            yield _Signature(
                names, ((),) * len(names), len(names), tuple(one.text for one in macro.body)
            )


def _origins(old: _Signature, new: _Signature) -> list[int | None] | None:
    """For each new parameter, the old one that it is: by its name, or else by its place."""
    found = [old.names.index(name) if name and name in old.names else None for name in new.names]
    free = [at for at in range(len(old.names)) if at not in found]
    unknown = [at for at, one in enumerate(found) if one is None]
    if len(old.names) == len(new.names) and free == unknown:
        by_type = [[one for one in free if old.types[one] == new.types[at]] for at in unknown]
        is_permuted = all(len(one) == 1 for one in by_type)
        for at, alike in zip(unknown, by_type, strict=True):
            found[at] = alike[0] if is_permuted else at
    elif free and unknown:
        for at in unknown:
            alike = [one for one in free if old.types[one] == new.types[at]]
            if len(alike) > 1 or (
                alike and [new.types[one] for one in unknown].count(new.types[at]) > 1
            ):
                return None
            found[at] = alike[0] if alike else None
        if None in found and any(one not in found for one in free):
            return None
    return found


def _rewritten(
    fault: Fault,
    opening: int,
    change: Sequence[Revision],
    name: str,
    old: _Signature,
    new: _Signature,
) -> list[Edit] | None:
    source, items = fault.source, fault.source.cursor.items(opening)
    origins = _origins(old, new)
    if origins is None or not old.least <= len(items) <= len(old.names):
        return None
    examples = [
        pair for one in change for pair in _updated_calls(one, name) if len(pair[0]) == len(items)
    ]
    arguments: list[str] = []
    for at, origin in enumerate(origins):
        passed = [(was, now[at]) for was, now in examples if at < len(now)]
        if at >= new.least and (origin is None or origin >= len(items)):
            if any(one is not None and one < len(items) for one in origins[at:]):
                return None
            break
        if origin is None:
            value = _new_value(new.names[at], old, new, [now for _, now in passed])
            if value is None and all(now == (new.names[at],) for _, now in passed):
                value = _namesake(fault, opening, new.names[at], new.types[at])
        elif origin >= len(items):
            return None
        else:
            wrapped = [(was[origin], now) for was, now in passed]
            is_same = old.types[origin] == new.types[at]
            value = (
                source.written(items[origin])
                if is_same
                else _wrapped(source, items[origin], wrapped)
            )
        if value is None:
            return None
        arguments.append(value)
    if any(has_effect(source, item) for at, item in enumerate(items) if at not in origins):
        return None
    return _with_arguments(fault, opening, arguments)


def _with_arguments(fault: Fault, opening: int, arguments: Sequence[str]) -> list[Edit]:
    """With as little of the layout changed as can be."""
    items = fault.source.cursor.items(opening)
    old = [fault.source.written(one) for one in items]
    for at in range(len(old) + 1):
        if len(arguments) == len(old) + 1 and [*arguments[:at], *arguments[at + 1 :]] == old:
            return [with_item(fault, opening, items, at, arguments[at])]
        if at < len(old) and [*old[:at], *old[at + 1 :]] == list(arguments):
            return [without_item(fault, items, at)]
    if len(arguments) == len(old):
        return [
            replaced(fault, *one)
            for one, was in zip(zip(items, arguments, strict=True), old, strict=True)
            if one[1] != was
        ]
    return [replaced(fault, fault.source.cursor.bracketed(opening), f"({', '.join(arguments)})")]


def _updated_calls(revision: Revision, name: str) -> Iterator[tuple[list[_Words], list[_Words]]]:
    """The arguments of each call that the change edited, before and after."""
    olds, news = (list(_calls(text, name)) for text in (revision.old, revision.new))
    for change in differences(olds, news):
        if len(change.lost) == len(change.added):
            yield from zip(map(list, change.lost), map(list, change.added), strict=True)


def _calls(text: str, name: str) -> Iterator[tuple[_Words, ...]]:
    source = read_source(text, "cpp")
    declared = {one.index for one in source.outline.functions}
    for at in source.where(name):
        opening = at + 1 + source.cursor.is_name(at + 1)
        if source.text(opening) == "(" and at not in declared:
            yield tuple(tuple(words(source, one)) for one in source.cursor.items(opening))


def _new_value(name: str, old: _Signature, new: _Signature, passed: Sequence[_Words]) -> str | None:
    """The constant that the parameter replaced in the body, or what every updated call passes."""
    changes = [one for one in differences(old.body, new.body) if name in one.added]
    constants = {tuple(one.lost) for one in changes}
    is_plain = all(list(one.added) == [name] for one in changes) and name not in old.body
    if old.body and len(constants) == 1 and is_plain and _is_constant(value := constants.pop()):
        return joined(value)
    if len(set(passed)) == 1 and (passed[0] == (name,) or len(passed) > 1):
        return joined(passed[0])
    return None


def _namesake(fault: Fault, at: int, name: str, type_: _Words) -> str | None:
    """The caller's parameter of that name and type, if it is a pointer, as a context is."""
    listed = fault.function.parameter_list if fault.function and at in fault.function.body else ()
    own = {
        (parameter_name(fault.source, one), tuple(parameter_type(fault.source, one)))
        for one in listed
    }
    return name if (name, type_) in own and "*" in type_ and "char" not in type_ else None


def _is_constant(value: _Words) -> bool:
    cursor = Cursor(value)
    names = (value[at] for at in range(len(value)) if cursor.is_name(at))
    return bool(value) and all(
        one.isupper() or one in _CONSTANTS or one[:2].swapcase().istitle() for one in names
    )


def _wrapped(source: Source, item: range, examples: Sequence[tuple[_Words, _Words]]) -> str | None:
    """The argument with what every updated call put around its own, such as `&` and `->out`."""
    around = set[tuple[_Words, _Words]]()
    for was, now in examples:
        at = next((at for at in range(len(now)) if now[at : at + len(was)] == was), None)
        if at is None or Indel.distance(was, now) != len(now) - len(was):
            return None
        around.add((now[:at], now[at + len(was) :]))
    if not around:
        return source.written(item)
    is_operand = source.cursor.operand_end(item.start) == item.stop
    before, after = around.pop()
    if around or not (is_operand or not (before or after)):
        return None
    return joined(before) + source.written(item) + joined(after)
