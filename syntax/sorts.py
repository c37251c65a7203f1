"""The sort of a variable's type, such as `real` or `map`, whatever the type is called."""

from collections.abc import Mapping, Sequence

from .cursor import Cursor
from .declarators import Declarator

# A type has the first of these sorts that one of its words gives: `long double` is a real number.
_WORDS_OF = {
    sort: frozenset(words.split())
    for sort, words in {
        "real": "double float",
        "long": "long int64_t uint64_t size_t",
        "char": "char",
        "bool": "bool",
        "int": "int short signed unsigned int32_t uint32_t",
        "string": "string",
        "vector": "vector deque",
        "set": "set multiset unordered_set",
        "map": "map unordered_map",
        "queue": "queue stack priority_queue",
        "pair": "pair",
        "function": "function",
        "auto": "auto",
    }.items()
}
SORTS = (*_WORDS_OF, "array", "pointer", "iterator", "object")
_GIVES_ITERATOR = ("begin", "end", "find", "lower_bound", "upper_bound", "max_element")
_DEEPEST_ALIAS = 4


def sort_of(
    cursor: Cursor, written: range, declarator: Declarator, meanings: Mapping[str, Sequence[str]]
) -> str:
    """`meanings` has the words that each alias and macro stands for."""
    text, span, name = cursor.text, declarator.span, declarator.name or 0
    words = [text(at) for at in written] or ["int"]
    for _ in range(_DEEPEST_ALIAS):
        words = [*(meanings.get(words[0]) or words[:1]), *words[1:]]
    if text(name + 1) == "[":
        return "array"
    if "*" in cursor.texts[span.start : name] or words[-1] == "*":
        return "pointer"
    is_found = words == ["auto"] and text(span.stop - 1) == ")" and text(name + 2) != "*"
    if words[-1].endswith("iterator") or (
        is_found and any(text(at) in _GIVES_ITERATOR for at in cursor.outermost(span))
    ):
        return "iterator"
    outer = words[: words.index("<")] if "<" in words else words
    return next((sort for sort, own in _WORDS_OF.items() if not own.isdisjoint(outer)), "object")
