"""A prompt looks like a build, and asks only for what it shows."""

import json
import shutil
from collections import Counter
from itertools import chain

import pytest
from repairforge.compiler import Toolchain, Unit
from repairforge.files.corpus import Corpus
from repairforge.pipeline.corpus import export_corpus
from repairforge.pipeline.corpus.export.build_output import declarations_for, notes_of
from repairforge.pipeline.corpus.export.difficulty import difficulty_of
from repairforge.pipeline.corpus.export.fairness import is_answerable
from repairforge.pipeline.corpus.export.token_limit import token_limit

HEADER = """\
namespace shop {
class Basket {
 public:
  int Total(int tax_rate) const { return cents_ * tax_rate; }  // In cents.
  void Clear();
 private:
  int cents_;
};
int open_till(const Basket& basket);
}
#define MOST_ITEMS 40
"""


def exported(corpus, out, **options):
    splits = export_corpus(corpus, out, **options)
    lines = ((out / f"{split}.jsonl").read_text().splitlines() for split in splits)
    return list(map(json.loads, chain.from_iterable(lines)))


@pytest.fixture(scope="module")
def in_project(tmp_path_factory):
    (folder := tmp_path_factory.mktemp("headers") / "shop").mkdir()
    (folder / "basket.h").write_text(HEADER)
    opening = '#include "basket.h"\nusing namespace shop;\nint f(Basket b) {\n  return '
    return lambda value: Unit(f"{opening}{value};\n}}\n", "cpp", ("-Ishop",), (str(folder),))


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        ("b.Total()", "basket.h:4: note: candidate: ‘int shop::Basket::Total(int) const’"),
        ("b.Sum(1)", "class Basket {\n    int Total(int tax_rate) const;\n    void Clear();"),
        ("openTill(b)", "basket.h:9: int open_till(const Basket& basket);"),
        ("MAX_ITEMS", "basket.h:11: #define MOST_ITEMS 40"),
    ],
)
def test_the_notes_and_the_declarations_are_shown(compiler, in_project, value, shown):
    error = compiler.first_error(unit := in_project(value), detailed=True)
    assert shown in f"{notes_of(error, 'till.cc', unit)}\n{declarations_for(error, unit)}"


@pytest.mark.parametrize(
    ("broken", "wanted", "more", "is_fair"),
    [
        ("tally(b)", "open_till(b)", "", False),
        ("tally(b)", "open_till(b)", "int open_till(const Basket&);", True),
        ("open_tlil(b)", "open_till(b)", "", True),
        ("b.Total()", "b.Total(17)", "basket.h:17: note: candidate", False),
        ("b.Total()", "b.Total(0)", "", True),
        ("puts()", 'puts("closed for lunch")', "", False),
        ('puts("closed for lunch)', 'puts("closed for lunch")', "", True),
        ("len(name)", "strlen(name)", "", True),
        ("n", "0; int n = f(b) * open_till(b); return n", "open_till", False),
    ],
)
def test_an_answer_may_need_only_what_is_shown(in_project, broken, wanted, more, is_fair):
    unit = in_project(broken)
    assert is_answerable(unit.text + more, unit, in_project(wanted).text) == is_fair


@pytest.mark.parametrize(
    ("right", "wrong", "difficulty"),
    [
        ("total = 2;", "total = 2", "easy"),
        ("total * n", "totl * n", "easy"),
        ("#include <stdio.h>\n", "", "easy"),
        ("total * n", "total * k", "medium"),
        ("    int n = 3;\n", "", "hard"),
    ],
)
def test_difficulty_is_by_the_cheapest_cure(compiler, right, wrong, difficulty):
    fixed = "#include <stdio.h>\nint f(FILE *in) {\n    int n = 3;\n    int total = 2;\n"
    fixed += "    return total * n;\n}\n"
    unit = Toolchain().unit(fixed.replace(right, wrong), "c")
    assert difficulty_of(unit.text, fixed, compiler.first_error(unit, detailed=True)) == difficulty


def test_export_chooses_by_difficulty(cli, small_corpus, tmp_path):
    every = exported(small_corpus, tmp_path / "all")
    assert set(Counter(row["difficulty"] for row in every)) == {"easy", "medium", "hard"}
    chosen = exported(small_corpus, tmp_path / "some", difficulty="medium,hard")
    assert chosen == [row for row in every if row["difficulty"] != "easy"]
    refused = cli("export", small_corpus, "--out", tmp_path / "none", "--difficulty", "tough")
    assert "one of: easy, medium, hard" in refused.err


def test_a_projects_rows_name_their_file_and_share_their_headers(project_corpus, tmp_path):
    files = {
        row["id"]: row["program_id"].partition(":")[0] for row in Corpus(project_corpus.path).rows()
    }
    rows = exported(project_corpus.path, tmp_path, format="rl", max_per_program=2)
    assert all(f"\n{files[row['id']]}:{row['error_line']}: error" in row["prompt"] for row in rows)
    assert {row["license"] for row in rows} >= {"Zlib"}
    [name] = {row["context"] for row in rows}
    assert (tmp_path / name).is_file()
    assert max(len(json.dumps(row)) for row in rows) < 10_000


def test_several_corpora_make_one_export_with_no_program_on_two_sides(
    small_corpus, project_corpus, tmp_path
):
    shutil.copytree(small_corpus, other := tmp_path / "other")
    manifest = json.loads((other / "manifest.json").read_text())
    for shard in manifest["shards"]:  # The same rows, split in another way.
        old, shard["split"] = shard["path"], "test"
        shard["path"] = old.replace("data/", "data/test-")
        (other / old).rename(other / shard["path"])
    (other / "manifest.json").write_text(json.dumps(manifest))
    corpora = [small_corpus, project_corpus.path]
    apart = [exported(one, tmp_path / str(n), max_per_program=1) for n, one in enumerate(corpora)]
    together = exported([*corpora, other], tmp_path / "all", max_per_program=1)
    assert Counter(row["id"] for row in together) == Counter(row["id"] for row in chain(*apart))


def test_without_the_compiler_an_export_has_no_notes_and_says_so(small_corpus, tmp_path):
    warnings, missing = [], Toolchain(cc="no-such-compiler")
    rows = exported(small_corpus, tmp_path, toolchain=missing, warn=warnings.append)
    assert rows
    assert not any("note:" in row["prompt"] for row in rows)
    assert "no-such-compiler" in warnings[0]


def test_a_chat_template_is_measured_with_its_tokenizer(samples, tmp_path):
    import tokenizers
    import transformers

    pairs = tokenizers.ByteLevelBPETokenizer()
    pairs.train_from_iterator(samples.values(), 300)
    system = "You are a careful assistant. " * 20
    template = system + "{% for turn in messages %}{{ turn.content }}{% endfor %}"
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=pairs._tokenizer)
    tokenizer.chat_template = template
    tokenizer.save_pretrained(tmp_path)
    for name in (tmp_path, tmp_path / "tokenizer.json"):
        assert token_limit(1000, str(name)).chat_template == len(tokenizer.encode(f"{system}?!"))
