"""What `verify` says about working code, and how its time grows with the length of a file.

    python -m benchmarks.verify_working [--part report] [--files 300] [--packages DIR]

The code is this interpreter's standard library, and its installed packages or those in a folder.
"""

import argparse
import sysconfig
import time
from collections import Counter, defaultdict
from itertools import chain, zip_longest
from pathlib import Path

from repairforge.schemas import content_hash
from repairforge.verify import VerifyOptions, verify_code, verify_files

from .verify_data import PARTS, print_table

_ONLY_ASK = VerifyOptions(questions_only=True)
_LENGTHS = (1_000, 10_000)
_FUNCTION = """\
def summary_{0}(text: str, record):
    words = text.strip().split()
    counts = {{}}
    for word in words:
        counts[word.lower()] = counts.get(word.lower(), 0) + {0}
    path = os.path.join(record.folder, "{0}.txt")
    return sorted(counts.items()), path.upper(), missing_{0}(words)

"""


def working_files(folder: Path, part: str) -> list[Path]:
    """Packages are halved by a hash. They take turns, so that a large one cannot fill the list."""
    packages = defaultdict(list)
    for file in folder.rglob("*.py"):
        package = file.relative_to(folder).parts[0]
        half = PARTS[int(content_hash(package), 16) % 2]
        if part in (half, "all") and package != "site-packages" and file.stat().st_size:
            packages[package].append(file)
    shuffled = [
        sorted(packages[package], key=lambda file: content_hash(str(file.relative_to(folder))))
        for package in sorted(packages, key=content_hash)
    ]
    return list(filter(None, chain.from_iterable(zip_longest(*shuffled))))


def tally(files: list[Path]) -> Counter[str]:
    """Also prints each finding that `verify` prints by default."""
    counts = Counter[str]()
    for file in verify_files(files, _ONLY_ASK):
        result = file.verification
        shown = [one for one in result.findings if one.likely]
        for one in shown:
            print(f"{file.path}:{one.line}: {one.severity}: {one.evidence}")
        counts.update(one.severity for one in result.findings)
        counts.update(
            {
                "files": 1,
                "lines": file.original.count("\n"),
                "files with nothing printed": not shown,
                "inference failures": result.inference_failures,
            }
        )
    return counts


def seconds_for(lines: int) -> float:
    count = lines // _FUNCTION.count("\n")
    code = "import os\n" + "".join(map(_FUNCTION.format, range(count)))
    started = time.process_time()
    verify_code(code, options=_ONLY_ASK)
    return time.process_time() - started


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=PARTS, default="report")
    parser.add_argument("--files", type=int, default=300, help="half from each source")
    parser.add_argument("--packages", type=Path, help="made by pip install --target; all are used")
    arguments = parser.parse_args(argv)
    part, packages = arguments.part, arguments.packages
    folders = {
        "Standard library": working_files(Path(sysconfig.get_path("stdlib")), part),
        "Installed packages": working_files(packages, "all")
        if packages
        else working_files(Path(sysconfig.get_path("purelib")), part),
    }
    tallies = [tally(files[: arguments.files // 2]) for files in folders.values()]
    figures = ["files", "lines", "files with nothing printed", "broken", "likely", "unknown"]
    rows: list[list[object]] = [
        [figure, *(one[figure] for one in tallies)] for figure in [*figures, "inference failures"]
    ]
    print_table("Working code", ["", *folders], rows)
    seconds_for(100)  # Loads the index and the stubs.
    timed: list[list[object]] = [[lines, seconds_for(lines)] for lines in _LENGTHS]
    print_table("Time", ["Lines", "CPU seconds"], timed)


if __name__ == "__main__":
    main()
