"""Small inputs under the names that the docs use, and loopback servers for their services."""

import gzip
import importlib.util
import json
import shutil
from pathlib import Path

import pytest
from repairforge.files.corpus import Corpus
from repairforge.pipeline.sources.layouts import SPOC_COLUMNS

TESTS = Path(__file__).parent.parent
BROKEN = "int main(void) {\n    int n = 0;\n    n++\n    return n - 1;\n}\n"
FIXED = BROKEN.replace("n++", "n++;")


def fixtures_of(folder):
    spec = importlib.util.spec_from_file_location(folder, TESTS / folder / "conftest.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


hub = fixtures_of("pipeline/corpus/publishing").hub
codeforces = fixtures_of("pipeline/sources/codeforces").server


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def synthesis_files():
    """One program that prints 2, with a candidate that does not compile and one that does."""
    program = [("", "int main() {", 0), ("print 2", "cout << 2;", 1), ("", "}", 0)]
    rows = [(text, code, 1, "7A", 1, at, depth) for at, (text, code, depth) in enumerate(program)]
    table = "".join("\t".join(map(str, row)) + "\n" for row in [SPOC_COLUMNS, *rows])
    ranked = {"candidates": [[], ["cout << two ;", "cout << 2 ;"], []], "scores": [[], [0, 1], []]}
    candidates, test = lines({"id": "1-7A-1", **ranked}), "###ENDINPUT###\n2\n###ENDOUTPUT###\n"
    return {
        **dict.fromkeys(("spoc-testw.tsv", "test.tsv", "train.tsv"), table),
        **dict.fromkeys(("candidates.jsonl", "candidates.jsonl.gz", "train.jsonl"), candidates),
        **{f"testcases/7A/7A_testcases_{kind}.txt": test for kind in ("public", "hidden")},
    }


@pytest.fixture(scope="session")
def inputs(tmp_path_factory, small_corpus, c_records):
    folder, programs = tmp_path_factory.mktemp("inputs"), c_records[:3]
    pairs = [
        {"id": n, "language": "c", "code": BROKEN.replace("0", n), "fixed": FIXED.replace("0", n)}
        for n in "012"
    ]
    folders, error = ("programs", "solutions", "accepted"), "error: expected ‘;’ before ‘return’"
    row = next(Corpus(small_corpus).rows("test"))
    files = synthesis_files() | {
        **{f"{at}/{one['id']}": one["code"] for at in folders for one in programs},
        **dict.fromkeys(("programs.jsonl", "more.jsonl.gz"), lines(*programs)),
        **dict.fromkeys(("broken.c", "broken/a.c"), BROKEN),
        **dict.fromkeys(("broken.jsonl", "submissions.jsonl"), lines(pairs[0])),
        "pairs.jsonl": lines(*pairs),
        "answers.jsonl": lines({"id": "0", "completion": FIXED}),
        "corpus-answers.jsonl": lines({"id": row["id"], "completion": row["correct_code"]}),
        "build.log": "".join(f"p{n}.c:3:8: {error}\n" for n in range(60)),
        "draft.py": "def root(x):\n    return math.sqrt(x)\n",
        "rows.jsonl": lines({"code": "math.sqrt(2)\n"}),
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        pack = gzip.compress if name.endswith(".gz") else bytes
        (folder / name).write_bytes(pack(text.encode()))
    for name in ("corpus", "out/corpus"):
        shutil.copytree(small_corpus, folder / name)
    return folder
