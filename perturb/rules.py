"""The two ways to write an action: a table of patterns, or a method that lists its mistakes."""

import re
from collections.abc import Callable, Iterable, Mapping
from random import Random
from typing import Any

from . import changes
from .changes import Change, Made
from .sites import Sites

# What the marked tokens become: a text, one of several, or a function's result.
Rewrite = str | tuple[str, ...] | Callable[[str, Random], str]
_Action = Callable[[Any, Random], Change | None]
_PLACEHOLDER = re.compile(r"\{[a-z]+\}|\$")


def rewriting(rules: Mapping[str, Rewrite]) -> _Action:
    """An action that draws a pattern that matches, then a match, and rewrites the marked tokens.

    In a text, `$` stands for what was there, and `{v}` for what the label `v` matched. With
    `{"strlen ( s:NAME )": "{s}.size()"}`, `strlen(word)` becomes `word.size()`. A text that uses a
    label has its commas and operators spaced as the author spaces them.
    """
    every = tuple(rules)

    def action(module: Any, rng: Random) -> Change | None:
        if not (patterns := module.layout.present(every)):
            return None
        pattern = rng.choice(patterns)
        span, rewrite = module.layout.pick(pattern, rng), rules[pattern]
        if callable(rewrite):
            return changes.replace(module.source, span, rewrite(module.source.written(span), rng))
        text = rewrite if isinstance(rewrite, str) else rng.choice(rewrite)
        return _put(module.layout, span, text, module.layout.labelled(pattern, span))

    return action


def deleting(*patterns: str) -> _Action:
    """An action that removes the marked tokens."""
    return rewriting(dict.fromkeys(patterns, ""))


def one_of(every: Callable[[Any], Iterable[Made]]) -> Callable[[Any, Random], Made]:
    """Turns a method that yields each mistake that it could make into an action that draws one.

    The method runs once for each program. Mistakes outside the editable text are left out.
    """

    def action(module: Any, rng: Random) -> Made:
        listed: list[Made] = module.layout.listed(every, lambda: every(module))
        return rng.choice(listed) if listed else None

    return action


def searches_everywhere(action: Callable[..., Made]) -> bool:
    """Whether it was made here. If such an action once finds no place, it never will."""
    return action.__module__ == __name__


def _put(layout: Sites, span: range, text: str, labels: Mapping[str, str]) -> Change:
    source = layout.source
    values = {"$": source.written(span)} | {f"{{{key}}}": one for key, one in labels.items()}

    def filled(template: str) -> str:
        return _PLACEHOLDER.sub(lambda found: values.get(found[0], found[0]), template)

    if not text:
        return changes.delete(source, span)
    if any(f"{{{label}}}" in text for label in labels):
        text = layout.style.respace(text)
    if text.startswith("$"):
        return changes.append(source, span[-1], filled(text[1:]))
    if text.endswith("$"):
        return changes.prepend(source, span[0], filled(text[:-1]))
    return changes.replace(source, span, filled(text))
