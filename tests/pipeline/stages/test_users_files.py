"""`corpus` removes only what it wrote."""

import shutil
from pathlib import Path

import pytest

QUICK = ("--variants", 2, "--workers", 1)
PROGRAM = "int main(void) {\n  int total = 2;\n  return total * 3;\n}\n"


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def source(tmp_path):
    (tmp_path / "good.c").write_text(PROGRAM)
    return tmp_path / "good.c"


@pytest.mark.parametrize("again", [(), ("--overwrite",)])
def test_what_a_user_adds_after_a_failed_run_stays(cli, source, tmp_path, again):
    (tmp_path / "bad.c").write_text("int main( {\n")
    out = tmp_path / "out"
    assert cli("corpus", tmp_path / "bad.c", "--out", out, *QUICK).status == 1
    mine = [out / name for name in ("data/notes.csv", "dropped/my.jsonl", "_work/x", "README.md")]
    for path in mine:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    refused = cli("corpus", source, "--out", out, *again, *QUICK)
    assert (refused.status, "README.md exists" in refused.err) == (1, True)
    assert [path.read_text() for path in mine] == ["mine"] * 4
    mine.pop().unlink()
    assert cli("corpus", source, "--out", out, *again, *QUICK).status == 0
    assert [path.read_text() for path in mine] == ["mine"] * 3


def test_a_source_inside_the_output_is_read_and_kept(cli, source, tmp_path):
    out = tmp_path / "out"
    assert cli("corpus", source, "--out", out, *QUICK).status == 0
    (out / "data" / "more.c").write_text(PROGRAM.replace("3", "4"))
    assert cli("corpus", out / "data" / "more.c", "--out", out, "--overwrite", *QUICK).status == 0
    assert (out / "data" / "more.c").exists()
    assert cli("audit", out).status == 0


@pytest.mark.parametrize("harm", ["card", "shard", "foreign shard", "excluded", "own shard"])
def test_overwrite_removes_nothing_unless_it_may_remove_all(cli, source, tmp_path, harm):
    out = tmp_path / "out"
    assert cli("corpus", source, "--out", out, *QUICK).status == 0
    (shard,) = (out / "data").iterdir()
    changed = {"card": out / "README.md", "shard": shard, "foreign shard": out / "data/my.parquet"}
    if harm in changed:
        with open(changed[harm], "ab") as stream:
            stream.write(b"mine")
    more = {"excluded": ("--exclude", out), "own shard": (shard, "--column=code=correct_code")}
    before = files_in(out)
    assert (
        cli("corpus", source, *more.get(harm, ()), "--out", out, "--overwrite", *QUICK).status == 1
    )
    assert files_in(out) == before


def test_overwriting_a_stored_corpus_keeps_its_card(cli, source, tmp_path):
    out = shutil.copytree(Path(__file__).parents[2] / "data" / "corpus-format-1", tmp_path / "out")
    card = (out / "README.md").read_bytes()
    assert cli("corpus", source, "--out", out, "--overwrite", *QUICK).status == 0
    assert (out / "README.earlier.md").read_bytes() == card
    assert cli("audit", out).status == 0


def test_a_users_own_work_folder_is_not_taken(cli, source, tmp_path):
    (tmp_path / "out" / "_work" / "units").mkdir(parents=True)
    assert "not a corpus" in cli("corpus", source, "--out", tmp_path / "out", *QUICK).err
    assert (tmp_path / "out" / "_work" / "units").exists()
