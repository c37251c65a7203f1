"""Each module whose mistake lies in one source, with the real compiler."""

from itertools import islice
from random import Random

import pytest
from repairforge.files.edits import edit_files
from repairforge.perturb.breaks.local import LocalModule
from repairforge.perturb.breaks.mix import break_modules
from repairforge.perturb.breaks.scene import Scene
from repairforge.pipeline.tasks.labeller import Labeller
from repairforge.project.building import Builder
from repairforge.project.codebase import Codebase, Step
from repairforge.project.symbols import Symbols

HEADER = """\
#ifndef SHELF_H
#define SHELF_H
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define MAX_LEN 8
enum colour { RED, GREEN, BLUE };
typedef struct text_buf { char *data; size_t len; int flags; } text_buf;
struct span { int first; int last; int step; };
int buf_append(text_buf *buf, const char *text, size_t len);
int sum_bytes(const unsigned char *bytes, int flags);
#endif
"""
SOURCE = """\
#include "shelf.h"

static int check_len(size_t len)
{
    if (len > MAX_LEN)
        return 0;
    return 1;
}

int paint(enum colour colour, void *context)
{
    int total = 0;
    int shade;
    int result;

    (void)context;
    total += 1;
    result = check_len(4);
    if (result < 0)
        return result;
    switch (colour) {
    case RED:
        total += 2;
        break;
    case GREEN:
        total += 3;
        break;
    default:
        break;
    }
    shade = total * 2;
    printf("%d", shade);
    return total;
}

int fill(text_buf *target, const char *text, size_t len)
{
    const char *first = text;
    struct span whole = {1, 2, 0};
    text_buf buf;

    memset(target, 0, sizeof(*target));
    buf = *target;
    buf.len += 1;
    for (size_t i = 0; i < len; i++) {
        buf_append(&buf, first, len);
    }
    target->data = NULL;
    target->flags = 0;
    if (buf.flags == 2) {
        target->len = 0;
        return whole.step;
    }
    if (!check_len(len) || (len > 2 && first == NULL)) {
        target->flags = 1;
    }
    free(buf.data);
    return sum_bytes((const unsigned char *)text, 0);
}
"""
CLASSES = """
struct Base {
    virtual ~Base() {}
    virtual int width() const { return 0; }
};

struct Box : Base {
    Box() : left_(0), right_(1) {}
    int width() const override { return right_ - left_; }
    int left_;
    int right_;
};

int measure(const Box &box)
{
    return box.width() + 1;
}
"""
# For each module, a text that one of its breaks gives. One that starts with "-" is lost instead.
EXAMPLES = {
    "added_const": "const int total = 0;",
    "assignment_in_condition": "if (buf.flags = 2)",
    "conflict_markers": "\n=======\n",
    "discarded_const": "    char *first = text;",
    "dot_for_arrow": "return whole->step;",
    "doubled_case": "break;\n    case RED:",
    "doubled_declaration": "int shade;\n    int total = 0;",
    "initialiser_order": "Box() : right_(1), left_(0) {}",
    "invented_constant": "len > MAX_",
    "invented_function": "_len(len)",
    "invented_header": '#include "shelf',
    "invented_member": "target->length = 0;",
    "invented_overload": "buf_append(&buf, first);",
    "invented_type": "-text_buf buf;",
    "lost_brace": "return whole.step;\n    if (",
    "lost_break": "total += 2;\n    case GREEN:",
    "lost_cast": "sum_bytes(text, 0)",
    "lost_conversion": "box.width + 1",
    "lost_parentheses": "|| len > 2 && first == NULL)",
    "lost_semicolon": "free(buf.data)\n",
    "missing_initialiser": "whole = {1, 2};",
    "missing_override": "-override",
    "missing_return": "\n    sum_bytes(",
    "misspelled_name": "",
    "needless_sign_check": "if (len < 0 || len > MAX_LEN)",
    "null_for_zero": "target->flags = NULL;",
    "pointer_for_reference": "buf_append(buf, first, len);",
    "renamed_local": "buffer",
    "set_but_unused": " = buf_append(",
    "signed_index": "for (int i = 0;",
    "sizeof_pointer": "sizeof(target)",
    "unbraced_block": "if (buf.flags == 2)\n",
    "unhandled_enumerator": "-default:",
    "unpaired_parenthesis": "sizeof(*target);",
    "unqualified_name": "    span whole",
    "unset_variable": "int total;",
    "unused_function": "}\n\nstatic int ",
    "unused_label": ":\n    free(buf.data);",
    "unused_parameter": "-(void)context;",
    "unused_variable": " = buf_append(",
    "wrong_format": '"%ld"',
}
ONLY_IN_C = ("unqualified_name", "unused_label")
STRICT = ("-Wall", "-Wextra", "-Werror")


def scene_of(language, text=None, flags=STRICT):
    path = f"shelf.{language}"
    if language == "cpp":
        flags = (*flags, "-Wsuggest-override")
    files = {"shelf.h": HEADER, path: text or SOURCE + CLASSES * (language == "cpp")}
    step = Step(path, language, flags, ("shelf.h",))
    codebase = Codebase(
        name="shelf", files=files, steps=[step], links=[], compilers={}, own=list(files)
    )
    return Scene(Symbols(codebase), step, [], [])


def breaks_of(name, scene, seed=0):
    return list(islice(break_modules()[name]().breaks(scene, Random(seed)), 200))


