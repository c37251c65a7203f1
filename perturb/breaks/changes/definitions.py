"""A source's definitions of what a header declares, and who needs them at the link."""

from collections.abc import Iterator
from random import Random

from ....project.entities import Entity, entities_of
from ....project.symbols import Declared, is_local
from ....syntax.symbols import Function, Symbol
from ..order import shuffled
from ..scene import Scene
from .calls import words
from .leaving import is_compiled

UNDEFINED, DEFINED_TWICE = "undefined (reference|symbol)", "multiple definition|duplicate symbol"
# An edited header costs a compile of each source that reads it, before the link can fail.
_MOST_READERS = {"c": 12, "cpp": 4}


def own_functions(scene: Scene, path: str | None = None) -> list[Declared[Function]]:
    """Those that the build compiles in a file, by default the source. No template is among them."""
    source = scene.symbols.source(path := path or scene.path)
    templates = [one.body for one in source.outline.records if one.template]
    return [
        Declared(path, source, one)
        for one in source.outline.functions
        if one.head and source.may_edit_tokens(one.head) and not one.template
        if one.name not in ("operator", "main") and not source.cursor.looks_like_macro(one.index)
        if not any(one.index in span for span in (*templates, *source.macro_bodies))
        # What stands before a blank line is a macro's call with no `;`, and no part of the head.
        if "\n\n" not in source.written(range(one.head.start, one.index + 1))
    ]


def exported(scene: Scene, rng: Random) -> Iterator[tuple[Declared[Function], Declared[Function]]]:
    """Each definition in the source, with its one prototype in a header, in random order."""
    meanings = entities_of(scene.symbols).meanings
    for definition in shuffled(own_functions(scene), rng):
        symbol = definition.symbol
        if not symbol.body or symbol.is_in_class or has_specifier(definition, "static", "inline"):
            continue
        owner = meanings.owner_of(definition)
        alike = [
            one
            for one in scene.symbols.find(Function, symbol.name, scene.step)
            if one != definition and meanings.owner_of(one) == owner
        ]
        if len(alike) == 1 and alike[0].path != scene.path and not alike[0].symbol.body:
            yield definition, alike[0]


def variants_of(scene: Scene, definition: Declared[Function]) -> list[Declared[Function]]:
    """Its definitions for other platforms, which the build leaves out."""
    entity = entities_of(scene.symbols).of(definition)
    return [one for one in (entity.functions if entity else ()) if not one.is_active]


def named_in(scene: Scene, found: Declared[Symbol]) -> Iterator[tuple[int, Symbol]]:
    """The project's other declarations that it names, body included, each with the token."""
    meanings, symbol = entities_of(scene.symbols).meanings, found.symbol
    body = symbol.body if isinstance(symbol, Function) else ()
    for at in filter(found.source.cursor.is_name, (*found.tokens, *body)):
        meant = meanings.of(found.path, at)
        if not (
            isinstance(meant, str) or is_local(meant.symbol) or meant.symbol.name == symbol.name
        ):
            yield at, meant.symbol


def has_specifier(function: Declared[Function], *wanted: str) -> bool:
    return any(one in wanted for one in words(function.source, function.symbol.specifiers))


def with_siblings(
    scene: Scene, path: str, *specifiers: str
) -> list[tuple[Declared[Function], Declared[Function]]]:
    """A file's definitions that have these first words, each with another that shows them."""
    functions = [one for one in own_functions(scene, path) if not one.symbol.is_in_class]
    alike = [
        one
        for one in functions
        if one.symbol.body
        and tuple(words(one.source, one.symbol.head[: len(specifiers)])) == specifiers
    ]
    prototyped = {one.symbol.name for one in functions if not one.symbol.body}
    pairs = ((one, alike[at - 1]) for at, one in enumerate(alike) if len(alike) > 1)
    return [pair for pair in pairs if pair[0].symbol.name not in prototyped]


def linked_users(scene: Scene, entity: Entity | None) -> set[str]:
    """The sources that use it, and are linked along with the scene's."""
    links = (link for link in scene.symbols.codebase.links if scene.path in link.sources)
    linked = {source for link in links for source in link.sources}
    uses = entity.uses if entity else ()
    return {use.path for use in uses if use.path in linked and is_compiled(scene, use)}


def is_barely_shared(scene: Scene, definition: Declared[Function]) -> bool:
    """Whether one other source calls it once, so that its author may take it for the file's own."""
    entity = entities_of(scene.symbols).of(definition)
    outside = [use for use in entity.uses if use.path != scene.path] if entity else []
    return len(outside) == 1 and outside[0].path in linked_users(scene, entity)


def shared_headers(scene: Scene) -> list[str]:
    """The scene's headers that a few sources read, at least two of which are linked together."""
    codebase, found = scene.symbols.codebase, []
    for path in scene.headers:
        readers = {step.source for step in codebase.reached_by([path])}
        together = (readers.intersection(link.sources) for link in codebase.links)
        if len(readers) <= _MOST_READERS[scene.step.language] and any(
            len(one) > 1 for one in together
        ):
            found.append(path)
    return found


def needs_prototypes(scene: Scene) -> bool:
    """Whether a definition with no prototype fails before the link."""
    return any(
        flag in ("-Wmissing-prototypes", "-Wmissing-declarations") for flag in scene.step.flags
    )
