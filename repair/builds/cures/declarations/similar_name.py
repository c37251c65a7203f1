"""A name that does not exist, where just one that does is the same with a prefix, or respelled.

Before: STREAM_CAP_SEEK     After: PK_STREAM_CAP_SEEK
Before: this->size          After: this->m_size

A library's name may also have gained or lost one word, or have another prefix: no history of the
project would show that. So may a member in a template that nothing ever used.
"""

from collections.abc import Iterator

from .....project.symbols import is_local
from .....syntax.symbols import Record
from ....slips import is_slip
from ...faults import Fault, Proposals, Rivals
from ...renaming import parts, qualifier, record_of, renamed
from ...system_names import CPP_NAMES, is_system_name

# Each row holds spellings of one word.
_SPELLINGS = """len length; buf buff buffer; str string; msg message; err error; idx index;
    cnt count; num number nb nr; ptr pointer; ctx context; cfg conf config; opt option;
    opts options; init initialize initialise; alloc allocate; del delete; max maximum; min minimum;
    cur curr current; prev previous; src source; dst dest destination; val value; pos position;
    addr address; arg argument; args arguments; attr attribute; dir directory; env environment;
    fn func function; info information; param parameter; params parameters; req request;
    tmp temp; cmd command; cb callback; conn connection; iter iterator; hdr header; color colour"""
_FULL = {word: row.split()[-1] for row in _SPELLINGS.split(";") for word in row.split()}
# A name with one of these words is another thing than the name without it.
_TELLING = frozenset(
    """get set is has max min maximum minimum no not new old un first last previous next start end
    begin free read write in out left right low high total mask count size""".split()  # noqa: SIM905
)
_OF_CONTAINERS = ("empty", "push_back", "pop_back", "c_str", "length", "substr", "emplace_back")
_SHORTEST, _FEWEST_OF_A_PREFIX = 4, 2


def propose(fault: Fault) -> Proposals:
    name, at = fault.unknown, fault.name_at
    is_unused = fault.flag == "template-body"
    if not name or at is None or (len(name) < _SHORTEST and not is_unused):
        return
    is_scoped = fault.is_member or qualifier(fault, at)
    if not is_scoped and (is_system_name(name) or name in CPP_NAMES or _exists(fault, name)):
        return
    known = set(_members(fault, at) if fault.is_member else _names_in_scope(fault, at)) - {name}
    own = _spelled_out(name)
    respelled = [one for one in known if _spelled_out(one) == own or is_slip(name, one)]
    respelled += ["empty"] * (own == ["is", "empty"] and "empty" in known and not respelled)
    prefixed = [one for one in known if _has_prefix(one, name, known, is_member=fault.is_member)]
    reworded = [
        one
        for one in known
        if _is_reworded(name, one) and (is_unused or _is_of_a_library(fault, one))
    ]
    shortened = [one for one in known if is_unused and fault.is_member and one.startswith(name)]
    found = respelled or prefixed or reworded or shortened
    yield Rivals([renamed(fault, one) for one in sorted(found)])


def _is_reworded(name: str, other: str) -> bool:
    old, new = _spelled_out(name), _spelled_out(other)
    if name.isupper() != other.isupper() or _TELLING & (set(old) ^ set(new)):
        return False
    has_other_prefix = len(old) > 2 and name.isupper() and old[1:] == new[1:]
    return has_other_prefix or old[1:] == new or (len(old) > 1 and old in (new[:-1], new[1:]))


def _is_of_a_library(fault: Fault, name: str) -> bool:
    declared = [one.path for one in fault.draft.declarations(name, fault.step)]
    homes = {*declared, *(path for path, _ in fault.draft.macros(name, fault.step))}
    return homes.isdisjoint(fault.draft.own)


def _exists(fault: Fault, name: str) -> bool:
    """A name that a header has is no slip, even where this file cannot see it."""
    declared = (one for one in fault.draft.declarations(name) if not one.symbol.is_in_class)
    return any(one.path != fault.path for one in declared) or bool(fault.draft.macros(name))


def _spelled_out(name: str) -> list[str]:
    return [_FULL.get(one, one) for one in parts(name)]


def _has_prefix(longer: str, name: str, known: set[str], *, is_member: bool) -> bool:
    """A library's prefix, which other names have too; or the `m_` of a member."""
    whole, rest = parts(longer), parts(name)
    if whole[1:] != rest or longer.isupper() != name.isupper():
        return False
    if is_member or whole[0] == "m":
        return whole[0] == "m"
    having = sum(parts(one)[:1] == whole[:1] for one in known)
    return len(rest) > 1 and having >= _FEWEST_OF_A_PREFIX and whole[0] not in _TELLING


def _members(fault: Fault, at: int) -> Iterator[str]:
    if record := record_of(fault, at):
        for base in fault.draft.meanings.lineage(record):
            yield from (one.symbol.name for one in fault.draft.members(base))
    elif "std::" in fault.message.text:
        yield from _OF_CONTAINERS


def _names_in_scope(fault: Fault, at: int) -> Iterator[str]:
    draft = fault.draft
    owners = {
        one.symbol.name
        for around in draft.meanings.classes_around(fault.path, at)
        for one in draft.meanings.lineage(around)
    }
    owners.update(one for one in qualifier(fault, at) if fault.visible(Record, one))
    for path in (*fault.step.reads, fault.step.source):
        source = draft.source(path)
        yield from (one.name for one in source.macros)
        for one in source.outline.symbols:
            if is_local(one):
                is_seen = path == fault.path and one.index < at <= one.scope_end
            else:
                is_seen = not one.is_in_class or one.owner in owners or one.role == "enumerator"
            yield from [one.name] if is_seen and one.name else ()
