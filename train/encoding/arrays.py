"""Examples padded into arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .examples import Example

Arrays = dict[str, NDArray[Any]]
PADDING = -1


def collate(examples: Sequence[Example]) -> Arrays:
    """The types are narrow, because these arrays pass between processes."""
    # Matrix kernels are fastest on multiples of eight.
    length = -(-max(len(one.words) for one in examples) // 8) * 8
    cliques = _pad([one.cliques for one in examples], np.int32, length)
    nodes = min(length, (int(np.count_nonzero(cliques, axis=1).max()) // 8 + 1) * 8)
    return {
        "words": _pad([one.words for one in examples], np.int32, length),
        "writes": _pad([one.writes for one in examples], np.int32, length),
        "lines": _pad([one.lines for one in examples], np.int16, length, PADDING),
        "cliques": cliques,
        "hints": _pad([one.hints for one in examples], np.uint8, length),
        "nodes": np.argsort(cliques == 0, axis=1, kind="stable")[:, :nodes].astype(np.int16),
        "line_lengths": _pad([np.bincount(one.lines) for one in examples], np.int16),
        "error_line": np.array([one.error_line for one in examples]),
        "target_line": np.array([one.target_line for one in examples]),
        "actions": _pad([np.array(one.actions) for one in examples], np.int32, fill=PADDING),
    }


def _pad(rows: Sequence[NDArray[Any]], kind: type, length: int = 0, fill: int = 0) -> NDArray[Any]:
    shape = (len(rows), length or max(map(len, rows)), *rows[0].shape[1:])
    padded: NDArray[Any] = np.full(shape, fill, kind)
    for index, row in enumerate(rows):
        padded[index, : len(row)] = row
    return padded
