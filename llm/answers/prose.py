"""Tells a sentence from a line of code, where no fence does."""

import re
from collections.abc import Callable, Iterator, Sequence

from ...syntax.words import BASIC_TYPES, C_KEYWORDS, CPP_KEYWORDS

_KEYWORDS = BASIC_TYPES | C_KEYWORDS | CPP_KEYWORDS - {"this", "and", "or", "not"}
_LITERAL_OR_COMMENT = re.compile(
    r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\\w+|\\.)'|//.*|/\*.*?(?:\*/|$)"""
)
_DIRECTIVE = re.compile(r"#\s*(?:include|define|undef|if|el|endif|pragma|error|line|warning)")
_MARKDOWN = re.compile(r"#{1,6} |\*\*.+\*\*|-{3,}$|={3,}$|> \w|</?[a-z_]+>$")
_LABEL = re.compile(r"(?:case\b.*|[a-z_]\w*|[A-Z_\d]+|(?:class|struct) .*|.*[()?].*):")
_WORDS_IN_A_ROW = re.compile(r"(?<![\w'])[A-Za-z][a-z']*(?:,? [A-Za-z][a-z']*)++(?![\w(])")
SIGN_OF_CODE = re.compile(r"[;{}]|^[ \t]*#[ \t]*[a-z]", re.MULTILINE)


def is_prose(line: str) -> bool:
    line = line.strip()[:1000]
    code = _LITERAL_OR_COMMENT.sub("_", line).rstrip(" _") if "/" in line else line
    code = _LITERAL_OR_COMMENT.sub("_", code)
    if not code or _DIRECTIVE.match(code):
        return False
    if "`" in code or _MARKDOWN.match(code):
        return True
    runs = (run.replace(",", "").split() for run in _WORDS_IN_A_ROW.findall(code) if "," not in run)
    words = max((sum(word not in _KEYWORDS for word in run) for run in runs), default=0)
    if code.endswith(tuple(";{}(,\\")):
        return words >= 4
    if code.endswith(":"):
        return words >= 3 or not _LABEL.fullmatch(code)
    if code.endswith((".", "!", "?")) and not code.endswith("..."):
        return words >= 2 or bool(re.fullmatch(r"[A-Za-z, ']+.", code)) or "; " in code
    return words >= (3 if re.search(r"[=()<>*&\[]", code) else 2)


def prose_lines(lines: Sequence[str], is_known: Callable[[str], bool]) -> Iterator[bool]:
    """For each line. One that the program has, or that is inside a comment, is code."""
    in_comment = False
    for line in lines:
        yield not in_comment and not is_known(line) and is_prose(line)
        opened, closed = line.rfind("/*"), line.rfind("*/")
        if opened != closed and "`" not in line and not line[: max(opened, 0)].count('"') % 2:
            in_comment = opened > closed


def code_runs(text: str, is_known: Callable[[str], bool]) -> Iterator[tuple[int, str]]:
    """Each stretch of code between sentences, with the index of its first line."""
    lines = text.split("\n")
    prose = list(prose_lines(lines, is_known))
    last_code = max(
        (at for at, line in enumerate(lines) if line.strip() and not prose[at]), default=0
    )
    start = depth = 0
    for at, line in enumerate((*lines, "")):
        # Inside braces, a line that looks like a sentence is more likely a declaration.
        if at == len(lines) or (prose[at] and (depth <= 0 or at > last_code or line.endswith(":"))):
            if SIGN_OF_CODE.search(run := "\n".join(lines[start:at])):
                yield start, run if at == len(lines) else f"{run}\n"
            start, depth = at + 1, 0
        else:
            code = _LITERAL_OR_COMMENT.sub("", line[:1000])
            depth += code.count("{") - code.count("}")
