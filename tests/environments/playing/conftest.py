import json
from types import SimpleNamespace

import pytest
from repairforge.pipeline.stages.run_tasks import SAMPLE_PROJECTS
from repairforge.project.stored_tasks import StoredTasks


@pytest.fixture(scope="session")
def played_set(tmp_path_factory, cli):
    out = tmp_path_factory.mktemp("playing") / "tasks"
    options = ("--count", 6, "--split", "1/0/1", "--workers", 1)
    result = cli("tasks", SAMPLE_PROJECTS / "spool", "--out", out, *options)
    assert result.status == 0, result.err
    return out


@pytest.fixture(scope="session")
def tasks(played_set):
    return list(StoredTasks(played_set).tasks("test"))


@pytest.fixture
def agent(serve_chat, played_set):
    """A server whose `turns` are those of every episode; the last is repeated.

    A turn is a reply's text, a list of (tool, arguments), a whole message, an HTTP error as
    (status, text), or a function of the task and the request that gives one of those.
    """
    every = list(StoredTasks(played_set).tasks())

    def start(*turns):
        def answer(handler):
            messages = handler.body["messages"]
            prompt = messages[0]["content"]
            [task] = [one for one in every if one.build_log.rstrip("\n") in prompt]
            turn = turns[min(sum(one["role"] == "assistant" for one in messages), len(turns) - 1)]
            turn = turn(task, handler.body) if callable(turn) else turn
            if isinstance(turn, tuple):
                return handler.answer(*turn)
            return handler.answer(200, json.dumps(_completion(turn, len(messages))))

        return serve_chat(answer)

    return start


def _completion(turn, number):
    if isinstance(turn, list):
        functions = ({"name": name, "arguments": json.dumps(given)} for name, given in turn)
        calls = [{"id": f"c{number}-{at}", "function": one} for at, one in enumerate(functions)]
        turn = {"content": None, "tool_calls": calls}
    message = {"content": turn} if isinstance(turn, str) else dict(turn)
    choice = {"finish_reason": message.pop("finish_reason", "stop"), "message": message}
    return {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}


@pytest.fixture
def play(cli, played_set, tmp_path, monkeypatch):
    """Runs `evaluate`, and reads its figures and transcripts."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr("time.sleep", lambda _: None)

    def run(server, *options, source=played_set, out="transcripts.jsonl"):
        asking = ("--endpoint", server.url, "--llm", "tiny", "--workers", 1, "--json")
        result = cli("evaluate", source, *asking, "--transcripts", tmp_path / out, *options)
        lines = (tmp_path / out).read_text().splitlines() if (tmp_path / out).exists() else []
        return SimpleNamespace(
            status=result.status,
            err=result.err,
            figures=json.loads(result.out or "null"),
            transcripts=list(map(json.loads, lines)),
            file=tmp_path / out,
        )

    return run
