"""A client for any OpenAI-compatible chat endpoint."""

import json
import os
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import requests
from urllib3.exceptions import InvalidHeader, NewConnectionError, ReadTimeoutError
from urllib3.util import Retry

from ..files.cache import cache_home, recall, remember
from ..schemas import RepairforgeError, content_hash, normalize_text

Message = dict[str, str]

_ATTEMPTS = 4
_LONGEST_WAIT = 300
_MOST_FAULTS_IN_A_ROW = 10
_ROUTE = "/chat/completions"
_SPARE_SETTINGS = ("max_tokens", "temperature", "seed")  # Some models take none of these.


@dataclass(frozen=True, kw_only=True)
class Endpoint:
    """`key_variable` names the environment variable that holds the key."""

    url: str
    model: str
    key_variable: str = "OPENAI_API_KEY"
    temperature: float = 0.0
    seed: int = 0
    max_tokens: int = 2048
    timeout: float = 120
    first_pause: float = 0.5
    cache: Path | None = field(default_factory=lambda: cache_home() / "replies")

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


class Reply(NamedTuple):
    text: str
    cut_off: bool


class UnansweredError(Exception):
    """One question got no reply. The next may."""


class _RejectedError(UnansweredError):
    pass


class _TransientError(Exception):
    def __init__(self, fault: str, wait: float = 0) -> None:
        super().__init__(fault)
        self.wait = wait


class _UnreachableError(_TransientError):
    pass


class Client:
    """Shared by threads. A fault that would meet every question raises `RepairforgeError`."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._name = endpoint.address.partition("?")[0]
        self._key = os.getenv(endpoint.key_variable, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise RepairforgeError(f"${endpoint.key_variable} has characters that no key has.")
        self._unsupported: set[str] = set()
        self._quiet_until = 0.0
        self._faults_in_a_row = 0
        self._has_answered = False
        self._stopped: RepairforgeError | None = None
        self._turns: dict[str, threading.Lock] = {}

    def ask(self, messages: list[Message]) -> Reply:
        try:
            reply = self._recall_or_ask(messages)
        except UnansweredError as error:
            # Once the set-up has worked, a rejection is about one question, such as a long one.
            self._faults_in_a_row += not (self._has_answered and isinstance(error, _RejectedError))
            if self._faults_in_a_row >= _MOST_FAULTS_IN_A_ROW:
                raise self._keeps_failing(error) from None
            raise
        # A cached reply counts too, or a resumed batch would meet all its old faults in a row.
        self._faults_in_a_row, self._has_answered = 0, True
        return reply

    def _recall_or_ask(self, messages: list[Message]) -> Reply:
        settings = {name: getattr(self._endpoint, name) for name in ("model", *_SPARE_SETTINGS)}
        request = settings | {"messages": messages}
        if self._endpoint.cache is None:
            return self._insist(request)
        key = content_hash(self._endpoint.address, json.dumps(request))
        file = self._endpoint.cache / f"{key}.json"
        with self._turns.setdefault(key, threading.Lock()):  # Equal questions are paid for once.
            match recall(file):
                case [str(text), bool(cut_off)]:
                    return Reply(text, cut_off)
            reply = self._insist(request)
            remember(file, reply)
        return reply

    def _insist(self, request: dict[str, Any]) -> Reply:
        for attempt in range(_ATTEMPTS):
            while (left := self._quiet_until - time.monotonic()) > 0:
                time.sleep(left)
            if self._stopped:  # Nothing more is sent, by any thread.
                raise self._stopped
            try:
                return self._read(self._post(request), request)
            except _TransientError as error:
                fault = error
            # `Retry-After` holds back every thread, not only the one that was told.
            self._quiet_until = max(self._quiet_until, time.monotonic() + fault.wait)
            if attempt + 1 < _ATTEMPTS:
                time.sleep(self._endpoint.first_pause * 2**attempt)
        if isinstance(fault, _UnreachableError):
            raise self._keeps_failing(fault)
        raise UnansweredError(f"{fault}, {_ATTEMPTS} times")

    def _post(self, request: dict[str, Any]) -> requests.Response:
        try:
            return requests.post(
                self._endpoint.address,
                json={name: request[name] for name in request if name not in self._unsupported},
                auth=self._sign,
                timeout=self._endpoint.timeout,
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

    def _read(self, response: requests.Response, request: dict[str, Any]) -> Reply:
        status = response.status_code
        if status == 200:
            return _reply_in(response)
        said = response.text.replace(self._key, "[key]") if self._key else response.text
        fault = f"HTTP {status} {' '.join(said.split())[:160]}".strip()
        if status in (401, 402, 403):
            raise self._fatal(f"refuses ({fault})", f"Check ${self._endpoint.key_variable}.")
        if status < 400 or status in (404, 405):
            raise self._fatal(f"answers {fault}", "Check --endpoint and --model.")
        if status in (408, 409, 429) or status >= 500:
            raise _TransientError(fault, self._wait_asked_by(response))
        unsupported = {name for name in _SPARE_SETTINGS if f"'{name}'" in said}
        sent = json.loads(response.request.body or "{}")
        if "unsupported" in said.lower() and unsupported & set(sent):
            self._unsupported |= unsupported
            return self._read(self._post(request), request)
        raise _RejectedError(fault)

    def _wait_asked_by(self, response: requests.Response) -> float:
        asked = response.headers.get("Retry-After", "")
        try:
            wait = float(asked)
        except ValueError:
            try:
                wait = Retry().parse_retry_after(asked)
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


def _reply_in(response: requests.Response) -> Reply:
    try:
        choice = json.loads(response.content)["choices"][0]
        text = normalize_text(choice["message"].get("content") or "")
        cut_off = choice.get("finish_reason") == "length"
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise _TransientError("the reply is not a chat completion") from None
    if not text.strip() and not cut_off:
        raise _TransientError("the reply is empty")
    return Reply(text, cut_off)
