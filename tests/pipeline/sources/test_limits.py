import bz2
import gzip
import io
import lzma
import shutil
import sqlite3
import tarfile
import tracemalloc

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from repairforge.files import budget, compression, json_lines
from repairforge.pipeline.sources import delimited, parquet
from repairforge.schemas import RepairforgeError

CODECS = {"gz": gzip, "bz2": bz2, "xz": lzma, "zst": compression.zstd}


@pytest.fixture
def peak_bytes():
    """Of Python's objects, since the test began."""
    tracemalloc.start()
    yield lambda: tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()


@pytest.mark.parametrize("codec", CODECS)
@pytest.mark.parametrize("name", ["p.jsonl", "p.csv", "p.parquet", "p.db", "p.tar"])
def test_the_limit_on_unpacking_covers_every_compressed_file(folder_of, read, name, codec):
    (member := tarfile.TarInfo("a.txt")).size = 200_000
    start = {"p.db": b"SQLite format 3\0", "p.csv": b"code\n", "p.tar": member.tobuf()}.get(
        name, b""
    )
    folder = folder_of({f"{name}.{codec}": CODECS[codec].compress(start + b"\n" * 200_000)})
    with pytest.raises(RepairforgeError, match=r"unpacks to more than.*--max-unpacked-gb"):
        read(folder, max_unpacked_bytes=100_000)


def test_a_file_that_is_packed_as_no_real_data_is_gets_a_lower_limit(folder_of, fates, monkeypatch):
    monkeypatch.setattr(budget, "_BYTES_ALWAYS_ALLOWED", 100_000)
    folder = folder_of({"p.jsonl.xz": lzma.compress(b'{"code": "int a;"}' + b" " * 200_000)})
    with pytest.raises(RepairforgeError, match="set --max-unpacked-gb above 8"):
        fates(folder)
    assert fates(folder, max_unpacked_bytes=9 << 30) == ["kept"]


@pytest.mark.parametrize("name", ["p.jsonl.xz", "p.parquet"])
def test_a_file_with_more_records_than_bytes_is_refused(folder_of, fates, monkeypatch, name):
    monkeypatch.setattr(budget, "_RECORDS_ALWAYS_ALLOWED", 100)
    lines = lzma.compress(b'{"code": ""}\n' * 1000)
    file = folder_of({"p.jsonl.xz": lines, "p.parquet": [{"code": ""}] * 1000}) / name
    with pytest.raises(RepairforgeError, match="more records than it has bytes"):
        fates(file)
    assert len(fates(file, max_unpacked_bytes=9 << 30)) == 1000


def test_millions_of_blank_lines_are_passed_over(folder_of, read, fates):
    blank = b"\n" * (4 << 20)
    sheet = lzma.compress(b"code,id\nint a;,1\n" + b",\n" * (1 << 20))  # All that Excel has.
    folder = folder_of({"p.jsonl": blank + b'{"code": 1}', "p.csv.xz": sheet})
    assert [one.id for one in read(folder / "p.jsonl")] == [f"p.jsonl:{len(blank) + 1}"]
    assert fates(folder / "p.csv.xz") == ["kept"]


def test_a_csv_record_of_many_cells_is_refused(folder_of, read, monkeypatch):
    monkeypatch.setattr(delimited, "LONGEST_RECORD", 1 << 17)
    with pytest.raises(RepairforgeError, match="a record that is over the limit"):
        read(folder_of({"p.csv": "code\n" + f'"{"a" * 999}\n",' * 300}))


