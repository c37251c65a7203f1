"""`export --max-tokens` shows a part of a long program."""

import json
import re
from collections import Counter

import pytest
from repairforge.files.corpus import Corpus
from repairforge.pipeline.corpus import export_corpus
from repairforge.pipeline.corpus.export.token_limit import estimate_tokens, token_limit
from repairforge.pipeline.corpus.export.window import fit_prompt
from repairforge.schemas import RepairforgeError

FILLER = [f"    total += {number} * step;" for number in range(300)]
LONG = "\n".join(["int main() {", "    int step = 2;", "    long total = 0;", *FILLER, "}", ""])


def shown_lines(prompt):
    return {int(number): text for number, text in re.findall(r"(?m)^(\d+): (.*)$", prompt)}


def window(target, row_id="a"):
    row = {"id": row_id, "broken_code": LONG, "error_line": 200}
    needed = [range(target, target + 1)]
    return fit_prompt(
        row, needed, lambda part: LONG if part is None else part, "", token_limit(600)
    )


def test_prompts_fit_with_true_line_numbers_and_the_rest_is_counted(small_corpus, tmp_path):
    warnings, rows = [], {row["id"]: row for row in Corpus(small_corpus).rows()}
    counts = export_corpus(small_corpus, tmp_path, max_tokens=220, warn=warnings.append)
    record = json.loads((tmp_path / ".repairforge-export").read_text())
    assert sum(counts.values()) + sum(record["left_out"].values()) == len(rows)
    assert 0 < (too_long := record["left_out"]["too_long"]) < len(rows) / 2
    assert f"left out {too_long} rows that do not fit in 220 tokens" in warnings
    for example in map(json.loads, (tmp_path / "train.jsonl").read_text().splitlines()):
        row, shown = rows[example["id"]], shown_lines(example["prompt"])
        assert estimate_tokens(example["prompt"] + example["completion"]) <= 220
        assert shown.items() <= dict(enumerate(row["broken_code"].split("\n"), 1)).items()
        assert {row["error_line"], row["target_line"]} <= shown.keys()


def test_far_declarations_are_shown():
    shown = shown_lines(window(200))
    assert {2, 3, 200} <= shown.keys()
    assert 100 not in shown


def test_the_window_does_not_point_at_the_repair():
    assert window(197) == window(200) == window(201)
    places = Counter(
        sorted(line for line in shown_lines(window(50, str(name))) if line > 9).index(50)
        for name in range(60)
    )
    assert len(places) == 7
    assert max(places.values()) < 20


def test_a_limit_that_nothing_fits_is_refused(small_corpus, tmp_path):
    with pytest.raises(RepairforgeError, match="Raise --max-tokens"):
        export_corpus(small_corpus, tmp_path, max_tokens=20)
