import os

import pytest
from repairforge.files.program_text import read_program, refusal, rewrite_program
from repairforge.schemas import RepairforgeError


@pytest.mark.parametrize(
    ("saved_as", "read_as", "comment"),
    [
        ("latin-1", "utf-8", "café"),
        ("cp1251", "utf-8", "сумма"),
        ("gbk", "utf-8", "求和"),
        ("gbk", "gbk", "求和"),
        ("utf-8-sig", "utf-8", "é"),
        ("utf-16", "utf-16", "é"),
    ],
)
def test_a_rewrite_keeps_every_other_byte_the_mode_and_a_link(tmp_path, saved_as, read_as, comment):
    file, link = tmp_path / "a.c", tmp_path / "link.c"
    file.write_bytes(f"int a // {comment}\r\n".encode(saved_as))
    file.chmod(0o751)
    link.symlink_to(file)
    text = read_program(link, read_as)
    assert refusal(text, any_bytes=True) is None
    rewrite_program(link, text, text.replace("int a", "int a;"), read_as)
    assert file.read_bytes() == f"int a; // {comment}\r\n".encode(saved_as)
    assert (link.is_symlink(), file.stat().st_mode & 0o777) == (True, 0o751)
    assert sorted(os.listdir(tmp_path)) == ["a.c", "link.c"]


def test_a_file_that_has_changed_is_kept(tmp_path):
    (file := tmp_path / "a.c").write_text("newer")
    with pytest.raises(RepairforgeError, match="changed while"):
        rewrite_program(file, "older", "repaired")
    assert file.read_text() == "newer"


@pytest.mark.parametrize(
    ("content", "cause"),
    [("int a;".encode("utf-16"), "--encoding utf-16"), (b"int a;\n// \0", "line 2 holds a NUL")],
)
def test_a_refusal_gives_the_true_cause(tmp_path, content, cause):
    (tmp_path / "a.c").write_bytes(content)
    assert cause in refusal(read_program(tmp_path / "a.c"), any_bytes=True)
