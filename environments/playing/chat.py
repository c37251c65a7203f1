"""One chat between a model and its tools, for a bounded number of turns."""

from collections.abc import Callable, Sequence

from ...llm.client import Client, ContextFullError, Message
from ...llm.replies import Reply
from ...llm.tools import Schema, ToolCall, as_sent, read_calls, refusal_of
from ...repair.scoring.tasks import Effort

FINISHED, OUT_OF_TURNS, CONTEXT_FULL = "finished", "out_of_turns", "context_full"
CUT_OFF, UNPARSED_CALL = "cut_off", "unparsed_call"
_ERROR = "Error: "
_MOST_CALLS_IN_A_TURN = 32
_MOST_LOST_TURNS_IN_A_ROW = 3
_NOTICES = {
    CUT_OFF: "Your reply reached its length limit, and was cut off. Go on in shorter steps.",
    UNPARSED_CALL: "Your tool call could not be parsed. Send it again, with valid JSON.",
}


class Chat:
    """`malformed` has the index of each message that answers a malformed call or a lost turn."""

    def __init__(
        self, client: Client, prompt: Sequence[Message], tools: Sequence[Schema], sample: int
    ) -> None:
        self._client, self._sample = client, sample
        self.messages, self.tools = list(prompt), tools
        self.malformed: list[int] = []
        self._replies: list[Reply] = []
        self._results: list[str] = []

    @property
    def effort(self) -> Effort:
        errors = sum(one.startswith(_ERROR) for one in self._results)
        tokens = zip(*(one.tokens for one in self._replies if one.tokens), strict=True)
        return Effort(len(self._replies), len(self._results), errors, *map(sum, tokens))

    def answer_once(self) -> str:
        """For a chat with no tools. Returns its ending."""
        self._add_reply(reply := self._ask(), reply.text, ())
        return CUT_OFF if reply.cut_off else FINISHED

    def play(self, run: Callable[[ToolCall], str], max_turns: int) -> str:
        """Until the model calls no tool, or a limit is reached. Returns the ending."""
        lost = 0
        for _ in range(max_turns):
            try:
                reply = self._ask()
            except ContextFullError:
                if not self._replies:  # The model has had no chance.
                    raise
                return CONTEXT_FULL
            used_ids = [one["tool_call_id"] for one in self.messages if "tool_call_id" in one]
            text, calls = read_calls(reply, used_ids)
            if calls:
                lost = 0
                self._add_reply(reply, text, calls)
                self._add_results(calls, run, reply.cut_off)
                continue
            if not reply.cut_off and not reply.has_unparsed_call:
                self._add_reply(reply, text, ())
                return FINISHED
            self._add_reply(reply, text.strip() or "...", ())  # Servers refuse an empty message.
            cause = CUT_OFF if reply.cut_off else UNPARSED_CALL
            self.malformed.append(len(self.messages))
            self.messages.append({"role": "user", "content": _NOTICES[cause]})
            if (lost := lost + 1) == _MOST_LOST_TURNS_IN_A_ROW:
                return cause
        return OUT_OF_TURNS

    def _ask(self) -> Reply:
        tools = list(map(as_sent, self.tools))
        self._replies.append(self._client.ask(self.messages, tools, sample=self._sample))
        return self._replies[-1]

    def _add_reply(self, reply: Reply, text: str, calls: Sequence[ToolCall]) -> None:
        message: Message = {"role": "assistant", "content": text.encode(errors="replace").decode()}
        if calls:
            message["content"] = message["content"] if text.strip() else None
            message["tool_calls"] = [call.to_json() for call in calls]
        self.messages.append({**message, **reply.reasoning})

    def _add_results(
        self, calls: Sequence[ToolCall], run: Callable[[ToolCall], str], is_cut_off: bool
    ) -> None:
        """In order, since a later call may depend on an earlier edit."""
        for number, call in enumerate(calls, 1):
            refusal = refusal_of(call, self.tools)
            if is_cut_off and number == len(calls):  # A server may have closed its JSON for it.
                refusal = _NOTICES[CUT_OFF]
            if number > _MOST_CALLS_IN_A_TURN:
                refusal = f"Only the first {_MOST_CALLS_IN_A_TURN} calls of a turn are run."
            if refusal:
                self.malformed.append(len(self.messages))
            self._results.append(result := _ERROR + refusal if refusal else run(call))
            answered = {"tool_call_id": call.id, "name": call.to_json()["function"]["name"]}
            self.messages.append({"role": "tool", **answered, "content": result})
