"""One program's rows: put a translator's candidates in it, and ask the compiler for the cause."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

from ...compiler import Compiler, error_class
from ...pipeline.build.labels import is_same_error
from ...schemas import Diagnostic, Edit, Example, content_hash
from ..inputs.candidates import Translated
from ..lines.sketch import PRELUDE_LINES, Sketch, identity

Texts = tuple[str, ...]
# Ends a check before templates are instantiated, most of the cost of a program that parses.
_SENTINEL = 'static_assert(false, "");\n'
# Of a program's variants, the share that takes every line from the translator.
_WHOLE_SHARE = 0.25
# Above 1, draws reach further down the ranks, as a search does after its first attempts.
_ONE_LINE_TEMPERATURE, _WHOLE_TEMPERATURE = 2.0, 1.2
_LONGEST_CHAIN = 4


class Mistakes:
    """Raises `CompilerFailedError` where the compiler gives no verdict."""

    def __init__(self, translated: Translated, compiler: Compiler, source: str) -> None:
        self._sketch, self._compiler, self._source = Sketch.of(translated), compiler, source
        self._flags = compiler.toolchain.flags("cpp")
        self._gold = tuple(
            self._sketch.fitted(at, line.code)
            if line.pseudocode
            else self._sketch.pools[at][0].text
            for at, line in enumerate(translated.program.lines)
        )
        self._errors: dict[Texts, Diagnostic | None] = {}
        self._rows: dict[Texts, Example] = {}

    def gold_compiles(self) -> bool:
        self._compiler.next_program()
        return self._error(self._gold) is None

    def rows(self, variants: int, seed: int) -> list[Example]:
        """The rows of `variants` draws. They depend on the seed and the program alone."""
        rng = Random(content_hash(str(seed), self._sketch.source(self._gold)))
        whole = math.ceil(variants * _WHOLE_SHARE)
        drawn = [*islice(self._whole(rng), whole), *self._one_line(rng)[: variants - whole]]
        for texts in dict.fromkeys(drawn):
            if texts != self._gold and self._fails_to_parse(texts):
                self._follow(texts)
        return list(self._rows.values())

    def _one_line(self, rng: Random) -> list[Texts]:
        """Each candidate in place of its gold line, the likelier ones tending to come first."""
        swaps = [
            (rng.expovariate(1) * math.exp(min(cost, 50) / _ONE_LINE_TEMPERATURE), line, text)
            for line, pool in enumerate(self._sketch.pools)
            for text, cost in pool
            if identity(text) != identity(self._gold[line])
        ]
        return [_with(self._gold, line, text) for _, line, text in sorted(swaps)]

    def _whole(self, rng: Random) -> Iterator[Texts]:
        """The search's first program, and then programs like its later ones."""
        pools = self._sketch.pools
        weights = [
            [math.exp((pool[0].cost - cost) / _WHOLE_TEMPERATURE) for _, cost in pool]
            for pool in pools
        ]
        chosen = [pool[0] for pool in pools]
        while True:
            pairs = zip(chosen, self._gold, strict=True)
            yield tuple(
                gold if identity(text) == identity(gold) else text for (text, _), gold in pairs
            )
            chosen = [rng.choices(*both)[0] for both in zip(pools, weights, strict=True)]

    def _follow(self, texts: Texts) -> None:
        chain = content_hash("variant", "cpp", *map(self._sketch.source, (self._gold, texts)))
        for step in range(_LONGEST_CHAIN):
            error = self._error(texts)
            if texts in self._rows or error is None or error.line is None:
                return
            line = next(
                (at for at in self._changed(texts) if self._is_cause(texts, at, error)), None
            )
            if line is None:
                return
            self._rows[texts] = self._row(texts, error, line, chain, step)
            texts = _with(texts, line, self._gold[line])

    def _is_cause(self, texts: Texts, line: int, error: Diagnostic) -> bool:
        """A gold line can also clash with another candidate, which brings the error forward."""
        after = self._error(_with(texts, line, self._gold[line]))
        if after is None:
            return True
        is_later = (after.line or 0, after.column or 0) > (error.line or 0, error.column or 0)
        return is_later and not is_same_error(error, after, line + PRELUDE_LINES + 1, 0)

    def _changed(self, texts: Sequence[str]) -> list[int]:
        return [line for line, text in enumerate(texts) if text != self._gold[line]]

    def _fails_to_parse(self, texts: Texts) -> bool:
        code = self._sketch.source(texts)
        error = self._compiler.first_error(self._compiler.toolchain.unit(code + _SENTINEL, "cpp"))
        if error is None or error.line is None or error.line > code.count("\n"):
            return False
        self._errors[texts] = error
        return True

    def _error(self, texts: Texts) -> Diagnostic | None:
        if texts not in self._errors:
            code = self._sketch.source(texts)
            self._errors[texts] = self._compiler.first_error(
                self._compiler.toolchain.unit(code, "cpp")
            )
        return self._errors[texts]

    def _row(self, texts: Texts, error: Diagnostic, line: int, chain: str, step: int) -> Example:
        correct, broken = self._sketch.source(self._gold), self._sketch.source(texts)
        old, new = correct.split("\n")[PRELUDE_LINES:], broken.split("\n")[PRELUDE_LINES:]
        assert error.line is not None
        return Example(
            id=content_hash("cpp", correct, broken),
            program_id=self._sketch.id,
            problem=f"codeforces/{self._sketch.problem}",
            source=self._source,
            license=None,
            language="cpp",
            correct_code=correct,
            broken_code=broken,
            error_line=error.line,
            error_column=error.column,
            error_message=error.message,
            error_class=error_class(error.message),
            target_line=line + PRELUDE_LINES + 1,
            target_text=old[line],
            variant_id=chain,
            step=step,
            compiles_after_fix=self._error(_with(texts, line, self._gold[line])) is None,
            edits=tuple(
                Edit("translator", "replace", at + PRELUDE_LINES + 1, 1, old[at], new[at])
                for at in self._changed(texts)
            ),
            compiler=self._compiler.driver("cpp").version,
            compile_command=self._compiler.toolchain.command("cpp", self._flags),
            origin="translator",
            pseudocode=self._sketch.source_pseudocode,
        )


def _with(texts: Texts, line: int, text: str) -> Texts:
    return (*texts[:line], text, *texts[line + 1 :])
