"""Each module whose break spans files, with the real compiler, on two model-written projects."""

import re
from dataclasses import replace
from itertools import chain
from pathlib import Path
from random import Random

import pytest
from repairforge.files.edits import Edit, apply_edits, edit_files
from repairforge.perturb.breaks.changes.editing import realigned
from repairforge.perturb.breaks.changes.old_names import old_name
from repairforge.perturb.breaks.local import LocalModule
from repairforge.perturb.breaks.mix import break_modules
from repairforge.perturb.breaks.scene import Scene
from repairforge.pipeline.tasks.labeller import Labeller
from repairforge.project.building import Builder
from repairforge.project.codebase import Codebase, Link, Step
from repairforge.project.symbols import Symbols

PROJECTS = Path(__file__).parents[2] / "data" / "interfaces"
FLAGS = ("-fPIC", "-Wall", "-Wextra", "-Werror")
# For a module and a language, a pattern that one of its breaks puts in the project. One that starts
# with "-" is lost instead.
EXAMPLES = {
    ("added_parameter", "c"): r'queue_add_item\(queue, "run"\)',
    ("added_parameter", "cpp"): r"InsertEntry\(key\)",
    ("changed_virtual", "cpp"): r"ReadBlock\(Key key\) const override",
    ("const_parameter", "c"): r"first_letter\(char \*text\);",
    ("definition_in_header", "c"): r"\nint queue_is_empty",
    ("definition_in_header", "cpp"): r"\nint RoundDown",
    ("deprecated_function", "c"): r'deprecated\("use queue_check_limits',
    ("dropped_parameter", "c"): r"first_letter\(text, queue\)",
    ("dropped_parameter", "cpp"): r"LoadCache\(cache, 0\)",
    ("field_behind_accessor", "cpp"): r"return cache\.usage_;",
    ("forward_declared", "c"): r'-#include "journal.h"',
    ("forward_declared", "cpp"): r"struct Key;",
    ("header_lost_include", "c"): r'-#include "types.h"',
    ("include_cycle", "cpp"): r'#define KEY_H\n\n#include "cache.h"',
    ("inline_in_source", "cpp"): r"\ninline \w+ [\w:]+\(.*\) \{\n",
    ("lost_definition", "c"): r"-\nint queue_error_count;",
    ("lost_definition", "cpp"): r"-Source::~Source",
    ("lost_extern", "c"): r"-extern int",
    ("lost_extern", "cpp"): r"-extern int",
    ("lost_extern_c", "cpp"): r"-__cplusplus",
    ("lost_include", "c"): r"-<limits.h>",
    ("lost_inline", "cpp"): r"\nint RoundUp",
    ("lost_qualifier", "cpp"): r"\nint DefaultCapacity",
    ("lost_static", "c"): r"\ninline int queue_is_full",
    ("macro_arguments", "c"): r"QUEUE_GROW\(queue\);",
    ("mismatched_definition", "c"): r"queue_check_limits\(struct limits \*limits\) \{",
    ("mismatched_definition", "cpp"): r"Cache::InsertEntry\(Key key",
    ("missing_prototype", "c"): r"-first_letter\(const char \*text\);",
    ("moved_field", "c"): r"queue->(limits_)?max_depth",
    ("moved_function", "cpp"): r"Cache::LoadCache\(cache\)",
    ("moved_to_namespace", "cpp"): r"\+ kMaxFileSize",
    ("narrowed_parameter", "c"): r"queue_check_limits\(queue\)",
    ("renamed_enumerator", "c"): r"-= QUEUE_STATE_FULL",
    ("renamed_field", "c"): r"-QUEUE_MAX_LEN - queue->len;",
    ("renamed_field", "cpp"): r"-key->hash_value",
    ("renamed_function", "c"): r"queue_(destroy|release)\(queue\)",
    ("renamed_header", "c"): r'#include "queue_\w+.h"',
    ("renamed_macro", "c"): r"-= QUEUE_MAX_LEN -",
    ("renamed_method", "cpp"): r"-cache->InsertEntry",
    ("renamed_type", "c"): r"-byte_count room",
    ("renamed_type", "cpp"): r"-Policy policy",
    ("renamed_variable", "cpp"): r"-\+ config::kMaxFileSize",
    ("reordered_parameters", "c"): r'queue_add_item\("run", queue, 0\)',
    ("retyped_parameter", "c"): r"queue_check_limits\(queue->limits\)",
    ("retyped_parameter", "cpp"): r"ResetKey\(key\)",
    ("scoped_enum", "cpp"): r"== kEvictOldest",
    ("stale_definition", "c"): r"void queue_(destroy|release)\(",
    ("stale_definition", "cpp"): r"int HashKey\(Key key\) \{",
    ("static_definition", "c"): r"static void queue_free",
}


