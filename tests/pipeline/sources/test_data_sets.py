"""Public data sets, on small files in their documented shapes."""

import csv
import io
import json
import shutil
import sqlite3
from pathlib import Path

import pytest
from repairforge.files import budget
from repairforge.pipeline.sources.parts import SAMPLES
from repairforge.repair.rows import read_broken_programs
from repairforge.schemas import Program, RepairforgeError

SUBMISSION = {"submission_id": "9", "source": "int a;", "contestId": "755", "problem_id": "755/D"}
SUBMISSION |= {"programmingLanguage": "GNU C11", "verdict": "OK", "testset": "TESTS"}
SUBMISSIONS = [
    SUBMISSION,
    SUBMISSION | {"verdict": "WRONG_ANSWER"},
    SUBMISSION | {"testset": "PRETESTS"},
    SUBMISSION | {"programmingLanguage": None},
    SUBMISSION | {"verdict": "COMPILATION_ERROR", "submission_id": "8", "source": "int a"},
]


def as_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def test_open_r1(folder_of, read, fates):
    folder = folder_of({"p.parquet": SUBMISSIONS})
    assert fates(folder) == [
        "kept",
        "not_accepted",
        "not_accepted",
        "other_language",
        "not_accepted",
    ]
    assert (read(folder)[0].id, read(folder)[0].problem) == ("codeforces/755D/9", "codeforces/755D")


def test_the_selections_of_open_r1_are_read_only_on_request(folder_of, fates):
    names = ("data", "selected_accepted", "selected_incorrect")
    folder = folder_of({f"{name}/train-00000.parquet": [SUBMISSION] for name in names})
    assert fates(folder) == fates(f"{folder}/*/*.parquet") == ["kept", *["ignored_file"] * 2]
    assert fates(folder / "selected_accepted") == fates(f"{folder}/selected_a*") == ["kept"]
    shutil.rmtree(folder / "data")
    assert fates(folder) == ["kept", "kept"]


@pytest.mark.parametrize("name", ["p.parquet", "p.jsonl"])
def test_the_compile_errors_of_open_r1_are_its_broken_programs(folder_of, name):
    folder, warnings = folder_of({"p.parquet": SUBMISSIONS, "p.jsonl": as_lines(SUBMISSIONS)}), []
    (broken,) = read_broken_programs(folder / name, warn=warnings.append)
    assert (broken.id, broken.code, broken.language) == ("codeforces/755D/8", "int a", "c")
    assert warnings == ["left out 4 whose verdict is no compile error"]


@pytest.mark.parametrize("name", ["p.parquet", "p.jsonl"])
def test_code_contests(folder_of, read, fates, name):
    problem = {"name": "1_A. Sum", "source": 2, "cf_contest_id": 1, "cf_index": "A"}
    problem["solutions"] = {"language": [2, 3, 2], "solution": ["int a;", "a = 1", "int b;"]}
    problem["incorrect_solutions"] = {"language": [2], "solution": ["int c;"]}
    elsewhere = problem | {"name": "p01 Add", "source": 6, "cf_contest_id": 0, "cf_index": ""}
    rows = [problem, elsewhere]
    file = folder_of({"p.parquet": rows, "p.jsonl": as_lines(rows)}) / name
    assert fates(file) == ["kept", "other_language", "kept", "not_accepted"] * 2
    assert read(file)[2] == Program(
        id="codeforces/1A/solutions/2",
        code="int b;",
        language="cpp",
        problem="codeforces/1A",
        license="CC-BY-4.0",
    )
    assert read(file)[4].problem == "code_contests/p01 Add"


@pytest.mark.parametrize("name", ["p.parquet", "p.jsonl"])
@pytest.mark.parametrize("others", [{}, {"name": "1_A. Sum", "source": 2}])
@pytest.mark.parametrize("languages", [{"language": [2, 2]}, {"language": ["CPP"] * 2}, {}])
def test_code_contests_with_only_some_of_its_columns(folder_of, read, name, others, languages):
    rows = [others | {"solutions": languages | {"solution": ["int a;", "int b;"]}}]
    first, second = read(folder_of({"p.parquet": rows, "p.jsonl": as_lines(rows)}) / name)
    assert (first.code, second.code) == ("int a;", "int b;")
    assert first.problem == second.problem is not None


def test_a_table_with_its_own_code_may_have_a_column_of_solutions(folder_of, read):
    (program,) = read(folder_of({"p.parquet": [{"code": "int a;", "solutions": 3}]}))
    assert program.code == "int a;"


def test_the_stack(folder_of, read):
    row = {"hexsha": "b4", "ext": "c", "lang": "C", "content": "int a;", "max_stars_count": None}
    row |= {"max_stars_repo_name": "a/b", "max_stars_repo_path": "src/a.c"}
    rows = [row | {"max_stars_repo_licenses": names} for names in (["MIT", "Apache-2.0"], [])]
    both, unknown = read(folder_of({"p.parquet": rows}))
    assert both == Program(
        id="a/b/src/a.c",
        code="int a;",
        language="c",
        problem="github/a/b",
        license="MIT AND Apache-2.0",
    )
    assert unknown.license is None


