"""Measure a model on a corpus, an agent on tasks, whole repairs, or a search's results."""

import argparse
import json
import os
from typing import TYPE_CHECKING, Any

from ..schemas import SPLITS, RepairforgeError, printable
from .endpoint import add_endpoint, endpoint_from
from .evaluate_tasks import OF_TASKS, add_task_options, refuse_options, run_on_tasks
from .fix import add_search, columns_from, search_from
from .options import limit, positive, seed, toolchain_from, workers
from .output import progress_bar, say, table
from .synthesize import add_time_limit, listed

if TYPE_CHECKING:
    from ..files.outputs import Outputs
    from ..repair import Assessment, Figures, SingleStep
    from ..repair.synthesis import Success, SynthesisScores

NAME = "evaluate"
_WIDEST_CLASS = 44
_OF_WHOLE_REPAIRS = ("predictions", "endpoint", "llm", "verdicts", "answers")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SOURCE",
        help="a corpus, tasks, an export, broken programs, or synthesize's results")  # fmt: skip
    add("--predictions", metavar="FILE", help="judge rows of `id`, and `repaired` or `completion`")
    add("--verdicts", metavar="OUT.jsonl", help="write each program's verdicts")
    add("--answers", metavar="OUT.jsonl", help="write each program's answer, as predictions")
    add("--no-link", action="store_true", help="where no fix is known, compiling is enough")
    add("--split", choices=SPLITS, default="test", help="of a corpus (default: test)")
    add("--language", choices=("c", "cpp"), help="take only these programs")
    add("--limit", type=limit, metavar="N", help="take a random sample of N")
    add("--seed", type=seed, default=0, help="of the sample")
    add("--classes", type=positive, default=12, help="error classes to list (default: 12)")
    add("--json", action="store_true", help="print every figure as JSON")
    add("--no-pseudocode", action="store_true", help="hide a corpus's pseudocode from the model")
    add("--target", choices=("line", "diff", "program"), default="program",
        help="what was, or is to be, asked of the model (default: program)")  # fmt: skip
    add("--requests", type=workers, default=4, metavar="N", help="to it at once (default: 4)")
    add_endpoint(parser)
    add_task_options(parser)
    results = parser.add_argument_group("results of synthesize")
    add = results.add_argument
    add("--testcases", metavar="DIR", help="score SOURCE on the hidden tests in this folder")
    add("--budget", type=positive, action="append", help="may be repeated (default: 1, 10, ...)")
    add("--cache", metavar="FILE", help="keep verdicts in this file")
    add_time_limit(results)
    add_search(parser)


def run(arguments: argparse.Namespace) -> int:
    from ..repair.scoring.problems import is_corpus
    from ..repair.scoring.task_problems import holds_tasks
    from ..repair.synthesis.scores import looks_like_results

    if arguments.testcases:
        return _run_on_results(arguments)
    if arguments.budget or arguments.cache or looks_like_results(arguments.source):
        raise RepairforgeError(
            "The results of synthesize are scored on tests. Add --testcases DIR."
        )
    given = [name for name in _OF_WHOLE_REPAIRS if getattr(arguments, name)]
    if arguments.model and given and given[0] in ("predictions", "endpoint", "llm"):
        raise RepairforgeError(f"--{given[0]} is judged without our model. Leave out --model.")
    if holds_tasks(arguments.source, arguments.encoding):
        return run_on_tasks(arguments, _claim_outputs(arguments))
    refuse_options(arguments, OF_TASKS, "is for tasks, which `repairforge tasks` makes")
    if is_corpus(arguments.source) and not given:
        return _run_single_step(arguments)
    return _run_on_repairs(arguments)


def _run_single_step(arguments: argparse.Namespace) -> int:
    from ..repair import single_step_accuracy

    search = search_from(arguments)
    if arguments.no_model:
        raise RepairforgeError(
            "A corpus measures the model alone. Leave out --no-model, or add --verdicts OUT.jsonl "
            "to judge whole repairs."
        )
    with progress_bar("row") as advance:
        accuracy = single_step_accuracy(
            arguments.source,
            model=search.model,
            beam=search.beam,
            pseudocode=not arguments.no_pseudocode,
            progress=advance,
            **_sample(arguments),
        )
    print(json.dumps(_rates(accuracy)) if arguments.json else _single_step(accuracy))
    return 0


def _run_on_repairs(arguments: argparse.Namespace) -> int:
    from ..repair import assess_repairs

    outputs = _claim_outputs(arguments)
    with progress_bar("program") as advance:
        found = assess_repairs(
            arguments.source,
            search_from(arguments, link=not arguments.no_link),
            target=arguments.target,
            columns=columns_from(arguments),
            progress=advance,
            predictions=arguments.predictions,
            endpoint=endpoint_from(arguments),
            requests=arguments.requests,
            encoding=arguments.encoding,
            warn=say,
            **_sample(arguments),
        )
    _write_outputs(arguments, found, outputs)
    print(_as_json(found) if arguments.json else _as_text(found, arguments.classes))
    return 0


