"""Compares models on real broken programs, with no rules and no search.

    python -m benchmarks.training_real FILE... --models shipped RUN...

A model gets five turns, and each applies its likeliest repair to the first error.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from repairforge.compiler import Compiler, CompilerFailedError, Unit
from repairforge.compiler.diagnostics import parse
from repairforge.compiler.prelude import find_prelude
from repairforge.judge.equivalence.besides import has_same_tokens
from repairforge.pipeline.build.labeller import is_same_error
from repairforge.repair import Rate
from repairforge.schemas import Diagnostic, normalize_text, replace_line
from repairforge.train import Predictor, Query

from .split_real import Row, read_rows

_TURNS, _BEAM = 5, 4


class Outcome(NamedTuple):
    clears_first_error: bool = False
    compiles: bool = False
    exact: bool = False


class Attempts:
    """Several models' attempts at one program, which share the compiler's answers."""

    def __init__(self, row: Row, compiler: Compiler) -> None:
        self._unit: Unit = compiler.toolchain.unit(normalize_text(row["code"]), row["language"])
        self._fixed, self._compiler = row.get("fixed"), compiler
        self._queries: dict[str, Query | None] = {}
        compiler.next_program(self._unit, ())

    def query(self, code: str | None = None) -> Query | None:
        """None if it compiles."""
        code = self._unit.text if code is None else code
        if code not in self._queries:
            error = self._compiler.first_error(self._unit.with_text(code), detailed=True)
            self._queries[code] = None
            if error:
                place = (error.line or 1, error.column)
                query = Query(code, self._unit.language, *place, error.message)
                self._queries[code] = query.with_notes(error.notes)
        return self._queries[code]

    def outcome(self, predictor: Predictor) -> Outcome:
        code, cleared = self._unit.text, []
        for _ in range(_TURNS):
            query = self.query(code)
            if not query or not (proposals := predictor.propose([query], _BEAM)[0]):
                break
            line, text, _ = proposals[0]
            before, code = code, replace_line(code, line, text)
            after = self.query(code)
            next_error = _error(after) if after else None
            error = parse(_error(query), query.language)
            is_same = is_same_error(error, next_error, before, line, text)
            cleared.append(not is_same)
        is_exact = bool(self._fixed) and has_same_tokens(code, normalize_text(self._fixed or ""))
        return Outcome(cleared[:1] == [True], self.query(code) is None, is_exact)


def _error(query: Query) -> Diagnostic:
    return Diagnostic(query.error_line, query.error_column, query.error_message)


def outcomes(
    rows: Sequence[Row], predictors: Sequence[Predictor]
) -> Iterator[tuple[Row, list[Outcome]]]:
    """For each row that the compiler rejects, each model's outcome."""
    with Compiler() as compiler:
        for row in sorted(rows, key=lambda row: find_prelude(normalize_text(row["code"])).header):
            attempts = Attempts(row, compiler)
            try:
                if attempts.query():
                    yield row, list(map(attempts.outcome, predictors))
            except CompilerFailedError:
                yield row, [Outcome()] * len(predictors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="JSON Lines: code, language, [fixed]")
    parser.add_argument("--models", nargs="+", required=True)
    parser.add_argument("--language", choices=("c", "cpp"))
    arguments = parser.parse_args()
    print_comparison(arguments.files, arguments.models, arguments.language)


def print_comparison(files: Sequence[Path], models: Sequence[str], language: str | None) -> None:
    predictors = [Predictor.load(None if run == "shipped" else run) for run in models]
    print("| Programs | Model | First error goes | Compiles | Exact |\n" + "|---" * 5 + "|")
    for file in files:
        rows = [row for row in read_rows(file) if language in (None, row["language"])]
        found = list(outcomes(rows, predictors))
        for index, name in enumerate(models):
            rates = (
                Rate.of(each[index].clears_first_error for _, each in found),
                Rate.of(each[index].compiles for _, each in found),
                Rate.of(each[index].exact for row, each in found if row.get("fixed")),
            )
            shown = " | ".join(map(str, rates))
            print(f"| {file.stem}, {len(found):,} | {name} | {shown} |", flush=True)


if __name__ == "__main__":
    main()
