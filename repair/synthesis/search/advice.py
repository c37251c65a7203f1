"""Repairs for a program that does not compile, as new candidates for its lines."""

from collections.abc import Iterator
from typing import NamedTuple

from ....files import Place
from ....files.cache import Cache
from ....files.folder import Folder
from ....schemas import Diagnostic
from ....train.description import SHIPPED, fingerprint
from ....train.encoding.queries import Query
from ...model import load_predictor
from ...rules import declarations, names
from ...site import Site
from ..lines.blocks import suits
from ..lines.sketch import PRELUDE_LINES, Sketch, identity
from ..lines.spacing import Tokens, spell, tokens_of
from .pools import Texts

# Only precise rules: the others need a compile for each guess, and here that costs an attempt.
_RULES = (
    names.take_hint,
    names.respell_unknown,
    declarations.declare_variable,
    declarations.drop_repeat,
)


class Suggestion(NamedTuple):
    """New text for a line of the sketch, which counts from 0. `cost` is as a candidate's."""

    line: int
    text: str
    cost: float


class ModelAdviser:
    """One predictor for all threads, behind the cache."""

    def __init__(self, run: Place | None, beam: int, cache: Cache, *, pseudocode: bool) -> None:
        self._predictor = load_predictor(run)
        self._beam, self._cache, self._pseudocode = beam, cache, pseudocode
        self._fingerprint = fingerprint(Folder.at(SHIPPED if run is None else run))

    def __call__(self, sketch: Sketch, texts: Texts, error: Diagnostic) -> list[Suggestion]:
        if error.line is None:
            return []
        line = max(1, min(error.line, PRELUDE_LINES + len(texts)))
        pseudocode = sketch.source_pseudocode if self._pseudocode else ()
        query = Query(sketch.source(texts), "cpp", line, error.column, error.message, pseudocode)

        def ask() -> object:
            return self._predictor.propose([query], self._beam)[0]

        question = ("repairs", self._fingerprint, ascii((self._beam, query)))
        found = (
            Suggestion(number - PRELUDE_LINES - 1, text, -log_probability)
            for number, text, log_probability in self._cache.answer(question, ask)
        )
        return [fitted for one in found for fitted in _fit(one, sketch, texts)]


def rule_advice(sketch: Sketch, texts: Texts, error: Diagnostic) -> list[Suggestion]:
    """What the rules of `fix` propose. Of a change to several lines, the first line's part."""
    code = sketch.source(texts)
    site, old, suggestions = Site(code, "cpp", error), code.split("\n"), list[Suggestion]()
    for candidate in (candidate for rule in _RULES for candidate in rule(site)):
        new = candidate.apply(code).split("\n")
        at = next((at for at, line in enumerate(old) if new[at : at + 1] != [line]), None)
        if (added := len(new) - len(old)) >= 0 and at is not None:
            text = " ".join(new[at : at + added + 1])
            found = Suggestion(at - PRELUDE_LINES, text, max(candidate.cost, 0))
            suggestions += _fit(found, sketch, texts)
    return suggestions


def _fit(found: Suggestion, sketch: Sketch, texts: Texts) -> Iterator[Suggestion]:
    """The suggestion with its line's braces, unless it changes nothing or a given line."""
    line, tokens = found.line, tokens_of(found.text)
    if not 0 <= line < len(texts):
        return
    if not sketch.pseudocode[line]:
        # What is added after `int main() {` can as well open the next line.
        given = tokens_of(texts[line])
        if sketch.roles[line].opens and tokens[: len(given)] == given:
            moved = f"{spell(tokens[len(given) :])} {texts[line + 1]}"
            yield from _fit(Suggestion(line + 1, moved, found.cost), sketch, texts)
    elif tokens and _is_balanced(tokens) and suits(tokens, sketch.roles[line]):
        text = sketch.fitted(line, found.text)
        if identity(text) != identity(texts[line]):
            yield Suggestion(line, text, found.cost)


def _is_balanced(tokens: Tokens) -> bool:
    return all(tokens.count(opening) == tokens.count(closing) for opening, closing in ("()", "[]"))
