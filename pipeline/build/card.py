"""The dataset card. Whatever came from the user's input is written as code, so it stays text."""

import json
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import yaml

from ...schemas import SPLITS, printable
from ...schemas.columns import COLUMNS
from ...schemas.manifest import Manifest
from .settings import Settings

# The missing file makes `datasets.load_dataset` fail by name, and not load a part of the rows.
UNFINISHED_CARD = """---
configs:
- config_name: default
  data_files: data/this-corpus-is-unfinished.parquet
---

This corpus is unfinished. Run the same `repairforge corpus` command again to finish it.
"""
_MOST_LICENSES, _MOST_PROJECTS = 30, 200
# The Hub refuses a card whose licence is not one of its own names.
_HUB_LICENSES = frozenset(
    """agpl-3.0 apache-2.0 artistic-2.0 bsd-2-clause bsd-3-clause bsl-1.0 cc-by-4.0 cc-by-nc-4.0
    cc-by-sa-4.0 cc0-1.0 epl-1.0 epl-2.0 eupl-1.2 gpl-2.0 gpl-3.0 isc lgpl-2.1 lgpl-3.0 mit mpl-2.0
    ncsa odc-by postgresql unknown unlicense wtfpl zlib""".split()  # noqa: SIM905
)


def render_card(manifest: Manifest, row: Mapping[str, Any]) -> str:
    """The README of a corpus, with `row` as its worked example."""
    columns = [(code(name), meaning, _sample(row, name)) for name, (_, meaning) in COLUMNS.items()]
    licenses = [(code(name), f"{count:,}") for name, count in manifest.licenses.items()]
    sources = ", ".join(dict.fromkeys(code(one["name"]) for one in manifest.inputs["sources"]))
    card = f"""{front_matter(manifest, "Compiler errors with their repairs")}
# Compiler errors with their repairs

{manifest.rows:,} examples of a broken C or C++ program, its first compiler error and the line that
repairs it, made from {manifest.counts["programs"]["kept"]:,} programs that compile.

## A row

This `broken_code`:

{block(row["broken_code"], row["language"])}

gives, on line {row["error_line"]}, {code(row["error_message"])}.
The repair is to replace line {row["target_line"]} with:

{block(row["target_text"], row["language"])}

Lines count from 1. Text has no BOM, and `\\n` line ends.

{table(("Column", "Meaning", "In this row"), columns)}

## How it was made

{" ".join(_about_origins(manifest))}
For every row the compiler confirmed that the repair removes or changes the first error. If the
program still fails after it, that state is the next row. A repair that compiles may leave other
edits that change what the program does.

Made with repairforge {manifest.repairforge} and {", ".join(map(code, manifest.compilers))}.
In a folder that holds the sources, this remakes it:

{block(shlex.join(remake_command(manifest)), "sh")}

{counts_table(manifest)}
{_about_projects(manifest)}
## Sources and licences

The programs come from {sources}. They remain their authors' work, under the licence in each row's
`license` column. Where that is unknown, check the source's terms before you share the corpus.

{table(("Licence", "Programs"), licenses[:_MOST_LICENSES])}
"""
    return printable(card)


def _about_origins(manifest: Manifest) -> Iterator[str]:
    pairs = sum(manifest.counts.get("pairs", {}).values())
    if pairs:
        yield f"The `real` rows are from {pairs:,} broken programs with their authors' own fixes."
    if manifest.counts["programs"]["kept"] > pairs:
        yield (
            f"For the `synthetic` rows, each program was corrupted {manifest.settings['variants']} "
            "times by the DrPerturb procedure of Yasunaga and Liang (2020), with the mix "
            f"{code(manifest.settings['mix']['name'])}. Only the variants that fail to compile "
            "were kept."
        )


def _about_projects(manifest: Manifest) -> str:
    if not manifest.contexts:
        return ""
    return f"""
## Projects

A project's program is one function, a few short ones or a macro, with what it needs of the rest of
its file. `context/SOURCE.tar.gz` holds the project's headers, licence and notices. Unpack it, and
run a row's `compile_command` in that folder with the program on stdin.
{split_note(manifest) or "No project is in two splits."}

{projects_table(manifest)}
"""


def counts_table(manifest: Manifest) -> str:
    counts = [
        (stage, code(outcome), f"{count:,}")
        for stage, outcomes in manifest.counts.items()
        for outcome, count in outcomes.items()
    ]
    return table(("Stage", "Outcome", "Count"), counts)


