"""Times the whole `repairforge corpus` command beside two baselines, on the same rows and cores."""

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from random import Random

from repairforge.compiler import Toolchain
from repairforge.files.corpus import Corpus
from repairforge.files.json_lines import write_rows
from repairforge.pipeline.sources import read_programs
from repairforge.schemas import Language, Program

from .baselines import Baselines
from .measure import REPAIRFORGE, measure

_DATA = Path("../shared/data")
_SHARED = {"varied-cpp": 150, "accepted-cpp": 300, "accepted-c": 2000}
_PROGRAMS: dict[Language, int] = {"c": 2000, "cpp": 300}
_DATABASE = "compile_commands.json"


def compare(name: str, source: Path, arguments: argparse.Namespace) -> str:
    options = ["--mix", arguments.mix, "--cc", arguments.cc, "--cxx", arguments.cxx]
    options += ["--variants", arguments.variants]
    with tempfile.TemporaryDirectory() as out:
        run = measure(*REPAIRFORGE, "corpus", str(source), "--out", out, *options)
        corpus = Corpus(out)
        languages = Counter(row["language"] for row in corpus.rows(columns=["language"]))
        toolchain = Toolchain(cc=arguments.cc, cxx=arguments.cxx)
        baselines = Baselines(corpus, toolchain, languages.most_common(1)[0][0])
        rate = corpus.manifest.rows / run.seconds
        plain, precompiled = baselines.plain(), baselines.precompiled()
    return (
        f"{name}: {corpus.manifest.counts['programs']['kept']:,} programs, "
        f"{corpus.manifest.rows:,} rows in {run.seconds:.0f} s: {rate:,.0f} rows/s; "
        f"{rate / plain:.1f} times plain compiles ({plain:.3g} rows/s); "
        f"{rate / precompiled:.1f} times precompiled headers ({precompiled:.3g} rows/s); "
        f"peak memory {run.memory()}"
    )


def inputs(arguments: argparse.Namespace, folder: Path) -> Iterator[tuple[str, Path]]:
    """A project whole, and of any other source a sample of each language."""
    shared = sorted(_DATA.glob("*.jsonl.gz"), reverse=True)
    default = [file for file in shared if _name_of(file) in _SHARED]
    for source in arguments.sources or default or [None]:
        if source and is_project(source):
            yield str(source), source
            continue
        name = _name_of(source) if source else "samples"
        found = [
            one for one in read_programs([source] if source else []) if isinstance(one, Program)
        ]
        for language, count in _PROGRAMS.items():
            programs = [program for program in found if program.language == language]
            if programs and arguments.language in (None, language):
                size = min(arguments.programs or _SHARED.get(name, count), len(programs))
                write_rows(
                    file := folder / "programs.jsonl", map(asdict, Random(0).sample(programs, size))
                )
                yield f"{name} ({language})", file


def is_project(source: Path) -> bool:
    return source.name == _DATABASE or (source / _DATABASE).exists()


def _name_of(file: Path) -> str:
    return file.name.partition(".")[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("sources", nargs="*", type=Path, help="default: ../shared/data, else the samples")
    add("--language", choices=list(_PROGRAMS))
    add("--programs", type=int, help="the size of each sample")
    add("--mix", default="llm")
    add("--variants", default="50")
    add("--cc", default="gcc")
    add("--cxx", default="g++")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name, source in inputs(arguments, Path(folder)):
            print(compare(name, source, arguments), flush=True)


if __name__ == "__main__":
    main()
