"""`evaluate` plays tasks against a scripted server on loopback."""

import itertools
import json
import math
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from repairforge.environments.episode import Episode
from repairforge.judge.verdicts import Verdict
from repairforge.project.stored_tasks import StoredTasks
from repairforge.repair.scoring.task_problems import TaskLabels
from repairforge.repair.scoring.tasks import Attempt, TaskFigures
from repairforge.schemas import RepairforgeError

ONE = ("--limit", 1)
LOOK = [("list_files", {})]


def mend(task, _):
    return [("apply_patch", {"patch": task.fix_patch})]


def results_in(transcript):
    return [one["content"] for one in transcript["messages"] if one["role"] == "tool"]


def require_well_formed(messages):
    """What strict providers ask of a chat."""
    calls = [call for one in messages for call in one.get("tool_calls", ())]
    ids = [call["id"] for call in calls]
    assert len(set(ids)) == len(ids)
    assert ids == [one["tool_call_id"] for one in messages if one["role"] == "tool"]
    for call in calls:
        assert re.fullmatch(r"[\w-]{1,64}", call["function"]["name"])
        assert isinstance(json.loads(call["function"]["arguments"]), dict)
    assert all(one["content"] or one["tool_calls"] for one in messages)
    json.dumps(messages, ensure_ascii=False, allow_nan=False).encode()


def test_an_agent_reads_mends_and_builds(agent, cli, played_set, tasks, tmp_path):
    server = agent(
        lambda task, _: [("read_file", {"path": task.first_source}), ("build", {})],
        lambda task, _: [*mend(task, _), ("build", {})],
        "Done.",
    )
    out = tmp_path / "transcripts.jsonl"
    result = cli("evaluate", played_set, *server.flags, "--transcripts", out, "--workers", 1)
    assert re.search(rf"all +{len(tasks)} +100.0% \S+ +0.0% \S+ +0.0% \S+ +330\n", result.out)
    assert all(word in result.out for word in ("synthetic", "unsolved", "pass@1 100.0%"))
    for task, line in zip(tasks, out.read_text().splitlines(), strict=True):
        transcript = json.loads(line)
        read, before, _, after = results_in(transcript)
        assert (transcript["id"], transcript["equivalent"]) == (task.id, True)
        assert read.startswith("1: ")
        assert task.error_message in before
        assert after == "The build succeeded."
    for asked in server.asked:
        require_well_formed(asked.body["messages"])
        assert len(asked.body["tools"]) == 6
        assert not any("return" in one["function"] for one in asked.body["tools"])


def test_right_wrong_and_unsolved_over_samples(agent, play, cli, played_set, tmp_path):
    def by_seed(task, body):
        first_line = f"--- a/{task.first_source}\n+++ b/{task.first_source}\n@@ -0,0 +1 @@\n"
        spoil = ("apply_patch", {"patch": first_line + "+int added_by_the_model = 1;\n"})
        return [mend(task, body), [*mend(task, body), spoil], LOOK, LOOK][body["seed"]]

    answers = tmp_path / "answers.jsonl"
    played = play(server := agent(by_seed, "Done."), *ONE, "--samples", 4, "--answers", answers)
    figures = played.figures
    assert [figures[name]["rate"] for name in ("right", "wrong", "unsolved")] == [0.25, 0.25, 0.5]
    assert [figures[f"pass@{k}"]["rate"] for k in (1, 2, 4)] == [0.25, 0.5, 1]
    assert (figures["prompt_tokens"], figures["completion_tokens"]) == (800, 80)
    assert figures["by_origin"]["synthetic"]["mean"]["turns"] == 2
    assert {one.body["temperature"] for one in server.asked} == {1}
    again = cli("evaluate", played_set, *ONE, "--predictions", answers, "--workers", 1)
    assert "pass@1 25.0%" in again.out
    assert "pass@4 100.0%" in again.out


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.booleans(), min_size=1, max_size=7), st.integers(1, 7))
def test_pass_at_k_is_the_mean_over_all_draws(outcomes, k):
    task = TaskLabels.of({"id": "a"})
    verdicts = [Verdict(equivalent=one) for one in (*outcomes, None)]
    rate = TaskFigures(Attempt(task, 0, "", one) for one in verdicts).pass_at(k)
    draws = list(map(any, itertools.combinations(outcomes, k)))
    assert math.isclose(rate.value, sum(draws) / len(draws)) if draws else not rate.total