def projects_table(manifest: Manifest) -> str:
    projects = [
        [code(one[key]) if key in one else "" for key in ("name", "license", "url", "commit")]
        for one in manifest.inputs.get("projects", [])[:_MOST_PROJECTS]
    ]
    return table(("Project", "Licence", "Upstream", "Commit"), projects) if projects else ""


def split_note(manifest: Manifest) -> str | None:
    """What to say if a project's rows may be in more than one split."""
    ways = {one.get("split_by") for listed in manifest.inputs.values() for one in listed}
    if way := next((way for way in ("file", "function") if way in ways), None):
        return f"There are too few projects to keep them apart, so the splits are by {way}."
    return "The splits follow --problem-from, not the projects." if "problem" in ways else None


def remake_command(manifest: Manifest, defaults: Mapping[str, Any] | None = None) -> Iterator[str]:
    """The words of the command, with only the settings that are not the default."""
    command = "tasks" if manifest.records == "tasks" else "corpus"
    yield from ("repairforge", command)
    yield from (one["argument"] for one in manifest.inputs["sources"] if one["argument"])
    yield from ("--out", command)
    yield from (f"--exclude={one['argument']}" for one in manifest.inputs.get("exclude", ()))
    defaults = defaults or Settings().describe()
    for name, value in manifest.settings.items():
        is_default_mix = (
            name == "mix" and value == defaults.get("project_mix") and manifest.contexts
        )
        if value != defaults.get(name) and name != "project_mix" and not is_default_mix:
            yield from _as_flags(name, value)
    if manifest.contexts and manifest.settings.get("project_mix") == defaults["mix"]:
        yield from _as_flags("mix", defaults["mix"])


def _as_flags(name: str, value: Any) -> Iterable[str]:
    flag = name.replace("_", "-")
    match name, value:
        case "mix", _:
            return [f"--mix={value['name']}"]
        case "split", _:
            return ["--split=" + "/".join(f"{share:g}" for share in value)]
        case "cflags", _:
            return [f"--cflags={shlex.join(value)}"]
        case "columns", _:
            return [f"--column={field}={column}" for field, column in value.items()]
        case "max_unpacked_bytes", _:
            return [f"--max-unpacked-gb={value / 2**30:g}"]
        case _, bool():
            return [f"--{flag}" if value else f"--no-{flag}"]
        case _, list():
            return [f"--{flag.removesuffix('s')}={item}" for item in value]
    return [f"--{flag}={value}"]


def front_matter(manifest: Manifest, title: str) -> str:
    splits = [split for split in SPLITS if manifest.counts["splits"][split]]
    files = [{"split": split, "path": f"data/{split}-*.parquet"} for split in splits]
    is_all_real = "pairs" in manifest.counts and not manifest.counts["variants"]
    origin = [] if is_all_real else ["synthetic"]
    metadata = {
        "pretty_name": title,
        "language": ["code"],
        "license": _hub_licenses(manifest),
        "task_categories": ["text-generation"],
        "tags": ["code", "program-repair", "compiler-errors", *origin, "repairforge"],
        "configs": [{"config_name": "default", "data_files": files}],
    }
    return f"---\n{yaml.safe_dump(metadata, sort_keys=False)}---\n"


def _hub_licenses(manifest: Manifest) -> str | list[str]:
    expressions = " AND ".join(manifest.licenses).replace("(", "").replace(")", "")
    names = (
        re.sub(r"-only$|-or-later$|\+$", "", one) for one in re.split(" AND | OR ", expressions)
    )
    known = [
        one if one in _HUB_LICENSES else "other"
        for one in (name.lower().replace(" ", "-") for name in names)
    ]
    return listed[0] if len(listed := list(dict.fromkeys(known))) == 1 else listed


def _sample(row: Mapping[str, Any], name: str) -> str:
    if name in ("correct_code", "broken_code", "compiler_output") and row[name]:
        return "(several lines)"
    return code(json.dumps(row[name], ensure_ascii=False)[:200])


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def code(text: str) -> str:
    text = " ".join(printable(text).split())
    fence, padding = _fence(text, 1), " " * ("`" in text)
    return f"{fence}{padding}{text}{padding}{fence}"


def block(text: str, language: str) -> str:
    fence = _fence(text, 3)
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    cells = ([re.sub(r"\\*\|", r"\\|", cell) for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)
