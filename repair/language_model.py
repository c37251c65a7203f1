"""Asks a language model for a repair, and keeps only the tokens that it changed."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, TypeVar

from ..compiler import CompilerFailedError
from ..compiler.diagnostics import ParsedDiagnostic
from ..judge.careful import is_careful
from ..judge.careful.needed import changes_between
from ..judge.inspection import Inspector
from ..llm.answers import read_answer
from ..syntax import lex
from .checker import Checker
from .results import Step
from .search import Attempt, Move
from .site import Site

if TYPE_CHECKING:
    from ..llm.client import Client, Message

_Taken = TypeVar("_Taken")
_MOST_QUESTIONS = 2
# A longer program would not fit in a reply, so the model is shown the lines around the error.
_LONGEST_WHOLE, _LINES_BEFORE, _LINES_AFTER, _LONGEST_LINE = 5000, 100, 20, 400
_QUESTION = """This {language} program does not compile.

```{label}
{listing}
```

{error}

Repair every compile error with the smallest change that keeps what the author meant. {form}"""
_WHOLE = "Answer with the whole program."
_LINES = "Answer with only the lines that change: each as its number, a colon and its new text."
TOO_LARGE = "That changes or removes too much. Keep the author's code, and change only the faults."


class LanguageModel:
    """Threads may share one."""

    def __init__(self, client: "Client") -> None:
        self._client = client

    def attempt(self, checker: Checker, error: ParsedDiagnostic) -> Attempt | str:
        """A careful repair that builds, or a sentence that says why there is none."""
        site = Site(checker.unit.text, checker.unit.language, error)

        def judged(reply: str) -> Attempt | str | None:
            answer = read_answer(site.code, reply)
            return None if answer is None else _judged(checker, site, answer)

        return self.converse(_question(site), judged, checker.clock_stopped)

    def converse(
        self,
        question: str,
        judged: Callable[[str], _Taken | str | None],
        waiting: Callable[[], AbstractContextManager[object]] = nullcontext,
    ) -> _Taken | str:
        """`judged` takes a reply, or says what is wrong with it; None if it holds no code."""
        from ..llm.client import UnansweredError

        talk: list[Message] = [{"role": "user", "content": question}]
        for _ in range(_MOST_QUESTIONS):
            try:
                with waiting():
                    reply = self._client.ask(talk)
            except UnansweredError as fault:
                return f"The language model gave no reply: {fault}."
            if reply.why_incomplete:
                return f"The language model's reply {reply.why_incomplete}."
            try:
                verdict = judged(reply.text)
            except CompilerFailedError:
                break
            if verdict is None:
                return "The language model's reply holds no program."
            if not isinstance(verdict, str):
                return verdict
            talk.append({"role": "assistant", "content": reply.text})
            talk.append({"role": "user", "content": f"{verdict}\nAnswer again, in the same form."})
        return "The language model gave no small change that builds."


def _question(site: Site) -> str:
    lines, form = site.code.removesuffix("\n").split("\n"), _WHOLE
    if len(site.code) > _LONGEST_WHOLE:
        at = min(site.error.line or len(lines), len(lines))
        shown = range(max(at - _LINES_BEFORE, 1), min(at + _LINES_AFTER, len(lines)) + 1)
        lines, form = [f"{n}: {lines[n - 1][:_LONGEST_LINE]}" for n in shown], _LINES
    return _QUESTION.format(
        language="C" if site.language == "c" else "C++",
        label=site.language,
        listing="\n".join(lines),
        error=_said(site.error),
        form=form,
    )


def _said(error: ParsedDiagnostic) -> str:
    return f"Line {error.line}: error: {error.message}" if error.line else error.message


def _judged(checker: Checker, site: Site, answer: str) -> Attempt | str:
    """The attempt, or what to tell the model is wrong with it."""
    if not (edits := dict(token_edits(site.code, answer))):
        return "That changes nothing."
    code = site.rewrite(edits, 0).apply(site.code)
    check = checker.check(code)
    if check.error:
        return f"That does not compile. {_said(check.error)}"
    if not is_careful(Inspector(checker.compiler), site.code, checker.unit.with_text(code)):
        return TOO_LARGE
    return Attempt((Move(Step(site.error, "llm", code, 0)),), check)


def token_edits(code: str, answer: str) -> Iterator[tuple[tuple[int, int], str]]:
    """Models add comments and lay code out anew. Neither is taken over."""
    for change in changes_between(answer, code):  # Undoing one takes the answer's text.
        start, end = change.undo.start, change.undo.end
        text = "".join(one.text for one in lex(change.undo.text) if one.kind != "comment")
        after = change.added[-1].end if change.added else start
        if "\n" in code[after:end] and "\n" in text[len(text.rstrip()) :]:
            end, text = after, text.rstrip()  # The author's comment and indent stay.
        yield (start, end), text
