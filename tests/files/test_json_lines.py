import io
import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from repairforge.files import json_document, json_lines
from repairforge.files.budget import Budget
from repairforge.files.json_lines import json_rows, read_objects, read_rows, write_rows
from repairforge.schemas import RepairforgeError

TEXT = st.lists(st.sampled_from([*'a é\u2028\r\n\\",[]{}\udce9', "NaN", ",]"])).map("".join)
ROWS = st.lists(st.dictionaries(TEXT, st.integers() | TEXT | st.lists(TEXT), max_size=3))


def rows_of(text, name, **options):
    return list(json_rows(io.BytesIO(text.encode()), name, Budget(name, len(text)), **options))


@settings(max_examples=60)
@given(ROWS, st.sampled_from([None, 1]), st.sampled_from(["\n", "\r\n", "\r"]), st.integers(8, 40))
def test_arrays_and_lines_give_the_same_rows_wherever_blocks_end(rows, indent, end, block):
    lines = "".join(json.dumps(row) + end for row in rows)
    array = "\ufeff" + json.dumps(rows, indent=indent).replace("\n", end)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_lines, "_BLOCK", block)
        patch.setattr(json_document, "_BLOCK", block)
        assert rows_of(lines, "a.jsonl") == rows_of(array, "a.json") == list(enumerate(rows, 1))


@pytest.mark.parametrize("ending", ["", ".gz", ".bz2", ".xz", ".zst"])
def test_rows_come_back_as_written_and_a_cut_shows(tmp_path, ending):
    file, rows = tmp_path / f"a.jsonl{ending}", [{"code": "é\udce9\u2028"}, {"n": 1}]
    assert write_rows(file, iter(rows)) == 2
    assert [row for _, row in read_objects(file)] == rows
    file.write_bytes(file.read_bytes()[:-6])
    with pytest.raises(RepairforgeError, match="cannot be read" if ending else "2: it is not JSON"):
        list(read_objects(file))


def test_a_write_that_fails_leaves_the_old_file(tmp_path):
    def rows():
        yield {"n": 2}
        raise KeyboardInterrupt

    write_rows(file := tmp_path / "a.jsonl", [{"n": 1}])
    with pytest.raises(KeyboardInterrupt):
        write_rows(file, rows())
    assert (os.listdir(tmp_path), list(read_rows(file))) == (["a.jsonl"], [(1, {"n": 1})])


def test_a_long_line_costs_only_itself():
    text = json.dumps({"code": "x" * 200_000}) + '\n\n{"n": 1}'
    (_, long), short = rows_of(text, "a.jsonl", longest=100)
    assert (long.id, long.reason, short) == ("a.jsonl:1", "too_large", (3, {"n": 1}))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[{"n": 1}, {"n": 2}', "row 3 is not JSON .the file is cut short"),
        ('[{"n": 1}, {n: 2}]', "row 2 is not JSON"),
        (json.dumps([{"code": "x" * 600_000}]), "over the limit of 100 characters"),
        ('[{"n": ' + "[" * 300, "nested over 200 deep"),
    ],
    ids=range(4),
)
def test_a_file_whose_rows_cannot_be_told_is_refused(text, message):
    with pytest.raises(RepairforgeError, match=message):
        rows_of(text, "a.json", longest=100)


@pytest.mark.parametrize("block", [1, 2, 3, 5, 1000])
def test_an_array_is_read_as_python_and_people_write_it(monkeypatch, block):
    monkeypatch.setattr(json_lines, "_BLOCK", 1)
    monkeypatch.setattr(json_document, "_BLOCK", block)
    saved = b'[{"a": NaN, "b": [-Infinity, true], "c": "NaN\\",]\xe9", "d": %d} ,\n]' % 10**30
    ((_, row),) = json_rows(io.BytesIO(saved), "a.json", Budget("a.json", len(saved)))
    assert row == {"a": None, "b": [None, True], "c": 'NaN",]\udce9', "d": 10**30}


def test_objects_may_follow_one_another_over_several_lines():
    assert rows_of('{\n"n": 1\n}\n{\n"n": 2.5\n}', "a.json") == [(1, {"n": 1}), (2, {"n": 2.5})]


def test_utf16_is_named_and_read_on_request(tmp_path):
    (file := tmp_path / "a.jsonl").write_text('{"code": "é"}\r\n', "utf-16")
    assert list(read_rows(file, "utf-16")) == [(1, {"code": "é"})]
    for encoding, cure in (("utf-8", "--encoding utf-16"), (None, "save it as UTF-8")):
        with pytest.raises(RepairforgeError, match=cure):
            list(read_rows(file, encoding))


@pytest.mark.filterwarnings("error")
def test_an_array_may_be_left_before_its_end():
    rows = json_rows(io.BytesIO(b"[" + b'{"n": 1},' * 50_000), "a.json", Budget("a.json", 0))
    assert next(rows) == (1, {"n": 1})
    rows.close()
