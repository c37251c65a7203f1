from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from repairforge.schemas import replace_line
from repairforge.syntax import spellings
from repairforge.train import Query
from repairforge.train.encoding.edits import Writer, find_changes
from repairforge.train.encoding.tokens import split_line

BROKEN = "int main() {\n  int total = 0;\n\n  return totl;\n}\n"
QUERY = Query(BROKEN, "c", 4, 10, "‘totl’ undeclared; did you mean ‘total’?")


def learned(codec, query, line, text):
    """The program that a model which had learned this label by heart would give."""
    example = codec.encode(query)
    if not codec.label(example, query.code, line, text):
        return None
    number, changes = codec.decode(example, example.target_line, example.actions[:-1])
    return replace_line(query.code, number, Writer(query.code).write(number, changes))


@pytest.mark.parametrize("preset", ["small", "paper"])
def test_a_label_decodes_to_its_repair(codec_for, rows, preset):
    codec, same = codec_for(preset), 0
    for row in rows:
        label = row["target_line"], row["target_text"]
        wanted = replace_line(row["broken_code"], *label)
        same += spellings(learned(codec, Query.of(row), *label) or "") == spellings(wanted)
    # The rest need a name or a literal that is nowhere left to copy from.
    assert same / len(rows) > 0.93


@pytest.mark.parametrize(
    ("line", "repaired"),
    [
        ("\tx=y+1  /* why */", "\tx=y+1;  /* why */"),
        ('  scanf("%d" &n);', '  scanf("%d", &n);'),
        ('  puts("a  b);', '  puts("a  b");'),
        ("  n = 0; // reset", "  int n = 0; // reset"),
        ("  int a, b;", "  int a, b;\n  int n;"),
    ],
)
def test_a_repair_keeps_spacing_comments_and_literals(codec_for, line, repaired):
    program = "int f(int x, int y) {{\n  g(x, y, n);\n{}\n}}\n"
    query = Query(program.format(line), "c", 3, 1, "expected expression")
    assert learned(codec_for("small"), query, 3, repaired) == program.format(repaired)


TOKENS = st.lists(st.sampled_from(["a", "b", "1", "+", "++", "-", ">", "=", "/", "*", "(", ";"]))


@given(TOKENS.filter(bool), TOKENS)
def test_written_tokens_never_fuse(old, new):
    written = Writer(" ".join(old)).write(1, find_changes(old, new))
    assert list(split_line(written)) == new


def test_the_graph_joins_the_messages_arguments_to_their_uses(codec_for):
    example = codec_for("paper").encode(QUERY)
    tokenized, joined = example.tokenized, {}
    for clique, symbol, line in zip(example.cliques, tokenized.symbols, example.lines, strict=True):
        if clique:
            joined.setdefault(tokenized.spellings[symbol], []).append(line)
    assert joined == {"totl": [0, 3], "total": [0, 2], "main": [1]}


def test_a_long_program_is_read_around_its_error(codec_for):
    padding = "int unused;\n" * 3000
    query = replace(QUERY, code=padding + BROKEN + padding, error_line=3004)
    codec = codec_for("small")
    assert len(codec.encode(query).words) == codec.settings.window
    repaired = learned(codec, query, 3004, "  return total;")
    assert repaired == query.code.replace("totl", "total")


def test_without_the_message_nothing_of_the_error_is_seen(codec_for):
    codec = codec_for("small", message=False)
    one, other = (codec.encode(query) for query in (QUERY, Query(BROKEN, "c", 1, 1, "stray ‘$’")))
    for name in ("words", "cliques", "hints", "error_line"):
        assert np.array_equal(getattr(one, name), getattr(other, name))


def test_pseudocode_is_read_only_by_a_model_that_takes_it(codec_for):
    query = replace(QUERY, pseudocode=["", "", "", "give back (grand_sum", ""])
    fixed = BROKEN.replace("totl", "grand_sum")
    taking, plain = codec_for("small", pseudocode=True), codec_for("small")
    assert learned(taking, query, 4, "  return grand_sum;") == fixed
    assert learned(plain, query, 4, "  return grand_sum;") != fixed
    assert np.array_equal(plain.encode(query).words, taking.encode(QUERY).words)