def test_every_kind_of_bad_call_is_answered_and_the_episode_goes_on(agent, play):
    def call(name, arguments, **more):
        return {"function": {"name": name, "arguments": arguments}, **more}

    bad = [
        (call("read_file", '{"path": "a'), "not a JSON object"),
        (call("read_file", "[1]", id="same"), "not a JSON object"),
        (call("read_file", '{"path": NaN}', id="same"), "not a JSON object"),
        (call("read_file", '{"path": "\\ud800"}', id=""), "not a JSON object"),
        (call("read_file", "[" * 100_000, id=7), "not a JSON object"),
        (call("functions.bash<|end|>", {"command": "make"}), "no tool 'functions.bash<|end|>'"),
        (call("get_reward", {}), "no tool"),
        (call("_started", {}), "no tool"),
        (call(None, None), "no tool ''"),
        ({"type": "custom"}, "no tool"),
        ("build", "not a JSON object"),
        (call("read_file", {}), "needs the argument 'path'"),
        (call("read_file", {"path": None}), "needs the argument 'path'"),
        (call("build", {"self": 1}), "no argument 'self'"),
        (call("read_file", {"path": ["a"]}), "must be a string"),
        (call("read_file", {"path": "Makefile", "start_line": "top"}), "must be a line number"),
        (call("read_file", {"path": "../outside.c"}), "outside the project"),
    ]
    odd = [
        call("list_files", ""),
        call("list_files", "null", id="same"),
        call("read_file", {"path": "Makefile", "start_line": "2", "end_line": None}),
        call("read_file", json.dumps(json.dumps({"path": "Makefile"}))),
    ]
    server = agent(
        {"tool_calls": [one for one, _ in bad]},
        {"tool_calls": odd, "content": "\ud800"},
        {"function_call": {"name": "list_files", "arguments": "{}"}},
        'Let me see.\n<tool_call>\n{"name": "list_files", "arguments": {}}\n</tool_call>',
        LOOK * 33,
        mend,
        "",
    )
    [transcript] = play(server, *ONE).transcripts
    results = results_in(transcript)
    for (_, message), result in zip(bad, results, strict=False):
        assert result.startswith("Error: ")
        assert message in result
    assert [one for one in results[len(bad) :] if one.startswith("Error")] == [
        "Error: Only the first 32 calls of a turn are run."
    ]
    assert (transcript["tool_calls"], transcript["bad_calls"]) == (len(bad) + 40, len(bad) + 1)
    assert (transcript["ending"], transcript["equivalent"]) == ("finished", True)
    require_well_formed(server.asked[-1].body["messages"])


@pytest.mark.parametrize("is_refused", [False, True])
def test_reasoning_goes_back_unless_it_is_refused(agent, play, is_refused):
    signature = {"google": {"thought_signature": "c2ln"}}
    call = {"id": "a", "function": {"name": "list_files"}, "extra_content": signature}
    thought = {"reasoning_content": "Hm.", "reasoning_details": [{"signature": "c2ln"}]}

    def second(_, body):
        has_it = "reasoning_content" in body["messages"][1]
        return (400, "'reasoning_content' is unsupported") if is_refused and has_it else "Done."

    server = agent({"tool_calls": [call], "annotations": [], **thought}, second)
    assert play(server, *ONE).figures["endings"] == {"finished": 1}
    sent = server.asked[-1].body["messages"][1]
    assert sent.keys() - {"role", "content", "tool_calls"} == set(list(thought)[is_refused:])
    assert sent["tool_calls"][0]["extra_content"] == signature


CUT = {"content": "", "finish_reason": "length"}


@pytest.mark.parametrize(
    ("later", "ending", "turns"),
    [
        (LOOK, "out_of_turns", 5),
        (CUT, "cut_off", 4),
        ((400, '{"error": {"code": "tool_use_failed"}}'), "unparsed_call", 4),
        ((500, '{"error": "error parsing tool call: raw=\'{\'"}'), "unparsed_call", 4),
        ((400, "the request exceeds the available context size"), "context_full", 1),
        ((400, "maximum context length is 9 (2 in the completion)"), "context_full", 1),
        ((413, ""), "context_full", 1),
    ],
)  # fmt: skip
def test_at_a_limit_the_files_are_judged_as_they_stand(agent, play, later, ending, turns):
    [transcript] = play(server := agent(mend, later), *ONE, "--max-turns", 5).transcripts
    assert (transcript["ending"], transcript["turns"]) == (ending, turns)
    assert transcript["equivalent"]
    require_well_formed(server.asked[-1].body["messages"])


def test_a_reply_may_use_what_is_left_of_the_context(agent, play):
    full = 400, "maximum context length is 4096 (3000 in the messages, 2048 in the completion)"
    server = agent(lambda task, body: full if "max_tokens" in body else mend(task, body), "Done.")
    assert play(server, *ONE).figures["right"]["hits"] == 1


def test_a_call_that_was_cut_off_is_not_run(agent, play):
    def cut(task, _):
        function = {"name": "apply_patch", "arguments": {"patch": task.fix_patch}}
        return CUT | {"tool_calls": [{"function": function}]}

    [transcript] = play(agent(cut, "Done."), *ONE).transcripts
    assert "cut off" in results_in(transcript)[0]
    assert transcript["answer"] == ""


def test_a_patch_in_the_text_is_judged_only_if_no_tool_has_edited(agent, play):
    def patch(task, _):
        return f"This mends it:\n```diff\n{task.fix_patch}```"

    for turns, ending in (([patch], "answered_in_text"), ([mend, patch], "finished")):
        figures = play(agent(*turns), *ONE).figures
        assert (figures["right"]["hits"], figures["endings"]) == (1, {ending: 1})
    played = play(agent("I cannot tell."), *ONE)
    assert played.figures["unsolved"]["hits"] == 1
    assert "called no tool" in played.err


