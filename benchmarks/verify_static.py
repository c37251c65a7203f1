"""What `verify` finds and repairs with no model. Samples run in the sandbox.

python -m benchmarks.verify_static ../shared/data [--parts develop report all]
"""

import argparse
import ast
import functools
import re
from collections import Counter
from contextlib import suppress
from pathlib import Path

from repairforge.repair import Rate
from repairforge.verify import VerifyOptions, verify_code
from repairforge.verify.analysis.findings import Survey
from repairforge.verify.analysis.program import IMPORTS, Program, bound_name
from repairforge.verify.excerpts import excerpts
from repairforge.verify.guard.admission import admit
from repairforge.verify.guard.graft import RefusedError
from repairforge.verify.patterns import PATTERNS
from repairforge.verify.rule_repairs import apply_rules
from repairforge.verify.verifier import Strategy, Verification

from .verify_data import PARTS, Solution, codereval, print_table, rows_of, run


@functools.cache
def review(
    sample: Solution, strategy: Strategy = "default", *, only_ask: bool = True
) -> Verification:
    options = VerifyOptions(strategy=strategy, questions_only=only_ask)
    return verify_code(sample.code, sample.context, options)


def names_the_failure(sample: Solution, strategy: Strategy) -> bool:
    """The failing symbol is the very name or attribute of a node that a question lists."""
    result = review(sample, strategy)
    asked = "\n".join(one.text for one in result.questions)
    listed = [one.symbol for one in result.findings if f"`{one.symbol}`" in asked]
    mark = "" if sample.outcome == "name_error" else r".*\."
    return any(re.fullmatch(mark + run(sample, sample.code).symbol, symbol) for symbol in listed)


def questions(samples: list[Solution], strategy: Strategy) -> dict[str, object]:
    found: dict[str, object] = {}
    for outcome in ("name_error", "attribute_error"):
        rate = Rate.of(
            names_the_failure(one, strategy) for one in samples if one.outcome == outcome
        )
        found[f"Names the failing symbol, {outcome}"] = (
            f"{rate.hits}/{rate.total}, {rate.value:.1%}"
        )
    correct = [review(sample, strategy) for sample in samples if sample.outcome == "pass"]
    return found | {
        "Correct samples": len(correct),
        "of which asked about": sum(bool(one.questions) for one in correct),
        "of which called broken": sum(one.status == "broken" for one in correct),
        "Questions about them": sum(len(one.questions) for one in correct),
        "Nodes in those questions": sum(len({f.symbol for f in one.findings}) for one in correct),
    }


def repairs(samples: list[Solution]) -> dict[str, object]:
    wanted = [sample for sample in samples if sample.outcome in ("name_error", "pass")]
    # A sample that reads the system's files can have another outcome here than the recorded one.
    outcomes = {sample: run(sample, sample.code).outcome for sample in wanted}
    repaired = {sample: review(sample, only_ask=False).repaired for sample in wanted}
    moves = Counter((outcomes[sample], run(sample, repaired[sample]).outcome) for sample in wanted)
    before = Counter(outcomes.values())
    agreed = sum(outcomes[sample] == sample.outcome for sample in wanted)
    correct = [sample for sample in wanted if sample.outcome == "pass"]
    changed = sum(repaired[sample] != sample.code for sample in correct)
    return {
        "Recorded outcomes reproduced": f"{agreed}/{len(wanted)}",
        "Name errors before": before["name_error"],
        "Name errors after": moves["name_error", "name_error"],
        "Now pass their tests": moves["name_error", "pass"],
        "Correct samples changed": f"{changed}/{len(correct)}",
        "Correct samples broken": f"{before['pass'] - moves['pass', 'pass']}/{before['pass']}",
    }


