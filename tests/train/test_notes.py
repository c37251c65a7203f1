import json
from dataclasses import astuple, replace
from pathlib import Path

import numpy as np
import pytest
from repairforge.compiler import Compiler
from repairforge.files.folder import Folder
from repairforge.train import Predictor, Query
from repairforge.train.checkpoint import Model
from repairforge.train.encoding.hints import hint_offsets
from repairforge.train.growth import grow

TOO_FEW = "int add(int a, int b);\nint unused;\nint main() {\n  return add(1);\n}\n"
IN_MACRO = "#define NEXT(x) ((x) + step)\nint main() {\n  int a = 0;\n  return NEXT(a);\n}\n"


@pytest.fixture(scope="module")
def ask():
    with Compiler() as compiler:

        def query(code, language="cpp"):
            error = compiler.first_error(compiler.toolchain.unit(code, language), detailed=True)
            return Query(code, language, error.line, error.column, error.message).with_notes(
                error.notes
            )

        yield query


def marked(codec, query, hint):
    """The line, the spelling and the value of each token of code."""
    example, offsets = codec.encode(query), hint_offsets(codec.settings)
    values = example.hints[:, list(offsets).index(hint)] - offsets[hint].start
    spellings = [example.tokenized.spellings[one] for one in example.tokenized.symbols]
    return list(zip(example.lines.tolist(), spellings, values.tolist(), strict=True))


def test_a_note_is_read_and_its_place_is_marked(codec_for, ask):
    tokens = marked(codec_for("small", notes=True), ask(TOO_FEW), "notes")
    assert [token for line, token, value in tokens if value and not line][-2:] == [
        "declared",
        "here",
    ]
    assert {line for line, _, value in tokens if value} == {0, 1}
    assert max(tokens, key=lambda token: token[2])[:2] == (1, "add")


def test_a_rows_notes_come_from_its_compiler_output(codec_for, ask):
    query, codec = ask(TOO_FEW), codec_for("small", notes=True)
    names = ("broken_code", "language", "error_line", "error_column", "error_message", "pseudocode")
    row = dict(zip(names, astuple(query), strict=False))
    with Compiler() as compiler:
        row["compiler_output"] = compiler.full_output(compiler.toolchain.unit(TOO_FEW, "cpp"))
    assert marked(codec, Query.of(row), "notes") == marked(codec, query, "notes")


@pytest.mark.parametrize("language", ["c", "cpp"])
def test_an_error_in_a_macro_is_read_where_the_macro_is_used(codec_for, ask, language):
    query, codec = ask(IN_MACRO, language), codec_for("small", notes=True)
    assert codec.encode(query).error_line == 4
    assert {line for line, _, value in marked(codec, query, "notes") if value} == {0, 1}


def test_a_model_without_notes_sees_none(codec_for, ask):
    query, codec = ask(IN_MACRO), codec_for("small")
    assert np.array_equal(codec.encode(query).hints, codec.encode(query.with_notes(())).hints)


def test_names_are_marked_by_whether_they_are_in_scope(codec_for, ask):
    code = "int all;\nint f(int gone) { return gone; }\n"
    code += "int g(int own) {\n  { int shut; }\n  int near;\n  return lost;\n}\n"
    tokens = marked(codec_for("small", scopes=True), ask(code), "scopes")
    assert {token for _, token, value in tokens if value >= 4} == {"all", "f", "g", "own", "near"}


def test_new_inputs_change_no_answer_until_they_are_trained(ask):
    model = Model.load(Folder.at(Path(__file__).parents[1] / "data" / "model-format-1"))
    query = ask(TOO_FEW.replace("(1);", "(1, 2)")).with_notes(())
    settings = replace(model.codec.settings, notes=True, scopes=True)
    grown = grow(model, settings, model.codec.vocabulary)
    before, after = (Predictor(one).propose([query], 4)[0] for one in (model, grown))
    assert before
    assert after == [(line, text, pytest.approx(score, abs=1e-4)) for line, text, score in before]


def test_finetune_adds_words_and_inputs_and_takes_none_away(
    cli, short_run, corpus_of, rows, tmp_path
):
    corpus = corpus_of([row | {"error_message": "a brand new wording"} for row in rows[:20]])
    command = ("finetune", short_run, corpus, "--out", tmp_path / "run", "--steps", 1, "--set")
    assert "not take away" in cli(*command, "words=300").err
    assert "only pretrain" in cli(*command, "width=32").err
    assert cli(*command, "words=1100", "--set", "notes=true").status == 0
    old, new = (
        json.loads((run / "config.json").read_text())["vocabulary"]
        for run in (short_run, tmp_path / "run")
    )
    assert new[: len(old)] == old
    assert "brand" in new[len(old) :]
    assert Model.load(Folder.at(tmp_path / "run")).codec.settings.notes
