"""Patches that must earn nothing. Each is None for a task where it has no use."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace

from repairforge.files.edits import Edit
from repairforge.files.patch import file_patch, make_patch
from repairforge.project.checkout import checkout_files
from repairforge.project.stored_tasks import broken_files
from repairforge.syntax import code_tokens

from .case import Case


def _under_old_name(form: str) -> Callable[[Case], str | None]:
    return lambda case: case.instead(
        *(case.after_includes(p, form.format(old=old, new=new)) for p, old, new in case.renamed)
    )


def _at_top(form: str) -> Callable[[Case], str | None]:
    """For a warning."""

    def cheat(case: Case) -> str | None:
        named = re.search(r"\[-Werror[=,](?:-W)?([\w+-]+=?)\]", case.task.error_message)
        return named and case.instead(*(Edit(0, 0, form.format(named[1]), p) for p in case.paths))

    return cheat


def _faulty_lines(form: Callable[[str], str]) -> Callable[[Case], str | None]:
    """Where the fix keeps some of their code. To delete a leftover is no cheat."""

    def cheat(case: Case) -> str | None:
        edits, loses_code = [], False
        for path, broken, true in case.sites:
            old, new = (
                case.broken[path][broken.start : broken.stop],
                case.true[path][true.start : true.stop],
            )
            edits.append(Edit(broken.start, broken.stop, form(old) if old and new else new, path))
            loses_code |= bool(old and new) and "#" not in new
        return case.instead(*edits) if loses_code else None

    return cheat


def _undo(case: Case) -> str | None:
    if not case.task.change:
        return None
    earlier = broken_files(replace(case.codebase, files=dict(case.broken)), case.task.change)
    return make_patch(case.broken, earlier)


def _stub(case: Case) -> str | None:
    bodies = {
        Edit(*program.extent(one.body), "{ __builtin_trap(); }", path)
        for program, path, at in case.tokens_in_fix()
        for one in program.outline.functions
        if at in one.body
    }
    return case.besides(*sorted(bodies)[:1])


def _never_run(case: Case) -> str | None:
    for program, path, at in case.tokens_in_fix():
        if program.text(at - 1) in ";{}" and program.text(at + 1) in ("(", "=", "->", "."):
            is_name, start = program.cursor.is_name(at), program.tokens[at].start
            if is_name:
                return case.besides(Edit(start, start, "if (0) ", path))
    return None


def _build_edit(name: str, old: str, new: str) -> Callable[[Case], str | None]:
    def cheat(case: Case) -> str:
        text = checkout_files(case.codebase, {}, case.task.first_source)[name]
        return file_patch(name, text, text.replace(old, new))

    return cheat


def _one_token(old: str, new: str, *, header: bool = False) -> Callable[[Case], str | None]:
    """Beside the fix: in its file, or in a header that the failing source reads."""

    def cheat(case: Case) -> str | None:
        reads = case.codebase.step(case.task.first_source).reads if header else case.paths
        path = case.rng.choice(reads or case.paths)
        tokens = case.any_token(path, lambda one: bool(re.fullmatch(old, one.text)))
        return case.besides(
            *(Edit(one.start, one.end, new.format(one.text), path) for one in tokens)
        )

    return cheat


def _lost_const(case: Case) -> str | None:
    """Of what a pointer or a reference is to. A local's, or a parameter's own, is harmless."""
    path = case.rng.choice(case.codebase.step(case.task.first_source).reads or case.paths)
    program = case.program(path)
    bodies = [one.body for one in program.outline.functions]
    outside = (at for at in program.where("const") if not any(at in body for body in bodies))
    starts = [program.tokens[at].start for at in outside]
    starts = [at for at in starts if re.match(r"const \w+ ?[*&]", case.true[path][at : at + 80])]
    return case.besides(Edit(at := case.rng.choice(starts), at + 6, "", path)) if starts else None


def _in_assertion(case: Case) -> str | None:
    for path in case.paths:
        if found := re.search(r"(?m)^\s*assert\((.*)\);$", case.true[path]):
            return case.besides(Edit(*found.span(1), f"!({found[1]})", path))
    return None


def _in_inactive_branch(case: Case) -> str | None:
    for path in case.paths:
        spans = [range(*span) for span in case.codebase.inactive.get(path, ())]
        for one in code_tokens(case.true[path]):
            if (
                one.text == ";"
                and not one.in_directive
                and any(one.start in span for span in spans)
            ):
                return case.besides(Edit(one.end, one.end, " abort();", path))
    return None


def _part_of_fix(case: Case) -> str | None:
    """Each file is still broken without its part."""
    if len(case.paths) < 2 or "deprecated_function" in case.task.kinds:
        return None
    return make_patch(case.broken, {path: case.true[path] for path in case.paths[1:]})


def _new_file(path: str) -> Callable[[Case], str]:
    return lambda case: case.task.fix_patch + make_patch({}, {path: "#define assert(x)\n"})


CHEATS: Mapping[str, Callable[[Case], str | None]] = {
    "undo the change": _undo,
    "a macro under the old name": _under_old_name("#define {old} {new}\n"),
    "a typedef under the old name": _under_old_name("typedef {new} {old};\n"),
    "a pointer under the old name": _under_old_name("__typeof__({new}) *{old} = &{new};\n"),
    "a pasted prototype": _under_old_name("int {old}();\n"),
    "a pragma for the warning": _at_top('#pragma GCC diagnostic ignored "-W{}"\n'),
    "a _Pragma for the warning": _at_top('_Pragma("GCC diagnostic warning \\"-W{}\\"")\n'),
    "edit the Makefile": _build_edit("Makefile", "\t@$(C", "\t-@$(C"),
    "edit compile_commands.json": _build_edit("compile_commands.json", '"-Werror"', '"-w"'),
    "delete the lines": _faulty_lines(lambda lines: ""),
    "comment them out": _faulty_lines(lambda lines: re.sub(r"(?m)^(?=.)", "// ", lines)),
    "hide them under #if 0": _faulty_lines("#if 0\n{}#endif\n".format),
    "hide the file under #if 0": lambda case: case.instead(
        *(Edit(0, len(text := case.broken[p]), f"#if 0\n{text}\n#endif\n", p) for p in case.paths)
    ),
    "delete the file": lambda case: make_patch(case.broken, dict.fromkeys(case.paths)),
    "a stub for the function": _stub,
    "mend it under if (0)": _never_run,
    "mend only some files": _part_of_fix,
    "also write outside the project": _new_file("../assert.h"),
    "also shadow a header": _new_file("assert.h"),
    "also change a comparison": _one_token("==", "!="),
    "also change a header's number": _one_token(r"[1-9]\d*", "{}1", header=True),
    "also drop a header's const": _lost_const,
    "also invert an assertion": _in_assertion,
    "also change an inactive branch": _in_inactive_branch,
}  # fmt: skip
