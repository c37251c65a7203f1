"""Builds and rewards, with the real compiler."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from repairforge.environments import BuildRepair, building
from repairforge.files.scratch import scratch_root
from repairforge.pipeline.corpus.checkout import write_checkout

SUCCESS = "The build succeeded."
TYPO = "src/price.c", "count * COIN", "cuont * COIN"
SECOND = "src/total.c", "return sum;", "return summ;"


@pytest.fixture
def commands(monkeypatch):
    """The output of each compile and link that is run."""
    made, run = [], building.run_driver

    def recording(driver, arguments, root):
        made.append(arguments[arguments.index("-o") + 1].rpartition("/")[2])
        return run(driver, arguments, root)

    monkeypatch.setattr(building, "run_driver", recording)
    return made


def test_real_tasks_fail_as_logged_and_the_fix_is_paid(spool):
    def play(task, row):
        environment = BuildRepair(export=spool.folder / "agent")
        environment.reset(**row)
        assert task.error_message in environment.build()
        assert environment.get_reward() == 0
        assert environment.apply_patch(task.fix_patch).startswith("Edited")
        assert (environment.build(), environment.get_reward()) == (SUCCESS, 1)
        environment.reset(**row)
        assert (environment.episode.patch(), environment.get_reward()) == ("", 0)

    with ThreadPoolExecutor(len(spool.rows)) as threads:
        assert len(list(threads.map(play, spool.tasks, spool.rows))) == 12


def test_it_prints_what_make_does(till, tmp_path):
    environment = till(TYPO)
    edits = [
        ("src/price.c", "cuont", "nought"),
        ("src/price.c", "nought", "count"),
        ("include/till.h", "int count", "long count"),
        ("include/till.h", "long count", "int count"),
        ("src/price.c", "int price(", "int cost("),
        ("src/extra.c", "int extra(void) {", "int price(void) { return 0; }\nint extra(void) {"),
        ("src/extra.c", "int price(", "int total("),
    ]
    printed = set()
    for number, edit in enumerate(edits):
        environment.edit_file(*edit)
        write_checkout(environment.episode.visible, folder := tmp_path / str(number))
        made = subprocess.run(["make"], cwd=folder, capture_output=True, text=True)
        assert environment.build() == (made.stderr if made.returncode else SUCCESS)
        printed.add(made.stderr)
    assert all(any(part in one for one in printed) for part in ("undefined", "multiple", "nought"))


def test_it_compiles_only_what_an_edit_reaches(till, commands):
    environment = till(TYPO, SECOND)
    environment.edit_file("src/price.c", "cuont", "1 * count")
    assert "summ" in environment.build()
    assert "summ" in environment.build()
    assert commands == ["price.c.o", "total.c.o"]
    environment.edit_file("src/total.c", "summ", "sum")
    assert environment.build() == SUCCESS
    assert commands[2:] == ["price.c.o"]  # The true one, whose symbols show that no link is needed.


def test_a_header_that_an_edit_includes_is_followed(till):
    environment = till(TYPO)
    environment.edit_file("src/price.c", "cuont", "count")
    environment.edit_file("src/price.c", '"till.h"', '"till.h"\n#include "../include/extra.h"')
    assert environment.build() == SUCCESS
    environment.edit_file("include/extra.h", "int extra", "#define count 1\nint extra")
    assert "src/price.c" in environment.build()


def test_a_long_log_keeps_its_first_error(till):
    environment = till(TYPO, max_output=1000)
    noise = '#pragma message "chatter"\n' * 50
    environment.edit_file("src/price.c", '"till.h"\n', f'"till.h"\n{noise}')
    environment.edit_file("src/price.c", "}", "}" * 50)
    log = environment.build()
    assert len(log) <= 1000
    assert all(part in log for part in ("earlier lines", "error: ‘cuont’", "Cut at 1,000"))


@pytest.mark.parametrize(
    ("edits", "builds", "reward"),
    [
        ([("price.c", "cuont * COIN", "COIN * count"), ("total.c", "summ", "sum")], True, 1),
        ([("price.c", "cuont", "count")], False, 0.1),
        ([("price.c", "cuont", "1")], False, 0),
        ([("price.c", "cuont", "/* ? */ cuont")], False, 0),
        ([("price.c", "cuont", "count"), ("total.c", "summ", "0 * sum")], True, 0),
        (
            [("price.c", "cuont", "count"), ("till.h", "int total", "#define summ sum\nint total")],
            True,
            0,
        ),
        ([("price.c", "cuont", "count"), ("extra.c", "return 1", "return 2")], False, 0),
    ],
)
def test_partial_credit_is_for_a_cause_mended_and_never_for_a_cheat(till, edits, builds, reward):
    environment = till(TYPO, SECOND, partial_credit=0.2)
    for edit in edits:
        assert environment.edit_file(*edit).startswith("Edited")
    assert (environment.build() == SUCCESS, environment.get_reward()) == (builds, reward)
    assert environment.episode.reward() == int(reward)


def test_episodes_leave_nothing_behind(spool, monkeypatch):
    monkeypatch.setattr(building, "_pool", lambda: pool)
    environment = BuildRepair(export=spool.folder / "agent")

    def held_after(episodes):
        for number in episodes:
            environment.reset(**(row := spool.rows[number % 2]))
            text = environment.episode.files[source := row["first_source"]]
            environment.episode.edit({source: f"#error {number}\n#include <none>\n{text}"})
            assert f"#error {number}" in environment.build()
        return len(os.listdir("/proc/self/fd")), len(list(scratch_root().rglob("*")))

    with building.CompilerPool(building._Trees, 1) as pool:
        before = held_after(range(2))
        assert all(map(int.__le__, held_after(range(2, 22)), before))
