"""A client for any OpenAI-compatible chat endpoint."""

import json
import os
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

import requests
import tenacity
from urllib3.exceptions import InvalidHeader, NewConnectionError, ReadTimeoutError
from urllib3.util import Retry

from ..files.cache import cache_home
from ..schemas import RepairforgeError
from .replies import REASONING_FIELDS, Failure, MalformedReplyError, Reply, read_completion
from .saved_replies import SavedReplies

Message = dict[str, Any]

_ATTEMPTS = 4
_LONGEST_WAIT = 300
_MOST_FAULTS_IN_A_ROW = 10
_ROUTE = "/chat/completions"
_LONGEST_TIMEOUT = 10**6  # Sockets take no more than a few times this.
# Settings that some endpoints refuse, and the name to try next. None leaves the setting out.
_FALLBACKS = {
    "max_tokens": "max_completion_tokens",
    "max_completion_tokens": None,
    "temperature": None,
    "seed": None,
    **dict.fromkeys(REASONING_FIELDS),
}


def default_cache() -> Path:
    return cache_home() / "replies"


@dataclass(frozen=True, kw_only=True)
class Endpoint:
    """`key_variable` names the environment variable that holds the key.

    `cache` is the folder for the replies of unfinished runs. With None, no run can resume.
    """

    url: str
    model: str
    key_variable: str = "OPENAI_API_KEY"
    temperature: float = 0.0
    seed: int = 0
    max_tokens: int = 2048
    timeout: float = 120
    first_pause: float = 0.5
    cache: Path | None = field(default_factory=default_cache)

    def __post_init__(self) -> None:
        with suppress(ValueError):
            parts = urlsplit(self.url)
            if parts.scheme in ("http", "https") and parts.hostname and "@" not in parts.netloc:
                return
        raise RepairforgeError(
            "The endpoint must be an address such as http://localhost:8080/v1, with no password "
            f"in it. The key goes in ${self.key_variable}."
        )

    @property
    def address(self) -> str:
        parts = urlsplit(self.url)
        path = parts.path.rstrip("/").removesuffix(_ROUTE) or "/v1"
        return parts._replace(path=path + _ROUTE).geturl()


class UnansweredError(Exception):
    """One question got no reply. The next may."""


class _RejectedError(UnansweredError):
    """Asking again would not help."""


class _FlaggedError(_RejectedError):
    """The provider's moderation refused the question."""


class ContextFullError(_RejectedError):
    """The chat is longer than the model's context."""


class ToolsRefusedError(Exception):
    """The endpoint takes no question that comes with tools."""


class _TransientError(Exception):
    pass


class _UnreachableError(_TransientError):
    pass


