from itertools import islice
from random import Random

import pytest
from repairforge.perturb import draw_variants, load_mix
from repairforge.perturb.mix_file import SHIPPED
from repairforge.perturb.registry import BUILT_IN, find_module
from repairforge.syntax import Source

OTHERS = "#include <stdio.h>\n#define N 9\nstruct s { int x; };\n" + "".join(
    f"int f{i}(int n) {{ int k = 0; if (n && k) k = f{i}(n); return k; }}\n" for i in range(60)
)
KEPT = """int kept(int n, int *a) {
    int sum = 0;
    for (int i = 0; i < n; i++) {
        if (a[i] > 0 && n) sum += f1(a[i]);
    }
    return sum;
}
"""
CODE = OTHERS + KEPT + "int last(void) { return 0; }\n"
PART = range(len(OTHERS) - 1, len(OTHERS) + len(KEPT))


@pytest.mark.parametrize("language", ["c", "cpp"])
@pytest.mark.parametrize("name", SHIPPED)
def test_every_variant_is_edited_and_only_within_the_ranges(name, language):
    source = Source(CODE, language, editable=[PART])
    for variant in islice(draw_variants(source, load_mix(name), Random(0)), 100):
        assert variant.mistakes
        for (start, end, *_), _, _ in variant.mistakes:
            assert PART.start <= start <= end <= PART.stop


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_module_finds_no_site_where_nothing_is_editable(name, samples):
    for code in (CODE, samples["shape_areas.cpp"], samples["dijkstra.cpp"]):
        module = find_module(name)(Source(code, "cpp", editable=[]))
        assert not any(getattr(module, action)(Random(0)) for action in module.actions())


def test_ranges_may_overlap_and_come_in_any_order():
    source = Source("int a, b, c;", "c", editable=[range(10, 12), range(4, 6), range(5, 8)])
    assert [source.text(at) for at in source.editable_tokens] == ["a", ",", "b", "c", ";"]
    assert (source.may_edit(4, 8), source.may_edit(7, 11)) == (True, False)
