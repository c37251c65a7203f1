"""Real (broken, fixed) pairs as a corpus, labelled by the compiler as synthetic rows are."""

import json
import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from importlib.metadata import version
from itertools import islice

from ...compiler import Compiler, CompilerFailedError, Toolchain, error_class
from .filters import split_of
from .labels import Checked, check_program, is_same_error
from .units import encode_shard
from ..sources import ReadOptions, read_programs
from ...schemas import (
    Drop,
    Example,
    Program,
    RepairforgeError,
    content_hash,
    normalize_text,
    replace_line,
)
from ...schemas.columns import to_table
from ...schemas.manifest import MANIFEST, Manifest, Shard
from ...files.folder import Folder
from ...syntax import spellings

Place = str | os.PathLike[str]
_SPLIT = (95, 5, 0)
_PAIRS_PER_UNIT, _LONGEST_CHAIN, _MOST_CHANGED_LINES = 2000, 8, 20


def corpus_from_pairs(source: Place, out: Place, toolchain: Toolchain | None = None) -> Manifest:
    """Write rows for each record's `code`, which fails, and its `fixed`, which compiles.

    A fix of several lines becomes a chain of one-line repairs, each for the error before it.
    """
    folder, fates, shards = Folder.at(out), Counter[str](), list[Shard]()
    records = read_programs([source], ReadOptions(keep_columns=("fixed",)))
    compilers: set[str] = set()
    with Compiler(toolchain) as compiler:
        while unit := list(islice(records, _PAIRS_PER_UNIT)):
            by_split = defaultdict[str, list[Example]](list)
            for record in unit:
                fate, rows = _label(record, compiler)
                fates[fate] += 1
                if rows and isinstance(record, Program):
                    by_split[split_of(record, _SPLIT)] += rows
                    compilers.add(rows[0].compiler)
            for split, rows in sorted(by_split.items()):
                shard, content = encode_shard(f"{split}-{len(shards):05d}", [to_table(rows)])
                folder.write(shard.path, content)
                shards.append(shard)
    if not shards:
        listed = ", ".join(f"{count:,} {fate}" for fate, count in fates.items()) or "no records"
        raise RepairforgeError(
            f"{Folder.at(source)} has no usable pair ({listed}). "
            "Each needs `code` that fails to compile and `fixed` that compiles."
        )
    return write_manifest(folder, shards, sorted(compilers), fates, {"origin": "real"})


def write_manifest(
    folder: Folder,
    shards: list[Shard],
    compilers: list[str],
    fates: Counter[str],
    settings: Mapping[str, object],
) -> Manifest:
    """Finish a corpus that is only for training, and so needs no card."""
    manifest = Manifest(
        repairforge=version("repairforge"),
        settings=dict(settings),
        inputs={},
        compilers=compilers,
        counts={"programs": dict(fates.most_common())},
        licenses={},
        shards=shards,
    )
    folder.write_json(MANIFEST, manifest.to_json())
    return manifest


def _label(record: Program | Drop, compiler: Compiler) -> tuple[str, list[Example]]:
    if isinstance(record, Drop):
        return record.reason, []
    fixed = json.loads(record.metadata or "{}").get("fixed")
    if not isinstance(fixed, str) or not fixed.strip():
        return "no_fix", []
    fixed = normalize_text(fixed.encode(errors="replace").decode())
    checked = check_program(replace(record, code=fixed), compiler)
    if isinstance(checked, Drop):
        return f"fix_{checked.reason}", []
    try:
        rows = list(islice(_chain(record.code, checked, compiler), _LONGEST_CHAIN))
    except CompilerFailedError as failure:
        return failure.reason, []
    return "kept" if rows else "no_error_that_one_line_repairs", rows


def _chain(code: str, checked: Checked, compiler: Compiler) -> Iterator[Example]:
    fixed, unit = checked.program, checked.unit
    variant, step = content_hash("variant", fixed.language, fixed.code, code), 0
    error = compiler.first_error(unit.with_text(code), fast=checked.fast)
    while error and error.line is not None:
        for line, text in islice(_line_changes(code, fixed.code), _MOST_CHANGED_LINES):
            repaired = replace_line(code, line, text)
            after = compiler.first_error(unit.with_text(repaired), fast=checked.fast)
            if not is_same_error(error, after, line, text.count("\n")):
                break
        else:
            return
        yield Example(
            id=content_hash(fixed.language, fixed.code, code),
            program_id=fixed.id,
            problem=fixed.problem,
            source=fixed.source,
            license=fixed.license,
            language=fixed.language,
            correct_code=fixed.code,
            broken_code=code,
            error_line=error.line,
            error_column=error.column,
            error_message=error.message,
            error_class=error_class(error.message),
            target_line=line,
            target_text=text,
            variant_id=variant,
            step=step,
            compiles_after_fix=after is None,
            edits=(),
            compiler=compiler.driver(fixed.language).version,
            compile_command=compiler.toolchain.command(fixed.language, unit.flags),
            origin="real",
        )
        code, error, step = repaired, after, step + 1


def _line_changes(code: str, fixed: str) -> Iterator[tuple[int, str]]:
    """Each way to bring one line of `code` nearer to `fixed`. Spacing and blank lines are moot."""
    old, new = _lines_with_code(code), _lines_with_code(fixed)
    matcher = SequenceMatcher(None, [key for *_, key in old], [key for *_, key in new], False)
    for tag, start, end, first, last in matcher.get_opcodes():
        texts = [text for _, text, _ in new[first:last]]
        if tag == "insert" and old:
            line, text, _ = old[max(start - 1, 0)]
            yield line, f"{text}\n{texts[0]}" if start else f"{texts[0]}\n{text}"
        elif tag != "equal":
            yield from _paired([line for line, *_ in old[start:end]], texts)


def _paired(lines: Sequence[int], texts: Sequence[str]) -> Iterator[tuple[int, str]]:
    for index, line in enumerate(lines):
        is_last = index == len(lines) - 1
        yield line, "\n".join(texts[index : index + 1 + is_last])


def _lines_with_code(code: str) -> list[tuple[int, str, tuple[str, ...]]]:
    lines = enumerate(code.split("\n"), 1)
    return [(number, text, key) for number, text in lines if (key := tuple(spellings(text)))]
