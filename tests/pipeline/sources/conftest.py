import io
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from repairforge.pipeline.sources import ReadOptions, read_programs


@pytest.fixture
def folder_of(tmp_path):
    """Lays out files of text, of bytes, or of Parquet for a list of rows."""

    def lay_out(files, **parquet_options):
        for name, content in files.items():
            if isinstance(content, list):
                pq.write_table(
                    pa.Table.from_pylist(content), sink := io.BytesIO(), **parquet_options
                )
                content = sink.getvalue()
            (file := tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / "in"

    return lay_out


@pytest.fixture(scope="session")
def read():
    def records(source, broken=False, **options):
        found = read_programs([source], ReadOptions(**options), broken=broken)
        return [replace(one, source="") for one in found]

    return records


@pytest.fixture(scope="session")
def fates(read):
    def reasons(source, **options):
        return [getattr(one, "reason", "kept") for one in read(source, **options)]

    return reasons