CODENET = {
    "CodeNet/data/p00001/C/s000000001.c": "int a;",
    "CodeNet/data/p00001/C/s000000005.c": "int e",
    "CodeNet/data/p00001/C++/s000000002.cpp": "int b;",
    "CodeNet/data/p00001/Java/s000000003.java": "",
    "CodeNet/metadata/p00001.csv": "submission_id,status\n"
    "s000000005,Compile Error\ns000000001,Accepted\ns000000002,Wrong Answer\n",
    "CodeNet/metadata/problem_list.csv": "id,code\np00001,x\n",
    "Subset/p00002/s000000004.cpp": "int d;",
}


@pytest.mark.parametrize("form", ["folder", "zip", "gztar"])
def test_codenet(tmp_path, folder_of, read, fates, form):
    folder = folder_of(CODENET)
    source = folder if form == "folder" else shutil.make_archive(tmp_path / "all", form, folder)
    kept = [(one.code, one.problem) for one in read(source) if isinstance(one, Program)]
    assert kept == [("int a;", "codenet/p00001"), ("int d;", "codenet/p00002")]
    assert fates(source).count("not_accepted") == 2
    broken = [one.code for one in read(source, broken=True) if isinstance(one, Program)]
    assert broken == ["int e", "int d;"]


def test_the_default_limit_grows_with_an_archive_of_real_code(
    tmp_path, folder_of, fates, monkeypatch
):
    """As CodeNet's does, this archive unpacks to several times the default limit."""
    monkeypatch.setattr(budget, "MAX_UNPACKED_BYTES", default := 20_000)
    files = {
        f"data/p00001/C/s{n:09}.c": file.read_bytes()
        for n, file in enumerate(Path(SAMPLES.url).iterdir())
    }
    archive = shutil.make_archive(tmp_path / "all", "gztar", folder_of(files))
    assert fates(archive, max_unpacked_bytes=default) == ["kept"] * len(files)
    with pytest.raises(RepairforgeError, match="unpacks to more than"):
        fates(archive, max_unpacked_bytes=default - 1)
    bomb = shutil.make_archive(tmp_path / "bomb", "gztar", folder_of({"a.c": " " * 10**6}))
    with pytest.raises(RepairforgeError, match="unpacks to more than"):
        fates(bomb, max_unpacked_bytes=default)


def test_deepfix(tmp_path, read, fates):
    with sqlite3.connect(tmp_path / "prutor.db") as database:
        database.execute(
            "CREATE TABLE Code (code_id, user_id, problem_id, code, error, errorcount)"
        )
        rows = [("prog1", "int a;\r\n", 0), ("prog2", "int", 2)]
        database.executemany("INSERT INTO Code VALUES (?, 'u', 'prob7', ?, '', ?)", rows)
    good, bad = read(tmp_path / "prutor.db")
    assert (good.id, good.problem, good.code) == ("prog1", "deepfix/prob7", "int a;\n")
    assert bad.reason == "not_accepted"
    assert fates(tmp_path / "prutor.db", accepted_only=False) == ["kept", "kept"]
    assert fates(tmp_path / "prutor.db", broken=True) == ["compiles", "kept"]


def test_spoc(folder_of, read):
    rows = [("", "int main() {", 5, 0, 0), ('say "a', 'puts("a");', 5, 1, 1), ("", "}", 5, 2, 0)]
    rows += [("", "int main() {", 6, 0, 0), ("", "}", 6, 2, 0)]
    text = "text\tcode\tworkerid\tprobid\tsubid\tline\tindent\n"
    text += "".join("{}\t{}\t1\t4A\t{}\t{}\t{}\n".format(*row) for row in rows)
    good, bad = read(folder_of({"s.tsv": "\ufeff" + text.replace("\n", "\r\n")}))
    assert good.code.endswith('namespace std;\nint main() {\n    puts("a");\n}\n')
    assert (good.id, bad.id, bad.reason) == ("codeforces/4A/5", "s.tsv:5", "malformed")


@pytest.mark.parametrize("separator", "\t,;")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_spoc_as_pandas_or_a_spreadsheet_saves_it(folder_of, read, separator, quoting):
    rows = [("", "Code", "text", "workerid", "probid", "subid", "line", "indent")]
    rows += [
        (0, "int main() {", "", 1, "4A", 5.0, 0.0, 0),
        (1, 'puts("a,b"); }', "say", 1, "4A", 5, 1, 1),
    ]
    csv.writer(text := io.StringIO(), delimiter=separator, quoting=quoting).writerows(rows)
    (program,) = read(folder_of({"s.csv": text.getvalue() + separator * 7}))
    assert program.id == "codeforces/4A/5"
    assert program.code.endswith('std;\nint main() {\n    puts("a,b"); }\n')
