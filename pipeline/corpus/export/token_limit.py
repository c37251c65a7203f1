"""How long an example may be, and how its length is counted."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ....schemas import RepairforgeError

# Pieces a little smaller than those of a tokenizer for code, so that the count errs high.
_PIECE = re.compile(rb" ?[A-Z]?[a-z]{1,4}| ?[A-Z]{1,2}|[ \t]{1,16}(?= )| ?[!-/:-@\[-`{-~]|.", re.S)
_USUAL_CHAT_TEMPLATE = 40


class TokenLimit(NamedTuple):
    """`most` is for a prompt, its answer and a chat template together."""

    most: int
    count: Callable[[str], int]
    chat_template: int = _USUAL_CHAT_TEMPLATE


def token_limit(most: int, tokenizer: str | None = None) -> TokenLimit:
    """`tokenizer` is a model's name on the Hub, its folder, or a `tokenizer.json`."""
    if most < 1:
        raise RepairforgeError("--max-tokens must be at least 1.")
    if not tokenizer:
        return TokenLimit(most, estimate_tokens)
    count = _counter(tokenizer)
    return TokenLimit(most, count, _chat_template_size(tokenizer, count))


def estimate_tokens(text: str) -> int:
    return len(_PIECE.findall(text.encode()))


def _counter(name: str) -> Callable[[str], int]:
    try:
        from tokenizers import Tokenizer
    except ModuleNotFoundError:
        raise RepairforgeError("--tokenizer needs: pip install '.[llm]'") from None
    file = Path(name, "tokenizer.json") if Path(name).is_dir() else Path(name)
    try:
        loaded = (
            Tokenizer.from_file(str(file)) if file.exists() else Tokenizer.from_pretrained(name)
        )
    except Exception as error:  # The library raises no narrower class.
        raise RepairforgeError(f"--tokenizer {name} cannot be loaded: {error}") from None
    loaded.no_truncation()
    loaded.no_padding()
    return lambda text: len(loaded.encode(text, add_special_tokens=False))


def _chat_template_size(name: str, count: Callable[[str], int]) -> int:
    """What the model's own template adds to a question and its answer. Some add 250 tokens."""
    place = Path(name).parent if Path(name).is_file() else Path(name)
    if place.is_dir() and not (place / "tokenizer_config.json").exists():
        return _USUAL_CHAT_TEMPLATE
    turns = [{"role": "user", "content": "?"}, {"role": "assistant", "content": "!"}]
    try:
        from transformers import AutoTokenizer

        loaded = AutoTokenizer.from_pretrained(str(place) if place.is_dir() else name)
        if not loaded.chat_template:
            return _USUAL_CHAT_TEMPLATE
        return count(str(loaded.apply_chat_template(turns, tokenize=False)))
    except ModuleNotFoundError:
        raise RepairforgeError("--tokenizer needs: pip install '.[llm]'") from None
    except Exception as error:  # The library raises no narrower class.
        raise RepairforgeError(f"--tokenizer {name}: its chat template fails: {error}") from None
