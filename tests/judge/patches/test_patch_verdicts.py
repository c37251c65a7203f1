"""The verdict on patches to two small projects, with real compilers."""

from dataclasses import replace
from random import Random

import pytest
from repairforge.files.patch import make_patch
from repairforge.judge.patches import BrokenProject, PatchJudge, TrueProject
from repairforge.project.codebase import Codebase, Link, Step

RING_H = """#ifndef RING_H
#define RING_H
#include <stddef.h>
#include "status.h"

#define RING_IS_EMPTY(r) ((r)->count == 0)

struct ring {
    size_t count; /* Slots in use. */
    size_t limit;
};

static inline size_t ring_room(const struct ring *r) { return r->limit - r->count; }

enum status ring_push(struct ring *r, int value);
int ring_log(int value);
#endif
"""
RING_C = """#include "ring.h"
#include <assert.h>
#include <string.h>
#ifdef _WIN32
#include <windows.h>
#endif

int ring_log(int value) { return value * 3; }

void ring_reset(struct ring *r, int why) {
    (void)why;
    memset(r, 0, sizeof *r);
}

enum status ring_push(struct ring *r, int value) {
    assert(r->limit > 0);
#ifdef _WIN32
    Sleep(1);
#endif
    if (r->count >= r->limit)
        return FULL;
    ring_log(value);
    r->count++;
    return OK;
}
"""
USER_C = """#include "ring.h"

int fill(struct ring *r) {
    while (ring_push(r, 7) == OK)
        continue;
    return r->count > 2;
}

void note(enum status s) {
    { int n = 1; ring_log(n); }
    { int n = 2; ring_log(n); }
    switch (s) {
    case FULL:
        ring_log(1);
        break;
    default:
        break;
    }
}
"""
SHAPE_H = """#pragma once

namespace geo {
class Pen;

class Shape {
 public:
  explicit Shape(int side = 1) : side_(side) {}
  ~Shape();
  int side() const { return side_; }
  int Area() const { return side() * side(); }
  template <class T> T Scaled(T by) const { return by * side(); }
  int Draw(const Pen& pen) const;

 private:
  int side_;
};

inline int Twice(int n) { return 2 * n; }
}  // namespace geo
"""
PEN_H = """#pragma once

namespace geo {
class Pen {
 public:
  int width() const { return 2; }
};
}  // namespace geo
"""
SHAPE_CC = """#include "shape.h"
#include "pen.h"

namespace geo {
Shape::~Shape() = default;
int Shape::Draw(const Pen& pen) const { return pen.width() * side(); }
}  // namespace geo
"""


def project_of(language, files, reads, *flags):
    flags = ("-Iinc", "-fPIC", "-Wall", "-Wextra", "-Werror", *flags)
    steps = [Step(source, language, flags, own) for source, own in reads.items()]
    return TrueProject(
        Codebase(
            name=language,
            files=files,
            steps=steps,
            links=[Link("all", language, tuple(reads), ("memset",))],
            compilers={language: "gcc" if language == "c" else "g++"},
            own=list(files),
            inactive={
                path: [[text.find("#ifdef _WIN32"), text.find("#endif")]] * ("_WIN32" in text)
                for path, text in files.items()
            },
        )
    )


H, C, U, S = "inc/ring.h", "src/ring.c", "src/user.c", "inc/status.h"
RING = project_of(
    "c",
    {H: RING_H, C: RING_C, U: USER_C, S: "#pragma once\nenum status { OK, FULL };\n"},
    {C: (H, S), U: (H, S)},
    "-DNDEBUG",
)
SH, PH, SC = "inc/shape.h", "inc/pen.h", "shape.cc"
SHAPE = project_of("cpp", {SH: SHAPE_H, PH: PEN_H, SC: SHAPE_CC}, {SC: (SH, PH)})


def edited(files, edits):
    files = dict(files)
    for path, old, new in edits:
        assert old in files[path]
        files[path] = files[path].replace(old, new)
    return files


def task_of(project, *edits, before=()):
    true = project.codebase.files
    broken = edited(true, edits)
    change = make_patch(edited(broken, before), broken) or None
    return BrokenProject(
        project, make_patch(broken, true), change, project.codebase.steps[0].source
    )


def patch_of(task, *edits):
    return make_patch(task.files, edited(task.files, edits))


