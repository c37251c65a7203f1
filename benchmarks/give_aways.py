"""Whether spacing and comments alone tell a broken line from the same line unbroken.

    python -m benchmarks.give_aways CORPUS...

Logistic regression is fitted on half of the programs, and scored on the rest. Chance is 50%.
"""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from repairforge.files.corpus import Corpus
from repairforge.repair import Rate
from repairforge.schemas import content_hash
from scipy.optimize import minimize
from scipy.special import expit

_SIGNS = (
    *(r"^\s*$", r"^\s*(//|/\*)", r"//", r"/\*", r"\*/", r"\S//", r"[ \t]$", r"^\t+ ", r"^ +\t"),
    *(r"^(  )* \S", r"^(    )* {1,3}\S", r"^\S", r"\S  +\S", r"\S\t", r"\S \S", r"^\s*\S+$"),
    *(r"\S ;", r"\S ,", r"\S [)\]]", r"[(\[] ", r",\S", r";\S", r"\w \(", r"\)\{"),
    *(r" [-+*/=<>]+[\w(]", r"[\w)][-+*/=<>]+ "),
)
_PENALTY = 1.0


def features(line: str) -> list[float]:
    return [1, *(bool(re.search(sign, line)) for sign in _SIGNS)]


def lines_of(corpus: Path, half: int) -> Iterator[tuple[list[float], bool]]:
    """For each row, its target line broken and unbroken."""
    columns = ["program_id", "broken_code", "target_line", "target_text"]
    for row in Corpus(corpus).rows(columns=columns):
        if int(content_hash(row["program_id"]), 16) % 2 == half:
            yield features(row["broken_code"].split("\n")[row["target_line"] - 1]), True
            yield features(row["target_text"].partition("\n")[0]), False


def accuracy(corpus: Path) -> Rate:
    (seen, broken), (unseen, truth) = (
        map(np.array, zip(*lines_of(corpus, half), strict=True)) for half in (0, 1)
    )

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scores = seen @ weights
        total = np.logaddexp(0, scores).sum() - scores[broken].sum() + _PENALTY * weights @ weights
        return total, seen.T @ (expit(scores) - broken) + 2 * _PENALTY * weights

    weights = minimize(loss, np.zeros(seen.shape[1]), jac=True, method="L-BFGS-B").x
    return Rate.of(((unseen @ weights > 0) == truth).tolist())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+")
    for corpus in parser.parse_args().corpora:
        rate = accuracy(corpus)
        print(f"{corpus}: {rate} of {rate.total:,} lines")


if __name__ == "__main__":
    main()