@functools.cache
def rewrites(sample: Solution, others: tuple[Solution, ...]) -> Counter[str]:
    """What becomes of a sample when the reply is another model-written one for its task."""
    counts = Counter[str]()
    for excerpt in excerpts(Survey(Program(sample.code, sample.context), PATTERNS))[:1]:
        for other in others:
            counts.update(offered=1, wrong=other.outcome != "pass")
            with suppress(RefusedError):
                if (code := admit(excerpt, other.code, PATTERNS).program.code) != sample.code:
                    counts.update({"taken": 1, run(sample, code).outcome: 1})
    return counts


def replies_about(samples: list[Solution], *outcomes: str) -> Counter[str]:
    counts = Counter[str]()
    for sample in samples:
        if sample.outcome in outcomes and run(sample, sample.code).outcome == sample.outcome:
            others = (one for one in samples if one.task_id == sample.task_id and one is not sample)
            counts += rewrites(sample, tuple(others))
    return counts


def guard(samples: list[Solution]) -> dict[str, object]:
    correct = replies_about(samples, "pass")
    failing = replies_about(samples, "name_error", "attribute_error")
    return {
        "Rewrites offered for correct samples": correct["offered"],
        "of which fail their tests": correct["wrong"],
        "Taken by the guard": correct["taken"],
        "Taken, and break the sample": correct["taken"] - correct["pass"],
        "Rewrites taken for name and attribute errors": failing["taken"],
        "after which the sample runs": failing["pass"] + failing["assertion"],
        "and passes": failing["pass"],
    }


def correct_programs(data: Path, part: str) -> list[str]:
    """Every other one is for developing on."""
    human = [
        one["prompt"] + one["canonical_solution"] for one in rows_of(data, "HumanEval.jsonl.gz")
    ]
    programs = human + [row["code"] for row in rows_of(data, "mbpp.jsonl.gz")]
    return {"develop": programs[::2], "report": programs[1::2], "all": programs}[part]


def imports_of(tree: ast.AST) -> dict[str, str]:
    """Each imported name with the module that it is, or is from."""
    return {
        bound_name(alias) or "": getattr(node, "module", None) or alias.name
        for node in ast.walk(tree)
        if isinstance(node, IMPORTS)
        for alias in node.names
    }


@functools.cache
def restored(code: str) -> Counter[str]:
    """Strip a correct program's imports: how many come back as the author had them?"""
    tree = ast.parse(code)
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    wanted = imports_of(tree)
    tree.body = [one for one in tree.body if not isinstance(one, IMPORTS)]
    stripped = (wanted.keys() - imports_of(tree).keys()) & used
    added = imports_of(apply_rules(Program(ast.unparse(tree)))[0].tree) if stripped else {}
    return Counter(
        "left" if name not in added else "same" if added[name] == wanted[name] else "other"
        for name in stripped
    )


@functools.cache
def is_unchanged(code: str) -> bool:
    return verify_code(code).repaired == code


def on_correct_programs(programs: list[str]) -> dict[str, object]:
    counts = sum(map(restored, programs), Counter[str]())
    return {
        "HumanEval and MBPP unchanged": f"{sum(map(is_unchanged, programs))}/{len(programs)}",
        "Stripped imports restored": counts["same"],
        "restored from another module": counts["other"],
        "left for a question": counts["left"],
    }


def show(title: str, columns: dict[str, dict[str, object]]) -> None:
    figures = next(iter(columns.values()))
    rows: list[list[object]] = [[key, *(one[key] for one in columns.values())] for key in figures]
    print_table(title, ["", *columns], rows)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=["report", "all"])
    arguments = parser.parse_args(argv)
    parts = {part: codereval(arguments.data, part) for part in arguments.parts}
    strategies: list[Strategy] = ["default", "paper"]
    asked = {f"{one}, {part}": questions(parts[part], one) for part in parts for one in strategies}
    show("Questions", asked)
    programs = {part: correct_programs(arguments.data, part) for part in parts}
    show(
        "Repairs", {one: repairs(parts[one]) | on_correct_programs(programs[one]) for one in parts}
    )
    show("The guard", {part: guard(samples) for part, samples in parts.items()})


if __name__ == "__main__":
    main()