class Client:
    """Asks the questions of one run, from any thread. Use it in a `with` block.

    `run` is what tells this run from others, such as the command's name and its inputs. If the
    block ends in an exception, the replies are kept, and the next client of that run reuses them.

    A fault that would meet every question raises `RepairforgeError`. `model_flag` is the option
    that such an error tells the user to check.
    """

    def __init__(
        self, endpoint: Endpoint, model_flag: str = "--llm", *, run: Iterable[object]
    ) -> None:
        self._endpoint, self._model_flag = endpoint, model_flag
        self._name = endpoint.address.partition("?")[0]
        self._key = os.getenv(endpoint.key_variable, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise RepairforgeError(f"${endpoint.key_variable} has characters that no key has.")
        self._refused_settings: set[str] = set()
        self._quiet_until = 0.0
        self._faults_in_a_row = 0
        self._has_answered = self._has_taken_tools = False
        self._stopped: RepairforgeError | None = None
        self._may_gain_from_resuming = False
        names = ("model", "max_tokens", "temperature", "seed")
        self._settings = {name: getattr(endpoint, name) for name in names}
        self._saved = SavedReplies(endpoint.cache, ascii((endpoint.address, self._settings, *run)))
        self.saved = self._saved.cache  # The caller may keep its own results beside the replies.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._stopped = self._stopped or RepairforgeError("The run has ended.")
        self._saved.close(keep=bool(failure) or self.can_resume)

    @property
    def can_resume(self) -> bool:
        """After an outage, if this run got further. A question that always fails ends there."""
        return bool(self._endpoint.cache) and self._may_gain_from_resuming and self._saved.has_grown

    def ask(
        self, messages: list[Message], tools: Sequence[object] = (), *, sample: int = 0
    ) -> Reply:
        """Raises `UnansweredError` if this question got no reply.

        `tools` are the schemas of those that the model may call. Each `sample` of one question
        has its own seed and its own reply.
        """
        request = self._settings | {"messages": messages, "seed": self._endpoint.seed + sample}
        request |= {"tools": tools} if tools else {}
        try:
            reply = self.saved.answer(
                [json.dumps(request)], lambda: self._ask_with_retries(request)
            )
        except _FlaggedError:
            raise
        except UnansweredError as error:
            is_rejected = isinstance(error, _RejectedError)
            self._may_gain_from_resuming |= not is_rejected
            # Once the set-up has worked, a rejection is about one question, such as a long one.
            self._faults_in_a_row += not (self._has_answered and is_rejected)
            if self._faults_in_a_row >= _MOST_FAULTS_IN_A_ROW:
                raise self._keeps_failing(error) from None
            raise
        # A saved reply counts too, or a resumed batch would meet all its old faults in a row.
        self._faults_in_a_row, self._has_answered = 0, True
        self._has_taken_tools |= bool(tools)
        return Reply(*reply)

    def _ask_with_retries(self, request: dict[str, Any]) -> Reply:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(_TransientError),
            stop=tenacity.stop_after_attempt(_ATTEMPTS),
            wait=tenacity.wait_exponential(self._endpoint.first_pause),
            sleep=time.sleep,
            reraise=True,
        )
        try:
            return retrying(self._ask_once, request)
        except _UnreachableError as fault:
            raise self._keeps_failing(fault) from None
        except _TransientError as fault:
            raise UnansweredError(f"{fault}, {_ATTEMPTS} times") from None

    def _ask_once(self, request: dict[str, Any]) -> Reply:
        while (left := self._quiet_until - time.monotonic()) > 0:
            time.sleep(left)
        if self._stopped:  # Nothing more is sent, by any thread.
            raise self._stopped
        messages = list(map(self._as_accepted, request["messages"]))
        response = self._post(body := self._as_accepted(request) | {"messages": messages})
        follows_tool = messages[-1].get("role") == "tool"
        try:
            is_ok = response.status_code == 200
            read = (
                read_completion(response.content, may_be_empty=follows_tool)
                if is_ok
                else Failure(response.status_code, response.text)
            )
        except MalformedReplyError as fault:
            raise _TransientError(str(fault)) from None
        if isinstance(read, Reply):
            return read
        if "tools" in body and read.is_unparsed_call:
            return Reply("", cut_off=False, has_unparsed_call=True)
        if read.lacks_room_for_reply and "max_tokens" in request:
            return self._ask_once({name: request[name] for name in request if name != "max_tokens"})
        sent = {name for part in (body, *messages) for name in part}
        setting = read.refused_setting(sent & {*_FALLBACKS, "tools"})
        if setting in _FALLBACKS:
            self._refused_settings.add(setting)
            return self._ask_once(request)
        if read.is_context_full:
            raise ContextFullError(self._said(read))
        if "tools" in body and read.refuses_tools and not self._has_taken_tools:
            raise ToolsRefusedError(self._said(read))
        raise self._fault_of(read, response.headers.get("Retry-After", ""))

    def _as_accepted(self, fields: dict[str, Any]) -> dict[str, Any]:
        return {sent: value for name, value in fields.items() if (sent := self._send_as(name))}

    def _send_as(self, name: str | None) -> str | None:
        return self._send_as(_FALLBACKS[name]) if name in self._refused_settings else name

    def _post(self, body: dict[str, Any]) -> requests.Response:
        try:
            return requests.post(
                self._endpoint.address,
                json=body,
                auth=self._sign,
                timeout=min(self._endpoint.timeout, _LONGEST_TIMEOUT),
                allow_redirects=False,  # The code goes only where the user said.
            )
        except requests.exceptions.SSLError:
            raise self._fatal("has no trusted TLS connection", "Check its certificate.") from None
        except requests.RequestException as error:
            cause = error.args[0] if error.args else None
            if isinstance(error, requests.Timeout) or isinstance(cause, ReadTimeoutError):
                raise _TransientError(f"no reply within {self._endpoint.timeout:g} s") from None
            if isinstance(getattr(cause, "reason", None), NewConnectionError):
                raise _UnreachableError("nothing answers there") from None
            raise _TransientError("the connection failed or was cut") from None

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"
        return request

    def _said(self, failure: Failure) -> str:
        said = failure.text.replace(self._key, "[key]") if self._key else failure.text
        return f"HTTP {failure.status} {' '.join(said.split())[:160]}".strip()

    def _fault_of(self, failure: Failure, retry_after: str) -> Exception:
        status, fault = failure.status, self._said(failure)
        if failure.is_about_the_question:
            return _FlaggedError(fault)
        if failure.is_about_the_account:
            return self._fatal(f"refuses ({fault})", f"Check ${self._endpoint.key_variable}.")
        if status < 400 or status in (404, 405):
            return self._fatal(f"answers {fault}", f"Check --endpoint and {self._model_flag}.")
        if status in (408, 409, 429) or status >= 500:
            # `Retry-After` holds back every thread, not only the one that was told.
            resume = time.monotonic() + self._seconds_in(retry_after)
            self._quiet_until = max(self._quiet_until, resume)
            return _TransientError(fault)
        return _RejectedError(fault)

    def _seconds_in(self, retry_after: str) -> float:
        try:
            wait = float(retry_after)
        except ValueError:
            try:
                wait = Retry().parse_retry_after(retry_after)
            except InvalidHeader:
                return 0
        if wait > _LONGEST_WAIT:
            raise self._fatal(f"asks for a pause of {wait / 60:.0f} minutes", "Run this later.")
        return wait

    def _keeps_failing(self, fault: Exception) -> RepairforgeError:
        return self._fatal(f"keeps failing ({fault})", "Check the server, then run this again.")

    def _fatal(self, what: str, cure: str) -> RepairforgeError:
        self._stopped = RepairforgeError(f"{self._name} {what}.\n{cure}")
        return self._stopped
