"""A small share of `benchmarks.patches.rewards`, on tasks from the real modules."""

import importlib
from pathlib import Path

from repairforge.pipeline.stages.run_tasks import SAMPLE_PROJECTS


def test_every_right_answer_is_paid_and_no_cheat(cli, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[3])
    rewards = importlib.import_module("benchmarks.patches.rewards")
    made = cli("tasks", SAMPLE_PROJECTS / "spool", "--out", tmp_path, "--count", 16, "--workers", 1)
    assert made.status == 0, made.err
    cases = rewards.sample_cases([tmp_path], 16)
    trials = list(rewards.trials(cases, {**rewards.RIGHT, **rewards.CHEATS}, ["equivalent"]))
    misjudged = [
        (one.case.task.kinds, one.name, one.verdict.reason)
        for one in trials
        if one.verdict.equivalent != (one.name in rewards.RIGHT)
    ]
    assert misjudged == []
    assert len({one.name for one in trials} & rewards.CHEATS.keys()) >= 15
