"""Fitting a mix of breaks to a team's logs."""

import json
import re
from dataclasses import asdict

import pyarrow as pa
import pytest
from repairforge.files.corpus import Corpus
from repairforge.files.patch import make_patch
from repairforge.perturb.breaks.mix import break_modules, format_break_mix, load_break_mix
from repairforge.pipeline.build.shards import encode_shard
from repairforge.pipeline.corpus.calibrate.breaks import Yields
from repairforge.pipeline.corpus.calibrate.causes import LINK, cause_of
from repairforge.pipeline.corpus.likeness import RealError
from repairforge.pipeline.corpus.report import report_corpus
from repairforge.pipeline.stages.run_tasks import SAMPLE_PROJECTS
from repairforge.schemas import RepairforgeError
from repairforge.schemas.tasks import TASK_SCHEMA

START = "[c]\nlost_semicolon = 1\nunused_variable = 1\npointer_for_reference = 1\n"
UNUSED = "unused variable \u2018n\u2019 [-Werror=unused-variable]"
SEMICOLON = "expected \u2018;\u2019 before \u2018return\u2019"


@pytest.fixture(scope="module")
def tasks(tmp_path_factory, cli):
    folder = tmp_path_factory.mktemp("breaks")
    (folder / "start.toml").write_text(START)
    made = cli(
        *("tasks", SAMPLE_PROJECTS / "spool", "--mix", folder / "start.toml", "--count", 100),
        *("--workers", 1, "--out", folder / "tasks"),
    )
    assert made.status == 0, made.err
    return folder / "tasks"


@pytest.mark.parametrize(
    ("gcc", "clang", "cause"),
    [
        (
            UNUSED,
            "\x1b[1munused variable 'n' [-Werror,-Wunused-variable]\x1b[0m ",
            "unused/unused-variable",
        ),
        (
            "?struct job? has no member named ?size?",
            "no member named 'size' in 'struct job'",
            "member/no_member",
        ),
        (
            "assignment discards 'const' qualifier [-Werror=discarded-qualifiers]",
            "assigning discards [-Werror,-Wincompatible-pointer-types-discards-qualifiers]",
            "pointer/discarded-qualifiers",
        ),
        (
            'macro "LOG" requires 2 arguments, but only 1 given',
            "too few arguments provided to function-like macro invocation",
            "call/macro",
        ),
    ],
)
def test_gcc_and_clang_give_one_cause(gcc, clang, cause):
    assert cause_of(gcc, "c") == cause_of(clang, "c") == cause


def test_a_fit_follows_the_errors_and_keeps_every_module_and_link_errors():
    causes = {
        "unused_label": "unused/unused-label",
        "lost_semicolon": "syntax/expected",
        "lost_static": LINK,
        "invented_header": "header/header",
    }
    yields = Yields(dict.fromkeys([*causes, "lost_break"], 0.2), [*causes.items()] * 30)
    names = ["unused/unused-variable"] * 400 + ["syntax/expected"] * 100
    weights = yields.fit([RealError("c", name, str(at)) for at, name in enumerate(names)])
    assert 3 < weights["unused_label"] / weights["lost_semicolon"] < 4.5
    assert min(weights.values()) > 0
    expected = yields.expected(weights)
    assert expected[LINK] / sum(expected.values()) >= 0.04


def test_a_module_that_finds_nothing_yields_what_its_family_made_in_its_place():
    shares = {"unused_label": 0.25, "unused_variable": 0.25, "lost_semicolon": 0.5}
    made = [("unused_variable", "unused/unused-variable"), ("lost_semicolon", "syntax/expected")]
    expected = Yields(shares, made * 50).expected(shares)
    assert expected == pytest.approx({"unused/unused-variable": 0.5, "syntax/expected": 0.5})


@pytest.mark.parametrize("form", ["log", "jsonl"])
def test_the_command_fits_a_mix_that_tasks_takes(form, tasks, cli, tmp_path):
    messages = [UNUSED] * 90 + [SEMICOLON] * 10
    lines = (
        f"src/file{at}.c:3:5: error: {one}\nmake: *** [Makefile:2] Error 1"
        if form == "log"
        else json.dumps({"language": "c", "error_message": one})
        for at, one in enumerate(messages)
    )
    (errors := tmp_path / f"ci.{form}").write_text("\n".join(lines))
    result = cli("calibrate", errors, "--tasks", tasks, "--out", tmp_path / "team.toml")
    assert result.status == 0, result.err
    before, after = map(float, re.findall(r"(?:before|after) +([\d.]+)", result.out))
    assert after < before
    mix = load_break_mix(tmp_path / "team.toml")
    assert mix.name == "team"
    assert mix.c["unused_variable"] > 3 * mix.c["pointer_for_reference"] > 0