def broken_text(scene, found):
    return edit_files(scene.symbols.codebase.files, found.sites[0])[scene.path]


@pytest.fixture(scope="module")
def labellers(compiler):
    scenes = {language: scene_of(language) for language in ("c", "cpp")}
    found = {
        language: Labeller(scene, Builder(scene.symbols.codebase, compiler), [])
        for language, scene in scenes.items()
    }
    assert not any(one.builder.make_object(one.scene.step, {}) for one in found.values())
    return found


def test_every_module_has_an_example():
    local = {name for name, module in break_modules().items() if issubclass(module, LocalModule)}
    assert local <= EXAMPLES.keys()


@pytest.mark.parametrize(
    ("name", "language"),
    [
        (name, language)
        for name in EXAMPLES
        for language in break_modules()[name].languages
        if language == "c" or name not in ONLY_IN_C
    ],
)
def test_the_compiler_refuses_a_break_as_its_module_expects(name, language, labellers):
    labeller, example = labellers[language], EXAMPLES[name]
    found = breaks_of(name, labeller.scene)
    assert found == breaks_of(name, labeller.scene)
    assert len({tuple(one.sites[0]) for one in found}) == len(found)
    is_lost = example.startswith("-")
    shown = [
        one
        for one in found
        if (example.removeprefix("-") in broken_text(labeller.scene, one)) != is_lost
    ]
    assert shown, [broken_text(labeller.scene, one) for one in found[:1]]
    assert labeller.check(name, shown[0]).failure.path == labeller.scene.path


def test_a_result_that_is_tested_may_be_lost(labellers):
    scene = labellers["c"].scene
    lost = "\n    check_len(4);\n    if (result"
    [found] = [one for one in breaks_of("unset_variable", scene) if lost in broken_text(scene, one)]
    assert "uninitialized" in labellers["c"].check("unset_variable", found).failure.message


@pytest.mark.parametrize("name", EXAMPLES)
def test_spacing_gives_nothing_away(name):
    for scene in map(scene_of, break_modules()[name].languages):
        for one in breaks_of(name, scene):
            text = broken_text(scene, one)
            traces = (" \n", "\n\n\n", "{\n\n", "\n\n}", " ;", " )", "( ", " ,")
            assert not [trace for trace in traces if trace in text]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("wrong_format", '"%d", shade', '"%d", (int)shade'),
        ("wrong_format", '"%d", shade', '"%zu", sizeof(shade)'),
        ("signed_index", "size_t i = 0", "unsigned i = 0"),
        ("lost_break", "total += 3;\n        break;", "total += 3;\n        /* fall through */"),
        ("unhandled_enumerator", "default:\n", "default:\n        total = 9;\n"),
        ("lost_cast", "    return sum_bytes", "    /* The cast is safe. */\n    return sum_bytes"),
        ("missing_initialiser", "{1, 2, 0}", "{1, 2, 3}"),
        ("unused_parameter", "(void)context;", "/* Not needed. */\n    (void)context;"),
    ],
)
def test_no_break_is_made_whose_fix_would_be_a_guess_or_be_shown(name, old, new):
    assert breaks_of(name, scene_of("c"))
    assert not breaks_of(name, scene_of("c", SOURCE.replace(old, new)))


@pytest.mark.parametrize(
    "flags", [(*STRICT, "-Wno-unused-variable"), (*STRICT, "-Wno-unused"), ("-Wall",)]
)
def test_a_warning_that_is_no_error_is_not_made(flags):
    assert not breaks_of("unused_variable", scene_of("c", flags=flags))


def test_an_assert_that_is_compiled_out_is_left_alone():
    text = '#include "shelf.h"\nvoid f(text_buf *buf)\n{\n    assert(buf->len);\n}\n'
    assert breaks_of("dot_for_arrow", scene_of("c", text))
    assert not breaks_of("dot_for_arrow", scene_of("c", text, (*STRICT, "-DNDEBUG")))


def test_no_name_is_invented_that_might_stand_for_another():
    def invented(text):
        scene = scene_of("c", text)
        found = (one for seed in range(20) for one in breaks_of("invented_constant", scene, seed))
        return {one.sites[0][0].text for one in found}

    assert "MAX_LENGTH" in invented(SOURCE)
    assert "MAX_LENGTH" not in invented(SOURCE + "enum { MAX_SIZE };\n")


@pytest.mark.parametrize("name", ["invented_member", "dot_for_arrow"])
def test_no_slip_stands_beside_its_right_spelling(name):
    def offered(body):
        text = f'#include "shelf.h"\nvoid f(text_buf *buf)\n{{\n{body}}}\n'
        return [one for seed in range(8) for one in breaks_of(name, scene_of("c", text), seed)]

    assert offered("    buf->len = 0;\n")
    assert not offered("    buf->len = 0;\n    buf->len++;\n")


def test_an_invented_member_has_no_mark_that_the_project_lacks():
    def invented(more):
        scene = scene_of(
            "cpp", SOURCE + CLASSES + "int edge(Box &box) { return box.left_; }\n" + more
        )
        found = (one for seed in range(20) for one in breaks_of("invented_member", scene, seed))
        return {one.sites[0][0].text for one in found}

    assert "m_left" in invented("int m_depth;\n")
    assert "m_left" not in invented("")
