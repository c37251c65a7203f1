"""The reward function for verl's `custom_reward_function`."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ..compiler import Toolchain
from ..judge.patches.projects import is_exported_task
from ..judge.programs import is_exported_row
from ..repair.rewards import corpus_reward
from ..schemas import RepairforgeError


def compute_score(
    data_source: str,
    solution_str: str,
    ground_truth: str,
    extra_info: Mapping[str, Any] | None = None,
    *,
    partial_credit: float = 0.0,
    export: str | None = None,
    cc: str = Toolchain.cc,
    cxx: str = Toolchain.cxx,
    **_: Any,
) -> float:
    """`corpus_reward` for one answer to a row of `export --format verl`.

    The keywords are verl's `reward_kwargs`. verl cannot leave an answer out, so one that cannot be
    judged here gets 0, with a warning.
    """
    row = None
    with suppress(TypeError, ValueError, RecursionError):
        row = json.loads(ground_truth)
    if not isinstance(row, dict) or not (is_exported_task(row) or is_exported_row(row)):
        raise RepairforgeError(
            f"compute_score takes the rows of `export --format verl`, and {data_source!r} has "
            "others. In a mix of data sets, call it for those whose data_source is repairforge's."
        )
    toolchain = None if (cc, cxx) == (Toolchain.cc, Toolchain.cxx) else Toolchain(cc=cc, cxx=cxx)
    columns: dict[str, Any] = {name: [value] for name, value in row.items()}
    columns |= {"partial_credit": partial_credit, "toolchain": toolchain, "export": export}
    return corpus_reward(None, [solution_str], **columns)[0] or 0.0