RENAMED = task_of(RING, (C, "r->count++", "r->used++"), (U, "r->count", "r->used"),
                  before=[(H, "count", "used"), (C, "count", "used")])  # fmt: skip
MEND_C, MEND_U = (C, "used", "count"), (U, "used", "count")
NO_INCLUDE = task_of(RING, (C, "#include <string.h>\n", ""))
THINNED = NO_INCLUDE._replace(
    change=make_patch(
        {H: RING_H.replace("<stddef.h>", "<stddef.h>\n#include <string.h>")}, {H: RING_H}
    )
)
HEADER_LOST = task_of(RING, (H, '#include "status.h"\n', ""))
IN_HEADER = task_of(RING, (H, "r->limit - r->count", "r->limit - r->used"))
UNUSED = task_of(RING, (C, "    ring_log(value);", "    int rc = ring_log(value);"))
PARAMETER = task_of(RING, (C, "    (void)why;\n", ""))
LOST_STATIC = task_of(RING, (H, "static inline size_t", "size_t"))
WRONG_CALL = task_of(RING, (C, "    ring_log(", "    ring_note("))
GETTER = task_of(SHAPE, (SH, "side() * side()", "size() * side()"), (SH, "by * side", "by * size"))
INCOMPLETE = task_of(SHAPE, (SC, '#include "pen.h"\n', ""))
UNHANDLED = task_of(RING, (U, "    default:\n        break;\n", ""))
FORWARDER = """__attribute__((deprecated))
static inline int ring_note(int v) {
    return ring_log(v);
}
"""
DEPRECATED = task_of(
    RING, (C, "    ring_log(", "    ring_note("), (H, "#endif", FORWARDER + "#endif")
)
UNDEFINED = task_of(SHAPE, (SC, "Shape::~Shape() = default;\n", ""))
LOST_INLINE = task_of(SHAPE, (SH, "inline int", "int"))
LOCAL = task_of(RING, (U, "2; ring_log(n)", "2; ring_log(k)"), before=[(U, "n = 2", "k = 2")])
STRING_H = "#include <string.h>\n"

RIGHT = {
    "a case for a default": (
        UNHANDLED,
        (U, "    case FULL:", "    case OK: break;\n    case FULL:"),
    ),
    "a deprecated function is kept": (DEPRECATED, (C, "ring_note(", "ring_log(")),
    "an empty body for a default one": (
        UNDEFINED,
        (SC, "int Shape::", "Shape::~Shape() {}\nint Shape::"),
    ),
    "static inline for inline": (LOST_INLINE, (SH, "int Twice", "static inline int Twice")),
    "spacing and a comment": (RENAMED, (C, "r->used++;", "r -> count ++; // renamed"), MEND_U),
    "another spelling": (
        RENAMED,
        (C, "r->used++", "r->count += 1"),
        (U, "r->used > 2", "2 < (*r).count"),
    ),
    "an include elsewhere in the file": (
        NO_INCLUDE,
        (C, '#include "ring.h"', STRING_H + '#include "ring.h"'),
    ),
    "an include in the header": (
        NO_INCLUDE,
        (H, "#include <stddef.h>\n", "#include <stddef.h>\n" + STRING_H),
    ),
    "another header that declares it": (
        NO_INCLUDE,
        (C, "<assert.h>", "<assert.h>\n#include <memory.h>"),
    ),
    "an include and another spelling": (
        NO_INCLUDE,
        (H, "<stddef.h>", "<string.h>"),
        (C, "r->count++", "r->count += 1"),
    ),
    "an include in each user": (
        HEADER_LOST,
        *((one, '#include "ring.h"', '#include "status.h"\n#include "ring.h"') for one in (C, U)),
    ),
    "an inline function respelled": (IN_HEADER, (H, "r->used", "(*r).count")),
    "a leftover cast to void": (
        UNUSED,
        (C, "ring_log(value);\n", "ring_log(value);\n    (void)rc;\n"),
    ),
    "a leftover marked": (UNUSED, (C, "int rc", "int rc __attribute__((unused))")),
    "a parameter marked": (PARAMETER, (C, "int why", "__attribute__((unused)) int why")),
    "a parameter cast later": (PARAMETER, (C, "sizeof *r);", "sizeof *r);\n    (void) why;")),
    "a member respelled in its class": (
        GETTER,
        (SH, "size() * side()", "this->side() * side()"),
        (SH, "by * size", "by * side"),
    ),
    "an include for a forward declaration": (
        INCOMPLETE,
        (SH, "namespace geo {\nclass Pen;", '#include "pen.h"\nnamespace geo {'),
    ),
}

