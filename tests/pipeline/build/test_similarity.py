import re
from collections import defaultdict
from dataclasses import replace
from random import Random

from repairforge.pipeline.build import similarity
from repairforge.pipeline.build.filters import token_key
from repairforge.pipeline.build.minhash import minhashes
from repairforge.pipeline.build.similarity import band_entries, find_matches
from repairforge.pipeline.sources import read_programs
from repairforge.schemas import Program
from repairforge.syntax import Source, code_tokens


def dropped(programs, benchmarks=(), threshold=0.8, within_input=True):
    groups = defaultdict(list)
    for program in (*programs, *benchmarks):
        for key, entry in band_entries(program, threshold, is_benchmark=program in benchmarks):
            groups[key].append(entry)
    found = (find_matches(one, threshold, within_input=within_input) for one in groups.values())
    return dict(match for matches in found for match in matches)


def copy_of(program, rng, added=""):
    own = {one.name for one in Source(program.code, program.language).outline.symbols}
    code, names = (
        program.code,
        {name: f"v{rng.randrange(10**6)}" for name in sorted(own - {"main"})},
    )
    for token in reversed(code_tokens(code)):
        if not token.in_directive:
            text = names.get(token.text, token.text) + " " * rng.randrange(2)
            code = code[: token.start] + text + code[token.end :]
    at = rng.choice([end.end() for end in re.finditer(r"; ?\n", code)])
    return replace(program, id="copy", code=code[:at] + added + code[at:])


def test_renamed_copies_go_and_distinct_programs_stay():
    programs, rng = list(read_programs([])), Random(0)
    assert not dropped(programs)
    plain = [one for one in programs if "#define" not in one.code]
    assert len(dropped(plain + [copy_of(one, rng) for one in plain])) == len(plain)


def test_a_benchmark_excludes_its_copies_in_any_language_even_when_duplicates_are_kept():
    first, second = list(read_programs([]))[:2]
    programs = [first, second, copy_of(second, Random(0))]
    benchmark = replace(copy_of(first, Random(0)), language="cpp" if first.language == "c" else "c")
    assert list(dropped(programs, [benchmark], within_input=False).values()) == [
        ("excluded", "copy")
    ]


def test_the_threshold_is_a_setting():
    program = next(read_programs([]))
    pair = [program, copy_of(program, Random(0), "int extra = 1;")]
    assert (len(dropped(pair, threshold=0.5)), len(dropped(pair, threshold=1))) == (1, 0)


def test_a_crowded_bucket_gives_the_same_matches_however_it_is_divided(monkeypatch):
    rng, line = Random(0), "x[{}] = a * {} + b;\n"
    programs = [
        Program(
            id=str(number),
            language=rng.choice(["c", "c", "c", "cpp"]),
            code="".join(line.format(at, rng.random() < 0.07 and number) for at in range(12)),
        )
        for number in range(700)
    ]
    benchmarks = [replace(programs[1], id="benchmark")]
    entries = [
        entry
        for program in (*programs, *benchmarks)
        for _, entry in band_entries(program, 0.8, is_benchmark=program.id == "benchmark")
    ]
    matches = set(find_matches(entries, 0.8, within_input=True))
    assert {reason for _, (reason, _) in matches} == {"excluded", "near_duplicate"}
    monkeypatch.setattr(similarity, "_ENTRIES_PER_CHUNK", 40)
    assert set(find_matches(entries, 0.8, within_input=True)) == matches


def test_a_programs_hashes_do_not_depend_on_the_rest_of_its_batch():
    rng = Random(0)
    words = ["a", "b", "int", ";", '"é x"', *map(str, range(300))]
    programs = [
        rng.choices(words[: rng.choice([2, 5, 305])], k=rng.choice([0, 1, 4, 5, 6, 40, 1500]))
        for _ in range(300)
    ]
    assert minhashes(programs).tolist() == [minhashes([one])[0].tolist() for one in programs]


def test_real_programs(shared_data):
    read = read_programs([shared_data / "accepted-cpp.jsonl.gz"])
    distinct, rng = list({token_key(program): program for program in read}.values()), Random(1)
    assert len(dropped(distinct)) <= 0.05 * len(distinct)
    originals = rng.sample(distinct, 100)
    for added, floor in (("", 95), ("int extra = 0;\n", 85)):
        assert sum(bool(dropped([one, copy_of(one, rng, added)])) for one in originals) >= floor