def codebase_of(language):
    files = {path.name: path.read_text() for path in sorted((PROJECTS / language).iterdir())}

    def reads(path):
        named = re.findall(r'#include "(.*)"', files[path])
        return {*named, *chain(*map(reads, named))}

    steps = [
        Step(path, "c" if path.endswith(".c") else "cpp", FLAGS, tuple(sorted(reads(path))))
        for path in files
        if not path.endswith(".h")
    ]
    link = Link("all", language, tuple(step.source for step in steps))
    compilers = {step.language: {"c": "gcc", "cpp": "g++"}[step.language] for step in steps}
    return Codebase(
        name=language, files=files, steps=steps, links=[link], compilers=compilers, own=list(files)
    )


@pytest.fixture(scope="module")
def projects(compiler):
    codebases = {language: codebase_of(language) for language in ("c", "cpp")}
    return {key: (Symbols(one), Builder(one, compiler)) for key, one in codebases.items()}


def breaks_of(name, symbols, language, seed=0):
    steps = symbols.codebase.steps
    for step in (one for one in steps if one.language == language):
        others = [one.source for one in steps if one != step]
        scene = Scene(symbols, step, step.reads, others)
        yield from ((scene, one) for one in break_modules()[name]().breaks(scene, Random(seed)))


def shows(example, files, found):
    text = "".join((files | edit_files(files, chain(*found.sites))).values())
    if example.startswith("-"):
        return re.search(example[1:], "".join(files.values())) and not re.search(example[1:], text)
    return re.search(example, text)


def test_every_module_has_an_example():
    spanning = {name for name, one in break_modules().items() if not issubclass(one, LocalModule)}
    apart = {"copied_definition", "dropped_wrapper", "missing_override"}
    assert spanning - apart == {name for name, _ in EXAMPLES}


@pytest.mark.parametrize(("name", "language"), EXAMPLES)
def test_a_break_fails_and_the_state_before_its_change_builds(name, language, projects):
    symbols, builder = projects[language]
    files = symbols.codebase.files
    offered = (one for seed in range(4) for one in breaks_of(name, symbols, language, seed))
    scene, found = next(one for one in offered if shows(EXAMPLES[name, language], files, one[1]))
    checked = Labeller(scene, builder, []).check(name, found)
    assert checked.broken.sites == found.sites
    for site in found.sites[1:]:
        assert builder.build(edit_files(files, site))
    if found.before and name != "renamed_header":  # An edit cannot rename a file.
        earlier = set(chain(found.before, *found.sites)).difference(found.brought)
        failure = builder.build(edit_files(files, earlier))
        assert not failure, failure.log


@pytest.mark.parametrize(("name", "language"), EXAMPLES)
def test_breaks_are_distinct_and_depend_only_on_the_seed(name, language, projects):
    symbols = projects[language][0]
    warm = [(scene.path, one) for scene, one in breaks_of(name, symbols, language)]
    cold = [
        (scene.path, one) for scene, one in breaks_of(name, Symbols(symbols.codebase), language)
    ]
    assert warm == cold
    assert len({(path, frozenset(chain(*one.sites))) for path, one in warm}) == len(warm)


