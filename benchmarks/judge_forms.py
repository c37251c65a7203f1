"""Mends just the reported errors of exported rows, in each form that models write.

    python -m benchmarks.judge_forms CORPUS... --rows 30

The repair is found from the corpus alone: a row's own line, or its chain of repairs to the end.
"""

import argparse
import difflib
import json
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any

from repairforge.files.corpus import Corpus
from repairforge.files.diff import differences
from repairforge.pipeline.corpus import export_corpus
from repairforge.repair import corpus_reward
from repairforge.schemas import replace_line

Row = Mapping[str, Any]
END_TOKENS = ("<|im_end|>", "<|endoftext|>", "</s>", "<|eot_id|>", "<end_of_turn>")
REASONING = (
    ("<think>", "</think>"),
    ("", "</think>"),
    ("<thinking>", "</thinking>"),
    ("[THINK]", "[/THINK]"),
    ("<reasoning>", "</reasoning>"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
)
DRAFT = "Perhaps this.\n```c\n1: int draft;\n```\n"


def fenced(code: str, label: str = "c") -> str:
    marks = "````" if "```" in code else "```"
    return f"{marks}{label}\n{code.removesuffix(chr(10))}\n{marks}"


def as_lines(old: list[str], new: list[str]) -> list[str]:
    """An added line goes with the line above it, or else with the first."""
    changed: dict[int, list[str]] = {}
    for one in differences(old, new):
        changed |= {at: [] for at in one.old}
        if one.old:
            changed[one.old.start] = list(one.added)
        elif one.old.start:
            changed[one.old.start - 1] = [old[one.old.start - 1], *one.added]
        else:
            changed[0] = [*one.added, old[0]]
    return [f"{at + 1}: " + "\n".join(lines) for at, lines in sorted(changed.items())]


def as_hunks(old: list[str], new: list[str]) -> list[list[str]]:
    """Each is its header and its lines."""
    hunks: list[list[str]] = []
    for line in list(difflib.unified_diff(old, new, n=3, lineterm=""))[2:]:
        if line.startswith("@@"):
            hunks.append([])
        hunks[-1].append(line)
    return hunks


def as_search_blocks(hunks: list[list[str]]) -> Iterator[str]:
    for _, *lines in hunks:
        old, new = ("".join(f"{one[1:]}\n" for one in lines if one[0] != mark) for mark in "+-")
        yield f"<<<<<<< SEARCH\n{old}=======\n{new}>>>>>>> REPLACE"


def function_alone(old: list[str], new: list[str]) -> str | None:
    """The definition that holds every change, if one that starts at the margin does."""
    changes = differences(old, new)
    first, last = changes[0].new.start, max(changes[-1].new.stop - 1, changes[-1].new.start)
    starts = [
        at for at in range(min(first + 1, len(new))) if new[at][:1].isalpha() and "(" in new[at]
    ]
    ends = (at for at in range(starts[-1], len(new)) if new[at].rstrip() == "}") if starts else ()
    end = min(ends, default=-1)
    lines = new[starts[-1] : end + 1] if end >= last else []
    is_one = (
        lines
        and ";" not in "".join(lines).partition("{")[0]
        and "".join(lines).count("{") == "".join(lines).count("}")
    )
    return "\n".join(lines) if is_one else None


def forms_of(broken: str, repaired: str) -> dict[str, str]:
    """By name. Each reply says to make `repaired` of `broken`."""
    old, new = (text.removesuffix("\n").split("\n") for text in (broken, repaired))
    each_line, hunks = as_lines(old, new), as_hunks(old, new)
    lines, diff = "\n".join(each_line), "\n".join(line for hunk in hunks for line in hunk)
    headless = "\n...\n".join("\n".join(hunk[1:]) for hunk in hunks)
    patch = "\n".join("\n".join(["@@", *hunk[1:]]) for hunk in hunks)
    quoted = "\n".join(f"{at + 1}: {old[at]}" for one in differences(old, new) for at in one.old)
    forms = {
        "lines": lines,
        "lines after prose": f"Here is the fix:\n\n{lines}",
        "lines before prose": f"{lines}\n\nThis fixes the error.",
        "lines between prose": f"The mistake is small.\n{lines}\nIt should compile now.",
        "lines with the word": "\n".join(f"Line {one}" for one in each_line),
        "lines in a fence": f"Change it to:\n{fenced(lines)}\nThat is all.",
        "lines, then the old ones": f"{fenced(lines)}\nIt was:\n{fenced(quoted)}",
        "lines in tags": f"<think>{DRAFT}</think>\n<answer>\n{lines}\n</answer>",
        "diff": f"--- a/x.c\n+++ b/x.c\n{diff}\n",
        "diff in a fence": f"Apply this:\n{fenced(diff, 'diff')}\n- It mends the error.",
        "diff among prose": f"Here is the patch.\n\n{diff}\n\nThe program compiles now.",
        "diff with no header": fenced(headless, "diff"),
        "diff with bare context": fenced(diff.replace("\n ", "\n"), "diff"),
        "diff in several fences": "\nAnd:\n".join(fenced("\n".join(one), "diff") for one in hunks),
        "apply_patch": f"*** Begin Patch\n*** Update File: x.c\n{patch}\n*** End Patch",
        "search and replace": "x.c\n" + "\n\n".join(map(fenced, as_search_blocks(hunks))),
        "program": repaired,
        "program among prose": f"Here is the corrected program:\n\n{repaired}\nIt builds now.",
        "before and after": f"Before:\n{fenced(broken)}\nAfter:\n{fenced(repaired)}",
        "after and before": f"{fenced(repaired)}\nThe original was:\n{fenced(broken)}",
        **{f"then {token}": f"{lines}{token}" for token in END_TOKENS},
        **{f"after {end}": f"{start}{DRAFT}{end}\n{fenced(repaired)}" for start, end in REASONING},
    }
    if len(each_line) == 1 and "\n" not in lines and "`" not in lines:
        forms["line in backticks"] = f"The fix is `{lines}`."
    if function := function_alone(old, new):
        forms["function alone"] = f"Only this function changes:\n{fenced(function)}"
    return forms


def mended(row: Row, by_program: Mapping[str, Row]) -> str | None:
    """None if the corpus lacks a step of the row's chain."""
    step = by_program[row["broken_code"]]
    while True:
        code = replace_line(step["broken_code"], step["target_line"], step["target_text"])
        if row["target"] == "line" or step["compiles_after_fix"]:
            return code
        if code not in by_program:
            return None
        step = by_program[code]


def unpaid_forms(
    corpus: Corpus, rows: Sequence[Row], tried: Counter[str] | None = None
) -> Counter[str]:
    """`rows` are of an `rl` export of `corpus`. `tried` gets the count of each form."""
    by_program, unpaid = {row["broken_code"]: row for row in corpus.rows()}, Counter[str]()
    for row in rows:
        if repaired := mended(row, by_program):
            forms = forms_of(row["broken_code"], repaired)
            columns: dict[str, Any] = {name: [value] * len(forms) for name, value in row.items()}
            rewards = corpus_reward(completions=list(forms.values()), **columns)
            unpaid.update(name for name, paid in zip(forms, rewards, strict=True) if paid != 1)
            if tried is not None:
                tried.update(list(forms))
    return unpaid


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--rows", type=int, default=30, help="of each corpus, for each target")
    arguments = parser.parse_args()
    for place in arguments.corpora:
        for target in ("line", "diff", "program"):
            with tempfile.TemporaryDirectory() as out:
                splits = export_corpus(place, out, format="rl", target=target, max_per_program=1)
                texts = (Path(out, f"{split}.jsonl").read_text() for split in splits)
                rows = list(map(json.loads, "".join(texts).splitlines()))
            chosen = Random(target).sample(rows, min(arguments.rows, len(rows)))
            unpaid = unpaid_forms(Corpus(place), chosen, tried := Counter[str]())
            paid = tried.total() - unpaid.total()
            print(f"{place}, {target}: {paid} of {tried.total()} paid", dict(unpaid), flush=True)


if __name__ == "__main__":
    main()
