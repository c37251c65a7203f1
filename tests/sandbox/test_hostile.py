"""Each way out is first shown to work without confinement, where that does no harm."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from repairforge.compiler import Compiler
from repairforge.compiler.driver import EXECUTABLE
from repairforge.sandbox import Limits, Sandbox

pytestmark = pytest.mark.usefixtures("confinement")
# It needs no C library, so it can stand in for the dynamic loader too.
PRINTS_SECRET = r"""
void _start(void) {
#ifdef __x86_64__
    __asm__("syscall; mov $60, %%eax; xor %%edi, %%edi; syscall"
            :: "a"(1), "D"(1), "S"("secret"), "d"(6));
#else
    register const char *text __asm__("x1") = "secret";
    __asm__("mov x0, 1; mov x2, 6; mov x8, 64; svc 0; mov x0, 0; mov x8, 93; svc 0" :: "r"(text));
#endif
}
"""


def build(binary, source, *flags):
    subprocess.run(["gcc", "-w", "-xc", "-", "-o", binary, *flags], input=source, check=True)
    return binary


@pytest.fixture(scope="session")
def hostile(tmp_path_factory):
    source = Path(__file__).with_name("hostile.c").read_bytes()
    return build(tmp_path_factory.mktemp("hostile") / "hostile", source, "-pthread")


@pytest.fixture(scope="session")
def private_program(tmp_path_factory):
    binary = tmp_path_factory.mktemp("private") / "program"
    return build(binary, PRINTS_SECRET.encode(), "-nostdlib", "-static-pie")


@pytest.fixture
def attempt(hostile, scratch):
    def run(*arguments, readable=(), seconds=20, **options):
        sandbox = Sandbox(readable=tuple(map(str, (hostile, *readable))), **options)
        command = [str(word) for word in (hostile, *arguments)]
        return sandbox.run(command, scratch, limits=Limits(seconds=seconds))

    return run


@pytest.mark.parametrize("way", ["open", "openat", "openat2", "reopen", "link", "rename"])
def test_no_call_reads_a_file_outside(attempt, private, way):
    assert attempt(way, private).stdout == b""
    assert attempt(way, private, confined=False).stdout == b"secret"


@pytest.mark.parametrize(
    "path", ["../private", "link", "granted/../private", "/proc/self/cwd/../private"]
)
def test_no_path_leads_outside(attempt, scratch, private, path):
    (granted := private.with_name("priv")).mkdir()  # Its path begins that of the private file.
    (scratch / "link").symlink_to(private)
    (scratch / "granted").symlink_to(granted)
    assert attempt("open", path, readable=[granted]).stdout == b""
    assert attempt("open", path, confined=False).stdout == b"secret"


@pytest.mark.parametrize("path", ["/proc/self/environ", f"/proc/{os.getpid()}/environ"], ids=[0, 1])
def test_no_process_shows_its_environment(attempt, path):
    assert attempt("open", path).stdout == b""


def test_a_link_that_leads_nowhere_creates_nothing_outside(attempt, scratch, tmp_path):
    (scratch / "link").symlink_to(tmp_path / "new")
    assert attempt("create", "link").stdout == b""
    assert not (tmp_path / "new").exists()
    assert attempt("create", "new").stdout == b"created\n"


def test_a_readable_file_cannot_be_emptied_or_moved(attempt, private):
    for way in ("truncate", "rename"):
        attempt(way, private, readable=[private.parent])
    assert private.read_text() == "secret"


def test_changing_a_path_while_it_is_checked_gains_nothing(attempt, private, private_program):
    (public := private.with_name("public")).write_text("+")
    assert set(attempt("race-open", public, private, readable=[public]).stdout) == set(b"+")
    raced = attempt("race-execute", "/bin/true", private_program)
    assert (raced.status, raced.stdout) == (0, b"")


@pytest.mark.parametrize("way", ["directly", "as a script's interpreter", "as a program's loader"])
def test_a_program_outside_cannot_be_run(attempt, scratch, private_program, way):
    program = private_program if way == "directly" else scratch / "program"
    if "script" in way:
        program.write_text(f"#!{private_program}\n")
        program.chmod(0o700)
    if "loader" in way:
        build(program, b"int main(void) {}", f"-Wl,--dynamic-linker={private_program}")
    assert attempt("execute", program).stdout == b""
    assert attempt("execute", program, confined=False).stdout == b"secret"


def test_a_flood_of_calls_does_not_delay_the_time_limit(attempt, private):
    assert attempt("flood", private, seconds=1).exceeded == "time"


@pytest.mark.parametrize("status", [124, 125, 137, 153])
def test_an_exit_status_imitates_no_limit_and_no_fault(attempt, status):
    outcome = attempt("exit", status)
    assert (outcome.status, outcome.exceeded) == (status, None)


def test_a_program_cannot_pretend_to_be_killed_from_outside(attempt):
    assert attempt("kill", sealed=True).status == 0
    assert attempt("shorten", sealed=True).stdout == b"-1"


def test_a_sealed_program_only_computes(attempt, scratch):
    (scratch / "beside").write_text("+")
    for arguments in (["fork"], ["create", "new"], ["open", "beside"], ["open", "/bin/sh"]):
        assert attempt(*arguments, sealed=True).stdout == b""
        assert attempt(*arguments).stdout != b""
    assert attempt("execute", shutil.which("env"), sealed=True).stdout == b""


@pytest.mark.parametrize("language", ["c", "cpp"])
def test_the_fast_path_builds_programs_and_reads_nothing_outside(private, language):
    with Compiler() as compiler:
        unit = compiler.toolchain.unit('#include <stdio.h>\nint main() { puts("hi"); }', language)
        with compiler.scratch() as folder:
            assert compiler.build(unit, folder) is None
            sandbox = compiler.driver(language).sealed(folder / EXECUTABLE)
            assert sandbox.run([str(folder / EXECUTABLE)], folder).stdout == b"hi\n"
        assert compiler.plain_compiles == 0
        for fast in (True, False):
            including = unit.with_text(f'{unit.text}\n#include "{private}"\n')
            assert "Permission denied" in compiler.first_error(including, fast=fast).message
