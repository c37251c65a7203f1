"""What a user could script in place of the fast path, timed on a corpus's own rows."""

import shlex
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import Any

from repairforge.compiler import Toolchain, Unit
from repairforge.compiler.driver import Driver, encoded, scratch_for
from repairforge.compiler.flags import from_stdin, parse_command
from repairforge.compiler.prelude import find_prelude, split_prelude
from repairforge.files.corpus import Corpus
from repairforge.pipeline.corpus.sampling import sample_rows
from repairforge.sandbox import Limits, available_cores
from repairforge.schemas import Language

_PLAIN_ROWS_PER_CORE = {"c": 300, "cpp": 15}
_PRECOMPILED_PROGRAMS_PER_CORE, _ROWS_PER_PROGRAM = {"c": 15, "cpp": 4}, 12
_LIMITS = Limits(seconds=600, output_bytes=1 << 30)


class Baselines:
    """Each gives rows a second on all cores, at one compile a row."""

    def __init__(self, corpus: Corpus, toolchain: Toolchain, language: Language) -> None:
        self._corpus, self._language, self._cores = corpus, language, available_cores()
        self._driver = Driver(toolchain, language)

    def plain(self) -> float:
        """The compiler on each broken program, with the row's flags."""
        units = self._sample(_PLAIN_ROWS_PER_CORE[self._language])
        shares = [units[core :: self._cores] for core in range(self._cores)]
        with ThreadPoolExecutor(self._cores) as pool:
            seconds = sum(pool.map(self._time_compiles, shares))
        return self._cores * len(units) / seconds

    def precompiled(self) -> float:
        """Each distinct prelude precompiled once, then `-fsyntax-only -Wfatal-errors`."""
        rows = list(self._rows(_PRECOMPILED_PROGRAMS_PER_CORE[self._language]))
        with ThreadPoolExecutor(self._cores) as pool:
            headers, checks = zip(*pool.map(self._time_precompiled, rows), strict=True)
        stored = self._corpus.rows(columns=["correct_code", "compile_command"])
        programs = {(row["correct_code"], row["compile_command"]) for row in stored}
        preludes = len({(find_prelude(code).header, command) for code, command in programs})
        total = self._corpus.manifest.rows
        return self._cores * total * len(rows) / (preludes * sum(headers) + total * sum(checks))

    def _rows(self, per_core: int) -> list[dict[str, Any]]:
        rows = sample_rows(self._corpus, self._cores * per_core, seed=0, language=self._language)
        return list(rows)

    def _sample(self, per_core: int) -> list[Unit]:
        return [self._unit(row) for row in self._rows(per_core)]

    def _unit(self, row: dict[str, Any]) -> Unit:
        flags = parse_command(row["compile_command"], self._language)[1]
        return Unit(row["broken_code"], self._language, flags, self._corpus.headers(row["source"]))

    def _time_precompiled(self, row: dict[str, Any]) -> tuple[float, float]:
        """Seconds to precompile the prelude of the row's program, and then to check one row."""
        unit, stored = self._unit(row), self._corpus.rows(columns=["correct_code", "broken_code"])
        own = (one["broken_code"] for one in stored if one["correct_code"] == row["correct_code"])
        options = ("-include", "prelude.h", "-fsyntax-only", "-Wfatal-errors")
        units = [
            unit.with_text(split_prelude(code)[1]).with_flags(*options)
            for code in islice(own, _ROWS_PER_PROGRAM)
        ]
        header = find_prelude(row["correct_code"]).header
        precompile = [
            self._driver.path,
            *unit.flags,
            "-x",
            f"{from_stdin(unit.language)[1]}-header",
        ]
        sandbox = self._driver.sandbox_for(unit)
        with scratch_for(unit.headers) as folder:
            (folder / "prelude.h").write_bytes(encoded(header))
            started = time.perf_counter()
            made = sandbox.run([*precompile, "prelude.h"], folder, limits=_LIMITS)
            seconds = time.perf_counter() - started
            assert made.status == 0, made.stderr
            return seconds, self._time_compiles(units, folder) / len(units)

    def _time_compiles(self, units: Sequence[Unit], folder: Path | None = None) -> float:
        """One sandbox holds the whole loop, so that starting it is not charged to the compiler."""
        if folder is None:
            with scratch_for(units[0].headers) as scratch:
                return self._time_compiles(units, scratch)
        script = []
        for number, unit in enumerate(units):
            (folder / str(number)).write_bytes(encoded(unit.text))
            command = shlex.join([self._driver.path, *unit.flags, *from_stdin(unit.language)])
            script.append(f"{command} <{number} 2>/dev/null\n")
        (folder / "script").write_text("".join(script))
        started = time.perf_counter()
        self._driver.sandbox_for(units[0]).run(["/bin/sh", "script"], folder, limits=_LIMITS)
        return time.perf_counter() - started
