"""Which replies a run reuses, and how each provider's replies are read."""

import json
import os
from contextlib import suppress

import pytest
from repairforge.llm.client import Client, Endpoint, UnansweredError
from repairforge.schemas import RepairforgeError


def client_of(server, folder=None, run=("one",), **settings):
    endpoint = Endpoint(url=server.url, model="tiny", first_pause=0, cache=folder, **settings)
    return Client(endpoint, run=run)


def ask(client, text="?"):
    return client.ask([{"role": "user", "content": text}])


def interrupt(server, folder):
    with suppress(KeyboardInterrupt), client_of(server, folder) as client:
        ask(client)
        raise KeyboardInterrupt


def completion(content, finish_reason="stop", **more):
    choice = {"message": {"content": content, **more}, "finish_reason": finish_reason}
    return 200, json.dumps({"choices": [choice]})


def error(status, code, message):
    return status, json.dumps({"error": {"code": code, "message": message}})


def test_a_finished_run_leaves_nothing_to_reuse(serve_chat, tmp_path, caplog):
    server = serve_chat("old", "retrained")
    for expected in ("old", "retrained"):
        with client_of(server, tmp_path) as client:
            assert [ask(client).text, ask(client).text] == [expected] * 2
        assert not list(tmp_path.iterdir())
    assert not caplog.text


def test_an_unfinished_run_resumes_once_and_says_so(serve_chat, tmp_path, caplog):
    interrupt(server := serve_chat("old", "new"), tmp_path)
    for expected in ("old", "new"):
        with client_of(server, tmp_path) as client:
            assert ask(client).text == expected
    assert caplog.text.count("Resuming an unfinished run: reusing its 1 saved") == 1


@pytest.mark.parametrize("other", [{"run": ["two"]}, {"seed": 1}])
def test_another_run_neither_takes_nor_removes_those_replies(serve_chat, tmp_path, other):
    interrupt(server := serve_chat("old", "new"), tmp_path)
    with client_of(server, tmp_path, **other) as client:
        assert ask(client).text == "new"
    with client_of(server, tmp_path) as client:
        assert ask(client).text == "old"


def test_a_run_that_is_still_going_is_not_resumed(serve_chat, tmp_path):
    server = serve_chat("first", "second")
    with client_of(server, tmp_path) as first:
        ask(first)
        with client_of(server, tmp_path) as second:
            assert ask(second).text == "second"
        assert (ask(first).text, ask(first, "more").text) == ("first", "second")


@pytest.mark.parametrize(("status", "reused"), [(400, [1, 2, 3]), (503, [1, 1, 2])])
def test_a_question_that_always_fails_does_not_keep_old_replies(
    serve_chat, tmp_path, status, reused
):
    answered = []

    def answer(handler):
        if handler.body["messages"][0]["content"] == "bad":
            return handler.answer(status)
        answered.append(1)
        return handler.say(str(len(answered)))

    server = serve_chat(answer)
    for expected in reused:
        with client_of(server, tmp_path) as client:
            assert ask(client).text == str(expected)
            with pytest.raises(UnansweredError):
                ask(client, "bad")


@pytest.mark.parametrize("spoil", [lambda f: os.utime(f, (0, 0)), lambda f: f.write_text("{" * 99)])
def test_old_or_damaged_replies_are_dropped(serve_chat, tmp_path, spoil):
    interrupt(server := serve_chat("old", "new"), tmp_path)
    (tmp_path / "notes.txt").touch()
    for file in tmp_path.iterdir():
        spoil(file)
    with client_of(server, tmp_path) as client:
        assert ask(client).text == "new"
    assert [file.name for file in tmp_path.iterdir()] == ["notes.txt"]


@pytest.mark.parametrize("status", [400, 200])
def test_a_deprecated_temperature_is_left_out(serve_chat, status):
    server = serve_chat(error(status, 400, "`temperature` is deprecated for this model."), "yes")
    with client_of(server) as client:
        assert ask(client).text == "yes"
    assert ["temperature" in one.body for one in server.asked] == [True, False]


def test_a_list_of_parts_is_read_without_its_reasoning(serve_chat):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "hmm"}]}
    parts = [thinking, {"type": "text", "text": "int "}, {"type": "text", "text": "x;"}]
    with client_of(serve_chat(completion(parts))) as client:
        assert ask(client)[:2] == ("int x;", False)


def test_flagged_inputs_cost_only_themselves(serve_chat):
    flagged = error(403, 403, 'Your input was flagged for "harassment"')
    with client_of(serve_chat(*[flagged] * 12, "yes")) as client:
        for _ in range(12):
            with pytest.raises(UnansweredError, match="flagged"):
                ask(client)
        assert ask(client).text == "yes"


@pytest.mark.parametrize("fault", [error(200, 502, "upstream"), completion("int ma", "error")])
def test_a_provider_that_fails_inside_a_200_is_asked_again(serve_chat, fault):
    with client_of(serve_chat(fault, "whole")) as client:
        assert ask(client).text == "whole"


def test_an_error_inside_a_200_is_named(serve_chat):
    server = serve_chat(error(200, 402, "Insufficient credits"))
    with pytest.raises(RepairforgeError, match="Insufficient credits"), client_of(server) as client:
        ask(client)


@pytest.mark.parametrize(
    ("reply", "is_reasoning"),
    [
        (completion(None, "length", reasoning_content="Let me see"), True),
        (completion("<think>Let me see", "length"), True),
        (completion([{"type": "thinking", "thinking": []}], "model_length"), True),
        (completion("<think>So.</think>int ma", "length"), False),
    ],
)
def test_a_reply_says_where_it_was_cut_off(serve_chat, reply, is_reasoning):
    with client_of(serve_chat(reply)) as client:
        why = ask(client).why_incomplete
    assert "--max-tokens" in why
    assert ("reasoning" in why) == is_reasoning
