"""Where a project's code comes from, and under what terms."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urlsplit

from .git import repository_around

LICENSE_FILE = re.compile(
    r"(?!.*\.(c|cc|cpp|h|hpp|py|sh|cmake|in)$)([\w.]+-)?(un)?(licen[sc]e|copying|copyright|notice)"
    r"s?([._-].*)?",
    re.IGNORECASE,
)
_MOST_LICENSE_BYTES = 1 << 20
_SPDX = re.compile(r"SPDX-License-Identifier:[ \t]*([\w.+:()][\w.+:() \t-]{0,200})")
_HOLDER = re.compile(r"copyright\W{1,4}(?:c\)\s*)?\d{4}(?:[\d ,-]|present)*([^\n<]*)")
_BSD = "redistribution and use in source and binary forms"
# Words that only this licence has, in lower case and with no punctuation. Of a family, the first
# that matches is taken.
_FAMILIES = (
    {
        "AGPL-3.0": "gnu affero general public license version 3 19 november 2007",
        "LGPL-3.0": "gnu lesser general public license version 3 29 june 2007",
        "LGPL-2.1": "gnu lesser general public license version 2 1 february 1999",
        "LGPL-2.0": "gnu library general public license version 2 june 1991",
    },
    {
        "GPL-3.0": "gnu general public license version 3 29 june 2007",
        "GPL-2.0": "gnu general public license version 2 june 1991",
    },
    {
        "BSD-4-Clause": f"{_BSD} .{{0,900}} all advertising materials",
        "BSD-3-Clause": f"{_BSD} .{{0,900}} to endorse or promote",
        "BSD-2-Clause": f"{_BSD} .{{0,900}} binary form must reproduce",
    },
    {
        "ISC": "distribute this software for any purpose with or without fee is hereby granted "
        "provided that",
        "0BSD": "distribute this software for any purpose with or without fee is hereby granted",
    },
    {"Apache-2.0": "apache license version 2 0"},
    {"MPL-2.0": "mozilla public license (version|v) 2 0"},
    {"EPL-2.0": "eclipse public license v 2 0", "EPL-1.0": "eclipse public license v 1 0"},
    {"BSL-1.0": "boost software license version 1 0"},
    {"MIT": "permission is hereby granted free of charge to any person obtaining a copy"},
    {"Zlib": "altered source versions must be plainly marked as such"},
    {"Unlicense": "this is free and unencumbered software released into the public domain"},
    {"CC0-1.0": "cc0 1 0 universal"},
)
# The text is kept, but it is none of the above.
OTHER_LICENSE = "LicenseRef-other"
_SCP_ADDRESS = re.compile(r"(?:.*@)?(?P<host>[\w.-]{2,}):(?!//)/?(?P<path>[\w.~/-]+)")


def license_files(folder: Path) -> dict[str, str]:
    """The text of each licence and notice in `folder`, by its name. A link is not followed."""
    found = {}
    for path in sorted(folder.iterdir()) if os.access(folder, os.R_OK) else ():
        is_plain = LICENSE_FILE.fullmatch(path.name) and path.is_file() and not path.is_symlink()
        if is_plain and os.access(path, os.R_OK):
            with open(path, encoding="utf-8-sig", errors="replace") as stream:
                found[path.name] = stream.read(_MOST_LICENSE_BYTES)
    return found


def holders_in(texts: Iterable[str]) -> set[str]:
    """Who has the copyright, in lower case. The authors of the GPL's own text are left out."""
    lines = (found for text in texts for found in _HOLDER.findall(text.lower()))
    names = {" ".join(re.findall("[a-z]+", line.partition("all rights")[0])) for line in lines}
    return {name for name in names if name and not name.startswith("free software foundation")}


def spdx_line(text: str) -> str | None:
    found = _SPDX.search(text)
    return found[1].strip(" \t-") if found else None


def license_named_by(files: dict[str, str]) -> str | None:
    """An SPDX expression for a folder's `license_files`. All that they hold may apply."""
    texts = [text for name, text in files.items() if "notice" not in name.lower()]
    names = list(dict.fromkeys(name for text in texts for name in _licenses_in(text)))
    return " AND ".join(names) or (OTHER_LICENSE if texts else None)


def _licenses_in(text: str) -> list[str]:
    """In the order in which they stand, since a project's own comes first."""
    if stated := spdx_line(text[:500]):
        return [stated]
    words = " ".join(re.findall("[a-z0-9]+", text.lower()))
    places = {}
    for family in _FAMILIES:
        for name, phrase in family.items():
            if found := re.search(phrase, words):
                places[name] = found.start()
                break
    return sorted(places, key=places.__getitem__)


def upstream_of(folder: Path) -> dict[str, str]:
    """The `url` and `commit` of the repository that `folder` is in, as far as it has them."""
    repository = repository_around(folder)
    if not any(folder in path.parents for path in repository.tracked()):
        return {}
    remotes = repository.text("remote").split()
    remote = "origin" if "origin" in remotes else next(iter(remotes), "origin")
    found = {
        "url": public_address(repository.text("config", "--get", f"remote.{remote}.url")),
        "commit": repository.text("rev-parse", "--quiet", "--verify", "HEAD"),
    }
    return {name: value for name, value in found.items() if value}


def public_address(remote: str) -> str:
    """Its host and path, with no user, password or query; "" for a path on this machine."""
    if "://" not in remote:
        found = _SCP_ADDRESS.fullmatch(remote)
        return f"ssh://{found['host']}/{found['path']}" if found else ""
    scheme, _, rest = remote.partition("://")
    # A password may hold a slash, so all up to the last `@` goes.
    try:
        parts = urlsplit(f"{scheme}://{rest.rpartition('@')[2]}")
    except ValueError:
        return ""
    is_remote = parts.scheme in ("http", "https", "ssh", "git") and parts.hostname
    return f"{parts.scheme}://{parts.netloc}{parts.path}" if is_remote else ""