def _write_outputs(
    arguments: argparse.Namespace,
    found: "Assessment",
    outputs: dict[str, "Outputs"],
) -> None:
    from ..files.json_lines import write_rows

    if arguments.verdicts:
        judged = zip(found.ids, found.verdicts, strict=True)
        rows = ({"id": name, **one._asdict()} for name, one in judged)
        write_rows(arguments.verdicts, rows, outputs["verdicts"])
    if arguments.answers:
        answered = zip(found.ids, found.answers, strict=True)
        rows = ({"id": name, "completion": one} for name, one in answered)
        write_rows(arguments.answers, rows, outputs["answers"])


def _claim_outputs(arguments: argparse.Namespace) -> dict[str, "Outputs"]:
    from ..files.outputs import Outputs

    inputs = [arguments.source, arguments.predictions, arguments.model]
    outputs = {kind: Outputs(kind, inputs) for kind in ("verdicts", "answers", "transcripts")}
    named: dict[str, str] = {}
    for kind, own in outputs.items():
        if place := getattr(arguments, kind):
            if (first := named.setdefault(os.path.realpath(place), kind)) != kind:
                raise RepairforgeError(f"--{first} and --{kind} name one file. Give each its own.")
            own.claim(place)
    return outputs


def _sample(arguments: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in ("split", "language", "limit", "seed")}


def _run_on_results(arguments: argparse.Namespace) -> int:
    from ..repair.synthesis import RunOptions, score_synthesis

    for name in (*_OF_WHOLE_REPAIRS, "model", "limit", "language", *OF_TASKS):
        if getattr(arguments, name):
            flag = name.replace("_", "-")
            raise RepairforgeError(f"--testcases scores a whole results file. Leave out --{flag}.")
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
        table([("budget", "found", "pass the hidden tests"), *rows]),
    ]
    if failures := scores.failures.most_common():
        parts.append(f"Found, but failed a hidden test: {listed(failures)}.")
    return "\n\n".join(parts)


def _single_step(accuracy: "SingleStep") -> str:
    heading = f"{accuracy.repair.total:,} examples, single step (95% intervals in brackets)"
    located = f"{accuracy.localise}; the compiler's line alone {accuracy.localise_baseline}"
    return f"{heading}\nlocalise  {located}\nrepair    {accuracy.repair}"


def _as_text(found: "Assessment", classes: int) -> str:
    from ..repair.scoring.figures import Figures, figures_by_class

    ours, theirs = Figures.of(found.verdicts), Figures.of(found.baseline)
    totals = [
        (name, rate.total, rate, baseline)
        for name, rate, baseline in zip(Figures._fields, ours, theirs, strict=True)
        if rate.total
    ]
    shown = ("right", "wrong") if ours.right.total else ("compiles", "careful")
    by_class = figures_by_class(found.verdicts, found.classes)
    deleting = figures_by_class(found.baseline, found.classes)
    listed_classes = [
        (
            *(printable(kind)[:_WIDEST_CLASS], figures.compiles.total),
            *(getattr(figures, name) for name in shown),
            deleting[kind].compiles,
        )
        for kind, figures in list(by_class.items())[:classes]
    ]
    parts = [
        f"{len(found.ids):,} programs (95% intervals in brackets)",
        table([("", "programs", "repairs", "delete the line"), *totals]),
        table([("first error", "programs", *shown, "deleting compiles"), *listed_classes]),
    ]
    if (hidden := len(by_class) - classes) > 0:
        parts.append(f"{hidden:,} rarer classes are not shown; see --classes and --json.")
    if found.unreadable:
        parts.append(f"{found.unreadable:,} answers could not be read.")
    return "\n\n".join(parts)


def _as_json(found: "Assessment") -> str:
    from ..repair.scoring.figures import Figures, figures_by_class

    def side_by_side(ours: Figures, baseline: Figures) -> dict[str, Any]:
        return {"programs": ours.compiles.total, **_rates(ours), "delete_line": _rates(baseline)}

    deleting = figures_by_class(found.baseline, found.classes)
    by_class = {
        kind: side_by_side(figures, deleting[kind])
        for kind, figures in figures_by_class(found.verdicts, found.classes).items()
    }
    overall = side_by_side(Figures.of(found.verdicts), Figures.of(found.baseline))
    return json.dumps(overall | {"unreadable": found.unreadable, "by_class": by_class})


def _rates(rates: "Figures | SingleStep | Success") -> dict[str, Any]:
    return {name: rate.to_json() for name, rate in rates._asdict().items()}
