"""Actions written as tables of patterns. A pattern that matches is drawn, and then a match."""

from collections.abc import Callable, Mapping
from random import Random
from typing import Any

from ..syntax import Source
from . import changes
from .changes import Change

# What the marked tokens become: a text, one of several, or a function's result.
Rewrite = str | tuple[str, ...] | Callable[[str, Random], str]
_Action = Callable[[Any, Random], Change | None]


def rewriting(rules: Mapping[str, Rewrite]) -> _Action:
    """An action that rewrites the marked tokens. In a text, `$` stands for what was there."""
    every = tuple(rules)

    def action(module: Any, rng: Random) -> Change | None:
        if not (patterns := module.layout.present(every)):
            return None
        pattern = rng.choice(patterns)
        return _rewrite(module.source, module.layout.pick(pattern, rng), rules[pattern], rng)

    return action


def deleting(*patterns: str) -> _Action:
    """An action that removes the marked tokens."""
    return rewriting(dict.fromkeys(patterns, ""))


def _rewrite(source: Source, span: range, rewrite: Rewrite, rng: Random) -> Change:
    if callable(rewrite):
        return changes.replace(source, span, rewrite(source.written(span), rng))
    text = rewrite if isinstance(rewrite, str) else rng.choice(rewrite)
    if not text:
        return changes.delete(source, span)
    if text.startswith("$"):
        return changes.append(source, span[-1], text[1:])
    if text.endswith("$"):
        return changes.prepend(source, span[0], text[:-1])
    return changes.replace(source, span, text.replace("$", source.written(span)))
