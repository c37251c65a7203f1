"""`main`, what a function returns, and how it is linked."""

from collections.abc import Iterator

from ...compiler.kinds import Kind
from ..site import Candidate, Site
from .rewriting import put
from .spans import (
    Span,
    calls,
    declarations_of,
    definitions_of,
    function_around,
    statement_end,
    statement_start,
    top_level,
    written,
)

_OF_PROTOTYPE = (
    *(Kind.CONFLICTING_TYPES, Kind.UNDEFINED_REFERENCE, Kind.CONFLICTING_DECLARATION),
    *(Kind.TOO_FEW_ARGUMENTS, Kind.TOO_MANY_ARGUMENTS),
)


def return_int(site: Site) -> Iterator[Candidate]:
    """`void main`, and `int main` where a macro has made `int` a wider type."""
    if site.kind is not Kind.MAIN_NOT_INT or len(definitions_of(site, "main")) > 1:
        return
    is_redefined = any(site.text(at + 1) == "int" for at in site.places("define"))
    meant = "signed" if is_redefined else "int"
    for main in (at for at in site.places("main") if site.text(at + 1) == "("):
        first = statement_start(site, main)
        if first < main:
            body = site.partners.get(main + 1, main) + 1
            returns = range(body, site.partners.get(body, body))
            changes = {(site.tokens[first].start, site.tokens[main - 1].end): meant}
            for at in returns:
                if site.text(at) == "return" and site.text(at + 1) == ";":
                    changes[site.tokens[at].end, site.tokens[at].end] = " 0"
            yield site.cure(site.rewrite(changes, 0))


def rename_inner_main(site: Site) -> Iterator[Candidate]:
    """A program translated from a script has a `void main`, which its real `main` calls."""
    mains = definitions_of(site, "main")
    real = [at for at in mains if site.text(at - 1) == "int"]
    if len(mains) == 2 and len(real) == 1 and "main" in map(site.text, site.nearby()):
        others = [at for at in site.places("main") if at != real[0]]
        if len(others) > 1 and not site.places("main_"):
            yield site.cure(site.replace(dict.fromkeys(others, "main_"), 0))


def return_as_declared(site: Site) -> Iterator[Candidate]:
    """`return;` in `main`, and `return 0;` or `return x;` in a `void` function."""
    if site.kind is not Kind.BAD_RETURN or not (function := function_around(site, site.at)):
        return
    name = function.opener - 1
    returns = [at for at in site.places("return") if at in function.body.indexes]
    bare = [at for at in returns if site.text(at + 1) == ";"]
    zeros = [at for at in returns if site.text(at + 1) + site.text(at + 2) == "0;"]
    callers = [
        at for at in site.places(site.text(name)) if at + 1 not in declarations_of(site, name)
    ]
    is_used = any(site.text(at - 1) not in (";", "{", "}", ")", "else") for at in callers)
    if site.text(name - 1) != "void":
        if bare:
            change = site.replace(dict.fromkeys(bare, "return 0"), 0.5 * is_used)
            yield change._replace(is_cure=not is_used)
    elif not is_used and zeros and len(zeros) + len(bare) == len(returns):
        spans = {(site.tokens[at].end, site.tokens[at + 1].end): "" for at in zeros}
        yield site.cure(site.rewrite(spans, 0))
    elif is_used and len(heads := declarations_of(site, name)) == 1 and site.language == "cpp":
        yield site.cure(site.replace({heads[0] - 2: "auto"}, 0.3))


def return_after_output(site: Site) -> Iterator[Candidate]:
    """`return cout << x;`, and `puts("no"), return 0;`."""
    for index in (at for at in site.nearby() if site.text(at) == "return"):
        if not (end := statement_end(site, index)):
            continue
        if site.text(index + 1) == "cout" and site.kind is Kind.BAD_CONVERSION:
            yield site.cure(site.append(end - 1, f"{site.comma}0", 0))
        elif site.text(index - 1) == "," and index == site.at and index + 1 < end:
            line = list(top_level(site, site.line_of(index).start, index))
            heads = [at for at in line[:-1] if site.text(at) in (";", "{", "else")]
            heads += [site.partners.get(at + 1, at) for at in line if site.text(at) == "if"]
            first = max(heads, default=line[0] - 1) + 1 if line else index
            if first < index - 1:
                texts = {first: f"{{ {site.text(first)}", index - 1: ";", end: "; }"}
                yield site.cure(site.replace(texts, 0))


def match_prototype(site: Site) -> Iterator[Candidate]:
    """A prototype that differs from the function's one definition."""
    if site.kind not in _OF_PROTOTYPE:
        return
    for name in calls(site)[:1]:
        heads, defined = declarations_of(site, name), definitions_of(site, site.text(name))
        prototypes = [at for at in heads if at - 1 not in defined]
        if len(heads) != 2 or len(prototypes) != 1 or site.text(defined[0] - 1) == "::":
            continue
        prototype, definition = (
            Span(statement_start(site, at), site.partners[at])
            for at in (prototypes[0], defined[0] + 1)
        )
        yield put(site, prototype, written(site, definition), 0.3)


def leave_main(site: Site) -> Iterator[Candidate]:
    """`continue` or `break` in `main`, left over from a loop over test cases."""
    function = function_around(site, site.at) if site.kind is Kind.MISPLACED_STATEMENT else None
    if function and site.text(site.at) in ("break", "continue"):
        is_void = site.text(function.opener - 2) == "void"
        if is_void or site.text(function.opener - 1) == "main":
            yield site.replace({site.at: "return" if is_void else "return 0"}, 1)


def give_definition(site: Site) -> Iterator[Candidate]:
    """C99's `inline` without `static`, and an `extern` variable that nothing defines.

    Both hold only for a whole program. `Doubts` keeps them from a file that may be a part.
    """
    if site.kind is Kind.UNDEFINED_REFERENCE and site.is_a(site.at, "word"):
        head = range(statement_start(site, site.at), site.at)
        for index in head:
            if site.text(index) == "inline" and definitions_of(site, site.text(site.at)):
                yield site.cure(site.prepend(index, "static ", 0))
            elif site.text(index) == "extern" and site.text(site.at + 1) != "(":
                yield site.cure(site.remove(index, index, 0.3))


RULES = (
    *(return_int, rename_inner_main, return_as_declared, return_after_output),
    *(match_prototype, leave_main, give_definition),
)
