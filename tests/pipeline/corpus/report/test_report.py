import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from repairforge.files.corpus import Corpus
from repairforge.pipeline.corpus.report import charts, report_corpus, survey
from repairforge.pipeline.corpus.report.examples import Fold, ShownLine, choose_examples
from repairforge.pipeline.corpus.report.funnel import funnel


def surveyed(place):
    return survey.survey_corpus(Corpus(place), lambda done, total: None)


def test_the_counts_are_those_of_the_rows_whatever_the_batches(small_corpus, monkeypatch):
    whole = surveyed(small_corpus)
    monkeypatch.setattr(survey, "_BATCH_ROWS", 7)
    found, rows = surveyed(small_corpus), list(Corpus(small_corpus).rows())
    causes = [
        (row, one) for row in rows for one in row["edits"] if one["line"] == row["target_line"]
    ]
    assert found == whole
    assert found.classes == Counter((row["error_class"], "c") for row in rows)
    assert found.distances == Counter(row["target_line"] - row["error_line"] for row in rows)
    assert found.causes == Counter((edit["module"], edit["action"]) for _, edit in causes)
    assert found.causes_reported_in_place == Counter(
        edit["module"] for row, edit in causes if row["error_line"] == edit["line"]
    )
    assert found.last_repairs == sum(row["compiles_after_fix"] for row in rows)
    sampled = [row["id"] for row in found.examples["language", "c"]]
    assert sampled == sorted(row["id"] for row in rows)[:120]


def test_every_charted_class_and_module_has_an_example(small_corpus):
    found = surveyed(small_corpus)
    examples = choose_examples(found, found.classes_in())
    assert {one.row["error_class"] for one in examples} == set(found.classes_in())
    assert {name for one in examples for name in one.modules} == {name for name, _ in found.causes}


def test_the_funnel_names_every_reason(corpus_of):
    counts = {
        "programs": {"near_duplicate": 7, "kept": 2, "some_new_reason": 1},
        "variants": {"compiles": 5, "kept": 3, "kept_in_part": 1},
        "rows": {"written": 2, "duplicate": 4},
    }
    stages = funnel(Corpus(corpus_of({}, {}, counts=counts)).manifest)
    assert [stage.total for stage in stages] == [10, 9, 6]
    assert [
        [(one.name, one.number, one.is_kept) for one in stage.outcomes] for stage in stages
    ] == [
        [("kept", 2, True), ("near duplicate", 7, False), ("some new reason", 1, False)],
        [("kept", 3, True), ("kept in part", 1, True), ("compiles", 5, False)],
        [("train", 2, True), ("duplicate", 4, False)],
    ]


def test_the_histograms_ends_hold_what_lies_beyond():
    bins = charts.histogram({-40: 1, -10: 2, -9: 4, 0: 8, 2: 16, 30: 32})
    assert {at: count for at, count in bins.items() if count} == {-10: 3, -9: 4, 0: 8, 2: 48}


def parts_of(code, target, reported, text):
    row = {"broken_code": code, "target_line": target, "error_line": reported, "target_text": text}
    found = survey.Survey()
    found.examples["language", "c"].append(row | {"id": "a", "edits": None})
    return choose_examples(found, ())[0].parts


def test_a_diff_marks_the_change_and_folds_what_is_far_from_it():
    assert parts_of("int cuont;\nb\nc\nd\ne\nf\ng\n", 1, 6, "int count;") == [
        ShownLine("broken", 1, [("int ", False), ("cuont", True), (";", False)]),
        ShownLine("repaired", None, [("int ", False), ("count", True), (";", False)]),
        *(ShownLine("same", number, [(text, False)]) for number, text in [(2, "b"), (3, "c")]),
        Fold(2, "4\n5", "d\ne"),
        *(ShownLine("same", number, [(text, False)]) for number, text in [(6, "f"), (7, "g")]),
    ]


@given(st.lists(st.text("ab ;", min_size=1), min_size=1), st.text("ab ;\n"), st.data())
def test_a_diff_holds_both_programs(lines, text, data):
    target, reported = (data.draw(st.integers(1, len(lines))) for _ in range(2))
    parts = parts_of("\n".join(lines), target, reported, text)

    def without(kind):
        kept = (part for part in parts if isinstance(part, Fold) or part.kind != kind)
        return "\n".join(
            part.text if isinstance(part, Fold) else "".join(piece for piece, _ in part.pieces)
            for part in kept
        )

    assert without("repaired") == "\n".join(lines)
    assert without("broken") == "\n".join([*lines[: target - 1], text, *lines[target:]])


def test_real_errors_are_compared_with_rows_of_their_language(
    corpus_of, cli, tmp_path, write_jsonl
):
    corpus = corpus_of({"error_class": "_ undeclared"}, {"language": "cpp", "error_class": "other"})
    broken = ["int f(void) { return x; }", "int f(void) { return 1 }", "int compiles;"]
    real = write_jsonl(tmp_path / "real.jsonl", [{"code": code} for code in broken])
    assert "divergence 0.311, coverage 50.0%" in cli("report", corpus, "--against", real).out
    page = (corpus / "report.html").read_text()
    assert "never makes</h3>" in page
    assert '"missing"><code>expected ‘;’<' in page
    assert str(tmp_path) not in page


def test_programs_that_all_compile_are_no_comparison(corpus, cli, tmp_path):
    (tmp_path / "a.c").write_text("int x;")
    assert (
        "No program gave a compiler error"
        in cli("report", corpus, "--against", tmp_path / "a.c").err
    )


def test_the_page_is_the_same_each_time_and_stands_alone(corpus, tmp_path):
    assert report_corpus(corpus).path == str(corpus / "report.html")
    report_corpus(corpus, tmp_path / "new" / "again.html")
    page = (corpus / "report.html").read_text()
    assert page == (tmp_path / "new" / "again.html").read_text()
    assert not re.findall(r'(?:src|href)="(?!#|data:)|url\(|@import', page)
    assert str(tmp_path) not in page
    Corpus(corpus).verify()


def test_rows_with_no_edits_and_a_manifest_with_no_history(corpus_of):
    corpus = corpus_of({"edits": None}, {"edits": []}, settings={}, counts={})
    assert report_corpus(corpus).examples == 2
    assert "These rows record no edits" in (corpus / "report.html").read_text()


def test_a_huge_line_is_cut_and_says_so(corpus_of):
    code = "x" * 60_000 + "\n" * 5000
    corpus = corpus_of({"broken_code": code, "target_line": 1, "error_line": 1, "target_text": ""})
    report_corpus(corpus)
    assert "(59,600 more characters)" in (corpus / "report.html").read_text()


@pytest.mark.parametrize(
    ("row", "manifest", "told"),
    [
        ({"error_line": None}, {}, "other columns or rows"),
        ({}, {"counts": {"programs": {"kept": "many"}}}, "counts of programs are damaged"),
        ({}, {"shards": []}, "no rows"),
    ],
)
def test_a_damaged_corpus_is_named(corpus_of, cli, row, manifest, told):
    assert told in cli("report", corpus_of(row, **manifest)).err


def test_only_an_html_file_is_written_over(corpus, cli):
    assert "must be an .html file" in cli("report", corpus, "--out", corpus / "manifest.json").err


def test_a_page_that_it_did_not_write_is_kept(corpus, cli, tmp_path):
    page = tmp_path / "index.html"
    assert [cli("report", corpus, "--out", page).status for _ in range(2)] == [0, 0]
    page.write_text("<p>Mine")
    assert (cli("report", corpus, "--out", page).status, page.read_text()) == (1, "<p>Mine")
