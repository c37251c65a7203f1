from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from repairforge.repair.synthesis.inputs.candidates import read_translations
from repairforge.repair.synthesis.lines.scopes import names_in
from repairforge.repair.synthesis.lines.sketch import Sketch, identity
from repairforge.repair.synthesis.lines.spacing import spell, tokens_of

PIECES = "int vector typedef struct for auto x y 1 < > >> + ++ - * & ( ) [ ] { } , ; . = : \" ' \\"
LINES = st.lists(st.sampled_from([*PIECES.split(), "/*", "//", "\n", "é"]), max_size=14)


def best(sketch):
    return [pool[0].text for pool in sketch.pools]


def test_braces_are_made_to_agree_with_the_indents_and_the_given_lines(sketch_of):
    sketch = sketch_of(
        (0, ["int main ( )"]),
        (1, ["if ( a )"]),
        (2, ["b ++ ; }"]),
        (1, ["else"]),
        (2, ["while ( c ) {"]),
        (3, ["c -- ;"]),
        (1, "}"),
        (0, "}"),
    )
    assert " ".join(best(sketch)) == "int main() { if (a) { b++; } else { while (c) c--; } }"


def test_a_statement_cannot_head_a_block_and_twins_are_one_candidate(sketch_of):
    sketch = sketch_of((0, ["f ( ) ;", "void f ( )", "void f ( ) {"]), (1, "g();"), (0, "}"))
    ((text, cost),) = sketch.pools[0]
    assert (text, cost) == ("void f() {", pytest.approx(0.6867, abs=1e-4))


def test_the_gold_code_of_a_line_with_pseudocode_changes_nothing(task):
    for one in read_translations(task.table, task.candidates).programs:
        lines = [ln._replace(code="} else {") if ln.pseudocode else ln for ln in one.program.lines]
        other = one._replace(program=replace(one.program, lines=tuple(lines)))
        assert Sketch.of(other) == Sketch.of(one)


def test_gold_programs_survive_the_agreement_of_braces(shared_data):
    folder = shared_data / "spoc"
    files = (folder / "spoc-testw.tsv", folder / "testw-candidates.jsonl.gz")
    for one in read_translations(*files).programs[::40]:
        sketch = Sketch.of(one)
        gold = [line.code for line in one.program.lines]
        fitted = [sketch.fitted(at, code) for at, code in enumerate(gold)]
        assert list(map(identity, fitted)) == list(map(identity, gold))
        tokens = [token for text in fitted for token in tokens_of(text)]
        assert tokens.count("{") == tokens.count("}")


@given(LINES.map(" ".join))
def test_any_candidate_keeps_its_tokens_and_its_names_are_where_they_are_said_to_be(candidate):
    text = spell(tokens := tokens_of(candidate))
    assert "\n" not in text
    assert "".join(tokens_of(text)).split() == "".join(tokens).split()
    names = names_in(text)
    assert all(text.startswith(one.name, one.column) for one in (*names.declared, *names.used))
