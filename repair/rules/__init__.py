"""Candidates that need no model. The compiler still has to accept each of them.

A rule's cost says how seldom its candidate is what the author meant when it does compile: about 0
for nearly always, 5 for a last resort.
"""

from collections.abc import Iterator

from ..site import Candidate, Site
from . import braces, declarations, headers, names, notation, punctuation, quotes

_RULES = [
    rule
    for module in (headers, names, declarations, quotes, notation, punctuation, braces)
    for rule in module.RULES
]


def suggest(site: Site) -> Iterator[Candidate]:
    if site.tokens:
        for rule in _RULES:
            yield from rule(site)


__all__ = ["suggest"]
