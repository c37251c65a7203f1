"""Public data sets that are recognised by their columns."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import zip_longest
from typing import Any, NamedTuple

from .options import ReadOptions
from .records import ACCEPTED, UNJUDGED, Judgement

Row = Mapping[str, Any]
SPOC_COLUMNS = ("text", "code", "workerid", "probid", "subid", "line", "indent")
SPOC_PRELUDE = "#include <bits/stdc++.h>\nusing namespace std;\n"
# The folders of open-r1/codeforces-submissions whose rows are also in its main set.
REPEATED_ROWS = re.compile(r"(.*/|)(selected_(?:accepted|incorrect))/[^/]*\.parquet")
_CODE_CONTESTS_LANGUAGES = {1: "Python 2", 2: "C++", 3: "Python 3", 4: "Java"}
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
    problem = (
        f"codeforces/{contest}{index}" if contest and index else f"code_contests/{row['name']}"
    )
    for column, judgement in (
        ("solutions", ACCEPTED),
        ("incorrect_solutions", Judgement("an incorrect solution")),
    ):
        match row.get(column):
            case {"language": list(languages), "solution": list(solutions)}:
                for number, (language, code) in enumerate(zip_longest(languages, solutions)):
                    named = (
                        _CODE_CONTESTS_LANGUAGES.get(language) if type(language) is int else None
                    )
                    fields = {
                        "id": f"{problem}/{column}/{number}",
                        "code": code,
                        "problem": problem,
                    }
                    yield (
                        fields | {"language": named or "not given", "license": "CC-BY-4.0"},
                        judgement,
                    )
            case None:
                pass
            case _:
                yield {"id": f"{problem}/{column}"}, judgement  # It is counted as having no code.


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
    Layout(
        _code_contests,
        ("name", "solutions", "incorrect_solutions"),
        ("cf_contest_id", "cf_index"),
        is_nested=True,
    ),
    Layout(
        _the_stack,
        ("content", "max_stars_repo_name", "max_stars_repo_path", "max_stars_repo_licenses"),
    ),
)


def layout_of(names: Iterable[str], options: ReadOptions) -> Layout | None:
    present = set(names)
    usable = (one for one in _LAYOUTS if not (one.is_nested and "code" in options.columns))
    return next((layout for layout in usable if present.issuperset(layout.needs)), None)
