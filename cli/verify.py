"""Find and repair undefined names and wrong attributes in Python, without running it."""

import argparse
import json
import sys
from typing import TYPE_CHECKING, TextIO

from ..schemas import RepairforgeError, printable
from .endpoint import add_endpoint, endpoint_from
from .fix import columns_from
from .options import workers
from .output import progress_bar, say

if TYPE_CHECKING:
    from ..verify import VerifyOptions
    from ..verify.analysis.findings import Finding
    from ..verify.files import FileVerification

NAME = "verify"
_FEWEST_FOR_PROGRESS = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="Python files, or one JSON Lines file with --out")
    add("--write", action="store_true", help="edit the files in place, only where they are broken")
    add("--out", metavar="OUT.jsonl", help="where a batch's rows go, each with `repaired`")
    add("--column", action="append", default=[], metavar="FIELD=NAME",
        help="the JSON field for code or context")  # fmt: skip
    add("--questions-only", action="store_true", help="list findings and questions; change nothing")
    add("--json", action="store_true", help="print one JSON object for each file")
    add("--all", action="store_true", help="also list the nodes about which nothing is known")
    add("--strict", action="store_true", help="as --all, and exit 1 for unknown nodes too")
    add("--strategy", choices=("default", "paper", "general"), default="default",
        help="`paper` and `general` take the model's reply unchecked")  # fmt: skip
    add("--phrasing", type=int, choices=range(6), default=0, help="of the questions (default: 0)")
    add("--patterns", action="append", default=[], metavar="FILE.py", help="your own bug patterns")
    add_model(parser)


def add_model(parser: argparse.ArgumentParser) -> None:
    """The options that the benchmark shares."""
    add_endpoint(parser, short_names=True)
    add = parser.add_argument
    add("--retries", type=int, choices=range(10), default=2, metavar="N",
        help="after a refused reply (default: 2)")  # fmt: skip
    add("--workers", type=workers, default=4, help="requests at once (default: 4)")


def run(arguments: argparse.Namespace) -> int:
    from ..files.json_lines import is_json_lines
    from ..verify import verify_files

    options = _options_from(arguments)
    if arguments.out or any(map(is_json_lines, arguments.files)):
        return _run_batch(arguments, options)
    with progress_bar("file") as advance:
        progress = advance if len(arguments.files) >= _FEWEST_FOR_PROGRESS else None
        files = verify_files(
            arguments.files,
            options,
            write=arguments.write,
            progress=progress,
            report=lambda file: _show(file, arguments),
        )
    passing = ("sound",) if arguments.strict else ("sound", "unknown")
    results = [file.verification for file in files]
    _report_inference_failures(sum(one.inference_failures for one in results), "--all")
    return int(any(one.status not in passing or one.faults for one in results))


def _options_from(arguments: argparse.Namespace) -> "VerifyOptions":
    from ..verify import VerifyOptions
    from ..verify.patterns import load_patterns

    if arguments.questions_only and arguments.write:
        raise RepairforgeError("--questions-only changes nothing. Leave out it or --write.")
    if arguments.strategy != "default" and not (arguments.endpoint or arguments.questions_only):
        raise RepairforgeError(
            f"--strategy {arguments.strategy} repairs only with a model. "
            "Add --endpoint and --model, or --questions-only."
        )
    return VerifyOptions(
        strategy=arguments.strategy,
        endpoint=endpoint_from(arguments),
        questions_only=arguments.questions_only,
        phrasing=arguments.phrasing,
        retries=arguments.retries,
        workers=arguments.workers,
        patterns=tuple(one for file in arguments.patterns for one in load_patterns(file)),
    )


def _run_batch(arguments: argparse.Namespace, options: "VerifyOptions") -> int:
    from ..verify import verify_json_lines

    if len(arguments.files) > 1 or not arguments.out or arguments.write:
        raise RepairforgeError(
            "A batch is one JSON Lines file and --out, without --write: "
            "repairforge verify IN.jsonl --out OUT.jsonl"
        )
    source, columns = arguments.files[0], columns_from(arguments)
    with progress_bar("row") as advance:
        counts = verify_json_lines(
            source, arguments.out, options, columns=columns, progress=advance, warn=say
        )
    statuses = ("sound", "unknown", "broken", "unreadable")
    say(
        f"Wrote {sum(counts[one] for one in statuses):,} rows to {arguments.out}, "
        f"{counts['changed']:,} changed: {', '.join(f'{counts[one]:,} {one}' for one in statuses)}."
    )
    if counts["unanswered"]:
        say(f"{counts['unanswered']:,} got no usable reply; `verification.faults` says why.")
    _report_inference_failures(counts["inference_failures"], "`verification.findings`")
    return 0


def _report_inference_failures(count: int, listing: str) -> None:
    if count:
        say(
            f"Type inference (jedi) failed on {count:,} {'node' if count == 1 else 'nodes'}, "
            f"which could not be checked. {listing} lists each."
        )


def _show(file: "FileVerification", arguments: argparse.Namespace) -> None:
    from ..verify.files import to_json

    result = file.verification
    # The other strategies judge nothing: they are there to ask.
    shows_all = arguments.all or arguments.strict or arguments.strategy != "default"
    findings = [one for one in result.findings if shows_all or one.likely]
    if arguments.json:
        print(json.dumps({"path": file.path, **to_json(result), "repaired": result.repaired}))
    elif arguments.questions_only:
        _list_findings(file.path, findings, sys.stdout)
        for one in (one for one in result.questions if shows_all or one.likely):
            question = one.text.partition("\n")[0]  # Its evidence has just been listed.
            print(printable(f"{file.path}:{one.line}:{one.column}: question: {question}"))
    else:
        notes = [*result.repairs, *(f"refused a reply: {one}" for one in result.refusals)]
        for note in [*notes, *(f"no answer: {one}" for one in result.faults)]:
            say(f"{file.path}: {note}")
        _list_findings(file.path, findings, sys.stderr)
        if not (file.diff or findings or result.faults):
            say(f"{file.path} needs no repair.")
        shown = printable(file.diff.replace("\r\n", "\n")) if sys.stdout.isatty() else file.diff
        print(shown, end="", flush=True)
        if file.diff and arguments.write:
            say(f"Wrote {file.path}.")


def _list_findings(path: str, findings: list["Finding"], stream: TextIO) -> None:
    for one in findings:
        said = one.evidence or f"cannot tell whether `{one.symbol}` is right"
        line = f"{path}:{one.line}:{one.column}: {one.severity}: {said} [{one.pattern}]"
        print(printable(line), file=stream)
