"""Drops a model's reasoning from its reply, however the model marks it."""

import re
from collections.abc import Iterator

_THINKING_WORDS = "think|thinking|thought|thoughts|reasoning|analysis|scratchpad|seed:think"
_THINKING_TAG = re.compile(
    rf"(?:<(?:{_THINKING_WORDS})>|\[THINK\]|\u25c1think\u25b7|<\|channel>thought"
    r"|<\|(?:begin_of_thought|START_THINKING)\|>)",
    re.IGNORECASE,
)
_THINKING_OPENS = re.compile(rf"(?:\A\s*+|^){_THINKING_TAG.pattern}", re.IGNORECASE | re.MULTILINE)
_THINKING_CLOSES = re.compile(
    rf"</(?:{_THINKING_WORDS})>|\[/THINK\]|\u25c1/think\u25b7|<channel\|>"
    r"|<\|(?:end_of_thought|END_THINKING)\|>",
    re.IGNORECASE,
)
# gpt-oss's channels. A trainer that drops special tokens leaves only the words between them.
_ANALYSIS_CHANNEL = re.compile(
    r"\s*+(?:(?:<\|start\|>assistant)?<\|channel\|>(?:analysis|commentary)|analysis(?=[A-Z]))"
)
_FINAL_CHANNEL = re.compile(r"<\|channel\|>final\s*+<\|message\|>|assistantfinal")
_LONGEST_STRING = 500


def without_thinking(reply: str) -> str:
    """What follows a reasoning model's drafts. Empty if it never finished thinking.

    Some chat templates write the opening `<think>` themselves, so a reply has only the closing tag.
    """
    if _ANALYSIS_CHANNEL.match(reply) or _FINAL_CHANNEL.search(reply):
        *drafts, final = _FINAL_CHANNEL.split(reply)
        return final if drafts else ""
    first_opening = _THINKING_OPENS.match(reply)
    if first_opening:
        closing = _THINKING_CLOSES.search(reply)
        reply = reply[closing.end() :] if closing else ""
    elif closing := next(marks_outside_strings(_THINKING_CLOSES, reply), None):
        # A pair of tags in the middle of a line is code, such as a regular expression.
        is_paired = _THINKING_TAG.search(reply, 0, closing.start())
        reply = reply if is_paired else reply[closing.end() :]
    kept = []
    at = 0
    while opening := _THINKING_OPENS.search(reply, at):
        kept.append(reply[at : opening.start()])
        closing = _THINKING_CLOSES.search(reply, opening.end())
        at = closing.end() if closing else len(reply)
    return "".join(kept) + reply[at:]


def ends_in_open_thinking(prompt: str) -> bool:
    """Whether a chat template has opened the reasoning, so that the reply must close it."""
    return bool(re.search(rf"{_THINKING_TAG.pattern}\s*\Z", prompt[-100:], re.IGNORECASE))


def marks_outside_strings(marks: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """The matches that are not inside a string literal, as in `puts("</think>")`."""
    for mark in marks.finditer(text):
        before = text[max(mark.start() - _LONGEST_STRING, 0) : mark.start()].rpartition("\n")[2]
        after = text[mark.end() : mark.end() + _LONGEST_STRING].partition("\n")[0]
        is_quoted = before.count('"') % 2 and '"' in after
        if not is_quoted and not (before.endswith("'") and after.startswith("'")):
            yield mark
