"""Ways to write an action: as a table of patterns, or as a list of all that it could do."""

import re
from collections.abc import Callable, Iterable, Mapping
from random import Random
from typing import Any

from ..syntax import Source
from . import changes
from .changes import Change, Made

# What the marked tokens become: a text, one of several, or a function's result.
Rewrite = str | tuple[str, ...] | Callable[[str, Random], str]
_Action = Callable[[Any, Random], Change | None]
_LABEL = re.compile(r"\{([a-z]+)\}|\$")


def rewriting(rules: Mapping[str, Rewrite]) -> _Action:
    """An action that draws a pattern that matches, then a match, and rewrites the marked tokens.

    In a text, `$` stands for what was there.
    """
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


def recasting(rules: Mapping[str, str | tuple[str, ...]]) -> _Action:
    """`rewriting`, where `{v}` stands for what the label `v` matched.

    Write the texts with a space after commas and round operators: they are respaced as the author
    would have spaced them.
    """
    every = tuple(rules)

    def action(module: Any, rng: Random) -> Change | None:
        source, layout = module.source, module.layout
        if not (patterns := layout.present(every)):
            return None
        pattern = rng.choice(patterns)
        span, texts = layout.pick(pattern, rng), rules[pattern]
        text = layout.style.respace(texts if isinstance(texts, str) else rng.choice(texts))
        values = {None: source.written(span), **layout.labelled(pattern, span)}

        def filled(template: str) -> str:
            return _LABEL.sub(lambda label: values[label[1]], template)

        return _put(source, span, text, filled)

    return action


def one_of(every: Callable[[Any], Iterable[Made]]) -> Callable[[Any, Random], Made]:
    """Turns a method that yields each mistake that it could make into an action that draws one."""

    def action(module: Any, rng: Random) -> Made:
        listed: list[Made] = module.layout.listed(every, lambda: every(module))
        return rng.choice(listed) if listed else None

    return action


def _rewrite(source: Source, span: range, rewrite: Rewrite, rng: Random) -> Change:
    if callable(rewrite):
        return changes.replace(source, span, rewrite(source.written(span), rng))
    text = rewrite if isinstance(rewrite, str) else rng.choice(rewrite)
    return _put(source, span, text, lambda part: part.replace("$", source.written(span)))


def _put(source: Source, span: range, text: str, filled: Callable[[str], str]) -> Change:
    if not text:
        return changes.delete(source, span)
    if text.startswith("$"):
        return changes.append(source, span[-1], filled(text[1:]))
    if text.endswith("$"):
        return changes.prepend(source, span[0], filled(text[:-1]))
    return changes.replace(source, span, filled(text))
