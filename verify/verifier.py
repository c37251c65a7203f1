"""Reviews one piece of code, or many at once."""

from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass, field
from multiprocessing.pool import ThreadPool
from typing import Literal, NamedTuple

from ..files import Progress
from ..files.program_text import refusal, restore_layout
from ..llm.client import Client, Endpoint, Message, UnansweredError
from ..schemas import RepairforgeError, normalize_text
from .analysis.findings import INFERENCE_FAILED, Finding, Pattern, Question, Survey, Verdict
from .analysis.program import SYNTAX_ERROR, TOO_DEEP, Program, UnreadableError
from .baselines import PAPER_PATTERNS, without_context
from .code_blocks import Block, code_in_reply, find_code, with_helpers
from .excerpts import Excerpt, excerpts
from .guard.admission import admit
from .guard.graft import RefusedError
from .patterns import PATTERNS
from .prompts import GENERAL_QUESTION, few_shot_prompt, general_prompt, retry_prompt
from .rule_repairs import apply_rules

Strategy = Literal["default", "paper", "general"]
Status = Literal["sound", "unknown", "broken", "unreadable"]


@dataclass(frozen=True, kw_only=True)
class VerifyOptions:
    """With no `endpoint`, no code leaves the process. `patterns` are added to the strategy's.

    With `only_broken`, the default strategy changes nothing that may work as it is.
    """

    strategy: Strategy = "default"
    endpoint: Endpoint | None = None
    questions_only: bool = False
    only_broken: bool = False
    phrasing: int = 0
    retries: int = 2
    workers: int = 4
    patterns: tuple[Pattern, ...] = ()

    def __post_init__(self) -> None:
        if self.strategy not in ("default", "paper", "general"):
            raise RepairforgeError(f"The strategy is default, paper or general: {self.strategy!r}")
        if self.phrasing not in range(6) or self.retries < 0 or self.workers < 1:
            raise RepairforgeError("phrasing is 0 to 5, retries 0 or more, and workers 1 or more.")


class Sample(NamedTuple):
    """With `keep_fence`, a Markdown fence and the prose around it stay in the result."""

    code: str
    context: str = ""
    keep_fence: bool = False


@dataclass
class Verification:
    """`findings` are what is left in `repaired`. `faults` are questions that got no answer."""

    repaired: str
    findings: tuple[Finding, ...] = ()
    questions: list[Question] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)

    @property
    def inference_failures(self) -> int:
        """How many nodes are unknown because type inference crashed on them."""
        return sum(one.evidence.startswith(INFERENCE_FAILED) for one in self.findings)

    @property
    def status(self) -> Status:
        if any(one.pattern == "unreadable" for one in self.findings):
            return "unreadable"
        verdicts = {one.verdict for one in self.findings}
        return "broken" if "broken" in verdicts else "unknown" if verdicts else "sound"


def verify_code(code: str, context: str = "", options: VerifyOptions | None = None) -> Verification:
    return verify_samples([Sample(code, context)], options)[0]


def verify_samples(
    samples: Iterable[Sample],
    options: VerifyOptions | None = None,
    progress: Progress | None = None,
) -> list[Verification]:
    """In order. `options.workers` of them wait for the model at a time."""
    options, samples = options or VerifyOptions(), list(samples)
    client = (
        Client(options.endpoint, "--model", run=("verify", *samples))
        if options.endpoint and not options.questions_only
        else None
    )
    results = []
    # Unlike an executor's, this pool's threads do not hold up Ctrl-C.
    with client or nullcontext(), ThreadPool(options.workers if client else 1) as pool:
        for result in pool.imap(lambda one: _Review(one, options, client).run(), samples):
            results.append(result)
            if progress:
                progress(len(results), len(samples))
    return results


