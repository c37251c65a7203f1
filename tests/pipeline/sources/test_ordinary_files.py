import json
import os
import shutil
import stat
import zipfile

import pytest
from repairforge.files.compression import zstd
from repairforge.schemas import RepairforgeError

CODE = "int main() {\n  return 0; // é\n}\n"


def test_links_to_files_are_read_as_in_a_cache_of_the_hub(folder_of, read):
    cache = folder_of({"blobs/1f": CODE, "blobs/2e": [{"id": "b", "code": CODE}]})
    (snapshot := cache / "snapshot").mkdir()
    links = {"a.c": "../blobs/1f", "b.parquet": "../blobs/2e", "c.c": "gone", "loop": "."}
    for name, target in links.items():
        (snapshot / name).symlink_to(target)
    a, b, *others = read(snapshot)
    assert [(a.id, a.code), (b.id, b.code)] == [("a.c", CODE), ("b", CODE)]
    assert [(one.id, one.reason) for one in others] == [
        ("c.c", "ignored_file"),
        ("loop", "ignored_file"),
    ]


def test_a_link_in_a_zip_leads_nowhere(tmp_path, fates):
    link = zipfile.ZipInfo("a.c")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    with zipfile.ZipFile(tmp_path / "p.zip", "w") as archive:
        archive.writestr(link, "../b.c")
    assert fates(tmp_path / "p.zip") == ["ignored_file"]


@pytest.mark.parametrize("name", ["p.tar.zst", "p.tar.gz", "p.tar"])
def test_a_tar_is_unpacked_whatever_its_name_says(tmp_path, folder_of, read, name):
    plain = shutil.make_archive(tmp_path / "plain", "tar", folder_of({"a.c": CODE}))
    with open(plain, "rb") as content:
        (tmp_path / name).write_bytes(zstd.compress(content.read()))
    assert [one.code for one in read(tmp_path / name)] == [CODE]


def test_unrelated_files_beside_the_programs_are_ignored(folder_of, fates):
    others = {
        "Thumbs.db": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500),
        "empty.db": b"",
        "grades.csv": "name,mark\r\nAda,1\r\n".encode("utf-16"),
        "log.jsonl": '{"step": 1}\r\n'.encode("utf-16"),
        "numbers.json": "[1, 2]",
        "settings.json": '{\n  // A comment.\n  "code": 1\n}',
        "wrapped.json": '{"rows": [\n{"code": "int a;"},\n{"code": "int b;"}\n]}',
    }
    assert fates(folder_of(others | {"z.c": CODE})) == ["ignored_file"] * len(others) + ["kept"]


@pytest.mark.parametrize(
    "top",
    [
        "Program,Intro to C\n\nid,language,code\np,C,",
        "Source: week 3\nSource;Moodle\nid;code\np;",
        "Program,Intro to C\nname,code\nAda,",
        "Code\n\nid,code\np,",
        "kind,code\nsolution,",
    ],
)
def test_the_real_header_is_found_below_a_title_that_names_a_column(folder_of, read, top):
    code = "enum {\nid,language,problem,code\n};\n"
    assert [one.code for one in read(folder_of({"p.csv": f'{top}"{code}"\n'}))] == [code]


@pytest.mark.parametrize(
    ("encoding", "comment"), [("latin-1", "é"), ("cp1251", "я"), ("gbk", "和")]
)
def test_comments_in_another_encoding_do_not_cost_the_program(folder_of, read, encoding, comment):
    code = f"int a; /* {comment} */\n"
    files = {"a.c": code, "b.csv": f'code\n"{code}"\n'}
    folder = folder_of({name: text.encode(encoding) for name, text in files.items()})
    assert [one.code.replace("\ufffd", "") for one in read(folder)] == ["int a; /*  */\n"] * 2
    assert [one.code for one in read(folder, encoding=encoding)] == [code] * 2


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be"])
def test_utf16_is_read_with_the_option_that_the_message_names(folder_of, read, encoding):
    files = {
        "a.c": CODE,
        "b.tsv": f'id\tcode\nb\t"{CODE}"\n',
        "c.json": json.dumps([{"code": CODE}]),
    }
    folder = folder_of(
        {name: text.replace("\n", "\r\n").encode(encoding) for name, text in files.items()}
    )
    assert ["--encoding utf-16" in one.message for one in read(folder)] == [True] * 3
    assert [one.code for one in read(folder, encoding=encoding)] == [CODE] * 3
    with pytest.raises(RepairforgeError, match="--encoding utf-16"):
        read(folder / "b.tsv")


@pytest.mark.parametrize("name", ["klingon", "base64", "idna", "a\0"])
def test_an_unknown_encoding_is_refused(folder_of, read, name):
    with pytest.raises(RepairforgeError, match="is not an encoding"):
        read(folder_of({"a.c": CODE}), encoding=name)


def test_a_nul_byte_is_named(folder_of, read):
    (dropped,) = read(folder_of({"a.c": "int a;\n// \0\n"}))
    assert dropped.reason == "malformed"
    assert dropped.message.startswith("a.c: its line 2 holds a NUL byte; remove it")


def test_names_in_latin1_are_read_and_stay_apart(folder_of, read):
    folder = folder_of({os.fsdecode(name): CODE for name in (b"caf\xe8.c", b"caf\xe9.c")})
    assert [(one.id, one.code) for one in read(folder)] == [
        ("caf\\xe8.c", CODE),
        ("caf\\xe9.c", CODE),
    ]


def test_rows_that_were_cut_from_an_array_are_read(folder_of, fates):
    assert (
        fates(folder_of({"p.jsonl": '{"code": "int a;"},\r\n{"code": "int b;"},'})) == ["kept"] * 2
    )
