"""Judges repairs, whoever made them. It needs gcc, and no model."""

import functools
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from ..compiler import CompilerFailedError, Toolchain
from ..compiler.driver import Driver
from ..compiler.linker import link
from ..files.program_text import refusal
from ..sandbox import available_cores
from ..schemas import Language, normalize_text
from ..syntax.languages import guess_language
from .change_size import judged_tokens, measure_change

# An answer that was cut off may lack its closing fence.
_FENCED = re.compile(r"^[ \t]*(`{3,}|~{3,})([^\n`]*)\n(.*?)(?:\1[`~]*[ \t]*$|\Z)", re.M | re.S)
_CODE_LABELS = ("", "c", "cpp", "c++", "cc", "cxx")


class Verdict(NamedTuple):
    """Whether a repair compiles and links; also changes little; also equals the author's fix."""

    compiles: bool = False
    careful: bool = False
    exact: bool = False


def judge_repairs(
    codes: Sequence[str],
    repairs: Sequence[str | None],
    fixes: Sequence[str | None] | None = None,
    languages: Sequence[Language | None] | None = None,
    *,
    toolchain: Toolchain | None = None,
    workers: int | None = None,
) -> list[Verdict]:
    """A verdict on each whole repaired program, which may stand in a Markdown fence."""
    unknown = [None] * len(codes)
    cases = list(zip(codes, repairs, fixes or unknown, languages or unknown, strict=True))
    pool = ThreadPoolExecutor(workers or available_cores())
    try:
        return list(pool.map(lambda case: _judge(toolchain or Toolchain(), *case), cases))
    finally:
        pool.shutdown(cancel_futures=True)


def repair_rewards(
    codes: Sequence[str],
    completions: Sequence[str | None],
    languages: Sequence[Language | None] | None = None,
    *,
    toolchain: Toolchain | None = None,
) -> list[float]:
    """1 for a careful repair, else 0. Merely compiling earns nothing: `int main(){}` does that."""
    verdicts = judge_repairs(codes, completions, None, languages, toolchain=toolchain)
    return [float(verdict.careful) for verdict in verdicts]


def unfenced(answer: str) -> str:
    """The program in a model's answer: the last of its fenced blocks that has a `main`."""
    blocks = [
        text for _, label, text in _FENCED.findall(answer) if label.strip().lower() in _CODE_LABELS
    ]
    whole = [block for block in blocks if re.search(r"\bmain\s*\(", block)]
    return str(whole[-1] if whole else max(blocks, key=len, default=answer))


def _judge(
    toolchain: Toolchain, code: str, answer: str | None, fix: str | None, language: Language | None
) -> Verdict:
    if not answer or refusal(answer):
        return Verdict()
    code, answer = normalize_text(code), normalize_text(answer)
    driver = _driver(toolchain, language or guess_language(code))
    # What looks like a fence may be part of the program, in a comment.
    for repaired in dict.fromkeys((unfenced(answer), answer)):
        if _builds(driver, repaired):
            exact = bool(fix) and judged_tokens(repaired) == judged_tokens(
                normalize_text(fix or "")
            )
            return Verdict(True, measure_change(code, repaired).is_careful, exact)
    return Verdict()


def _builds(driver: Driver, code: str) -> bool:
    try:
        return link(driver, driver.toolchain.flags(driver.language), code).error is None
    except CompilerFailedError:
        return False


@functools.lru_cache(maxsize=8)
def _driver(toolchain: Toolchain, language: Language) -> Driver:
    """Kept, because a reward is asked for at every training step."""
    return Driver(toolchain, language)
