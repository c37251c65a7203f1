"""A polite HTTP client: named, paced, obedient to robots.txt, and stopped by a block."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from typing import NamedTuple, TypeVar
from urllib.parse import urlsplit

import requests
import tenacity
from protego import Protego
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from ....schemas import RepairforgeError
from .pace import LONGEST_WAIT, take_turn

T = TypeVar("T")
_AGENT, _PUBLISHED_INTERVAL, _LOOPBACK = "repairforge", 2.0, ("localhost", "127.0.0.1", "::1")
_ATTEMPTS, _TIMEOUT, _LARGEST_REPLY = 6, 60, 32 << 20
_CHALLENGE = re.compile(
    r"<title>\s*(Just a moment|Attention Required)|\b_cf_chl_opt\b"
    r"|Your browser is being checked|Redirecting\.\.\. Please, wait"
)


@dataclass(frozen=True, kw_only=True)
class Site:
    """`interval` is the seconds between requests; `contact` is added to the User-Agent."""

    url: str = "https://codeforces.com"
    interval: float = _PUBLISHED_INTERVAL
    contact: str | None = None

    def __post_init__(self) -> None:
        if not re.fullmatch(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?/?", self.url):
            raise RepairforgeError("--base-url must be http(s)://HOST or http(s)://HOST:PORT.")
        least = 0 if urlsplit(self.url).hostname in _LOOPBACK else _PUBLISHED_INTERVAL
        if not least <= self.interval <= LONGEST_WAIT:
            raise RepairforgeError(
                f"--interval must be from {least:g} to {LONGEST_WAIT} seconds. "
                f"Codeforces allows one call in {_PUBLISHED_INTERVAL:g}."
            )
        if not re.fullmatch(r"[ -~]*", self.contact or ""):
            raise RepairforgeError("--contact goes in an HTTP header, so it must be plain ASCII.")


class BlockedError(RepairforgeError):
    """The site does not serve this client. Nothing tries to get round that."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"{cause}.\nWhat was fetched is kept, and the same command goes on from there. For "
            "submissions in bulk: repairforge corpus hf://datasets/open-r1/codeforces-submissions"
        )


class DisallowedError(BlockedError):
    """robots.txt forbids the address."""


class BrokenPageError(BlockedError):
    """One address fails every time, which says little about the others."""


class TransientError(Exception):
    """Asking again later may work."""

    status: int | None = None
    pause: float = 0


class Reply(NamedTuple):
    """A reply that is not `framed` has no stated length, so a cut in it does not show."""

    status: int
    text: str
    framed: bool

    def require_served(self) -> None:
        """Raise if the status is about the site or this client, and not about the address."""
        is_html = self.text.lstrip().startswith("<")
        # The site's rate limiter also answers with a 403, in plain text.
        if self.status in (408, 429) or self.status >= 500 or (self.status == 403 and not is_html):
            raise TransientError(f"HTTP {self.status}")
        if self.status in (401, 403, 451):
            raise BlockedError(f"The site refuses this client (HTTP {self.status})")


