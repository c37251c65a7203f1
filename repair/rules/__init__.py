"""Candidates that need no model. The compiler still has to accept each of them.

A rule's cost says how seldom its candidate is what the author meant when it does compile: about 0
for nearly always, 5 for a last resort.
"""

from collections.abc import Iterator

from ..site import Candidate, Site
from . import (
    arithmetic,
    arrays,
    braces,
    classes,
    constness,
    containers,
    declarations,
    definitions,
    functions,
    headers,
    hints,
    inheritance,
    names,
    notation,
    pointers,
    punctuation,
    quotes,
    scopes,
    statements,
    streams,
    strings,
    templates,
)

_RULES = [
    rule
    for module in (
        *(headers, definitions, functions, classes, inheritance, templates),
        *(constness, pointers, arrays, containers, strings, streams),
        *(arithmetic, scopes, statements, names, declarations, quotes),
        *(notation, punctuation, braces, hints),
    )
    for rule in module.RULES
]


def suggest(site: Site) -> Iterator[Candidate]:
    if site.tokens:
        for rule in _RULES:
            yield from (candidate._replace(rule=rule.__name__) for candidate in rule(site))


__all__ = ["suggest"]
