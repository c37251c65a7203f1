"""`fix` leaves alone what is not broken, says so only when that is true, and loses no file."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from repairforge.repair import FixOptions, fix_programs
from repairforge.repair.name_swaps import unfounded_swap
from repairforge.repair.slips import is_slip


def main(*lines, above=""):
    body = "".join(f"    {line}\n" for line in lines)
    return f"#include <stdio.h>\n{above}int main(void) {{\n{body}    return 0;\n}}\n"


def database(*commands, file="main.c", directory="."):
    return json.dumps([{"directory": directory, "file": file, "command": one} for one in commands])


SUM = "int sum(int a, int b) { return a + b; }\n"
SUM2 = "int sum2(int a, int b) { return a * a + b * b; }\n"
USES_SUM2 = main('printf("%d", sum(1, 2) + sum2(3, 4));', above=f"int sum2(int, int);\n{SUM}")
USES_SLOTS = main("int slot = 3;", 'printf("%d", SLOTS - slot);')
USES_LIMIT = main("int limits = 3;", 'printf("%d", limit - limits);')
SOUND = main("int n = 1;", 'printf("%d", n);')
SLIP = SOUND.replace("n);", "n)")


@pytest.fixture
def fix(cli, tmp_path, monkeypatch):
    """Writes `files` and runs `fix --write`. The result has the names of those that `changed`."""
    monkeypatch.chdir(tmp_path)

    def run(files, *arguments):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text)
        result = cli("fix", "--write", "--no-model", "--workers", 1, *arguments)
        result.changed = [name for name, text in files.items() if Path(name).read_text() != text]
        return result

    return run


SOUND_PROJECTS = {
    "files named together": ({"main.c": USES_SUM2, "util.c": SUM2}, "main.c util.c"),
    "a file that was not named": ({"main.c": USES_SUM2, "util.c": SUM2}, "main.c"),
    "an undeclared call to another file": (
        {"main.c": main("sum2(1, 2);", above=SUM), "util.c": SUM2},
        "main.c util.c",
    ),
    "C++ named together": (
        {
            "a.h": "struct A { A(); virtual int size(); };\n",
            "a.cpp": '#include "a.h"\nA::A() {}\nint A::size() { return 1; }\n',
            "main.cpp": '#include "a.h"\nint main() { return A().size(); }\n',
        },
        "main.cpp a.cpp",
    ),
    "separate programs": ({"a.c": SOUND, "b.c": SOUND}, "a.c b.c"),
    "a library that is not linked": (
        {"main.c": main('res_query("a", 0, 0, 0, 0); b64_ntop(0, 0, 0, 0);',
                        above="#include <resolv.h>\n")},
        "main.c",
    ),
    "a function named nearly main": ({"a.c": "int gain(void) { return 1; }\n"}, "a.c"),
    "the compiler's own dialect": (
        {"main.c": main('printf("%f", M_PI);', above="#include <math.h>\n")},
        "main.c",
    ),
    "a header in another folder": (
        {"src/a.c": '#include "string2.h"\nint n = N;\n', "include/string2.h": "#define N 1\n"},
        "src/a.c",
    ),
    "a header named as one of the system's": (
        {"src/a.c": '#include "error.h"\nint n = N;\n', "include/error.h": "#define N 1\n"},
        "src/a.c",
    ),
    "a macro in the Makefile": (
        {"main.c": USES_LIMIT, "Makefile": "DEFS := -Dlimit=4\nCFLAGS += -O2 \\\n $(DEFS)\n"},
        "main.c",
    ),
    "a database in any folder": (
        {
            "main.c": USES_SLOTS,
            ".work/x/compile_commands.json": database("cc -DSLOTS=1", file="../../main.c"),
        },
        "main.c",
    ),
    "a database that a flag names": (
        {"p/main.c": USES_SLOTS, "db/all.json": database("cc -DSLOTS=1", file="../p/main.c")},
        "p/main.c --compile-commands db/all.json",
    ),
    "a stale build folder": (
        {
            "main.c": USES_SLOTS,
            "build/compile_commands.json": database("cc", file="../main.c"),
            "out/compile_commands.json": database("cc -DSLOTS=1", file="../main.c"),
        },
        "main.c",
    ),
    "a cross compiler": (
        {"main.c": SOUND, "compile_commands.json": database("arm-none-eabi-gcc -mthumb")},
        "main.c",
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", SOUND_PROJECTS)
def test_a_working_program_needs_no_repair(fix, name):
    files, arguments = SOUND_PROJECTS[name]
    result = fix(files, *arguments.split(), "--min-confidence", 0)
    assert (result.status, result.changed) == (0, []), result.err


@pytest.mark.skipif(not shutil.which("clang"), reason="needs clang")
def test_a_project_that_clang_builds_is_checked_with_clang(fix):
    files = {"main.c": "int f(int *_Nonnull p);\n", "compile_commands.json": database("clang")}
    assert fix(files, "main.c").status == 0


CMAKE = {"CMakeLists.txt": "add_executable(app main.c)\n"}
UNKNOWABLE = {
    "a macro": ({"main.c": USES_SLOTS}, "SLOTS may be a macro"),
    "a macro after a real slip": (
        {"main.c": USES_SLOTS.replace("3;", "3")},
        "SLOTS may be a macro",
    ),
    "a macro in CMake": (
        {"main.c": USES_LIMIT, "CMakeLists.txt": "target_compile_definitions(app PRIVATE limit=4)"},
        "limit may be a macro",
    ),
    "an attribute": ({"main.c": f"EXPORT {SUM}"}, "-DEXPORT"),
    "a piece of a string": ({"main.c": main('printf("v" VERSION);')}, "-DVERSION"),
    "a feature macro": ({"main.c": "#include <signal.h>\nsighandler_t old;\n"}, "-D_GNU_SOURCE"),
    "a conditional include": (
        {"main.c": "#ifdef HAVE_IT\n#include <stdint.h>\n#endif\nuint8_t n;\n"},
        "-DHAVE_IT",
    ),
    "a forced header": (
        {"main.c": "uint8_t n;\n", "CMakeLists.txt": "target_precompile_headers(app PRIVATE a.h)"},
        "depends on its build's flags",
    ),
    "a generated header": ({"main.c": f'#include "strings2.h"\n{SOUND}'}, "made by the build"),
    "another system's header": ({"main.c": f"#include <windows.h>\n{SOUND}", **CMAKE}, "folder"),
    "a declared function": ({"main.c": USES_SUM2}, "sum2 is declared"),
    "a fragment": ({"main.c": "n = 1, 2\n", "all.c": '#include "main.c"\n', **CMAKE}, "includes"),
}  # fmt: skip


@pytest.mark.parametrize("name", UNKNOWABLE)
def test_what_the_build_may_explain_is_declined(fix, name):
    files, reason = UNKNOWABLE[name]
    result = fix(files, "main.c", "--min-confidence", 0)
    assert (result.status, result.changed) == (1, [])
    assert reason in result.err


CALLS_NOTHING = "int twice(int n) { return 2 * count_bufs(n); }\n"
STRICT = "-Werror=implicit-function-declaration"
FAILING_BUILDS = {
    "its warnings": {"main.c": CALLS_NOTHING, "compile_commands.json": database(f"cc {STRICT}")},
    "its Makefile's": {"main.c": "int f(void) { }\n", "Makefile": "CFLAGS = -Wall -Werror"},
    "a call to nothing": {"main.c": CALLS_NOTHING},
    "a part that does not link": {"main.c": SOUND, "a.c": "int g(void); int f() { return g(); }"},
}  # fmt: skip


@pytest.mark.parametrize("name", FAILING_BUILDS)
def test_a_file_whose_build_fails_is_not_called_sound(fix, name):
    files = FAILING_BUILDS[name]
    assert fix(files, *(one for one in files if one.endswith(".c"))).status == 1


def test_a_real_slip_in_a_configurable_project_is_mended(fix):
    header = "#ifdef WIDE\ntypedef long count;\n#else\ntypedef int count;\n#endif\n"
    good = '#include "count.h"\nenum { N = 2 };\ncount f(count n) {\n    return n * N;\n}\n'
    files = {"src/a.c": good.replace("* N;", "* N"), "include/count.h": header, **CMAKE}
    assert fix(files, "src/a.c").status == 0
    assert Path("src/a.c").read_text() == good


def test_a_misspelled_main_is_still_mended(fix):
    assert fix({"a.c": SOUND.replace("main", "mian")}, "a.c", "--min-confidence", 0.5).status == 0
    assert Path("a.c").read_text() == SOUND


@pytest.mark.parametrize(
    ("name", "meant", "expected"),
    [
        *((*pair.split(), True) for pair in ("conut count", "readFile read_file", "N n", "o 0")),
        *((*pair.split(), True) for pair in ("prinf printf", "list_entry list_entries")),
        *((*pair.split(), False) for pair in ("sum2 sum", "pos_x pos_y", "min_size max_size")),
        *((*pair.split(), False) for pair in ("SLOTS slot", "timer_counter time", "sum num")),
        *((*pair.split(), False) for pair in ("get_width set_width", "rate a", "timeout time")),
    ],
)
def test_what_is_a_slip(name, meant, expected):
    assert is_slip(name, meant) is expected


def test_a_name_is_replaced_only_for_a_reason():
    queue = "struct queue { long time; long ticket_seq; };\n"
    guessed = [
        "int f(int a) { return a + rate; }\n",
        "int f(int total) { return total * total_price; }\n",
        queue + "long f(struct queue *q) { return q->timer_counter++; }\n",
    ]
    founded = [
        "int f(int count) { return conut; }\n",
        "int f(int n) {\n int rev = 0;\n rev = rev + n;\n return reverse;\n}\n",
    ]
    repairs = fix_programs([*guessed, *founded], options=FixOptions(link=False, workers=1))
    assert [bool(one.repaired) for one in repairs] == [False] * 3 + [True] * 2


@pytest.mark.parametrize(
    ("code", "has_reason"),
    [
        ("void f(int n) { int i; for (i = 0; i < n; «c|i»++) g(); }", True),
        ("void f(int n) { int i; for (i = 0; i < «c|i»; i++) g(); }", False),
        ("void f(int *s) { int p; for (p = 0; p < 9; p++) s[«i|p»] = 0; }", True),
        ("void f(int *s) { int p; for (p = 0; p < 9; p++) { g(p); s[«i|p»] = 0; } }", False),
        ('int f() { int m; scanf("%d", &«c|m»); return m; }', True),
        ('int f() { int m = 1; scanf("%d", &«c|m»); return m; }', False),
        ("int f(int r) { int area = r * r; return «result|area»; }", True),
        ("int f() { int time = 5; return «timer_counter|time»; }", False),
        ("int f(int x) { return «k|x»; } int g(int k) { return f(k); }", True),
        ("int f(int a) { return a + «rate|a»; } int g(int rate) { return f(rate); }", False),
        ("int f(int value) { return 2 * «amount|value»; }", False),
        ("int f(int *arr) { return arr[0] + «a|arr»[1]; }", True),
        ("int f(int *arr) { g(arr[0]); return «weights|arr»[0]; }", False),
        ("int f(int *h, int i) { g(h[i]); return «a|h»[i]; }", True),
        ("int f(int *h, int i) { return h[i] * «a|h»[i]; }", False),
        ("int sum(int a) { return a; } int f() { return «sum2|sum»(1); }", False),
        ("int f(int a) { return a + «rate|0»; }", False),
    ],
)
def test_what_is_a_reason(code, has_reason):
    old, new = (re.sub(r"«(.*)\|(.*)»", side, code) for side in (r"\1", r"\2"))
    assert (unfounded_swap(old, new, "c") is None) is has_reason


def test_write_wants_more_confidence_than_a_diff(fix, cli):
    files = {"a.c": main("int n = 2;", 'printf("%d", 3n);')}
    result = fix(files, "a.c")
    assert (result.status, result.changed) == (1, [])
    assert 0.5 <= json.loads(cli("fix", "a.c", "--no-model", "--json").out)["confidence"] < 0.9
    assert fix(files, "a.c", "--min-confidence", 0.5).changed == ["a.c"]


@pytest.mark.parametrize(("output", "changed"), [("28", ["util.c"]), ("29", [])])
def test_write_never_applies_a_repair_that_fails_the_tests(fix, output, changed):
    tests = json.dumps([{"input": "", "output": output}])
    files = {"main.c": USES_SUM2, "util.c": SUM2.replace("b;", "b"), "tests.json": tests}
    result = fix(files, "main.c", "util.c", "--tests", "tests.json", "--min-confidence", 0)
    assert (result.status, result.changed) == (int(not changed), changed)


def test_write_keeps_hard_links_and_the_owner(fix):
    Path("a.c").touch()
    os.link("a.c", "twin.c")
    Path("b.c").touch()
    if os.geteuid() == 0:
        os.chown("b.c", 1234, 1234)
    owner = Path("b.c").stat().st_uid
    assert fix({"a.c": SLIP, "b.c": SLIP}, "a.c", "b.c").changed == ["a.c", "b.c"]
    assert (Path("twin.c").read_text(), Path("b.c").stat().st_uid) == (SOUND, owner)


def test_each_file_is_reported_as_it_is_written(fix, monkeypatch):
    may_access = os.access
    monkeypatch.setattr(
        os,
        "access",
        lambda path, mode: may_access(path, mode) and (Path(path).name, mode) != ("b.c", os.W_OK),
    )
    result = fix(dict.fromkeys(("a.c", "b.c", "c.c"), SLIP), "a.c", "b.c", "c.c")
    assert (result.status, result.changed) == (1, ["a.c", "c.c"])
    assert all(said in result.err for said in ("Wrote a.c", "b.c is read-only", "Wrote c.c"))


@pytest.mark.parametrize("out", ["a.c", "tests.json", "in.jsonl"])
def test_a_batch_replaces_no_file_of_the_users(cli, tmp_path, monkeypatch, out):
    monkeypatch.chdir(tmp_path)
    files = {
        "a.c": SOUND,
        "tests.json": json.dumps([{"input": "", "output": "1"}]),
        "in.jsonl": json.dumps({"code": SLIP}) + "\n",
    }
    for name, text in files.items():
        Path(name).write_text(text)
    result = cli("fix", "in.jsonl", "--out", out, "--tests", "tests.json", "--no-model")
    assert (result.status, Path(out).read_text()) == (1, files[out])
    assert sorted(os.listdir()) == sorted(files)


def test_a_batch_replaces_its_own_output_and_spares_a_folder_named_unfinished(cli, tmp_path):
    (tmp_path / "in.jsonl").write_text(json.dumps({"code": SLIP}) + "\n")
    (notes := tmp_path / "out.jsonl.unfinished" / "notes.txt").parent.mkdir()
    notes.write_text("mine")
    for _ in range(2):
        result = cli("fix", tmp_path / "in.jsonl", "--out", tmp_path / "out.jsonl", "--no-model")
        assert (result.status, "Resuming" in result.err) == (0, False)
    assert list(notes.parent.iterdir()) == [notes]
