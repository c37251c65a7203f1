"""The same code is never on two sides, and a few problems still give about the shares asked for."""

import json
import shutil
from collections import Counter, defaultdict
from random import Random

import pytest
from repairforge.files.corpus import Corpus
from repairforge.pipeline.build.splits import assign_splits

QUICK = ("--variants", 3, "--workers", 1, "--mix", "paper")


@pytest.mark.parametrize("seed", range(30))
def test_a_huge_problem_trains_and_the_others_fill_the_shares(seed):
    rng = Random(seed)
    sizes = {f"{seed}/{n}.c": rng.randrange(100, 200) for n in range(rng.randrange(20, 60))}
    sizes[f"{seed}/huge.c"] = sum(sizes.values())
    splits, filled = assign_splits(sizes, (90, 5, 5)), Counter()
    for problem, split in splits.items():
        filled[split] += sizes[problem] / sum(sizes.values())
    assert splits[f"{seed}/huge.c"] == "train"
    assert 0.03 < filled["validation"] < 0.07
    assert 0.03 < filled["test"] < 0.07


def test_a_split_with_no_share_gets_nothing():
    sizes = {f"{number}.c": 10 for number in range(30)}
    assert set(assign_splits(sizes, (0, 1, 1)).values()) == {"validation", "test"}


def function(number):
    rng = Random(number)
    lines = (f"  n = n {rng.choice('+-*^|&')} {rng.randrange(999)};\n" for _ in range(7))
    return f"int step{number}(int n) {{\n{''.join(lines)}  return n;\n}}\n"


def short(number):
    return f"int short{number}(int n) {{\n  return n + {number};\n}}\n"


def project(root, files):
    root.mkdir(parents=True)
    for name, text in files.items():
        (root / name).write_text(text)
    entries = [{"directory": ".", "file": one, "command": "cc"} for one in files if one[-1] == "c"]
    (root / "compile_commands.json").write_text(json.dumps(entries))
    return root


def sides(corpus, keys_of):
    found = defaultdict(set)
    for split in ("train", "validation", "test"):
        for row in Corpus(corpus).rows(split):
            for key in keys_of(row):
                found[key].add(split)
    return found


def test_three_files_give_shares_near_those_asked_for(cli, tmp_path):
    files = {f"{n}.c": "".join(function(20 * n + at) for at in range(20)) for n in range(3)}
    made = cli("corpus", project(tmp_path / "p", files), "--out", tmp_path / "out", *QUICK)
    programs = Counter(
        min(one) for one in sides(tmp_path / "out", lambda r: [r["program_id"]]).values()
    )
    assert programs == {"train": 54, "validation": 3, "test": 3}
    assert "splits are by function" in made.out


def test_short_functions_of_a_copied_file_stay_on_one_side(cli, tmp_path):
    for shift, name in enumerate("abc"):  # Each copy groups them in another way.
        project(
            tmp_path / name,
            {
                "copy.c": "".join(map(short, range(-shift, 9))).replace("t-", "t_"),
                "own.c": function(shift),
            },
        )
    sources = [tmp_path / name for name in "abc"]
    options = ("--split", "1/1/1", "--no-near-duplicates", *QUICK)
    assert cli("corpus", *sources, "--out", tmp_path / "out", *options).status == 0
    found = sides(
        tmp_path / "out", lambda row: [n for n in range(9) if short(n) in row["correct_code"]]
    )
    assert len(found) == 9
    assert all(len(splits) == 1 for splits in found.values())


def test_one_text_as_c_and_as_cpp_is_one_program(cli, tmp_path):
    (folder := tmp_path / "in").mkdir()
    for number in range(6):
        (folder / f"{number}.c").write_text(function(number))
        (folder / f"{number}.cpp").write_text(f"// In C++.\n{function(number)}")
    assert cli("corpus", folder, "--out", tmp_path / "out", "--split", "1/1/1", *QUICK).status == 0
    assert Corpus(tmp_path / "out").manifest.counts["programs"] == {"kept": 6, "duplicate": 6}


@pytest.mark.parametrize("packed", [False, True])
def test_a_folder_for_each_problem_is_a_problem(cli, tmp_path, packed):
    for number in range(24):
        folder = tmp_path / "in" / ("old", "new")[number % 2] / f"task{number // 4}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{number}.c").write_text(function(number))
    source = (
        shutil.make_archive(tmp_path / "all", "zip", tmp_path / "in") if packed else tmp_path / "in"
    )
    assert cli("corpus", source, "--out", tmp_path / "out", "--split", "4/1/1", *QUICK).status == 0
    found = sides(tmp_path / "out", lambda row: [row["problem"]])
    assert sorted(found) == [f"task{number}" for number in range(6)]
    assert Counter(map(tuple, found.values())) == {("train",): 4, ("validation",): 1, ("test",): 1}


@pytest.mark.parametrize("form", ["file", "header", "project", "database", "corpus"])
def test_exclude_compares_functions(cli, tmp_path, form):
    shared = "".join([*map(function, range(3)), *map(short, range(4))])
    ours = project(tmp_path / "ours", {"a.c": shared, "b.c": function(7) + short(8)})
    # The benchmark has another first function, and its long ones have been renamed.
    theirs = short(9) + shared.replace("int step", "int move")
    other = project(tmp_path / "other", {"x.c": theirs})
    (tmp_path / "x.h").write_text(theirs)
    if form == "corpus":
        assert (
            cli(
                "corpus", other, "--out", tmp_path / "corpus", "--no-near-duplicates", *QUICK
            ).status
            == 0
        )
    place = {"file": other / "x.c", "header": tmp_path / "x.h", "project": other}
    place |= {"database": other / "compile_commands.json", "corpus": tmp_path / "corpus"}
    made = cli("corpus", ours, "--exclude", place[form], "--out", tmp_path / "out", *QUICK)
    assert made.status == 0, made.err
    assert Corpus(tmp_path / "out").manifest.counts["functions"] == {"excluded": 7, "kept": 2}
