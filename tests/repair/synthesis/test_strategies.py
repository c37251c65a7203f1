"""Searches against gcc's real errors. Nothing is run: a program with the wanted text passes."""

from functools import partial

import pytest
from repairforge.files.cache import Cache
from repairforge.judge.execution import RunResult
from repairforge.repair.synthesis.search import advice
from repairforge.repair.synthesis.search.advice import ModelAdviser, rule_advice
from repairforge.repair.synthesis.search.loop import search
from repairforge.repair.synthesis.search.strategies import MarkDown, Plain, Repair
from repairforge.train.checkpoint import CONFIG, WEIGHTS

MAIN, END = (0, "int main() {"), (0, "}")
LEARNING = partial(Repair, model=None, rules=None, lessons=True)


@pytest.fixture
def solve(compiler):
    def run(strategy, wanted, budget=10):
        tried = []

        def attempt(code):
            tried.append(code)
            if error := compiler.first_error(compiler.toolchain.unit(code, "cpp")):
                return RunResult("compile_error", error)
            return RunResult("passed" if wanted in code else "wrong_answer")

        found = search(strategy, attempt, budget)
        assert found.attempts == len(tried) == len(set(tried)) <= budget
        return found.program and found.attempts, tried

    return run


@pytest.fixture
def adviser(script, monkeypatch, tmp_path):
    def make(edits, cache=None, pseudocode=True, weights=""):
        predictor = script(edits)
        monkeypatch.setattr(advice, "load_predictor", lambda run: predictor)
        (tmp_path / CONFIG).touch()
        (tmp_path / WEIGHTS).write_text(weights)
        return ModelAdviser(tmp_path, 8, cache or Cache(None), pseudocode=pseudocode), predictor

    return make


@pytest.fixture
def misspelt(sketch_of):
    return sketch_of(
        MAIN,
        (1, ["int total = 0;", "long total = 0;", "char total = 0;"]),
        (1, ["totl++;", "totl--;", "totl += 1;", "total++;"]),
        END,
    )


def test_each_strategy_needs_fewer_attempts_than_the_last(solve, misspelt):
    counts = [solve(one(misspelt), "total++")[0] for one in (Plain, MarkDown, LEARNING)]
    assert counts[0] > counts[1] > counts[2] == 2


@pytest.mark.parametrize("strategy", [Plain, MarkDown, LEARNING])
def test_every_program_is_tried_in_the_end_and_a_smaller_budget_is_a_start(
    solve, misspelt, strategy
):
    found, tried = solve(strategy(misspelt), "nowhere", budget=99)
    assert (found, len(tried)) == (None, 12)
    assert solve(strategy(misspelt), "nowhere", budget=5)[1] == tried[:5]


def test_the_rules_offer_a_line_that_the_translator_did_not(solve, sketch_of):
    sketch = sketch_of(MAIN, (1, ["for (i = 0; i < 3; i++) cout << i;"]), END)
    assert solve(LEARNING(sketch), "int i")[0] is None
    assert solve(LEARNING(sketch, rules=rule_advice), "int i")[0] == 2


def test_the_model_can_mend_another_line_than_the_compilers(solve, sketch_of, adviser):
    sketch = sketch_of(MAIN, (1, ["int s;"]), (1, ["cout << s.size();", "cout << s;"]), END)
    model, _ = adviser({"int s;": [("string s;", -0.1)]})
    assert solve(LEARNING(sketch, model=model), "string s;")[0] == 2


def test_an_unsure_model_leaves_the_blame_on_the_compilers_line(solve, sketch_of, adviser):
    declarations, uses = ["string s;", "char s;"], ["s - 1;", "s - 2;", "s - 3;", "s += 'a';"]
    sketch = sketch_of(MAIN, (1, declarations), (1, uses), END)
    model, _ = adviser({"string s;": [("int s;", -6.0)]})
    second = solve(LEARNING(sketch, model=model, lessons=False), "nowhere", budget=2)[1][1]
    assert "string s;\n    s - 2;" in second


def test_a_repeated_mistake_is_repaired_without_an_attempt(solve, sketch_of, adviser):
    sketch = sketch_of(MAIN, (1, "int n;"), (1, ["cin >> m;"]), (1, ["cout << m;"]), END)
    first, predictor = adviser({" m;": [(" n;", -0.1)]})

    def model(sketch, texts, error):
        return [one for one in first(sketch, texts, error) if one.line == sketch.line_of(error)]

    assert solve(LEARNING(sketch, model=model), "cout << n")[0] == 2
    assert [query.error_line for query in predictor.queries] == [5, 6]
    assert solve(LEARNING(sketch, model=model, lessons=False), "cout << n")[0] == 3


def test_a_given_line_is_never_changed(solve, sketch_of, adviser):
    sketch = sketch_of(MAIN, (1, "int s;"), (1, ["cout << s.size();"]), END)
    model, _ = adviser({"int s;": [("string s;", -0.1)], "#include": [("", -0.1)]})
    assert len(solve(LEARNING(sketch, model=model), "string")[1]) == 1


def test_the_model_is_asked_again_only_with_other_weights_or_input(solve, misspelt, adviser):
    def questions(**settings):
        model, predictor = adviser({}, cache, **settings)
        solve(LEARNING(misspelt, model=model), "total++")
        return [query.pseudocode for query in predictor.queries]

    with Cache(None) as cache:
        assert questions() == [("", "", "", "do", "do", "")]
        assert questions() == []
        assert questions(pseudocode=False) == [()]
        assert len(questions(weights="other")) == 1
