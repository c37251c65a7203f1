"""Reads an endpoint's answer to one request, in the dialects of the common providers."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from ..schemas import normalize_text
from .reasoning import without_thinking

# A model's reasoning, or its signature. Some providers refuse a chat that does not send it back.
REASONING_FIELDS = (
    *("reasoning_content", "reasoning", "reasoning_details", "thinking_blocks", "extra_content"),
)
_OUT_OF_TOKENS = ("length", "model_length", "max_tokens", "model_context_window_exceeded")
_NOT_SUPPORTED = re.compile(
    r"unsupported|unknown|unrecognized|unexpected|deprecated|may only be|n't support"
    r"|(?:not|no longer) (?:support|permitted|allowed)",
    re.IGNORECASE,
)
_FLAGGED = re.compile(r"flagged|moderation|guardrail|content[ _](?:filter|policy)", re.IGNORECASE)
_CONTEXT_FULL = re.compile(
    r"context[ _](?:length|window|size|overflow)|(?:prompt|input) is too long|request_too_large"
    r"|maximum (?:prompt|model) length|token count.{0,40} exceeds|length of the messages"
    r"|token limit|too many tokens|max_new_tokens` must be",
    re.IGNORECASE,
)
_ROOM_FOR_REPLY = re.compile(r"in the (?:completion|output)|output tokens|max_(?:\w+_)?tokens")
_ABOUT_TOOLS = re.compile(r"\btools?\b|tool.(?:choice|call)|function.call", re.IGNORECASE)
_NEEDS_SETTING_UP = re.compile(r"requires|no endpoints|not (?:enabled|implemented)", re.IGNORECASE)
_UNPARSED_CALL = re.compile(
    r"tool_use_failed|malformed_function_call|(?:parse|parsing) (?:tool call|input at pos)"
    r"|output that does not match the expected",
    re.IGNORECASE,
)
_UNPAID = re.compile(r"credit balance|insufficient[ _](?:credit|balance)", re.IGNORECASE)
_BAD_GATEWAY = 502


class Reply(NamedTuple):
    """`calls` are as the server sent them. `tokens` counts the question and the reply, if known.

    `has_unparsed_call` means that the server withheld a tool call that it could not parse.
    """

    text: str
    cut_off: bool
    calls: Sequence[Any] = ()
    reasoning: Mapping[str, Any] = {}
    tokens: Sequence[int] | None = None
    has_unparsed_call: bool = False

    @property
    def why_incomplete(self) -> str | None:
        """A clause to follow "the reply", or None if the model finished it."""
        if not self.cut_off:
            return None
        if without_thinking(self.text).strip():
            return "was cut off; raise --max-tokens"
        return "was cut off while the model was still reasoning; raise --max-tokens"


class Failure(NamedTuple):
    """`status` is that of the HTTP response, or of the error inside one that said 200."""

    status: int
    text: str

    @property
    def is_about_the_question(self) -> bool:
        """Whether a provider's moderation refused this input. It will take others."""
        return self.status in (400, 403) and bool(_FLAGGED.search(self.text))

    @property
    def is_about_the_account(self) -> bool:
        """Some providers answer 400 once the credit is spent."""
        is_unpaid = self.status == 400 and bool(_UNPAID.search(self.text))
        return is_unpaid or self.status in (401, 402, 403)

    @property
    def is_context_full(self) -> bool:
        # A limit on tokens per minute has the same words, with the status 429.
        is_said = self.status in (400, 422, 500) and bool(_CONTEXT_FULL.search(self.text))
        return is_said or self.status == 413

    @property
    def lacks_room_for_reply(self) -> bool:
        """Whether the server adds the longest reply to the question, which alone may still fit."""
        return self.is_context_full and bool(_ROOM_FOR_REPLY.search(self.text))

    @property
    def is_unparsed_call(self) -> bool:
        """Groq, Ollama and llama.cpp answer a model's malformed tool call with an error."""
        return self.status in (400, 500) and bool(_UNPARSED_CALL.search(self.text))

    @property
    def refuses_tools(self) -> bool:
        is_refusal = self.status in (400, 422) or (
            self.status in (404, 500, 501)
            and any(words.search(self.text) for words in (_NOT_SUPPORTED, _NEEDS_SETTING_UP))
        )
        return is_refusal and bool(_ABOUT_TOOLS.search(self.text))

    def refused_setting(self, sent: Collection[str]) -> str | None:
        """Only the first that is named, because some servers go on to quote the whole request."""
        if self.status not in (400, 422) or not _NOT_SUPPORTED.search(self.text):
            return None
        return next((word for word in re.findall(r"\w+", self.text) if word in sent), None)


class MalformedReplyError(Exception):
    pass


def read_completion(content: bytes, *, may_be_empty: bool = False) -> Reply | Failure:
    """The body of a response whose status was 200.

    `may_be_empty` is for the reply to a tool's result, where a model may have nothing to add.
    """
    try:
        body = json.loads(content)
        if body.get("error"):
            return _failure(body["error"])
        choice = body["choices"][0]
        ending = choice.get("finish_reason")
        if choice.get("error") or ending == "error":  # Any text is only part of an answer.
            return _failure(choice.get("error") or "the provider failed during the reply")
        message = choice["message"]
        if ending in ("content_filter", "refusal") or message.get("refusal"):
            return Failure(403, "the provider's content filter withheld the reply")
        calls = message.get("tool_calls") or message.get("function_call") or []
        reply = Reply(
            normalize_text(_text_of(message.get("content"))),
            ending in _OUT_OF_TOKENS,
            calls if isinstance(calls, list) else [calls],
            {name: message[name] for name in REASONING_FIELDS if message.get(name) is not None},
            _tokens_in(body.get("usage")),
            bool(_UNPARSED_CALL.search(str(ending))),
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise MalformedReplyError("the reply is not a chat completion") from None
    is_empty = not (reply.text.strip() or reply.calls or reply.cut_off or reply.has_unparsed_call)
    if is_empty and not (may_be_empty and ending != "tool_calls"):
        raise MalformedReplyError("the reply is empty")
    return reply


def _tokens_in(usage: Any) -> list[int] | None:
    if not isinstance(usage, dict):
        return None
    counts = [usage.get("prompt_tokens", ""), usage.get("completion_tokens", "")]
    return counts if all(isinstance(one, int) for one in counts) else None


def _text_of(content: Any) -> Any:
    """Mistral sends a list of parts, where reasoning has a type of its own."""
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type", "text") == "text")
    return content or ""


def _failure(error: Any) -> Failure:
    code = str(error.get("code")) if isinstance(error, dict) else ""
    status = int(code) if re.fullmatch(r"[45]\d\d", code) else _BAD_GATEWAY
    return Failure(status, error if isinstance(error, str) else json.dumps(error))
