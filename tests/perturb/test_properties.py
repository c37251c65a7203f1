import re
from itertools import islice
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from repairforge.perturb import Change, Mix, Module, draw_variants, load_mix
from repairforge.perturb.mix_file import SHIPPED
from repairforge.perturb.registry import BUILT_IN, find_module
from repairforge.perturb.sites import Sites
from repairforge.perturb.spelling import slip
from repairforge.schemas import RepairforgeError
from repairforge.syntax import Source

MODULES = [find_module(name) for name in BUILT_IN]
PIECES = re.findall(
    r"\S+",
    r"""
    int float struct for if else while return n a f pow cin << ( ) ( ) [ ] { } { } ; ; , = ==
    * & && . -> : 0 1.5 "s\n" 'c' é $ @ using namespace std :: vector < >
    """,
)
PIECES += ["\n", "\\\n", "/* a\nb */", "// c\n", 'R"(a\nb)"', "\n#define N 1\n", "int f(int n) {"]
PIECES += ["int a[2], n = 0;", "if (n && a[n])", "for (n = 0; n < 2; n++)", "f(n, a);", "ab\\\ncd"]


def check_every_action(source, rng):
    for kind in MODULES:
        module = kind(source)
        for action in kind.actions():
            made = getattr(module, action)(rng)
            for change in [made] if isinstance(made, Change) else made or ():
                assert 0 <= change.start <= change.end <= len(source.code), (kind, action)
                assert "\n" not in change.text, (kind, action)


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=30), st.sampled_from(["c", "cpp"]), st.integers())
def test_any_text_gives_a_sound_change_or_none(pieces, language, seed):
    check_every_action(Source(" ".join(pieces), language), Random(seed))


def test_every_sample_gives_sound_changes_even_with_a_token_to_a_line(sources):
    for source in sources[::4]:
        check_every_action(source, Random(0))
        spread = "\n".join(token.text for token in source.tokens)
        check_every_action(Source(spread, source.language), Random(0))


@pytest.mark.parametrize("name", SHIPPED)
def test_each_line_is_restored_by_a_few_and_the_last_gives_the_program(sources, name):
    mix, is_changed = load_mix(name), []
    for source in sources[::5]:
        for variant in islice(draw_variants(source, mix, Random(0)), 20):
            is_changed.append(bool(variant.mistakes))
            while edits := variant.edits():
                restored = variant.restore(edits[0].line, edits)
                on_line = [find_module(one.module) for one in edits if one.line == edits[0].line]
                added = restored.code.count("\n") - variant.code.count("\n")
                assert 0 <= added < max(module.longest_repair for module in on_line)
                variant = restored
            assert variant.code == source.code
    assert sum(is_changed) >= 0.99 * len(is_changed)


def test_draws_depend_on_the_seed_alone(samples):
    def draw(seed):
        source = Source(samples["matrix_product.c"], "c")
        variants = draw_variants(source, load_mix("students"), Random(seed))
        return [one.code for one in islice(variants, 50)]

    assert draw(1) == draw(1) != draw(2)


def test_a_mix_for_another_language_makes_no_mistake():
    mix = Mix(name="x", weights={find_module("stream_direction"): {"replace": 1}})
    source = Source("int f(int cin) { return cin >> 1; }", "c")
    assert not next(draw_variants(source, mix, Random(0))).mistakes


def test_a_module_that_adds_a_line_is_refused():
    class AddsLine(Module):
        name = "adds_line"

        def insert(self, rng):
            return Change(0, 0, "\n")

    mix = Mix(name="x", weights={AddsLine: {"insert": 1}})
    with pytest.raises(RepairforgeError, match="adds_line"):
        next(draw_variants(Source("int n;", "c"), mix, Random(0)))


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("STRING @, &", [","]),
        ("@ARRAY [", ["a"]),
        ("TYPE DECLARED|PARAMETER", ["int n", "float a"]),
        ("@CALL (", ["scanf"]),
        ("SCALAR ||", ["n ||"]),
        ("while", []),
    ],
)
def test_patterns(pattern, expected):
    source = Source('void f(int n) { float a[2]; if (n || 1) scanf("%f", &a[0]); }', "c")
    assert [source.written(span) for span in Sites(source).find(pattern)] == expected


def test_a_slip_among_capitals_is_a_capital():
    assert all(slip("PEEK_TOKEN", Random(seed))[1:-1].isupper() for seed in range(200))
