import bz2
import gzip
import io
import lzma
import tarfile
import tracemalloc

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from repairforge.files import compression, json_lines
from repairforge.pipeline.sources import delimited, parquet, parts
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
    monkeypatch.setattr(compression, "_ALWAYS_ALLOWED", 100_000)
    folder = folder_of({"p.jsonl.xz": lzma.compress(b'{"code": "int a;"}' + b" " * 200_000)})
    with pytest.raises(RepairforgeError, match="set --max-unpacked-gb above 8"):
        fates(folder)
    assert fates(folder, max_unpacked_bytes=9 << 30) == ["kept"]


@pytest.mark.parametrize("name", ["p.jsonl.xz", "p.parquet"])
def test_a_file_with_more_records_than_bytes_is_refused(folder_of, fates, monkeypatch, name):
    monkeypatch.setattr(parts, "_RECORDS_ALWAYS_ALLOWED", 100)
    lines = lzma.compress(b'{"code": ""}\n' * 1000)
    file = folder_of({"p.jsonl.xz": lines, "p.parquet": [{"code": ""}] * 1000}) / name
    with pytest.raises(RepairforgeError, match="more records than it has bytes"):
        fates(file)
    assert len(fates(file, max_unpacked_bytes=9 << 30)) == 1000


def test_millions_of_blank_lines_are_passed_over_up_to_a_limit(folder_of, read, monkeypatch):
    blank = b"\n" * (4 << 20)
    folder = folder_of({"p.jsonl": blank + b'{"code": 1}', "p.csv": b"code\n" + blank})
    assert [one.id for one in read(folder / "p.jsonl")] == [f"p.jsonl:{len(blank) + 1}"]
    monkeypatch.setattr(json_lines, "_MOST_BLANK_CHARACTERS", 1 << 20)
    monkeypatch.setattr(delimited, "_MOST_EMPTY_ROWS", 1000)
    for name, message in (("p.jsonl", "1 MiB of blank lines"), ("p.csv", "1,000 empty rows")):
        with pytest.raises(RepairforgeError, match=message):
            read(folder / name)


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
    assert fates(tmp_path / "p.parquet") == ["too_large"] * 100 + ["kept"]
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
def test_a_row_that_unpacks_past_a_batch_is_refused(folder_of, read, monkeypatch, row):
    monkeypatch.setattr(parquet, "_BATCH_BYTES", 1 << 20)
    with pytest.raises(RepairforgeError, match="to over the limit of 1 MiB"):
        read(folder_of({"p.parquet": [row]}, compression="zstd"))
