"""What surrounds an answer: a chat's messages, reasoning, answer tags and end tokens."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from ...schemas import normalize_text
from ..reasoning import marks_outside_strings, without_thinking

# Text, or the messages of a chat.
Completion = str | Sequence[Mapping[str, Any]] | None

_END_TOKEN = re.compile(
    r"""<\|(?:im_end|endoftext|end_of_text|eot_id|eom_id|eot|end|return|user|END_OF_TURN_TOKEN)\|>
      | <\uff5cend\u2581of\u2581sentence\uff5c> | <end_of_turn> | <turn\|> | <seed:eos>
      | (?:</s>|<eos>)(?=(?:\s|</s>|<eos>|<pad>|<unk>)*+\Z)""",
    re.VERBOSE,
)
_ANSWER_OPENS = re.compile(
    r"(?<![\w`])(?<!include )<(?:answer|final_answer|solution)>"
    r"|<\|(?:begin_of_solution|begin_of_box|START_RESPONSE)\|>",
    re.IGNORECASE,
)
_ANSWER_CLOSES = re.compile(
    r"</(?:answer|final_answer|solution)>|<\|(?:end_of_solution|end_of_box|END_RESPONSE)\|>",
    re.IGNORECASE,
)


def text_of(completion: Completion) -> str | None:
    """Of a chat, that of the model's last message."""
    if completion is None or isinstance(completion, str):
        return completion
    said = [one.get("content") for one in completion if one.get("role", "assistant") == "assistant"]
    if said and isinstance(said[-1], list):
        parts = [part for part in said[-1] if isinstance(part, dict)]
        return "".join(str(p.get("text") or "") for p in parts if p.get("type", "text") == "text")
    return said[-1] if said and isinstance(said[-1], str) else None


def final_text(reply: str) -> str:
    """The part of a reply that the model gives as its answer."""
    text = without_thinking(normalize_text(reply))
    if end := next(marks_outside_strings(_END_TOKEN, text), None):
        text = text[: end.start()]
    if openings := list(marks_outside_strings(_ANSWER_OPENS, text)):
        text = text[openings[-1].end() :]
    closing = next(marks_outside_strings(_ANSWER_CLOSES, text), None)
    return text[: closing.start()] if closing else text
