import pytest
from repairforge.pipeline.corpus.build_logs import errors_of_logs, separate_logs
from repairforge.pipeline.sources import ReadOptions

LINES = [
    "##[group]Run cmake --build build",
    "[1/9] Building C object src/a.c.o",
    "##[error]src/a.c:3:5: error: ‘x’ undeclared (first use in this function)",
    "    3 |\tx = 1;\ty = 2;",
    "src/a.c:9:1: error: expected ‘;’ before ‘}’ token",
    "FAILED: src/b.cpp.o",
    "\x1b[01msrc/b.cpp:7:2:\x1b[m \x1b[01;31m\x1b[Kerror: \x1b[m\x1b[K‘T’ does not name a type",
]


@pytest.mark.parametrize("escape", ["\x1b", "^["])
@pytest.mark.parametrize("step", ["Build", "UNKNOWN STEP"])
def test_the_output_of_gh_run_view_gives_the_errors_of_the_plain_log(tmp_path, step, escape):
    def errors_in(text):
        (tmp_path / "run.log").write_text(text)
        return errors_of_logs(separate_logs([tmp_path])[0], ReadOptions())[0]

    prefix = f"test (ubuntu, gcc: 12)\t{step}\t\ufeff2026-03-01T10:00:00.1234567Z "
    found = errors_in("".join(f"{prefix}{line}\n" for line in LINES).replace("\x1b", escape))
    assert found == errors_in("\n".join(LINES))
    assert [one.language for one in found] == ["c", "cpp"]
