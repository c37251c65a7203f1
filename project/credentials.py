"""Finds values that look like credentials: by their form, or by the name that they are given."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

# The patterns are valid in RE2 as well, so that Arrow can apply `CANDIDATE` to whole columns.
_FORMS = {
    "an AWS access key": r"\b((?:AKIA|ASIA)[0-9A-Z]{16})\b",
    "a GitHub token": r"\b(gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,})",
    "a GitLab token": r"\b(gl(?:pat|dt|rt)-[\w-]{20,})",
    "a Hugging Face token": r"\b(hf_[A-Za-z0-9]{30,})\b",
    "a Slack token": r"\b(xox[abeprs]-\d+-[\w-]{10,}|hooks\.slack\.com/services/T\w+/B\w+/\w+)",
    "an API key": r"\b(sk-[\w-]{20,}|[rs]k_live_\w{16,}|AIza[\w-]{35}|SG\.[\w-]{22}\.[\w-]{43})",
    "a package registry's token": r"\b(npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{50,})",
    "a bot's token": r"\b(\d{8,10}:AA[\w-]{33})",
    "a signed web token": r"\b(eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,})",
    "a storage account's key": r"AccountKey=([A-Za-z0-9+/]{40,})",
    "an authorization header": r"\b(?:Bearer|Authorization: Basic) ([\w.+/=-]{20,})",
}
# A parser of keys has the opening line too, but no key after it.
_PRIVATE_KEY = r"PRIVATE KEY(?: BLOCK)?-----[^;]{0,200}?([A-Za-z0-9+/]{40,})"
_URL_PASSWORD = r"://[^\s:/@\"']{0,100}:([^\s/@\"']{4,200})@[\w\[]"
_NAME_ENDING = r"(?i:pass(?:word|wd|phrase)?|pwd?|psk|secret|token|key|credentials?|auth)"
_SECRET_NAME = rf"{_NAME_ENDING}(?i:_?(?:str|string|value|hex|b64|base64|prod|dev|\d+))?"
# What stands between a name and its value: `[] =`, `":`, `(`, or the space of a `#define`.
_GIVEN = r"""(?:\\?["'])?(?:\[\w{0,40}\])?(?:\s{1,80}PROGMEM)?[\s\\]{0,80}[=:({]?[\s\\({]{0,80}"""
_NAMED_TEXT = rf"""{_SECRET_NAME}(\b{_GIVEN})(?:u8|L)?"([^"\n]{{6,}}?)\\?\""""
_NAMED_WORD = rf"{_SECRET_NAME}(=|: )([\w+/.-]{{12,}})"
_NAMED_BYTES = rf"{_SECRET_NAME}(\[\w{{0,40}}\]\s*=\s*\{{)((?:\s*0x[0-9a-fA-F]{{2}},?){{16,}})"
_HOME_FOLDER = r"(?:/home/|/Users/|[A-Z]:\\{1,2}Users\\{1,2})([\w.-]+)"
CANDIDATE = "|".join(
    (*_FORMS.values(), _PRIVATE_KEY, _URL_PASSWORD, _NAMED_TEXT, _NAMED_WORD, _NAMED_BYTES)
)

_PASSWORD_NAME = re.compile(
    r"pass(word|wd|phrase)|psk|(^|_)secret|_pwd?$"
    r"|(wifi|wlan|ap|db|sql|admin|root|user|mqtt|smtp|ftp|ota|auth|proxy)_pass$"
    r"|(api|access|private|signing|encryption|master|license|app|auth)_?key"
    r"|(api|access|auth|bearer|bot|refresh|oauth|session|github|gitlab|slack|hf)_?token"
)
_NOT_THE_SECRET = re.compile(
    r"(^|_)(no|has|have|use|with|enable|disable|public|pub|env|err|error|msg|prompt|label|opt)_"
)
_PLACEHOLDER = re.compile(
    r"example|x{4}|\*{3}|\.{3}|your|change.?me|placeholder|redacted|dummy|^test(ing)?$"
    r"|^[<\[{$%].*[>\]})]$|^\$\w+$|%[-\d.*]*s|^(my.?)?(pass(word|wd)?|pwd|secret|token)\d?$",
    re.IGNORECASE,
)
_SWITCH = re.compile(r"-?\d{1,5}|0x[0-9a-f]{1,8}|true|false|on|off|yes|no|null", re.IGNORECASE)
_CONSTANT_OR_PATH = re.compile(r"[A-Z][A-Z\d]*(_[A-Z\d]+)+|[.~]*/[\w./-]*|[\w./-]+\.[a-z]{2,4}")
_SECRETS_FILE = re.compile(r"(.*[_.-])?(secrets?|credentials)(\.\w+)?", re.IGNORECASE)
_KEY_FILE = re.compile(r".*\.(key|p12|pfx|env|secret|token)|id_(rsa|ecdsa|ed25519)", re.IGNORECASE)
_STOCK_USERS = frozenset({"user", "username", "me", "you", "name", "foo", "shared", "linuxbrew"})


class Credential(NamedTuple):
    """`kind` may be shown. `value` must never be."""

    kind: str
    value: str


def credentials_in(text: str) -> Iterator[Credential]:
    """In source code or prose."""
    for kind, form in _FORMS.items():
        for value in re.findall(form, text):
            if _is_issued(value):
                yield Credential(kind, value)
    for value in re.findall(_PRIVATE_KEY, text):
        yield Credential("a private key", value)
    for value in re.findall(_URL_PASSWORD, text):
        if not _PLACEHOLDER.search(value):
            yield Credential("a password in a URL", value)
    yield from _named_values(text)


def credentials_in_macro(name: str, value: str) -> Iterator[Credential]:
    """A build passes a secret by -D to keep it out of the source, so here the name is enough."""
    yield from credentials_in(value)
    value, words = value.strip("\"'\\"), _words(name)
    is_secret = re.search(rf"(^|_){_SECRET_NAME}$", words) or _has_password_name(words)
    is_value = len(value) > 3 and not (_SWITCH.fullmatch(value) or _PLACEHOLDER.search(value))
    is_plain_key = words.endswith(("key", "pass", "auth")) and not _has_password_name(words)
    if is_secret and is_value and (_is_mixed(value) or not is_plain_key):
        yield Credential(f"the value of {name}", value)


def is_file_of_secrets(path: str) -> bool:
    name = PurePosixPath(path).name
    return bool(_KEY_FILE.fullmatch(name) or _SECRETS_FILE.fullmatch(name))


def credentials_in_file(path: str, text: str) -> Iterator[Credential]:
    """In a file such as `secrets.h` or `device.key`, every string counts."""
    yield from credentials_in(text)
    name, values = PurePosixPath(path).name, list[str]()
    if _KEY_FILE.fullmatch(name):
        values = re.findall(r"[\w+/=-]{8,}|(?:0x\w\w,\s*){8,}", text)
    elif _SECRETS_FILE.fullmatch(name):
        values = re.findall(r'(?:#\s*define\s+\w+\s|=)\s*"([^"\n]{6,})"', text)
    for value in values:
        if not _PLACEHOLDER.search(value):
            yield Credential("a value in a file of secrets", value)


def home_folders_in(text: str) -> Iterator[Credential]:
    """Such a path tells a user's name, and how their disk is laid out."""
    for found in re.finditer(
        rf"(?:(?<![\w./])|(?<=-[IL])|(?<=://))(?:{_HOME_FOLDER}|/root/)", text
    ):
        if (found[1] or "").lower() not in _STOCK_USERS:
            yield Credential("a path in a home folder", found[0])


def _named_values(text: str) -> Iterator[Credential]:
    for pattern in (_NAMED_TEXT, _NAMED_WORD, _NAMED_BYTES):
        for found in re.finditer(pattern, text):
            before = text[max(found.start() - 80, 0) : found.start(1)]
            name, value = re.split(r"[^\w-]", before)[-1], found[2].rstrip("\\")
            words = _words(name)
            if not re.search(rf"(^|_){_SECRET_NAME}$", words) and not _has_password_name(words):
                continue
            if pattern is _NAMED_BYTES:
                is_secret = _has_password_name(words) and len(set(value.split(","))) > 8
            elif pattern is _NAMED_WORD:
                is_secret = _is_random(value) and _could_be_secret(value)
                is_secret &= _has_password_name(words) or name.isupper()
            else:
                is_macro = bool(re.search(r"#\s*define\s+\w+$", before))
                is_given = is_macro or bool(re.search("[=:({]", found[1]))
                is_secret = is_given and _is_secret_text(words, value, is_macro=is_macro)
            if is_secret:
                yield Credential(f"the value of {name}", value)


def _is_secret_text(words: str, value: str, *, is_macro: bool) -> bool:
    """A lexer's `token` and a table's `key` are no secrets, unless their values are random."""
    if not _could_be_secret(value):
        return False
    if not _has_password_name(words):
        return len(value) >= 20 and _is_random(value) and words != "key"
    is_message = " " in value and (not is_macro or value.rstrip().endswith((":", ".", "\\n")))
    repeats_name = _words(value).replace("_", "") in words.replace("_", "")
    return not (is_message or repeats_name) and (is_macro or _is_mixed(value))


def _could_be_secret(value: str) -> bool:
    return not (_PLACEHOLDER.search(value) or _CONSTANT_OR_PATH.fullmatch(value))


def _has_password_name(words: str) -> bool:
    ends_so = re.search(rf"{_SECRET_NAME}$", words)
    return bool(ends_so and _PASSWORD_NAME.search(words) and not _NOT_THE_SECRET.search(words))


def _words(name: str) -> str:
    """`wifi_password` for both `kWifiPassword` and `WIFI-PASSWORD`."""
    parts = re.findall(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+", name)
    return "_".join(parts).lower().removeprefix("k_")


def _is_mixed(value: str) -> bool:
    """More than a word, a name or a number."""
    kinds = ("[a-z]", r"\B[A-Z]", r"\d", r"[^\w\s.-]")
    return sum(bool(re.search(kind, value)) for kind in kinds) > 1


def _is_issued(token: str) -> bool:
    """Not `ghp_xxxx...`, a vendor's own example, or a name that merely starts like a token."""
    is_name = re.fullmatch(r"[a-z_.-]+", token) and len(re.findall("[_.-]", token)) > 2
    return len(set(token)) > 6 and not is_name and not re.search("(?i)example|x{8}|your.", token)


def _is_random(value: str) -> bool:
    """It keeps changing between digits and letters, as no name or word does."""
    return " " not in value and len(re.findall(r"\d[A-Za-z]|[A-Za-z]\d", value)) > 3
