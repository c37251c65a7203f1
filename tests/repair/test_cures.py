"""The ordinary mistakes in `mistakes/`, each with its standard cure or with none."""

import re
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from repairforge.compiler import Toolchain
from repairforge.compiler.columns import place_of
from repairforge.repair import FixOptions, fix_programs
from repairforge.repair.checker import Checker
from repairforge.repair.rules import suggest
from repairforge.repair.site import Site
from repairforge.schemas import Diagnostic
from repairforge.syntax import code_tokens, spellings

HEADERS = {
    "c": "math.h stdio.h stdlib.h string.h",
    "cpp": "algorithm cmath cstring functional iostream list map memory queue set stack stdexcept "
    "unordered_map",
}
CHANGE = re.compile(r"«(.*?)\|(.*?)»", re.DOTALL)


class Mistake(NamedTuple):
    name: str
    language: str
    code: str
    fixed: str
    first_fixed: str


def read_mistakes(language):
    prelude = "".join(f"#include <{name}>\n" for name in HEADERS[language].split())
    prelude += "using namespace std;\n" * (language == "cpp")
    text = (Path(__file__).parent / "mistakes" / f"{language}.txt").read_text(encoding="utf-8")
    for block in text.split("\n## ")[1:]:
        name, _, rest = block.partition("\n")
        above, _, body = rest.partition("main:\n")
        whole = prelude + (rest if "main(" in above else f"{above}int main() {{\n{body}}}\n")
        versions = (CHANGE.sub(side, whole) for side in (r"\1", r"\2"))
        first_fixed = CHANGE.sub(r"\1", CHANGE.sub(r"\2", whole, count=1))
        yield Mistake(f"{language}: {name}", language, *versions, first_fixed)


MISTAKES = [mistake for language in HEADERS for mistake in read_mistakes(language)]


@pytest.fixture(scope="module")
def errors():
    found = {}
    with Checker(Toolchain()) as checker:
        for mistake in MISTAKES:
            if checker.unit.language != mistake.language or not found:
                checker.begin(checker.compiler.toolchain.unit(mistake.code, mistake.language))
            found[mistake] = checker.check(mistake.code).error
    return found


@pytest.mark.parametrize("mistake", MISTAKES, ids=lambda mistake: mistake.name)
def test_a_rule_has_the_cure_and_claims_none_for_a_guess(errors, mistake):
    candidates = list(suggest(Site(mistake.code, mistake.language, errors[mistake])))
    if mistake.fixed == mistake.code:
        assert [one.rule for one in candidates if one.is_cure] == []
    else:
        # A mistake that is repeated gives one error at a time.
        cured = mistake.first_fixed if "six times" in mistake.name else mistake.fixed
        proposed = [spellings(one.apply(mistake.code)) for one in candidates]
        assert spellings(cured) in proposed


@settings(max_examples=250)
@given(st.sampled_from(MISTAKES), st.sampled_from(MISTAKES), st.data())
def test_rules_take_any_error_at_any_place_of_a_damaged_program(errors, mistake, other, data):
    tokens = [token for token in code_tokens(mistake.code) if not token.in_directive]
    first, last, at = (data.draw(st.sampled_from(tokens)) for _ in range(3))
    end = data.draw(st.sampled_from([first.end, max(first.end, last.end), len(mistake.code)]))
    code = mistake.code[: first.start] + mistake.code[end:] + "\n"
    message = errors[data.draw(st.sampled_from([mistake, other]))].message
    site = Site(code, mistake.language, Diagnostic(*place_of(code, at.start), message))
    for candidate in suggest(site):
        assert 0 <= candidate.edit.start <= candidate.edit.end <= len(code)


def test_fix_offers_each_cure_and_declines_the_rest():
    _, languages, codes, *_ = zip(*MISTAKES, strict=True)
    repairs = fix_programs(codes, languages, FixOptions(max_seconds=600))
    missed = [
        mistake.name
        for mistake, repair in zip(MISTAKES, repairs, strict=True)
        if spellings(repair.repaired or mistake.code) != spellings(mistake.fixed)
    ]
    assert missed == []