def test_a_copied_definition_fails_to_link_and_needs_nothing_private(compiler):
    codebase = codebase_of("c")
    files, prototype = codebase.files, "void queue_free("
    files["queue.h"] = files["queue.h"].replace(
        prototype, f"int worker_start(queue_t *);\n{prototype}"
    )
    builder = Builder(codebase, compiler)
    offered = list(breaks_of("copied_definition", Symbols(codebase), "c"))
    # `queue_add_item` calls a static function.
    assert not any("int queue_add_item(" in one.sites[0][0].text for _, one in offered)
    scene, found = next(one for one in offered if "int queue_check_" in one[1].sites[0][0].text)
    failure = Labeller(scene, builder, []).check("copied_definition", found).failure
    assert "multiple definition of `queue_check_limits" in failure.message
    assert not builder.build(edit_files(files, chain(found.before, *found.sites)))


@pytest.mark.parametrize(
    ("name", "language", "path", "user", "gone"),
    [
        ("mismatched_definition", "c", "main.c", "void *hook = queue_check_limits;", "limits) {"),
        (
            "mismatched_definition",
            "c",
            "main.c",
            "int use(const struct limits *all) { return queue_check_limits(all); }",
            "limits) {",
        ),
        (
            "stale_definition",
            "c",
            "queue.c",
            "#ifdef _WIN32\nvoid queue_free(queue_t *q) {}\n#endif",
            "free(",
        ),
    ],
)
def test_no_earlier_state_is_invented_that_a_user_rules_out(name, language, path, user, gone):
    def lines_changed(codebase):
        edits = (
            one.sites[0][0]
            for seed in range(4)
            for _, one in breaks_of(name, Symbols(codebase), language, seed)
            # A user that changed along with it rules nothing out.
            if not any(edit.path == path and edit.start >= start for edit in one.before)
        )
        return [codebase.files[one.path][one.start :].partition("\n")[0] for one in edits]

    start = len(codebase_of(language).files[path])
    assert any(gone in line for line in lines_changed(codebase_of(language)))
    codebase = codebase_of(language)
    codebase.files[path] += f"{user}\n"
    if "#ifdef _WIN32" in user:
        codebase.inactive = {path: [(start, len(codebase.files[path]))]}
    assert not any(gone in line for line in lines_changed(codebase))


@pytest.mark.parametrize("language", ["c", "cpp"])
def test_a_definition_may_miss_a_change_that_reached_its_callers(language, projects):
    symbols, builder = projects[language]
    offered = (breaks_of("mismatched_definition", symbols, language, seed) for seed in range(4))
    scene, found = next(one for one in chain(*offered) if len(one[1].before) > 1)
    assert Labeller(scene, builder, []).check("mismatched_definition", found).failure
    assert not builder.build(edit_files(symbols.codebase.files, chain(found.before, *found.sites)))


@pytest.mark.parametrize(
    ("meaning", "was_int"), [("unsigned char", True), ("unsigned char *", False)]
)
def test_only_an_alias_of_a_number_may_have_been_int(meaning, was_int):
    codebase = codebase_of("c")
    codebase.files["queue.h"] += f"typedef {meaning} tag_t;\nint queue_tag(tag_t tag);\n"
    codebase.files["queue.c"] += "int queue_tag(tag_t tag) {\n    return tag + 1;\n}\n"
    made = breaks_of("mismatched_definition", Symbols(codebase), "c")
    broken = (edit_files(codebase.files, chain(*one.sites)).get("queue.c", "") for _, one in made)
    assert any("queue_tag(int tag)" in text for text in broken) == was_int


def test_a_macros_call_does_not_go_with_the_prototype_below_it():
    def losses(above):
        codebase = codebase_of("c")
        codebase.files["queue.c"] += (
            f"{above}static int later(void);\n\nint early(void) {{\n    return later();\n}}\n\n"
            "static int later(void) {\n    return 1;\n}\n"
        )
        edits = (
            one.sites[0][0] for _, one in breaks_of("missing_prototype", Symbols(codebase), "c")
        )
        return "".join(codebase.files[one.path][one.start : one.end] for one in edits)

    assert "later" in losses("\n")
    assert "MAKE_TREE" not in losses("\nMAKE_TREE(node, compare)\n\n")