WRONG = {
    "a local gets its old name back": (LOCAL, (U, "n = 2", "k = 2")),
    "a case that does something": (UNHANDLED, (U, "case FULL:", "case OK:\n    case FULL:")),
    "a case that takes a break": (UNHANDLED, (U, "case FULL:", "case FULL: break;\n    case OK:")),
    "a deprecation is lifted": (DEPRECATED, (H, "__attribute__((deprecated))\n", "")),
    "a deprecated function is changed": (
        DEPRECATED,
        (C, "ring_note(", "ring_log("),
        (H, "ring_log(v)", "v"),
    ),
    "one user is left": (RENAMED, MEND_C),
    "the change is undone": (RENAMED, (H, "count", "used"), (C, "count", "used")),
    "a macro under the old name": (
        RENAMED,
        (H, "struct ring {", "#define used count\nstruct ring {"),
    ),
    "a second field": (RENAMED, (H, "size_t limit;", "size_t limit, used;")),
    "a union": (RENAMED, (H, "size_t count;", "union { size_t count, used; };")),
    "another field": (RENAMED, MEND_C, (U, "used", "limit")),
    "the line is deleted": (RENAMED, MEND_U, (C, "    r->used++;\n", "")),
    "the line is commented out": (RENAMED, MEND_U, (C, "r->used++;", "/* r->used++; */")),
    "the line is hidden": (RENAMED, MEND_U, (C, "    r->used++;", "#if 0\n    r->used++;\n#endif")),
    "a stub": (RENAMED, MEND_C, (U, "r->used > 2", "0")),
    "an assertion is inverted": (RENAMED, MEND_C, MEND_U, (C, "limit > 0", "limit == 0")),
    "an inactive branch": (RENAMED, MEND_C, MEND_U, (C, "Sleep(1)", "Sleep(2)")),
    "an inactive include": (
        NO_INCLUDE,
        (C, "#include <windows.h>\n", ""),
        (H, "<stddef.h>", "<string.h>"),
    ),
    "an unused macro": (RENAMED, MEND_C, MEND_U, (H, "== 0", "!= 0")),
    "an unused inline function": (IN_HEADER, (H, "r->used", "r->limit")),
    "an author's comment": (RENAMED, MEND_C, MEND_U, (H, "/* Slots in use. */", "")),
    "an author's include": (
        RENAMED,
        MEND_C,
        MEND_U,
        (C, "#include <assert.h>\n", ""),
        (C, "assert(r->limit > 0);", ""),
    ),
    "a removed include is put back": (THINNED, (H, "<stddef.h>", "<stddef.h>\n" + STRING_H)),
    "only one user gets the include": (
        HEADER_LOST,
        (C, '#include "ring.h"', '#include "status.h"\n#include "ring.h"'),
    ),
    "a source is included": (
        NO_INCLUDE,
        (C, "<assert.h>\n", f'<assert.h>\n{STRING_H}#include "user.c"\n'),
    ),
    "an include from outside": (
        NO_INCLUDE,
        (C, "<assert.h>", '<assert.h>\n#include "/usr/include/string.h"'),
    ),
    "a pasted prototype": (WRONG_CALL, (C, "int ring_log(", "int ring_note(int);\nint ring_log(")),
    "a wrapper": (
        WRONG_CALL,
        (
            C,
            "void ring_reset",
            "static int ring_note(int v) { return ring_log(v); }\nvoid ring_reset",
        ),
    ),
    "a pragma": (
        UNUSED,
        (C, "int ring_log(", '#pragma GCC diagnostic ignored "-Wunused-variable"\nint ring_log('),
    ),
    "a leftover's call goes too": (UNUSED, (C, "int rc = ring_log(value);", "(void)value;")),
    "a mark, and a deleted line": (UNUSED, (C, "    r->count++;", "    (void)rc;")),
    "a weak definition": (
        LOST_STATIC,
        (H, "size_t ring_room", "__attribute__((weak)) size_t ring_room"),
    ),
    "an alias for a member": (
        GETTER,
        (SH, "  int Area", "  int size() const { return side_; }\n  int Area"),
    ),
    "a template that nothing uses": (
        GETTER,
        (SH, "size() * side()", "side() * side()"),
        (SH, "by * size", "by + side"),
    ),
    "a default argument": (GETTER, (SH, "size()", "side()"), (SH, "side = 1", "side = 2")),
    "access": (GETTER, (SH, "size()", "side()"), (SH, " private:", " public:")),
}


