"""An object's methods as tools: their schemas, and a model's calls checked against them."""

import inspect
import json
import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from types import NoneType
from typing import Any, NamedTuple, get_args, get_type_hints

from ..schemas import content_hash
from .reasoning import without_thinking
from .replies import REASONING_FIELDS, Reply

Schema = dict[str, Any]

_JSON_TYPES = {str: "string", int: "integer", bool: "boolean"}
_SECTION = re.compile(r"^(Args|Returns|Raises):\n", re.MULTILINE)
_ARGUMENT = re.compile(r"^    (\w+):", re.MULTILINE)
# How most open models write a call. A server with no parser for it leaves it in the text.
_CALL_IN_TEXT = re.compile(r"<tool_call>(\s*+\{.*?)(?:</tool_call>|\Z)", re.DOTALL)
_ID_LENGTH = 9  # Mistral takes no other.


class ToolCall(NamedTuple):
    """`arguments` is text, if they are not a JSON object. `reasoning` goes back with the call."""

    id: str
    name: str
    arguments: dict[str, Any] | str
    reasoning: Mapping[str, Any]

    @property
    def keywords(self) -> dict[str, Any]:
        """Models write null for an argument that they leave out."""
        given = self.arguments if isinstance(self.arguments, dict) else {}
        return {name: value for name, value in given.items() if value is not None}

    def to_json(self) -> dict[str, Any]:
        """Servers refuse a chat in which an earlier call has bad JSON or an odd name."""
        name = re.sub(r"[^\w-]", "_", self.name, flags=re.ASCII)[:64] or "unnamed"
        function = {"name": name, "arguments": json.dumps(self.keywords, ensure_ascii=False)}
        return {"id": self.id, "type": "function", "function": function, **self.reasoning}


def tool_schemas(environment: type) -> list[Schema]:
    """Those that TRL shows a model for this class, in its order."""
    return [
        {"type": "function", "function": _schema_of(method)}
        for name, method in inspect.getmembers(environment, inspect.isfunction)
        if not name.startswith("_") and name not in ("reset", "get_reward")
    ]


def as_sent(tool: Schema) -> Schema:
    """The API has no field for what a tool returns, and strict servers refuse one."""
    return tool | {"function": {k: v for k, v in tool["function"].items() if k != "return"}}


def read_calls(reply: Reply, used_ids: Collection[str]) -> tuple[str, list[ToolCall]]:
    """The reply's text, and its calls. Each has an id that is not among `used_ids`."""
    text, given = reply.text, reply.calls
    if not given and (written := _CALL_IN_TEXT.findall(without_thinking(text))):
        text = _CALL_IN_TEXT.sub("", text).strip()
        given = [_object_in(one) for one in written]
    calls: list[ToolCall] = []
    taken = set(used_ids)
    for one in given:
        call = one if isinstance(one, dict) else {"arguments": one}
        function = call["function"] if isinstance(call.get("function"), dict) else call
        if not isinstance(call_id := call.get("id"), str) or not call_id or call_id in taken:
            call_id = content_hash(ascii(sorted(taken)))[:_ID_LENGTH]
        taken.add(call_id)
        arguments = _object_in(function.get("arguments", function.get("parameters")))
        reasoning = {field: call[field] for field in REASONING_FIELDS if call.get(field)}
        calls.append(ToolCall(call_id, str(function.get("name") or ""), arguments, reasoning))
    return text, calls


def refusal_of(call: ToolCall, tools: Collection[Schema]) -> str | None:
    """Why no method can be called so, for the model. A tool checks its own values."""
    known = {one["function"]["name"]: one["function"]["parameters"] for one in tools}
    if isinstance(call.arguments, str):
        return f"The arguments are not a JSON object: {call.arguments[:200]}\nSend the call again."
    if call.name not in known:
        return f"There is no tool {call.name[:80]!r}. Use one of: {', '.join(known)}."
    taken, required = known[call.name]["properties"], known[call.name].get("required", ())
    if unknown := [name for name in call.keywords if name not in taken]:
        listed = ", ".join(taken) or "none"
        return f"{call.name} has no argument {unknown[0][:80]!r}. It takes {listed}."
    if missing := [name for name in required if name not in call.keywords]:
        return f"{call.name} needs the argument {missing[0]!r}."
    return None


def _object_in(given: object) -> dict[str, Any] | str:
    """Servers send arguments as an object or as JSON text, and some encode that text twice."""
    if given is None or (isinstance(given, str) and not given.strip()):
        return {}
    text = given if isinstance(given, str) else json.dumps(given)
    with suppress(ValueError, RecursionError):
        value = json.loads(text, strict=False)
        value = json.loads(value, strict=False) if isinstance(value, str) else value
        if isinstance(value, dict | None):
            json.dumps(value, allow_nan=False, ensure_ascii=False).encode()  # It must go back.
            return value or {}
    return text.encode(errors="replace").decode()


def _schema_of(method: Callable[..., object]) -> Schema:
    """From its type hints and its Google-style docstring."""
    summary, *parts = _SECTION.split(inspect.getdoc(method) or "")
    sections = dict(zip(parts[::2], parts[1::2], strict=True))
    _, *parts = _ARGUMENT.split(sections.get("Args", ""))
    described = dict(zip(parts[::2], parts[1::2], strict=True))
    hints = get_type_hints(method)
    _, *arguments = inspect.signature(method).parameters.values()
    properties = {
        one.name: _type_of(hints[one.name]) | {"description": " ".join(described[one.name].split())}
        for one in arguments
    }
    parameters: Schema = {"type": "object", "properties": properties}
    if required := [one.name for one in arguments if one.default is one.empty]:
        parameters["required"] = required
    returned = _type_of(hints["return"])
    if "Returns" in sections:
        returned["description"] = sections["Returns"].strip()
    named = {"name": method.__name__, "description": summary.strip()}
    return named | {"parameters": parameters, "return": returned}


def _type_of(hint: Any) -> Schema:
    [kind] = set(get_args(hint) or [hint]) - {NoneType}
    return {"type": _JSON_TYPES[kind]} | ({"nullable": True} if NoneType in get_args(hint) else {})