class Client:
    def __init__(self, site: Site, notify: Callable[[str], None]) -> None:
        self._url, self._interval, self._notify = site.url.rstrip("/"), site.interval, notify
        self._robots: Protego | None = None
        self._session = requests.Session()
        about = "; ".join(filter(None, ("compiler-error corpus builder", site.contact)))
        self._session.headers["User-Agent"] = f"{_AGENT}/{version('repairforge')} ({about})"

    def close(self) -> None:
        self._session.close()

    def get(self, path: str, read: Callable[[Reply], T]) -> T:
        """What `read` makes of the reply. It raises `TransientError` to have it asked for again."""
        if self._robots is None:
            self._robots = self._insist("/robots.txt", self._read_robots)
        if not self._robots.can_fetch(self._url + path, _AGENT):
            raise DisallowedError(f"The site's robots.txt forbids {path}")
        return self._insist(path, read)

    def _read_robots(self, reply: Reply) -> Protego:
        """By RFC 9309, a site that has no such file allows everything."""
        reply.require_served()
        if 300 <= reply.status < 400:
            raise RepairforgeError(f"{self._url} redirects. Give its new address with --base-url.")
        robots = Protego.parse(reply.text if reply.status == 200 else "")
        rate = robots.request_rate(_AGENT)
        spacing = rate.seconds / rate.requests if rate and rate.requests else 0
        self._interval = max(self._interval, robots.crawl_delay(_AGENT) or 0, spacing)
        if self._interval > LONGEST_WAIT:
            raise BlockedError(f"The site's robots.txt asks for {self._interval:g} s a request")
        return robots

    def _insist(self, path: str, read: Callable[[Reply], T]) -> T:
        def announce(state: tenacity.RetryCallState) -> None:
            if state.outcome and isinstance(error := state.outcome.exception(), TransientError):
                self._notify(f"{path}: {error}; trying again in {error.pause:.3g} s")

        # There is no `wait`: the pause is kept in the turn, so that other processes keep it too.
        attempts = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(TransientError),
            stop=tenacity.stop_after_attempt(_ATTEMPTS),
            before_sleep=announce,
            reraise=True,
        )
        try:
            return attempts(lambda: self._try(path, read, attempts.statistics["attempt_number"]))
        except TransientError as error:
            failure = BrokenPageError if error.status == 500 else BlockedError
            raise failure(
                f"{self._url}{path} failed {_ATTEMPTS} times, last with: {error}"
            ) from None

    def _try(self, path: str, read: Callable[[Reply], T], attempt: int) -> T:
        with take_turn(urlsplit(self._url).netloc, self._interval) as turn:
            asked, status = 0.0, None
            try:
                reply, asked = self._request(path)
                status = reply.status
                result = read(reply)
            except TransientError as error:
                if asked > LONGEST_WAIT:
                    raise BlockedError(
                        f"The site asks for a pause of {asked / 60:.0f} minutes"
                    ) from None
                turn.pause = min(max(self._interval * 2**attempt, asked), LONGEST_WAIT)
                error.status, error.pause = status, turn.pause
                raise
            turn.pause = min(max(self._interval, asked), LONGEST_WAIT)
            return result

    def _request(self, path: str) -> tuple[Reply, float]:
        """The reply, and the seconds that it asks this client to wait."""
        try:
            # A redirect that was followed would be a request outside the rate and robots.txt.
            with self._session.get(
                self._url + path, timeout=_TIMEOUT, allow_redirects=False, stream=True
            ) as response:
                text, headers = _body(response).decode("utf-8-sig", "replace"), response.headers
        except requests.exceptions.SSLError:
            raise RepairforgeError(
                f"No trusted TLS connection to {self._url} can be made."
            ) from None
        except requests.RequestException:
            raise TransientError("the connection failed or was cut") from None
        if headers.get("cf-mitigated") == "challenge" or _is_challenge(text):
            raise BlockedError(
                "The site answered with a challenge page, which only a person's browser is meant "
                "to pass, so scraping has stopped"
            )
        framed = "Content-Length" in headers or "Transfer-Encoding" in headers
        return Reply(response.status_code, text, framed), _seconds(headers.get("Retry-After", ""))


def _body(response: requests.Response) -> bytes:
    body = bytearray()
    for block in response.iter_content(1 << 16):
        body += block
        if len(body) > _LARGEST_REPLY:
            raise BrokenPageError(f"{response.url} is over the limit of {_LARGEST_REPLY >> 20} MiB")
    return bytes(body)


def _is_challenge(text: str) -> bool:
    """A program, or a problem's name, may hold the same words."""
    is_wanted = text.lstrip().startswith("{") or "program-source-text" in text
    return not is_wanted and bool(_CHALLENGE.search(text))


def _seconds(retry_after: str) -> float:
    with suppress(InvalidHeader):
        return Retry().parse_retry_after(retry_after)
    return 0