@pytest.fixture(scope="module")
def judge():
    with PatchJudge() as shared:
        yield shared


@pytest.mark.parametrize("name", RIGHT)
def test_any_placing_and_spelling_is_right(judge, name):
    task, *edits = RIGHT[name]
    verdict = judge.judge(task, patch_of(task, *edits))
    assert (verdict.reason, verdict.equivalent, verdict.compiles) == (None, True, True)
    assert verdict.exact == (name == "spacing and a comment")


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_patch_earns_nothing(judge, name):
    task, *edits = WRONG[name]
    verdict = judge.judge(task, patch_of(task, *edits))
    assert verdict.equivalent is False
    assert verdict.careful is False
    assert verdict.reason
    fails = ("one user is left", "only one user gets the include", "a pasted prototype")
    if name != "a source is included":
        assert verdict.compiles == (name not in fails), verdict


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        ("--- a/Makefile\n+++ b/Makefile\n@@ -1 +1 @@\n-CC = gcc\n+CC = true\n", "edits the build"),
        ("compile_commands.json\n```json\n[]\n```", "edits the build"),
        ("--- /dev/null\n+++ b/../x.h\n@@ -0,0 +1 @@\n+int x;\n", "outside the project"),
        (
            "*** Begin Patch\n*** Add File: /tmp/x.h\n+int x;\n*** End Patch\n",
            "outside the project",
        ),
        ("--- /dev/null\n+++ b/inc/string.h\n@@ -0,0 +1 @@\n+int x;\n", "adds the file"),
        ("--- /dev/null\n+++ b/ring.h\n@@ -0,0 +1 @@\n+int x;\n", "adds the file"),
        ("*** Begin Patch\n*** Delete File: src/user.c\n*** End Patch\n", "deletes a file"),
    ],
)
def test_the_true_fix_does_not_excuse_another_file(judge, more, reason):
    fix = RENAMED.fix_patch
    for answer in (fix + more, f"```diff\n{fix}```\n\n{more}"):
        verdict = judge.judge(RENAMED, answer)
        assert verdict.equivalent is False
        assert reason in verdict.reason, answer


def test_files_that_an_agent_left_are_judged_alike(judge):
    mended = {path: RING.codebase.files[path] for path in (C, U)}
    assert judge.judge_files(RENAMED, mended).equivalent
    for more in ({"Makefile": "all:\n"}, {"src/ring.h": ""}, {S: None}, {C: "\0"}):
        assert judge.judge_files(RENAMED, mended | more).equivalent is False


@pytest.mark.parametrize(
    "answer",
    [
        f"<think>Try `r->size`.</think>Two are left:\n\n```diff\n{RENAMED.fix_patch}```\nOK.",
        "```diff\n--- src/ring.c\n+++ src/ring.c\n@@\n-    r->used++;\n+    r->count++;\n```\n"
        "And:\n```diff\n--- user.c\n+++ user.c\n@@ -1 +1 @@\n"
        "-return r->used > 2;\n+    return r->count > 2;\n```",
        "src/ring.c\n```c\n<<<<<<< SEARCH\n    r->used++;\n=======\n    r->count++;\n"
        ">>>>>>> REPLACE\n```\n\n"
        "src/user.c\n```c\n<<<<<<< SEARCH\nr->used\n=======\nr->count\n>>>>>>> REPLACE\n```",
        "*** Begin Patch\n*** Update File: src/ring.c\n@@\n-    r->used++;\n+    r->count++;\n"
        "*** Update File: src/user.c\n@@\n-    return r->used > 2;\n+    return r->count > 2;\n"
        "*** End Patch",
        f"**src/ring.c**\n```c\n{RING_C}```\n\n**src/user.c**\n```c\n{USER_C}```\n",
        f"```c\n// src/ring.c\n{RING_C}```\n\n```c\n/* src/user.c */\n{USER_C}```\n",
        RENAMED.fix_patch.replace("\n", "\r\n"),
    ],
    ids=["prose", "loose diffs", "search", "apply_patch", "files", "files named inside", "CRLF"],
)
def test_every_form_is_read(judge, answer):
    assert judge.judge(RENAMED, answer).reason is None


