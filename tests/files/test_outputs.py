"""A command replaces only what it wrote, and a write is whole or leaves nothing."""

import os
import resource
import signal
import subprocess
import sys

import pytest
from repairforge.files.atomic import replacing, rewrite
from repairforge.files.outputs import Outputs
from repairforge.schemas import RepairforgeError


def test_only_an_unchanged_file_of_the_same_kind_is_replaced(tmp_path):
    file = tmp_path / "out.txt"
    file.touch()
    for content in (b"one", b"two"):
        Outputs("notes").write(file, content)
    with pytest.raises(RepairforgeError, match="not as this command wrote it"):
        Outputs("reports").claim(file)
    file.write_bytes(b"two, and the user's own")
    for harm in (Outputs("notes").remove, lambda at: Outputs("notes").write(at, b"")):
        with pytest.raises(RepairforgeError, match="not as this command wrote it"):
            harm(file)
    assert os.listdir(tmp_path) == ["out.txt"]
    assert file.read_bytes() == b"two, and the user's own"


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_is_never_replaced_by_any_name(tmp_path, link):
    Outputs("notes").write(tmp_path / "in.txt", b"one")
    link(tmp_path / "in.txt", tmp_path / "other.txt")
    with pytest.raises(RepairforgeError, match="is an input"):
        Outputs("notes", [tmp_path / "other.txt"]).claim(tmp_path / "in.txt")


def test_a_file_that_appears_during_the_work_is_kept(tmp_path):
    with pytest.raises(RepairforgeError), Outputs("notes").writing(tmp_path / "out"):
        (tmp_path / "out").write_text("mine")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "mine")]


def test_the_next_write_removes_what_a_killed_one_left(tmp_path):
    script = (
        "import os, sys\nfrom repairforge.files.atomic import replacing\n"
        "with replacing(sys.argv[1]):\n    os.kill(os.getpid(), 9)"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "out"])
    assert len(os.listdir(tmp_path)) == 1
    with replacing(tmp_path / "out") as first, replacing(tmp_path / "out") as second:
        first.write(b"last")
        second.write(b"a writer that lives is left alone")
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("out", b"last")]


@pytest.fixture
def small_disk():
    before = (
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN),
        resource.getrlimit(resource.RLIMIT_FSIZE),
    )

    def attempt(write):
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, before[1][1]))
        try:
            write()
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before[1])

    yield attempt
    signal.signal(signal.SIGXFSZ, before[0])


@pytest.mark.parametrize("has_link", [False, True])
def test_no_room_names_the_file_and_leaves_it_as_it_was(tmp_path, small_disk, has_link):
    (file := tmp_path / "a.c").write_bytes(b"old")
    if has_link:
        os.link(file, tmp_path / "b.c")
    with pytest.raises(OSError, match=r"a\.c'"):
        small_disk(lambda: rewrite(file, b"old", b"new" * 100))
    assert {path.read_bytes() for path in tmp_path.iterdir()} == {b"old"}


def test_a_rewritten_file_keeps_its_hard_links_and_owner(tmp_path):
    for name in ("a.c", "alone.c"):
        (tmp_path / name).write_bytes(b"the old text")
        if os.geteuid() == 0:
            os.chown(tmp_path / name, 1234, 4321)
    owner = (tmp_path / "a.c").stat()[4:6]
    os.link(tmp_path / "a.c", tmp_path / "b.c")
    for name in ("a.c", "alone.c"):
        rewrite(tmp_path / name, b"the old text", b"new")
    assert {(path.read_bytes(), path.stat()[4:6]) for path in tmp_path.iterdir()} == {
        (b"new", owner)
    }
