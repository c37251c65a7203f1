import csv
import gzip
import io
import json
import shutil
import tarfile
import zipfile
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from repairforge.files.budget import Budget
from repairforge.files.compression import zstd
from repairforge.pipeline.sources import ReadOptions, listing, read_programs
from repairforge.pipeline.sources.json_lines import rows_in
from repairforge.schemas import Program, RepairforgeError
from repairforge.syntax.languages import language_named

PROGRAMS = [
    Program(id="a.c", language="c", code='int a; // é, "x"; y\n\nint b;\n'),
    Program(id="sub/b.cpp", language="cpp", code="#include <vector>\nint\tc;\n"),
]
RECORDS = [{"id": one.id, "language": one.language, "code": one.code} for one in PROGRAMS]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)


def windows(text):
    return b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()


def delimited(separator, header=("id", "language", "code"), top=""):
    text = io.StringIO()
    rows = [header, RECORDS[0].values(), ("", "", ""), (), RECORDS[1].values()]
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return top + text.getvalue()


def parquet(records, **options):
    sink = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(records), sink, **options)
    return sink.getvalue()


def lay_out(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def read(*sources, **options):
    return [replace(found, source="") for found in read_programs(sources, ReadOptions(**options))]


def reasons(found):
    return [getattr(one, "reason", "kept") for one in found]


@pytest.mark.parametrize(
    ("name", "content"),
    {
        "p.jsonl": LINES,
        "P.JSONL": windows("\n" + LINES + "\n\n"),
        "p.jsonl.gz": gzip.compress(LINES.encode(), mtime=0),
        "other-names.jsonl": LINES.replace('"code"', '"Content"').replace('"cpp"', '"GNU C++17"'),
        "no-language.jsonl": LINES.replace('"language"', '"note"'),
        "p.jsonl.zst": zstd.compress(LINES.encode()),
        "mac.jsonl": LINES.replace("\n", "\r"),
        "array.json": json.dumps(RECORDS),
        "array.jsonl": json.dumps(RECORDS),
        "pretty.json": windows(json.dumps(RECORDS, indent=2)),
        "row-to-a-line.json": "[\n" + ",\n".join(map(json.dumps, RECORDS)) + "\n]",
        "from-jq.json": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
        "p.csv": delimited(","),
        "p.tsv": delimited("\t"),
        "excel.csv": windows(delimited(";", ("ID", "Language", " Code"))),
        "titled.csv": delimited(";", top="sep=;\nWeek 3, all submissions;;\n\n"),
        "p.parquet": parquet(RECORDS),
    }.items(),
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_every_table_gives_the_same_programs(tmp_path, name, content):
    assert read(lay_out(tmp_path, {name: content}) / name) == PROGRAMS


@pytest.mark.parametrize("form", ["folder", "glob", "zip", "tar", "gztar"])
def test_every_tree_gives_the_same_programs(tmp_path, form):
    folder = lay_out(tmp_path / "Übung [1]", {one.id: windows(one.code) for one in PROGRAMS})
    if form == "glob":
        source = f"{folder.rename(tmp_path / 'Übung')}/**/*.c*"
    else:
        source = folder if form == "folder" else shutil.make_archive(tmp_path / "all", form, folder)
    assert sorted(read(source), key=lambda one: one.id) == PROGRAMS


def test_a_table_inside_an_archive(tmp_path):
    folder = lay_out(tmp_path / "in", {"p.parquet": parquet(RECORDS), "p.jsonl": LINES})
    for form in ("zip", "gztar"):
        assert read(shutil.make_archive(tmp_path / "all", form, folder)) == PROGRAMS * 2


@pytest.mark.parametrize("name", ["p.jsonl", "p.parquet", "p.zip"])
def test_a_large_file_is_divided_without_loss(tmp_path, monkeypatch, name):
    records = [{"id": f"{number:02}.c", "code": f"int v{number};"} for number in range(50)]
    (tmp_path / "p.jsonl").write_text("\n".join([*map(json.dumps, records), "{"]))
    (tmp_path / "p.parquet").write_bytes(parquet(records, row_group_size=7))
    with zipfile.ZipFile(tmp_path / "p.zip", "w") as archive:
        for record in records:
            archive.writestr(record["id"], record["code"])
    whole = read(tmp_path / name)
    monkeypatch.setattr(listing, "_BYTES_PER_PART", 300)
    monkeypatch.setattr(listing, "_MEMBERS_PER_PART", 9)
    assert len(listing.list_sources([tmp_path / name], ReadOptions())[0].parts) > 3
    assert read(tmp_path / name) == whole


@given(st.lists(st.sampled_from([b"{}", b'{"a": 1}', b"", b"{", b"\r"])), st.integers(1, 30))
def test_byte_ranges_share_out_every_line_once(lines, step):
    content = b"\n".join(lines)
    spans = [range(at, at + step) for at in range(0, len(content), step)]
    pieces = [
        row
        for span in spans
        for row in rows_in(io.BytesIO(content), "f", Budget("p", 0), span, "utf-8")
    ]
    assert pieces == list(rows_in(io.BytesIO(content), "f", Budget("p", 0), None, "utf-8"))


def test_bad_records_are_named_with_file_and_line(tmp_path):
    bad = ["{", "[1]", '{"id": 1}', '{"code": 5}', '{"code": "\\ud800"}', "[" * 10**5]
    bad += ['{"code": "x", "language": "C#"}', '{"code": "x", "split": "?"}']
    content = "\n".join(bad).encode() + b'\n{"code": "caf\xe9"}\n' + LINES.encode()
    found = read(lay_out(tmp_path, {"p.jsonl": content}) / "p.jsonl")
    assert reasons(found) == [
        *["malformed"] * 4,
        *("kept", "malformed", "other_language", "malformed", "kept", "kept", "kept"),
    ]
    dropped = [one.id for one in found if not isinstance(one, Program)]
    assert dropped == [f"p.jsonl:{line}" for line in (1, 2, 3, 4, 6, 7, 8)]
    assert (found[4].code, found[8].code) == ("\ufffd", "caf\ufffd")


def test_other_files_in_a_folder_are_listed_as_ignored(tmp_path):
    others = {
        "grades.csv": "name,mark\n",
        "a.h": "",
        "._a.c": "",
        "package.json": "{\n}",
        ".git/x.c": "",
    }
    found = read(lay_out(tmp_path, others | {"z.c": "int z;", "utf16.c": "int".encode("utf-16")}))
    assert reasons(found) == ["ignored_file"] * 5 + ["malformed", "kept"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("p.csv", "name,answer\na,b\n", "columns are: 'name', 'answer'"),
        ("p.jsonl", '{"source": "a", "content": "b"}', "could be in source or content"),
        ("p.json", json.dumps(RECORDS, indent=1)[:-1], "row 3 is not JSON .the file is cut short"),
        ("p.csv", delimited(",").encode("utf-16"), "not UTF-8"),
        ("p.csv", 'id,code\n1,"int a;\n', "p.csv:2: the record cannot be read"),
        ("p.jsonl.gz", gzip.compress(LINES.encode(), mtime=0)[:-20], "cannot be read"),
        ("p.parquet", "text", "cannot be read"),
        ("p.zip", "text", "cannot be read"),
        ("p.db", "text" * 99, "cannot be read"),
        ("p.xlsx", "", "kind of file is not clear"),
    ],
    ids=range(10),
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, name, content, message):
    with pytest.raises(RepairforgeError, match=message):
        read(lay_out(tmp_path, {name: content}) / name)


@pytest.mark.parametrize("form", ["zip", "gztar"])
def test_size_limits(tmp_path, form):
    folder = lay_out(tmp_path / "in", {"big.c": " " * 10**6, "edge.c": windows("\n" * 99 + ";")})
    archive = shutil.make_archive(tmp_path / "all", form, folder)
    assert reasons(read(archive, max_bytes=100)) == ["too_large", "kept"]
    with pytest.raises(RepairforgeError, match="unpacks to more than"):
        read(archive, max_unpacked_bytes=10**5)


def test_archive_members_cannot_name_files_outside(tmp_path):
    with tarfile.open(tmp_path / "p.tar", "w") as archive:
        link, rooted = tarfile.TarInfo("link.c"), tarfile.TarInfo("/abs/a.c")
        link.type, link.linkname = (
            tarfile.SYMTYPE,
            str(lay_out(tmp_path, {"s.c": "secret"}) / "s.c"),
        )
        archive.addfile(link)
        archive.addfile(rooted)
    link, rooted = read(tmp_path / "p.tar")
    assert (link.reason, rooted.id) == ("ignored_file", "abs/a.c")


def test_limit_takes_the_first_records_and_reads_no_further(tmp_path):
    lay_out(tmp_path, {"0.txt": "", "a.jsonl": LINES, "b.jsonl": LINES, "c.zip": "damaged"})
    assert read(tmp_path, limit=3)[1:] == [*PROGRAMS, PROGRAMS[0]]


def test_columns_can_be_mapped_kept_and_filled(tmp_path):
    source = lay_out(tmp_path, {"p.csv": "Who,Answer,Mark,Split\nlab2/s1,int a; // by me,7,Dev\n"})
    options = {"columns": {"code": "answer", "id": "who"}, "keep_columns": ("mark",)}
    options |= {"problem_from": r"^(\w+)/", "license": "MIT"}
    (program,) = read(source / "p.csv", **options)
    assert program == Program(
        id="lab2/s1",
        code="int a; // by me",
        language="c",
        problem="lab2",
        license="MIT",
        split="validation",
        metadata='{"mark": "7"}',
    )
    (hidden,) = read(source / "p.csv", **options, anonymize=True)
    assert (hidden.code, hidden.problem, "s1" in hidden.id) == ("int a; //", "lab2", False)
    with pytest.raises(RepairforgeError, match="no column 'grade'"):
        read(source / "p.csv", **options | {"keep_columns": ("grade",)})


@pytest.mark.parametrize(
    ("language", "names"),
    [
        ("c", ["C", "GNU C", "GNU C11", "c99", "C (gcc 12.2.0)", "C (Clang 10)"]),
        (
            "cpp",
            ["C++", "CPP", "GNU C++0x", "C++20 (GCC 13-64)", "Clang++17 Diagnostics", "MS C++"],
        ),
        (None, ["C#", "Mono C#", "Python 3", "Objective-C", "COBOL", "Clojure", "Java 8"]),
    ],
)
def test_language_names(language, names):
    assert [language_named(name) for name in names] == [language] * len(names)