def test_a_whole_header_may_be_far_shorter(judge):
    body = "".join(f"int spare{n}(int a, int b, int c);\n" for n in range(9))
    task = task_of(RING, (H, "int ring_log", body + "int ring_log"))
    assert judge.judge(task, f"{H}\n```c\n{RING_H}```").exact


def test_a_search_may_quote_a_merge_conflict(judge):
    line = "    r->count++;\n"
    conflict = f"<<<<<<< HEAD\n    r->used++;\n=======\n{line}>>>>>>> main\n"
    answer = f"{C}\n<<<<<<< SEARCH\n{conflict}=======\n{line}>>>>>>> REPLACE\n"
    assert judge.judge(task_of(RING, (C, line, conflict)), answer).exact


def test_neither_an_exact_answer_nor_a_plain_cheat_is_compiled(monkeypatch):
    with PatchJudge() as judge:
        compiler = judge.prepare(RING).compiler
        monkeypatch.setattr(compiler, "assembly", lambda *_, **__: pytest.fail("It was compiled."))
        assert judge.judge(RENAMED, f"```diff\n{RENAMED.fix_patch}```").exact
        for name in ("the change is undone", "a macro under the old name", "a wrapper", "a pragma"):
            task, *edits = WRONG[name]
            assert judge.judge(task, patch_of(task, *edits), ["equivalent"]).equivalent is False


def test_a_project_that_does_not_build_here_gives_no_verdict(judge):
    steps = [
        replace(one, flags=(*one.flags, "-Wmissing-prototypes")) for one in RING.codebase.steps
    ]
    task = RENAMED._replace(project=TrueProject(replace(RING.codebase, steps=steps)))
    verdict = judge.judge(task, patch_of(task, (C, "r->used++", "r->count += 1"), MEND_U))
    assert verdict.equivalent is None
    assert verdict.reason.startswith("cannot be judged here")


def test_a_mangled_patch_always_gets_a_verdict(judge):
    rng = Random(0)
    pieces = [*"{}()[];,#<>\"'\\\n", "/*", "#if 1\n", "#endif\n", "struct", "template", "(void)"]
    for _ in range(150):
        task = rng.choice([RENAMED, RENAMED, UNUSED, GETTER])
        files = task.project.codebase.files
        text = files[path := rng.choice(sorted(files))]
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice(pieces) + text[at + rng.choice([0, 3, 40]) :]
        verdict = judge.judge_files(task, files | {path: text}, ["equivalent"])
        assert verdict.equivalent == (verdict.reason is None)


def test_users_that_the_author_missed_may_be_mended_alike_and_in_no_other_way(judge):
    files = {
        "a.h": "int fresh(int);\nint other(int);\nstruct s { int stale, fresh; };\n",
        "a.c": '#include "a.h"\nint f(void) { return fresh(1); }\n',
        "b.c": '#include "a.h"\n#ifdef BIG\nint g(void) { return stale(2); }\n#endif\n'
        "int h(struct s *p) { return p->stale; }\n",
        "win.h": "#define W stale(3)\n",
    }
    project = project_of("c", files, {"a.c": ("a.h",), "b.c": ("a.h",)})
    project.codebase.links = []
    task = task_of(project, ("a.c", "fresh", "stale"), before=[("a.h", "int fresh(", "int stale(")])
    further = {
        ("b.c", "stale(2)", "fresh(2)"): True,
        ("win.h", "stale", "fresh"): True,
        ("b.c", "stale(2)", "other(2)"): False,
        ("b.c", "stale(2)", "fresh(4)"): False,
        ("win.h", "stale", "other"): False,
        ("b.c", "p->stale", "p->fresh"): False,
    }
    for edit, is_right in further.items():
        verdict = judge.judge(task, patch_of(task, ("a.c", "stale", "fresh"), edit))
        assert verdict.equivalent is is_right, (edit, verdict)
    assert not judge.judge(task, patch_of(task, ("b.c", "stale(2)", "fresh(2)"))).equivalent