class _Review:
    def __init__(self, sample: Sample, options: VerifyOptions, client: Client | None) -> None:
        self._sample, self._options, self._client = sample, options, client
        self._context = normalize_text(sample.context)
        self._patterns = (PAPER_PATTERNS if options.strategy == "paper" else PATTERNS) + tuple(
            options.patterns
        )
        self._result = Verification(sample.code)
        self._block = Block(sample.code)

    def run(self) -> Verification:
        try:
            if reason := refusal(self._context + self._sample.code):
                raise UnreadableError(reason)
            self._take_from_fence()
            if self._options.strategy == "default":
                self._run_default()
            else:
                self._run_baseline()
        except RecursionError:
            self._give_up(UnreadableError(TOO_DEEP))
        except UnreadableError as error:
            self._give_up(error)
        except (RepairforgeError, OSError):
            raise
        except Exception as error:  # A user's pattern, say. One row must not end a batch.
            self._give_up(UnreadableError(f"the review failed: {type(error).__name__}: {error}"))
        return self._result

    def _take_from_fence(self) -> None:
        self._block = find_code(normalize_text(self._sample.code))
        is_fenced = self._block.before or self._block.after
        if is_fenced and not (self._sample.keep_fence or self._options.questions_only):
            self._block = Block(with_helpers(self._block))
            self._result.repairs.append("took the code out of its Markdown and left the rest")
            self._settle(self._block.code)

    def _run_default(self) -> None:
        program = Program(self._block.code, self._context)
        if not self._options.questions_only:
            program, repairs = apply_rules(program, only_broken=self._options.only_broken)
            self._result.repairs += repairs
        survey = Survey(program, self._patterns)
        # A user's own pattern says for itself what is worth a change.
        cautious = PATTERNS if self._options.only_broken else ()
        asked = excerpts(survey, cautious)
        for excerpt in asked:
            self._result.questions += survey.questions(
                self._options.phrasing, excerpt.asked, self._lines_above
            )
        for key in [excerpt.text for excerpt in asked] if self._client else ():
            # An earlier repair may have moved this excerpt, or defined what it lacked.
            if current := next(
                (one for one in excerpts(survey, cautious) if one.text == key), None
            ):
                survey = self._consult(current)
        self._settle(survey.program.code)
        self._result.findings = survey.findings(self._lines_above)

    def _consult(self, excerpt: Excerpt) -> Survey:
        phrasing = self._options.phrasing
        questions = [one.text for one in excerpt.survey.questions(phrasing, excerpt.asked)]
        messages = few_shot_prompt(excerpt.text, questions, phrasing, excerpt.outline)
        refused = ""
        for _ in range(1 + self._options.retries):
            # A model that answers a refusal with the same code has nothing more to offer.
            if (code := self._ask(messages, excerpt.text)) in ("", refused):
                break
            try:
                survey = admit(excerpt, code, self._patterns)
            except RefusedError as error:
                self._result.refusals.append(str(error))
                messages, refused = retry_prompt(messages, code, str(error)), code
                continue
            if survey is not excerpt.survey:
                self._result.repairs.append(f"took the model's repair of {excerpt.title}")
            return survey
        return excerpt.survey

    def _run_baseline(self) -> None:
        code, options = self._block.code, self._options
        whole = "\n".join(filter(None, [self._context.rstrip("\n"), code]))
        if options.strategy == "general":
            questions = [Question(self._lines_above + 1, 1, GENERAL_QUESTION)] * bool(code.strip())
            messages = general_prompt(whole)
        else:
            survey = Survey(Program(code, self._context), self._patterns)
            questions = list(survey.questions(options.phrasing, None, self._lines_above))
            messages = few_shot_prompt(whole, [one.text for one in questions], options.phrasing)
        self._result.questions = questions
        if questions and (reply := self._ask(messages, code)):
            reply = without_context(reply, self._context)
            if reply.strip() not in ("", code.strip()):
                self._result.repairs.append("took the model's reply, unchecked")
                self._settle(code := reply)
        survey = Survey(Program(code, self._context), self._patterns)
        self._result.findings = survey.findings(self._lines_above)

    def _ask(self, messages: list[Message], about: str) -> str:
        """The code in the model's reply; empty if there is none."""
        if self._client is None:
            return ""
        try:
            reply = self._client.ask(messages)
        except UnansweredError as error:
            self._result.faults.append(str(error))
            return ""
        if not (code := code_in_reply(reply.text, about, cut_off=reply.cut_off)):
            self._result.faults.append(f"the reply {reply.why_incomplete or 'holds no code'}")
        return code

    @property
    def _lines_above(self) -> int:
        return self._block.before.count("\n")

    def _settle(self, code: str) -> None:
        original, text = self._sample.code, self._block.before + code + self._block.after
        is_same = text == normalize_text(original)
        self._result.repaired = original if is_same else restore_layout(original, text)

    def _give_up(self, error: UnreadableError) -> None:
        reason = str(error) if error.line > 0 else f"in the context, {error}"
        line = max(error.line, 1) + self._lines_above
        # Code that passes a limit of the review is not thereby wrong.
        verdict: Verdict = "broken" if str(error).startswith(SYNTAX_ERROR) else "unknown"
        finding = Finding(line, error.column, "unreadable", verdict, "", reason, likely=True)
        self._result.findings = (finding,)
