"""Reads an endpoint's answer to one request, in the dialects of the common providers."""

import json
import re
from collections.abc import Collection
from typing import Any, NamedTuple

from ..schemas import normalize_text
from .reasoning import without_thinking

_OUT_OF_TOKENS = ("length", "model_length", "max_tokens")
_NOT_SUPPORTED = re.compile(
    r"unsupported|unknown|unrecognized|unexpected|deprecated|may only be|n't support"
    r"|(?:not|no longer) (?:support|permitted|allowed)",
    re.IGNORECASE,
)
_FLAGGED = re.compile(r"flagged|moderation|guardrail|content[ _](?:filter|policy)", re.IGNORECASE)
_BAD_GATEWAY = 502


class Reply(NamedTuple):
    text: str
    cut_off: bool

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

    def refused_setting(self, sent: Collection[str]) -> str | None:
        """Only the first that is named, because some servers go on to quote the whole request."""
        if self.status not in (400, 422) or not _NOT_SUPPORTED.search(self.text):
            return None
        return next((word for word in re.findall(r"\w+", self.text) if word in sent), None)


class MalformedReplyError(Exception):
    pass


def read_completion(content: bytes) -> Reply | Failure:
    """The body of a response whose status was 200."""
    try:
        body = json.loads(content)
        if body.get("error"):
            return _failure(body["error"])
        choice = body["choices"][0]
        ending = choice.get("finish_reason")
        if choice.get("error") or ending == "error":  # Any text is only part of an answer.
            return _failure(choice.get("error") or "the provider failed during the reply")
        text = normalize_text(_text_of(choice["message"].get("content")))
        if ending in ("content_filter", "refusal") or choice["message"].get("refusal"):
            return Failure(403, "the provider's content filter withheld the reply")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise MalformedReplyError("the reply is not a chat completion") from None
    if not text.strip() and ending not in _OUT_OF_TOKENS:
        raise MalformedReplyError("the reply is empty")
    return Reply(text, ending in _OUT_OF_TOKENS)


def _text_of(content: Any) -> Any:
    """Mistral sends a list of parts, where reasoning has a type of its own."""
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type", "text") == "text")
    return content or ""


def _failure(error: Any) -> Failure:
    code = str(error.get("code")) if isinstance(error, dict) else ""
    status = int(code) if re.fullmatch(r"[45]\d\d", code) else _BAD_GATEWAY
    return Failure(status, error if isinstance(error, str) else json.dumps(error))
