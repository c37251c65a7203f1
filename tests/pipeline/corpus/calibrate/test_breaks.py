"""Fitting a mix of breaks to a team's logs."""

import json
import re

import pytest
from repairforge.perturb.breaks.mix import break_modules, format_break_mix, load_break_mix
from repairforge.pipeline.corpus.calibrate.breaks import Yields
from repairforge.pipeline.corpus.calibrate.causes import LINK, cause_of
from repairforge.pipeline.corpus.likeness import RealError
from repairforge.pipeline.stages.run_tasks import SAMPLE_PROJECTS
from repairforge.schemas import RepairforgeError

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
    causes = {"a": "unused/unused-label", "b": "syntax/expected", "c": LINK, "d": "header/header"}
    yields = Yields(dict.fromkeys("abcde", 0.2), [*causes.items()] * 30)
    names = ["unused/unused-variable"] * 400 + ["syntax/expected"] * 100
    weights = yields.fit([RealError("c", name, str(at)) for at, name in enumerate(names)])
    assert 3 < weights["a"] / weights["b"] < 4.5
    assert min(weights.values()) > 0
    expected = yields.expected(weights)
    assert expected[LINK] / sum(expected.values()) >= 0.04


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
