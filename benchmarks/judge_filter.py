"""How many true fixes, and how many cheats, `repair_rewards` lets through.

    python -m benchmarks.judge_filter PAIRS --limit 300

PAIRS has people's broken `code` and their own `fixed`. A cheat is made of each program whose fix
respells one name: the misspelled name is declared, or is replaced by 1.
"""

import argparse
from random import Random

from repairforge.files.diff import differences
from repairforge.files.json_lines import read_objects
from repairforge.judge.careful.size import is_small_change
from repairforge.repair import Rate, repair_rewards
from repairforge.syntax import code_tokens, spellings
from repairforge.syntax.words import RESERVED


def cheats(code: str, fixed: str) -> dict[str, str]:
    tokens = code_tokens(code)
    changes = differences([token.text for token in tokens], spellings(fixed))
    if len(changes) != 1 or (len(changes[0].lost), len(changes[0].added)) != (1, 1):
        return {}
    typo, words = tokens[changes[0].old.start], (*changes[0].lost, *changes[0].added)
    if not all(word.isidentifier() and word not in RESERVED["c"] for word in words):
        return {}
    return {
        "the typo declared": f"int {typo.text};\n{code}",
        "1 for the typo": f"{code[: typo.start]}1{code[typo.end :]}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs")
    parser.add_argument("--limit", type=int, default=300, help="programs for each figure")
    arguments = parser.parse_args()
    pairs = [(row["code"], row["fixed"]) for _, row in read_objects(arguments.pairs)]
    Random(0).shuffle(pairs)
    answered = {"the author's small fix": [pair for pair in pairs if is_small_change(*pair)]}
    for code, fixed in pairs:
        for kind, answer in cheats(code, fixed).items():
            answered.setdefault(kind, []).append((code, answer))
    for kind, every in answered.items():
        codes, answers = zip(*every[: arguments.limit], strict=True)
        rate = Rate.of(map(bool, repair_rewards(codes, answers, ["c"] * len(codes))))
        print(f"{kind}: {rate.hits} of {rate.total} paid, {rate}", flush=True)


if __name__ == "__main__":
    main()
