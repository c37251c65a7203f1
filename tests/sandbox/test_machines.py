"""Machines that lack something. Their faults stop a run, and are no verdict on a program."""

import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

import psutil
import pytest
from repairforge.files.corpus import Corpus
from repairforge.sandbox import Sandbox, build_helper
from repairforge.schemas import RepairforgeError

# The checkout may be unreadable to that user, so the helpers are built before root is given up.
AS_ORDINARY_USER = """
import os, subprocess
from repairforge.compiler import Compiler
from repairforge.files.scratch import scratch_root
from repairforge.sandbox import process
os.environ["XDG_CACHE_HOME"] = str(scratch_root())
with Compiler() as compiler:
    compiler.first_error(compiler.toolchain.unit("int x;", "c"))
if os.getuid() == 0:
    subprocess.run(["chown", "-R", "65534", scratch_root()], check=True)
    os.setuid(65534)
process._choose.cache_clear()
with Compiler() as compiler:
    error = compiler.first_error(compiler.toolchain.unit('#include "/etc/passwd"\\nint x;', "c"))
    print(compiler.driver("c").confinement, error.message)
    error = compiler.first_error(compiler.toolchain.unit("int x = y;", "c"))
    print(error.line, compiler.plain_compiles <= 1)
"""
EACH_COMMAND = """
import sys
from repairforge.cli.main import main
program, rows, out = sys.argv[1:]
print(main(["corpus", program, "--out", out]), main(["fix", program]), main(["evaluate", rows]))
"""
LINKS_A_LARGE_PROGRAM = """
from repairforge.compiler import Compiler
with Compiler() as compiler:
    assert compiler.link(compiler.toolchain.unit("int main(void) {}", "c")).error is None
    compiler.link(compiler.toolchain.unit("char a[1 << 24] = {1};\\nint main(void) {}", "c"))
"""


@pytest.fixture
def with_tmpdir(scratch):
    """Runs Python with a TMPDIR that is a file system of its own, which no other process sees."""

    def run(options, *arguments):
        script = f'mount -t tmpfs -o {options} none "$TMPDIR" && exec "$@"'
        mounted = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh"]
        environment = os.environ | {"TMPDIR": str(scratch)}
        if subprocess.run([*mounted, "true"], env=environment).returncode:
            pytest.skip("no file system can be mounted here")
        command = [*mounted, sys.executable, "-c", *arguments]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    return run


def test_without_landlock_a_corpus_has_the_same_rows_and_says_so(
    without_landlock, cli, rows_of, tmp_path
):
    command = ("corpus", "--limit=3", "--variants=6", "--workers=1", "--out")
    assert cli(*command, tmp_path / "with").status == 0
    ran = without_landlock("-m", "repairforge.cli", *command, tmp_path / "without")
    assert ran.returncode == 0, ran.stderr
    assert rows_of(tmp_path / "without") == rows_of(tmp_path / "with")
    counts = Corpus(tmp_path / "without").manifest.counts
    assert (counts["confinement"], counts["compile_path"]) == ({"seccomp": 3}, {"fast": 3})
    assert Corpus(tmp_path / "with").manifest.counts["confinement"] == {Sandbox().probe(): 3}


def test_an_ordinary_user_is_confined_with_and_without_landlock(without_landlock):
    usual = subprocess.run([sys.executable, "-c", AS_ORDINARY_USER], capture_output=True, text=True)
    brokered = without_landlock("-c", AS_ORDINARY_USER)
    for ran, confinement in ((usual, Sandbox().probe()), (brokered, "seccomp")):
        assert ran.stdout == f"{confinement} /etc/passwd: Permission denied\n1 True\n", ran.stderr


@pytest.mark.parametrize("refused", ["seccomp", "ptrace"])
def test_with_no_confinement_the_probe_names_each_cause_and_the_way_on(without_landlock, refused):
    script = (
        "from repairforge.sandbox import Sandbox\n"
        "print(Sandbox(confined=False).run(['true'], '.').status)\nSandbox().probe()"
    )
    ran = without_landlock("-c", script, also=[refused])
    assert ran.stdout == "0\n"
    for words in ("Landlock: Function not implemented", f"seccomp: {refused}", "--no-sandbox"):
        assert words in ran.stderr


def test_the_manifest_says_that_there_was_no_sandbox(cli, tmp_path):
    out = tmp_path / "out"
    options = ("--no-sandbox", "--limit=1", "--variants=3", "--workers=1")
    assert cli("corpus", "--out", out, *options).status == 0
    assert Corpus(out).manifest.settings["sandbox"] is False
    assert Corpus(out).manifest.counts["confinement"] == {"none": 1}


@pytest.mark.parametrize(("options", "cause"), [("size=64k", "is full"), ("noexec", "is mounted")])
def test_an_unfit_tmpdir_stops_each_command(with_tmpdir, scratch, tmp_path, options, cause):
    code = "int main(void) { return 0 }\n"
    (program := tmp_path / "broken.c").write_text(code)
    (rows := tmp_path / "rows.jsonl").write_text(json.dumps({"code": code, "language": "c"}))
    ran = with_tmpdir(options, EACH_COMMAND, program, rows, tmp_path / "out")
    assert "0" not in ran.stdout.split()
    assert ran.stderr.count(f"TMPDIR ({scratch}) {cause}") == 3, ran.stderr


@pytest.mark.parametrize("options", ["size=12m", "nr_inodes=4"])
def test_a_tmpdir_that_fills_up_is_no_verdict(with_tmpdir, options):
    last_line = with_tmpdir(options, LINKS_A_LARGE_PROGRAM).stderr.splitlines()[-1]
    assert "RepairforgeError: TMPDIR" in last_line
    assert "No space left on device" in last_line


def test_a_kill_from_outside_is_no_verdict(scratch):
    def kill_each_sleeper():
        while not has_ended.wait(0.02):
            for child in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    if child.cmdline() == ["sleep", "19.5"]:
                        child.send_signal(signal.SIGKILL)

    has_ended = threading.Event()
    threading.Thread(target=kill_each_sleeper).start()
    try:
        with pytest.raises(RepairforgeError, match="killed from outside"):
            Sandbox().run(["sleep", "19.5"], scratch)
    finally:
        has_ended.set()


def test_a_helper_is_not_taken_from_a_folder_that_others_can_write(tmp_path, monkeypatch):
    (shared := tmp_path / "repairforge" / "helpers").mkdir(parents=True)
    shared.chmod(0o777)
    (source := tmp_path / "helper.c").write_text("int main(void) { return 7; }")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    binary = build_helper(source)
    assert binary.parent != shared
    assert subprocess.run([binary]).returncode == 7


def test_a_python_that_was_built_for_an_old_c_library_will_do(scratch, monkeypatch):
    monkeypatch.delattr(os, "memfd_create", raising=False)
    assert Sandbox().run(["cat"], scratch, stdin=b"in").stdout == b"in"