@pytest.mark.parametrize(
    "refusal",
    [
        (400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser'),
        (400, "gemma does not support tools"),
        (404, "No endpoints found that support tool use."),
        (422, 'Unknown field "tools" in {"max_tokens": 2048}'),
        (500, "tools param requires --jinja flag"),
    ],
)
def test_a_server_that_refuses_tools_gets_one_prompt(agent, play, tasks, refusal):
    server = agent(lambda task, body: refusal if "tools" in body else task.fix_patch)
    played = play(server)
    assert played.figures["right"]["hits"] == len(tasks)
    assert played.err.count("takes no tools") == 1
    assert all("unified diff" in one["messages"][0]["content"] for one in played.transcripts)


def test_an_agent_export_is_played_with_its_own_prompt(agent, play, cli, played_set, tmp_path):
    export = tmp_path / "export"
    assert cli("export", played_set, "--format", "agent", "--out", export).status == 0
    expected = play(server := agent(mend, "Done.")).transcripts
    (export / "some.jsonl").write_bytes((export / "test.jsonl").read_bytes())
    assert play(server, source=export).transcripts == expected
    (export / ".repairforge-export").unlink()
    assert play(server, source=(file := export / "some.jsonl")).transcripts == expected
    assert "needs tools" in play(server, "--no-tools", source=file).err
    assert "export needs them" in play(agent((400, "no tools here")), source=file).err


@pytest.mark.parametrize("status", [429, 503])
def test_a_passing_fault_is_asked_again(agent, play, status):
    faults = [(status, "Too many tokens per minute for tools")] * 2
    server = agent(mend, lambda *_: faults.pop() if faults else "Done.")
    assert play(server, *ONE).figures["endings"] == {"finished": 1}


def test_an_outage_is_no_verdict_and_only_its_episodes_are_resumed(agent, play, tasks, monkeypatch):
    down = {tasks[0].id}
    server = agent(mend, lambda task, _: (503, "down") if task.id in down else "Done.")
    played = play(server)
    assert (played.figures["not_scored"], played.figures["right"]["rate"]) == (1, 1)
    assert (played.transcripts[0]["ending"], played.transcripts[0]["equivalent"]) == ("fault", None)
    assert "Run this again" in played.err
    down.clear()
    server.asked.clear()
    edits, edit = [], Episode.edit
    monkeypatch.setattr(Episode, "edit", lambda *given: edits.append(edit(*given)))
    figures = play(server).figures
    assert (len(server.asked), len(edits)) == (1, 1)
    assert (figures["right"]["hits"], figures["prompt_tokens"]) == (len(tasks), 200 * len(tasks))
    play(server)
    assert len(server.asked) == 1 + 2 * len(tasks)  # A finished run leaves nothing to reuse.


def test_a_run_that_was_stopped_resumes_in_mid_episode(agent, play):
    refusals = [(400, "Your credit balance is too low")]
    server = agent(LOOK, mend, lambda *_: refusals.pop() if refusals else "Done.")
    assert play(server, *ONE).status == 1
    assert play(server, *ONE).figures["right"]["hits"] == 1
    assert len(server.asked) == 4


def test_with_no_verdict_at_all_the_run_fails(agent, play, monkeypatch):
    def fail(_):
        raise RepairforgeError("the true project does not build")

    monkeypatch.setattr(Episode, "build", fail)
    for turn, cause in (((400, "prompt is too long"), "too long"), ([("build", {})], "true proj")):
        played = play(agent(turn), *ONE)
        assert (played.status, played.figures, played.transcripts) == (1, None, [])
        assert re.search(f"No episode could be scored.*{cause}", played.err)


def test_tasks_are_chosen_by_origin_and_date(agent, play, tasks, monkeypatch):
    dated = [
        tasks[0],
        replace(tasks[0], id="old", origin="real", date="2024-05-31"),
        replace(tasks[0], id="new", origin="replayed", date="2024-06-01"),
    ]
    server = agent("No.")
    monkeypatch.setattr(StoredTasks, "tasks", lambda *_: iter(dated))
    played = play(server, "--after", "2024-05-31")
    assert [one["id"] for one in played.transcripts] == ["new"]
    assert "leaves out 1 tasks" in played.err
    origins = play(server, "--origin", "real", "--origin", "synthetic").figures["by_origin"]
    assert origins.keys() == {"real", "synthetic"}
    assert (
        "matches --origin and --after"
        in play(server, "--origin", "real", "--after", "2025-01-01").err
    )


def test_options_that_cannot_hold_are_refused_before_any_request(
    agent, play, small_corpus, tmp_path
):
    server = agent("No.")
    assert "is for tasks" in play(server, source=small_corpus).err
    assert "name one file" in play(server, "--verdicts", tmp_path / "transcripts.jsonl").err
    assert "no-such-cc" in play(server, "--cc", "no-such-cc").err
    (tmp_path / "transcripts.jsonl").write_text("{}")
    assert "not as this command wrote it" in play(server).err
    assert not server.asked