@pytest.fixture(scope="module")
def both(tasks, tmp_path_factory):
    """The invented tasks, with 30 replayed ones that edit a header too, and 10 real ones."""
    folder, corpus = tmp_path_factory.mktemp("both"), Corpus(tasks, "tasks")
    rows = list(corpus.rows())
    two_files = make_patch({"a.c": "a\nb\nc\n", "a.h": "a\n"}, {"a.c": "A\nB\nC\n", "a.h": "A\n"})
    one_line = make_patch({"a.c": "a\n"}, {"a.c": "A\n"})
    for at in range(40):
        origin, message, fix = (
            ("real", SEMICOLON, one_line) if at < 10 else ("replayed", UNUSED, two_files)
        )
        own = {
            "id": f"{at}",
            "origin": origin,
            "commit": f"{at}",
            "date": "2024-05-31",
            "kinds": [],
        }
        rows.append(
            rows[0] | own | {"error_path": "a.c", "error_message": message, "fix_patch": fix}
        )
    shard, content = encode_shard("train-c-00000", [pa.Table.from_pylist(rows, TASK_SCHEMA)])
    (folder / "data").mkdir()
    (folder / shard.path).write_bytes(content)
    manifest = corpus.manifest.to_json() | {"shards": [asdict(shard)]}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return folder


def test_a_report_sets_invented_tasks_beside_historys(tasks, both, cli, tmp_path):
    report = report_corpus(tasks, tmp_path / "a.html", against=[both])
    assert report.beside.sizes == {"invented": 100, "replayed": 30, "real": 10}
    whole = {
        (origin, value)
        for aspect in report.beside.aspects
        for value, shares in aspect.shares.items()
        for origin, share in shares.items()
        if share == 1 and origin != "invented"
    }
    assert whole == {
        *(("replayed", one) for one in ("unused", "4 to 10 lines", "2 files", "a header")),
        *(("real", one) for one in ("syntax", "1 line", "the error's file", "sources only")),
    }
    assert "Size of the fix" in (tmp_path / "a.html").read_text()
    # In a set with both, history's tasks are not compared with themselves.
    mixed = report_corpus(both, tmp_path / "b.html", against=[both])
    assert (mixed.beside, mixed.likeness) == (report.beside, report.likeness)
    printed = cli("report", tasks, "--against", both, "--out", tmp_path / "c.html").out
    assert re.search(r"\n  2 files +[\d.]+% +100.0% +0.0%\n", printed)


def test_a_mix_is_fitted_to_historys_tasks(tasks, both, cli, tmp_path):
    result = cli("calibrate", both, "--tasks", both, "--out", tmp_path / "team.toml")
    assert result.status == 0, result.err
    assert "fitted to 32 errors" in result.out
    mix = load_break_mix(tmp_path / "team.toml").c
    assert mix["unused_variable"] > mix["lost_semicolon"] > mix["pointer_for_reference"]
    refused = cli("calibrate", tasks, "--tasks", tasks, "--out", tmp_path / "other.toml")
    assert "only invented tasks" in refused.err


def test_too_few_errors_are_refused(tasks, cli, tmp_path):
    (tmp_path / "ci.log").write_text(f"a.c:3:5: error: {UNUSED}\n")
    result = cli("calibrate", tmp_path / "ci.log", "--tasks", tasks, "--out", tmp_path / "m.toml")
    assert result.status
    assert "c: 1 errors, 100 tasks" in result.err
    assert not (tmp_path / "m.toml").exists()


def test_the_default_mix_has_every_module_and_survives_a_file(tmp_path):
    mix = load_break_mix()
    for language in ("c", "cpp"):
        own = {name for name, module in break_modules().items() if language in module.languages}
        assert mix.shares(language).keys() == own
    (tmp_path / "copy.toml").write_text(format_break_mix(mix))
    assert load_break_mix(tmp_path / "copy.toml") == mix


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[c]\nlost_semicolons = 1", "Did you mean lost_semicolon"),
        ("[c]\ninitialiser_order = 1", "not a kind of break"),
        ("[c]\nlost_semicolon = 0", "above 0"),
        ("[c]\nlost_semicolon = -1", "lost_semicolon"),
        ("several = 20\n" + START, "from 0 to 1"),
        ("c = 3", "table of weights"),
        ("[C]\nlost_semicolon = 1", "has `C`"),
        ("[weights]\nkeyword = 1", "a mix for `corpus`"),
        ("format_version = 2", "Upgrade"),
        ('format_version = "1"', "Write 1, unquoted"),
        ("[c", "not TOML"),
    ],
)
def test_a_wrong_mix_is_refused_with_its_cause(text, message, tmp_path):
    (tmp_path / "mix.toml").write_text(text)
    with pytest.raises(RepairforgeError, match=message):
        load_break_mix(tmp_path / "mix.toml")
