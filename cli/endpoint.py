"""The options of every command that can ask a language model."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from ..schemas import RepairforgeError
from .options import number, positive, seconds, seed

if TYPE_CHECKING:
    from ..llm.client import Endpoint


def add_endpoint(parser: argparse.ArgumentParser, *, short_names: bool = False) -> None:
    """`short_names` is for a command with no --model, --seed, --timeout or --cache of its own."""
    prefix, model_flag = ("", "--model") if short_names else ("llm-", "--llm")
    parser.set_defaults(llm_flag=model_flag)
    add = parser.add_argument_group("language model").add_argument
    add("--endpoint", metavar="URL", help="an OpenAI-compatible API; without it no code is sent")
    add(model_flag, dest="llm", metavar="NAME", help="the model, as the endpoint names it")
    add("--key-variable", default="OPENAI_API_KEY", metavar="NAME",
        help="the environment variable with the key (default: OPENAI_API_KEY)")  # fmt: skip
    add("--temperature", type=number(0), help="(default: 0)")
    add("--max-tokens", type=positive, default=2048, help="in one reply (default: 2048)")
    add(f"--{prefix}seed", dest="llm_seed", type=seed, default=0, metavar="N", help="(default: 0)")
    add(f"--{prefix}timeout", dest="llm_timeout", type=seconds, default=120, metavar="SECONDS",
        help="for one reply (default: 120)")  # fmt: skip
    add(f"--{prefix}cache", dest="llm_cache", type=Path, metavar="DIR",
        help="for the replies of an unfinished run (default: under ~/.cache)")  # fmt: skip
    add(f"--no-{prefix}cache", dest="no_llm_cache", action="store_true",
        help="neither resume a run nor save replies for that")  # fmt: skip


def endpoint_from(
    arguments: argparse.Namespace, default_temperature: float = 0.0
) -> "Endpoint | None":
    if not arguments.endpoint and not arguments.llm:
        return None
    if not arguments.endpoint or not arguments.llm:
        raise RepairforgeError(
            f"--endpoint and {arguments.llm_flag} go together. Give both, or neither."
        )
    from ..llm.client import Endpoint, default_cache

    return Endpoint(
        url=arguments.endpoint,
        model=arguments.llm,
        key_variable=arguments.key_variable,
        temperature=default_temperature if arguments.temperature is None else arguments.temperature,
        seed=arguments.llm_seed,
        max_tokens=arguments.max_tokens,
        timeout=arguments.llm_timeout,
        cache=None if arguments.no_llm_cache else arguments.llm_cache or default_cache(),
    )
