"""Paid episodes as data for fine-tuning."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from ....project.stored_tasks import StoredTasks
from ....schemas.tasks import Task
from .examples import Recipe
from .folder import ExportWriter
from .task_formats import TaskFormat

# The formats that can hold a chat, with the columns of its messages.
CHAT_FORMATS = {"chat": ("messages",), "chat-completion": ("prompt", "completion")}
_TOKENS_TO_INTRODUCE_TOOLS = 100
_CARD = "README.md"


class TranscriptFormat(TaskFormat):
    """A chat goes to the split of its task, whatever its transcript says."""

    def __init__(
        self, recipe: Recipe, writer: ExportWriter, chats: Mapping[str, Sequence[dict[str, Any]]]
    ) -> None:
        super().__init__(recipe, writer)
        self._chats, self._written = chats, Counter[str]()
        writer.claim(_CARD)

    def add(self, task: Task, stored: StoredTasks, split: str) -> str | None:
        if not self._chats.get(task.id):
            return "never_solved" if task.id in self._chats else "not_played"
        for chat in filter(self._fits, self._chats[task.id]):
            if self.recipe.format == "chat-completion":
                messages = chat["messages"]
                at = [one["role"] for one in messages].index("assistant")
                chat = {
                    "prompt": messages[:at],
                    "completion": messages[at:],
                    "tools": chat["tools"],
                }
            self.write(task, split, chat)
            self._written[task.id] += 1
        return None if self._written[task.id] else "too_long"

    def finish(self) -> None:
        """`datasets` would guess types from the first rows, and fail on another tool's call."""
        lists = (*CHAT_FORMATS[self.recipe.format], "tools")
        features = [
            *({"name": name, "dtype": "string"} for name in ("id", "difficulty", "license")),
            *({"name": name, "list": "json"} for name in lists),
        ]
        card = f"---\ndataset_info: {json.dumps({'features': features})}\n---\n"
        self.writer.append(_CARD, card.encode())
        super().finish()

    def rows_for(self, task: Task) -> int:
        return self._written[task.id]

    def _fits(self, chat: Mapping[str, Any]) -> bool:
        """Its JSON stands for what a chat template makes of it, and is a little longer."""
        if not (limit := self.recipe.limit):
            return True
        room = limit.most - limit.chat_template - _TOKENS_TO_INTRODUCE_TOOLS
        return limit.count(json.dumps(chat)) <= room
