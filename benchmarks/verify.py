"""The paper's Tables 2 to 4 for `verify`, with any endpoint. Samples run in the sandbox.

    python -m benchmarks.verify ../shared/data --endpoint URL --model NAME --seeds 5

Replies are cached, so a run that was stopped goes on where it was.
"""

import argparse
import sys
from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from repairforge.cli.endpoint import endpoint_from
from repairforge.cli.output import progress_bar
from repairforge.cli.verify import add_model
from repairforge.schemas import RepairforgeError
from repairforge.verify import Endpoint, Sample, VerifyOptions, verify_samples

from .verify_data import PARTS, Solution, codereval, print_table, run

_STRATEGIES = ["general", "paper", "default"]
_ERRORS = ["attribute_error", "name_error", "other"]
_AFTER_BUGGY = ["Runnable", "of which pass", "Attribute errors", "Name errors", "Other errors"]
_AFTER_CORRECT = ["Still correct", "Assertion", "Attribute errors", "Name errors", "Other errors"]
Tally = dict[str, float]


def tally(samples: list[Solution], runs: list[VerifyOptions | None]) -> Tally:
    """The mean count of each outcome over `runs`. None asks no question and repairs nothing."""
    counts = Counter[str]()
    for options in runs:
        codes = [sample.code for sample in samples]
        if options:
            with progress_bar("sample") as advance:
                given = [Sample(sample.code, sample.context) for sample in samples]
                results = verify_samples(given, options, advance)
            codes = [result.repaired for result in results]
            counts["refused"] += sum(len(result.refusals) for result in results)
            counts["unanswered"] += sum(bool(result.faults) for result in results)
        for sample, code in zip(samples, codes, strict=True):
            outcome = run(sample, code).outcome
            counts[outcome if outcome in ("pass", "assertion", *_ERRORS) else "other"] += 1
            counts["changed"] += code != sample.code
    keys = ("pass", "assertion", *_ERRORS, "changed", "refused", "unanswered")
    return {key: counts[key] / len(runs) for key in keys}


def buggy_row(name: str, counts: Tally) -> list[object]:
    return [
        name,
        counts["pass"] + counts["assertion"],
        *(counts[key] for key in ["pass", *_ERRORS]),
    ]


def correct_row(name: str, counts: Tally) -> list[object]:
    return [name, *(counts[key] for key in ["pass", "assertion", *_ERRORS])]


def seeded(
    arguments: argparse.Namespace, endpoint: Endpoint, **settings: Any
) -> list[VerifyOptions | None]:
    base = VerifyOptions(retries=arguments.retries, workers=arguments.workers, **settings)
    seeds = range(endpoint.seed, endpoint.seed + arguments.seeds)
    return [replace(base, endpoint=replace(endpoint, seed=seed)) for seed in seeds]


def first(samples: list[Solution], outcome: str, count: int | None) -> list[Solution]:
    """Of those that have their recorded outcome here too. One reads the system's files."""
    recorded = (sample for sample in samples if sample.outcome == outcome)
    return list(islice((one for one in recorded if run(one, one.code).outcome == outcome), count))


def report(arguments: argparse.Namespace, endpoint: Endpoint) -> None:
    samples = codereval(arguments.data, arguments.part)
    correct = first(samples, "pass", arguments.correct)
    buggy = [
        sample
        for outcome in ("name_error", "attribute_error")
        for sample in first(samples, outcome, arguments.buggy)
    ]
    methods: dict[str, list[VerifyOptions | None]] = {"no question": [None]}
    methods["default, no model"] = [VerifyOptions()]
    methods |= {name: seeded(arguments, endpoint, strategy=name) for name in arguments.strategies}
    tables = [
        (f"Table 2: {len(buggy)} buggy samples", _AFTER_BUGGY, buggy, buggy_row),
        (f"Table 3: {len(correct)} correct samples", _AFTER_CORRECT, correct, correct_row),
    ]
    extras = ["changed", "refused", "unanswered"]
    for title, header, chosen, row in tables:
        tallies = {name: tally(chosen, runs) for name, runs in methods.items()}
        rows = [[*row(name, one), *(one[key] for key in extras)] for name, one in tallies.items()]
        print_table(
            title, ["Method", *header, "Changed", "Replies refused", "No usable reply"], rows
        )
    for name in arguments.rephrase:
        every = [seeded(arguments, endpoint, strategy=name, phrasing=at) for at in range(6)]
        rows = [buggy_row(str(at), tally(buggy, runs)) for at, runs in enumerate(every)]
        print_table(f"Table 4: `{name}`, {len(buggy)} samples", ["Phrasing", *_AFTER_BUGGY], rows)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("data", type=Path)
    add("--part", choices=PARTS, default="report")
    add("--seeds", type=int, default=1, help="runs to average; give a --temperature above 0 too")
    add("--correct", type=int, metavar="N", help="only the first N correct samples")
    add("--buggy", type=int, metavar="N", help="only the first N of each kind of error")
    add("--strategies", nargs="*", choices=_STRATEGIES, default=_STRATEGIES)
    add("--rephrase", nargs="*", choices=_STRATEGIES[1:], default=["paper"], help="for Table 4")
    add_model(parser)
    arguments = parser.parse_args(argv)
    try:
        if not (endpoint := endpoint_from(arguments)):
            parser.error("it needs --endpoint and --model; benchmarks.verify_static needs neither")
        report(arguments, endpoint)
    except RepairforgeError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