@pytest.mark.parametrize("form", [tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
@pytest.mark.parametrize(("before", "length"), [(0, 2 << 20), (1, 2 << 20), (1, 2000)])
def test_a_tar_with_a_very_long_name_is_refused(tmp_path, read, form, before, length):
    with tarfile.open(tmp_path / "p.tgz", "w:gz", format=form) as archive:
        for name in ["n" * 900 + ".c"] * before + ["n" * length + ".c"]:
            archive.addfile(tarfile.TarInfo(name), io.BytesIO())
    with pytest.raises(RepairforgeError, match="name is over the limit"):
        read(tmp_path / "p.tgz")


def test_a_huge_header_is_refused_before_it_is_read(folder_of, read, peak_bytes):
    header = tarfile.TarInfo("././@LongLink")
    header.type, header.size = tarfile.GNUTYPE_LONGNAME, 1 << 30
    name = gzip.compress(b"n" * (1 << 20)) * 1024
    with pytest.raises(RepairforgeError, match="header is over"):
        read(folder_of({"p.tgz": gzip.compress(header.tobuf()) + name}))
    assert peak_bytes() < 16 << 20


def test_a_cell_that_repeats_is_held_a_few_times(tmp_path, fates, monkeypatch, peak_bytes):
    monkeypatch.setattr(parquet, "_BATCH_BYTES", 4 << 20)
    cells = pa.DictionaryArray.from_arrays([0] * 100 + [1], ["x" * (1 << 20), "int a;"])
    pq.write_table(pa.table({"code": cells}), tmp_path / "p.parquet", store_schema=False)
    trusted = fates(tmp_path / "p.parquet", max_unpacked_bytes=9 << 30)
    assert trusted == ["too_large"] * 100 + ["kept"]
    assert peak_bytes() < 16 << 20
    with pytest.raises(RepairforgeError, match="unpacks to more than"):
        fates(tmp_path / "p.parquet", max_unpacked_bytes=10 << 20)


@pytest.mark.parametrize(
    "row",
    [
        {"code": "x" * (2 << 20)},
        {"code": "int a;", "license": ["x" * 10_000] * 200},
        {"code": "int a;", "license": [0] * 100_000},
    ],
    ids=["cell", "repeats in a list", "long list"],
)
def test_a_row_that_unpacks_past_the_limit_of_a_column_is_refused(
    folder_of, read, monkeypatch, row
):
    monkeypatch.setattr(budget, "_ALWAYS_HELD", 1 << 20)
    with pytest.raises(RepairforgeError, match="to over the limit of 1 MiB"):
        read(folder_of({"p.parquet": [row]}, compression="zstd"))


def test_a_large_row_group_of_real_programs_is_read_in_full_batches(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "_LARGEST_UNEXAMINED", 0)
    programs = [f"int a{number};".ljust(100) for number in range(2000)]

    def largest_row(**options):
        pq.write_table(pa.table({"code": programs}), file := tmp_path / "p.parquet", **options)
        with open(file, "rb") as stream:
            return parquet._largest_row(stream, pq.ParquetFile(stream), 0, ["code"], "p")

    assert 100 <= largest_row(use_dictionary=False) < 120
    assert 10_400 <= largest_row(dictionary_pagesize_limit=10_000, write_batch_size=100) < 10_600
    assert largest_row() > 200_000
    programs = ["x" * 200_000] * 10
    assert largest_row(use_dictionary=False, column_encoding="DELTA_BYTE_ARRAY") > 200_000


def test_a_batch_with_more_rows_than_bytes_is_refused(folder_of, monkeypatch):
    monkeypatch.setattr(budget, "_RECORDS_ALWAYS_ALLOWED", 100)
    lines = b'{"code": ""}\n' * 1000
    folder = folder_of({"p.jsonl": lines, "p.jsonl.xz": lzma.compress(lines)})
    assert len(list(json_lines.read_rows(folder / "p.jsonl"))) == 1000
    with pytest.raises(RepairforgeError, match="more records than it has bytes"):
        list(json_lines.read_rows(folder / "p.jsonl.xz"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("p.jsonl.xz", '{"code": "int a;"}' + "\nx" * 10_000),
        ("p.csv.xz", "code\n" + ("\n" * 9999 + "int a;") * 20),
        ("p.json.xz", '[{"code": "int a;"}]' + "[ ]" * 20_000),
    ],
    ids=["unreadable lines", "empty rows", "empty arrays"],
)
def test_what_is_not_a_record_spends_the_budget_too(folder_of, read, monkeypatch, name, content):
    monkeypatch.setattr(budget, "_RECORDS_ALWAYS_ALLOWED", 100)
    with pytest.raises(RepairforgeError, match="more records than it has bytes"):
        read(folder_of({name: lzma.compress(content.encode())}) / name)


@pytest.mark.parametrize("form", ["zip", "gztar"])
def test_the_compressed_files_in_an_archive_share_its_limit(tmp_path, folder_of, fates, form):
    blank = gzip.compress(b"code\nint a;" + b" " * 40_000)
    folder = folder_of({f"{number}.csv.gz": blank for number in range(3)})
    archive = shutil.make_archive(tmp_path / "all", form, folder)
    assert fates(archive, max_unpacked_bytes=140_000) == ["kept"] * 3
    with pytest.raises(RepairforgeError, match=r"all\..* unpacks to more than"):
        fates(archive, max_unpacked_bytes=100_000)


def test_a_tar_of_nothing_but_headers_is_refused(folder_of, read, monkeypatch):
    monkeypatch.setattr(budget, "_RECORDS_ALWAYS_ALLOWED", 100)
    (member := tarfile.TarInfo("folder")).type = tarfile.DIRTYPE
    with pytest.raises(RepairforgeError, match="more records than it has bytes"):
        read(folder_of({"p.tar.xz": lzma.compress(member.tobuf() * 1000)}))
    member.pax_headers = {"comment": "x" * 200_000}
    with pytest.raises(RepairforgeError, match="more records than it has bytes"):
        read(folder_of({"p.tar.xz": lzma.compress(member.tobuf() * 30)}))


@pytest.mark.parametrize(
    ("column", "message"),
    [("AS (zeroblob(size))", "no column holds the code"), (f"DEFAULT '{'x' * 10**5}'", "unpacks")],
    ids=["computed", "default"],
)
def test_sqlite_cannot_give_far_more_than_it_stores(tmp_path, read, column, message):
    with sqlite3.connect(tmp_path / "p.db") as database:
        database.execute("CREATE TABLE t (size)")
        database.executemany("INSERT INTO t VALUES (?)", [(10**8,)] * 20)
        database.execute(f"ALTER TABLE t ADD COLUMN code {column}")
    with pytest.raises(RepairforgeError, match=message):
        read(tmp_path / "p.db", max_unpacked_bytes=10**6)


def test_the_language_of_a_program_of_blank_lines_is_told_in_one_pass(folder_of, read):
    """In quadratic time, this would take hours."""
    rows = [{"code": "\n" * 10**6 + "  class A {};", "language": None}]
    rows += [{"code": "int a;", "language": "C" + " " * 60_000 + "11"}]
    found = read(folder_of({"p.parquet": rows}), max_bytes=2 * 10**6)
    assert [one.language for one in found] == ["cpp", "c"]
