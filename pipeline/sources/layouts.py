"""Public data sets that are recognised by their columns."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import zip_longest
from typing import Any, NamedTuple

from ...schemas import content_hash
from .columns import has_code_column
from .options import ReadOptions
from .records import ACCEPTED, UNJUDGED, Judgement

Row = Mapping[str, Any]
SPOC_COLUMNS = ("text", "code", "workerid", "probid", "subid", "line", "indent")
SPOC_PRELUDE = "#include <bits/stdc++.h>\nusing namespace std;\n"
# The folders of open-r1/codeforces-submissions whose rows are also in its main set.
REPEATED_ROWS = re.compile(r"(.*/|)(selected_(?:accepted|incorrect))/[^/]*\.parquet")
_CODE_CONTESTS_LANGUAGES = {1: "Python 2", 2: "C++", 3: "Python 3", 4: "Java"}
_SOLUTION_COLUMNS = ("solutions", "incorrect_solutions")
_Programs = Iterator[tuple[dict[str, object], Judgement]]


class Layout(NamedTuple):
    """`programs` gives the fields of each program in a row; `code` too, if `is_nested`."""

    programs: Callable[[Row], _Programs]
    needs: tuple[str, ...]
    may_have: tuple[str, ...] = ()
    is_nested: bool = False


def _open_r1(row: Row) -> _Programs:
    problem = str(row["problem_id"] or "").replace("/", "")
    fields: dict[str, object] = {
        "id": f"codeforces/{problem}/{row['submission_id']}",
        "problem": f"codeforces/{problem}" if problem else None,
        "language": row["programmingLanguage"] or "not given",
        "license": "CC-BY-4.0 AND ODC-By-1.0",
    }
    if (verdict := row["verdict"]) != "OK":
        yield fields, Judgement(f"verdict {verdict}", compiles=verdict != "COMPILATION_ERROR")
    elif row.get("testset") == "PRETESTS":
        yield fields, Judgement("passed only the pretests", compiles=True)
    else:
        yield fields, ACCEPTED


def _deepfix(row: Row) -> _Programs:
    fields: dict[str, object] = {
        "problem": f"deepfix/{row['problem_id']}",
        "language": "c",
        "license": "Apache-2.0",
    }
    errors = str(row["errorcount"])
    yield fields, ACCEPTED if errors == "0" else Judgement(f"errorcount {errors}")


def _code_contests(row: Row) -> _Programs:
    contest, index = row.get("cf_contest_id"), row.get("cf_index")
    if contest and index:
        problem = f"codeforces/{contest}{index}"
    else:  # A row is one problem, even if its name was left out.
        name = row.get("name") or content_hash(ascii([row.get(one) for one in _SOLUTION_COLUMNS]))
        problem = f"code_contests/{name}"
    for column, judgement in (
        ("solutions", ACCEPTED),
        ("incorrect_solutions", Judgement("an incorrect solution")),
    ):
        for number, (language, code) in enumerate(_solutions(row.get(column))):
            fields = {"id": f"{problem}/{column}/{number}", "code": code, "problem": problem}
            yield fields | {"language": language, "license": "CC-BY-4.0"}, judgement


def _solutions(cell: object) -> Iterator[tuple[str | None, object]]:
    """Each language and program. Where the languages were left out, the code decides."""
    match cell:
        case {"language": list(languages), "solution": list(programs)}:
            for language, code in zip_longest(languages, programs):
                named = (
                    _CODE_CONTESTS_LANGUAGES.get(language) if type(language) is int else language
                )
                yield str(named or "not given"), code
        case {"solution": list(programs)}:
            yield from ((None, code) for code in programs)
        case None:
            pass
        case _:
            yield None, None  # It is counted as having no code.


def _the_stack(row: Row) -> _Programs:
    """A repository counts as a problem, so that its files stay in one split."""
    repository = row["max_stars_repo_name"]
    fields = {
        "id": f"{repository}/{row['max_stars_repo_path']}",
        "problem": f"github/{repository}" if repository else None,
        "license": row["max_stars_repo_licenses"],
    }
    yield fields, UNJUDGED


_LAYOUTS = (
    Layout(
        _open_r1,
        ("submission_id", "source", "problem_id", "programmingLanguage", "verdict"),
        ("testset",),
    ),
    Layout(_deepfix, ("code_id", "problem_id", "code", "errorcount")),
    *(
        Layout(
            _code_contests,
            (column,),
            ("name", "cf_contest_id", "cf_index", *_SOLUTION_COLUMNS),
            is_nested=True,
        )
        for column in _SOLUTION_COLUMNS
    ),
    Layout(
        _the_stack,
        ("content", "max_stars_repo_name", "max_stars_repo_path", "max_stars_repo_licenses"),
    ),
)


def layout_of(names: Iterable[str], options: ReadOptions) -> Layout | None:
    present = set(names)
    # `source` is the code in other tables, but in code_contests it is the number of a site.
    is_whole = present >= {"name", *_SOLUTION_COLUMNS}
    has_code = "code" in options.columns or (
        not is_whole and has_code_column(present - {"source"}, options)
    )
    usable = (one for one in _LAYOUTS if not (one.is_nested and has_code))
    return next((layout for layout in usable if present.issuperset(layout.needs)), None)
