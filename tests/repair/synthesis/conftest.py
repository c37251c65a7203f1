import json
from types import SimpleNamespace

import pytest
from repairforge.pipeline.sources.layouts import SPOC_COLUMNS
from repairforge.repair.synthesis.inputs.candidates import Candidate, Translated
from repairforge.repair.synthesis.inputs.spoc import Annotated, AnnotatedLine
from repairforge.repair.synthesis.lines.sketch import Sketch

# A line is (indent, given code) or (indent, pseudocode, gold code, candidates...).
OPENING = [(0, "int main() {"), (1, "let n be an integer", "int n;", "int n ;")]
READ, END = (1, "read n", "cin >> n;", "cin >> n ;"), (0, "}")
PRINT = (1, "print twice n", "cout << 2 * n;")
PROGRAMS = {
    "1-7A-1": [*OPENING, READ, (*PRINT, "cout << n + n ; }"), END],
    "2-7A-1": [
        *OPENING,
        READ,
        (*PRINT, "cout << 2 * n n ;", "cout << 3 ;", "cout << n * 2 ;"),
        END,
    ],
    "3-7A-1": [*OPENING, READ, (*PRINT, "cout << 2 * n . twice ;"), END],
    "4-7A-1": [*OPENING, READ, (*PRINT, "cout << 4 ;"), END],
    "5-7A-1": [*OPENING, READ, PRINT, END],
}
UNTRANSLATED = "5-7A-1"


def translated(lines, name="1-7A-1"):
    """Each candidate costs 1 more than the one before."""
    rows = [
        AnnotatedLine(*(("", rest[0]) if len(rest) == 1 else rest[:2]), at) for at, *rest in lines
    ]
    ranked = [tuple(Candidate(text, rank) for rank, text in enumerate(one[3:])) for one in lines]
    return Translated(Annotated(name, name.split("-")[1], tuple(rows)), tuple(ranked))


@pytest.fixture(scope="session")
def sketch_of():
    """Takes lines of (indent, given code) or (indent, [candidates])."""

    def make(*lines):
        full = [(at, one) if isinstance(one, str) else (at, "do", "", *one) for at, one in lines]
        return Sketch.of(translated(full))

    return make


@pytest.fixture
def task(tmp_path):
    """Five programs that double a number. The public test takes 2, and a hidden one 5."""
    rows, records = [SPOC_COLUMNS], []
    for name, lines in PROGRAMS.items():
        program, ranked = translated(lines, name)
        for number, (text, code, indent) in enumerate(program.lines):
            rows.append((text, code, "01", "7A", name[0], str(number), str(indent)))
        texts = [[one.text for one in line] for line in ranked]
        scores = [[one.cost for one in line] for line in ranked]
        if name != UNTRANSLATED:
            records.append({"id": name, "candidates": texts, "scores": scores})
    table, candidates, tests = tmp_path / "t.tsv", tmp_path / "c.jsonl", tmp_path / "tests"
    table.write_text("".join("\t".join(row) + "\n" for row in rows))
    candidates.write_text("".join(json.dumps(record) + "\n" for record in records))
    (tests / "7A").mkdir(parents=True)
    files = {kind: tests / "7A" / f"7A_testcases_{kind}.txt" for kind in ("public", "hidden")}
    for kind, numbers in (("public", [2]), ("hidden", [2, 5])):
        cases = (f"{n}\n###ENDINPUT###\n{2 * n}\n###ENDOUTPUT###\n" for n in numbers)
        files[kind].write_text("".join(cases))
    out = tmp_path / "new" / "out.jsonl"
    command = ("synthesize", table, "--candidates", candidates, "--testcases", tests, "--out", out)
    return SimpleNamespace(
        table=table, candidates=candidates, tests=tests, out=out, command=command, **files
    )