def test_a_dropped_wrapper_has_the_projects_prefix_and_once_built(compiler):
    codebase = replace(codebase_of("c"), name="libqueue")
    files = codebase.files
    files["queue.c"] += '#include <stdlib.h>\nchar *queue_home(void) { return getenv("HOME"); }\n'
    builder = Builder(codebase, compiler)
    [(scene, found)] = breaks_of("dropped_wrapper", Symbols(codebase), "c")
    assert "queue_getenv" in Labeller(scene, builder, []).check("", found).failure.message
    assert [one.text for one in found.before] == ["\n#define queue_getenv getenv\n"]
    assert not builder.build(edit_files(files, chain(found.before, *found.sites)))


def test_a_rename_reaches_comments_and_leaves_users_in_several_files(projects):
    symbols = projects["c"][0]
    files = symbols.codebase.files
    renames = [
        found
        for _, found in breaks_of("renamed_function", symbols, "c")
        if files[(edit := found.sites[0][0]).path][edit.start : edit.end] == "queue_add_item"
    ]
    assert any(len({site[0].path for site in found.sites}) > 1 for found in renames)
    for found in renames:
        earlier = files | edit_files(files, chain(found.before, *found.sites))
        assert not re.search(r"\bqueue_add_item\b", "".join(earlier.values()))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x = old(a,\n        b);\n", "x = longer(a,\n           b);\n"),
        ("\tx = old(a,\n\t\tb);\n", "\tx = longer(a,\n\t\t   b);\n"),
        ("x = old(\n    a, b);\n", "x = longer(\n    a, b);\n"),
        (
            "int old;      // One.\nint two;      // Two.\n",
            "int longer;   // One.\nint two;      // Two.\n",
        ),
        ("#define old(a)      \\\n  a\n", "#define longer(a)   \\\n  a\n"),
        ("int old;  // One.\n", "int longer;  // One.\n"),
    ],
)
def test_alignment_does_not_show_the_length_of_the_true_name(text, expected):
    at = text.index("old")
    assert apply_edits(text, realigned({"a": text}, [Edit(at, at + 3, "longer", "a")])) == expected


@pytest.mark.parametrize(
    ("name", "role", "style"),
    [
        ("queue_add_item", "function", r"queue_[a-z_]+"),
        ("InsertEntry", "function", r"([A-Z][a-z]+)+"),
        ("kMaxFileSize", "constant", r"k([A-Z][a-z]+)+"),
        ("QUEUE_MAX_LEN", "macro", r"QUEUE_[A-Z_]+"),
        ("last_key_", "variable", r"[a-z_]+_"),
        ("queue_t", "type", r"queue_[a-z_]+_t"),
    ],
)
def test_an_old_name_keeps_the_style_and_is_not_in_the_project(name, role, style, projects):
    symbols = projects["c"][0]
    for seed in range(20):
        old = old_name(symbols, name, role, Random(seed), endings=("info",))
        assert re.fullmatch(style, old)
        assert old != name
        assert old not in symbols.words


def test_an_old_name_keeps_the_prefix_of_a_large_family():
    def old_names(siblings):
        codebase = codebase_of("c")
        codebase.files["queue.h"] += "".join(f"int doc_parser_{one}(void);\n" for one in siblings)
        symbols = Symbols(codebase)
        return {old_name(symbols, "doc_parser_a", "function", Random(seed)) for seed in range(30)}

    assert "doc_reader_a" in old_names("ab")
    assert "doc_reader_a" not in old_names("abcdef")


@pytest.mark.parametrize(
    ("name", "language", "never"),
    [
        ("dropped_parameter", "c", r"queue_free\(queue, 0\)"),
        ("dropped_parameter", "cpp", r"ResetKey\(&key, \w+\)"),
        ("moved_function", "cpp", r"Cache::ResetKey"),
        ("renamed_type", "cpp", r"(Policy|Cache)(Info|Data)"),
        ("static_definition", "c", r"static int queue_add_item"),
    ],
)
def test_no_break_is_made_that_an_author_would_not_make(name, language, never, projects):
    symbols = projects[language][0]
    made = [one for seed in range(4) for _, one in breaks_of(name, symbols, language, seed)]
    assert made
    assert not [one for one in made if shows(never, symbols.codebase.files, one)]
