"""Reads what `evaluate` wrote about a model's episodes: its pass rates, and its paid chats."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ....files import Place, json_lines
from ....llm.client import Message
from ....schemas import RepairforgeError

FORMAT_VERSION = 1
# The ending of an episode whose model edited nothing, and gave a patch in its last reply.
ANSWERED_IN_TEXT = "answered_in_text"
_LONGEST_ROW = 1 << 26


def outcomes_in(files: Sequence[Place]) -> dict[str, list[bool]] | None:
    """Whether each attempt at each task was right, by transcripts or verdicts, if any are given."""
    if not files:
        return None
    outcomes = defaultdict(list)
    for _, row in _judged(files):
        outcomes[row["id"]].append(row["equivalent"])
    if all(len(own) < 2 for own in outcomes.values()):
        raise RepairforgeError(
            f"{files[0]} has no task with two verdicts, so it cannot show which are sometimes "
            "solved. Run `evaluate` with --samples 8."
        )
    return dict(outcomes)


def paid_chats(files: Iterable[Place]) -> dict[str, list[dict[str, Any]]]:
    """The distinct right episodes of each task that has a verdict, as `messages` and `tools`."""
    chats: dict[str, dict[str, dict[str, Any]]] = {}
    for place, row in _judged(files):
        own = chats.setdefault(row["id"], {})
        try:
            messages = _to_learn_from(row)
            tools = list(map(dict, row["tools"]))
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError):
            raise RepairforgeError(
                f"{place} is not a transcript. Give a file that `evaluate --transcripts` wrote."
            ) from None
        if row["equivalent"] and messages:
            own.setdefault(json.dumps(messages), {"messages": messages, "tools": tools})
    return {name: list(own.values()) for name, own in chats.items()}


def _judged(files: Iterable[Place]) -> Iterator[tuple[str, dict[str, Any]]]:
    """The rows that have a verdict."""
    for file in dict.fromkeys(files):
        for place, row in json_lines.read_objects(file, _LONGEST_ROW):
            if (version := row.get("format_version", FORMAT_VERSION)) != FORMAT_VERSION:
                raise RepairforgeError(
                    f"{place} has format_version {version!r:.20}, and this release reads the "
                    f"number {FORMAT_VERSION}."
                )
            is_verdict = row.get("equivalent", "") in (True, False, None)
            if not is_verdict or not isinstance(row.get("id"), str):
                raise RepairforgeError(
                    f"{place} needs an `id` as text, and `equivalent` as true, false or null. "
                    "Give a file that `evaluate` wrote."
                )
            if row["equivalent"] is not None:
                yield place, row | {"equivalent": bool(row["equivalent"])}


def _to_learn_from(transcript: Mapping[str, Any]) -> list[Message]:
    """Its messages as chat templates take them, up to the model's last.

    Malformed calls and lost turns changed no file, so the chat holds without them.
    """
    given, malformed = transcript["messages"], set(transcript.get("malformed") or ())
    lost_calls = {given[at].get("tool_call_id") for at in malformed}
    lost_turns = {at - 1 for at in malformed if given[at]["role"] == "user"}
    messages = []
    for at, message in enumerate(given):
        calls = message.get("tool_calls") or ()
        kept = [call["function"] for call in calls if call["id"] not in lost_calls]
        if at not in malformed and at not in lost_turns and (kept or not calls):
            messages.append(_plain(message, kept))
    if transcript["ending"] == ANSWERED_IN_TEXT:  # In training, only a tool changes a file.
        patching = {"name": "apply_patch", "arguments": {"patch": transcript["answer"]}}
        messages[-1] = _plain({"role": "assistant"}, [patching])
    while messages and messages[-1]["role"] != "assistant":
        messages.pop()
    return messages


def _plain(message: Message, functions: Sequence[Mapping[str, Any]]) -> Message:
    """With no ids or signatures, and with each call's arguments as an object."""
    if message["role"] not in ("system", "developer", "user", "assistant", "tool"):
        raise ValueError
    plain = {"role": message["role"], "content": message.get("content") or ""}
    if message["role"] == "tool":
        plain["name"] = message["name"]
    if isinstance(thought := message.get("reasoning_content") or message.get("reasoning"), str):
        plain["reasoning_content"] = thought
    for one in functions:
        given = one["arguments"]
        arguments = dict(json.loads(given) if isinstance(given, str) else given)
        function = {"name": one["name"], "arguments": arguments}
        plain.setdefault("tool_calls", []).append({"type": "function", "function": function})
    return plain
