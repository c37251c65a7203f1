"""Measure a model on a corpus, whole repairs of broken programs, or a search's results."""

import argparse
import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..schemas import SPLITS, RepairforgeError, printable
from .fix import add_search, columns_from, search_from
from .options import positive, toolchain_from
from .output import progress_bar, say
from .synthesize import add_time_limit, listed

if TYPE_CHECKING:
    from ..repair import Evaluation, Scores, SingleStep
    from ..synthesis import Success, SynthesisScores

NAME = "evaluate"
_WIDEST_CLASS = 44


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SOURCE", help="a corpus, broken programs, or what `synthesize` wrote")
    add("--predictions", metavar="FILE", help="judge these rows (`id`, `repaired`); needs no torch")
    add("--split", choices=SPLITS, default="test", help="of a corpus (default: test)")
    add("--language", choices=("c", "cpp"), help="take only these programs")
    add("--limit", type=positive, metavar="N", help="take a random sample of N")
    add("--seed", type=int, default=0, help="of the sample")
    add("--classes", type=positive, default=12, help="error classes to list (default: 12)")
    add("--json", action="store_true", help="print every figure as JSON")
    add("--no-pseudocode", action="store_true", help="hide a corpus's pseudocode from the model")
    results = parser.add_argument_group("results of synthesize")
    add = results.add_argument
    add("--testcases", metavar="DIR", help="score SOURCE on the hidden tests in this folder")
    add("--budget", type=positive, action="append", help="may be repeated (default: 1, 10, ...)")
    add("--cache", metavar="FILE", help="keep verdicts in this file")
    add_time_limit(results)
    add_search(parser)


def run(arguments: argparse.Namespace) -> int:
    from ..repair import evaluate_programs, single_step_accuracy
    from ..repair.evaluate import is_corpus
    from ..synthesis.scores import looks_like_results

    if arguments.testcases:
        return _run_on_results(arguments)
    if arguments.budget or arguments.cache or looks_like_results(arguments.source):
        raise RepairforgeError(
            "The results of synthesize are scored on tests. Add --testcases DIR."
        )
    if arguments.predictions and arguments.model:
        raise RepairforgeError("--predictions are judged without a model. Leave out --model.")
    search = search_from(arguments)
    sample = {name: getattr(arguments, name) for name in ("split", "language", "limit", "seed")}
    if is_corpus(arguments.source) and not arguments.predictions:
        if arguments.no_model:
            raise RepairforgeError("A corpus measures the model alone. Leave out --no-model.")
        with progress_bar("row") as advance:
            accuracy = single_step_accuracy(
                arguments.source,
                model=search.model,
                beam=search.beam,
                pseudocode=not arguments.no_pseudocode,
                progress=advance,
                **sample,
            )
        print(json.dumps(_rates(accuracy)) if arguments.json else _single_step(accuracy))
        return 0
    with progress_bar("program") as advance:
        evaluation = evaluate_programs(
            arguments.source,
            search,
            predictions=arguments.predictions,
            columns=columns_from(arguments),
            progress=advance,
            warn=say,
            **sample,
        )
    print(_as_json(evaluation) if arguments.json else _as_text(evaluation, arguments.classes))
    return 0


def _run_on_results(arguments: argparse.Namespace) -> int:
    from ..synthesis import RunOptions, score_synthesis

    for name in ("predictions", "model", "limit", "language"):
        if getattr(arguments, name):
            raise RepairforgeError(f"--testcases scores a whole results file. Leave out --{name}.")
    options = RunOptions(
        time_limit=arguments.time_limit,
        cache=arguments.cache,
        workers=arguments.workers,
        toolchain=toolchain_from(arguments),
    )
    files, budgets = (arguments.source, arguments.testcases), arguments.budget or ()
    with progress_bar("program") as advance:
        scores = score_synthesis(*files, options, budgets=budgets, progress=advance)
    by_budget = {budget: _rates(success) for budget, success in scores.by_budget.items()}
    figures = {"by_budget": by_budget, "fates": scores.fates}
    print(json.dumps(figures) if arguments.json else _by_budget(scores))
    return 0


def _by_budget(scores: "SynthesisScores") -> str:
    rows = [(budget, *success) for budget, success in scores.by_budget.items()]
    parts = [
        f"{rows[0][1].total:,} programs (95% intervals in brackets)",
        _table([("budget", "found", "pass the hidden tests"), *rows]),
    ]
    if failures := scores.failures.most_common():
        parts.append(f"Found, but failed a hidden test: {listed(failures)}.")
    return "\n\n".join(parts)


def _single_step(accuracy: "SingleStep") -> str:
    heading = f"{accuracy.repair.total:,} examples, single step (95% intervals in brackets)"
    return f"{heading}\nlocalise  {accuracy.localise}\nrepair    {accuracy.repair}"


def _as_text(evaluation: "Evaluation", classes: int) -> str:
    overall, baseline = evaluation.overall, evaluation.baseline
    totals = [("", *overall._fields), ("repairs", *overall), ("delete the line", *baseline)]
    by_class: list[Sequence[object]] = [
        ("first error", "programs", *overall._fields, "deleting compiles")
    ]
    for kind, scores in list(evaluation.by_class.items())[:classes]:
        deleting = evaluation.baseline_by_class[kind].compiles
        by_class.append((printable(kind)[:_WIDEST_CLASS], deleting.total, *scores, deleting))
    parts = [f"{overall.compiles.total:,} programs (95% intervals in brackets)"]
    if overall.exact.total < overall.compiles.total:
        parts[0] += f"; `exact` is over the {overall.exact.total:,} whose own fix is known"
    parts += [_table(totals), _table(by_class)]
    if (hidden := len(evaluation.by_class) - classes) > 0:
        parts.append(f"{hidden:,} rarer classes are not shown; see --classes and --json.")
    return "\n\n".join(parts)


def _table(rows: Sequence[Sequence[object]]) -> str:
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join([name.ljust(widths[0]), *map(str.rjust, rest, widths[1:])])
        for name, *rest in cells
    )


def _as_json(evaluation: "Evaluation") -> str:
    def figures(ours: "Scores", baseline: "Scores") -> dict[str, Any]:
        return {"programs": ours.compiles.total, **_rates(ours), "delete_line": _rates(baseline)}

    by_class = {
        kind: figures(scores, evaluation.baseline_by_class[kind])
        for kind, scores in evaluation.by_class.items()
    }
    return json.dumps(figures(evaluation.overall, evaluation.baseline) | {"by_class": by_class})


def _rates(rates: "Scores | SingleStep | Success") -> dict[str, Any]:
    return {name: rate.to_json() for name, rate in rates._asdict().items()}
