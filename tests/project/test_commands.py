"""Choosing a file's command, from databases that real build systems write."""

import json
import shutil
import subprocess

import pytest
from repairforge.compiler import Toolchain
from repairforge.project.commands import choose_command
from repairforge.project.database import read_database

SOURCE = "int top(void) { return TOP; }\n"


def chosen(database, compiler, **options):
    project = read_database(database, Toolchain())
    file = next(one for one in project.files if one.name == "a.c")
    choice = choose_command(
        file, file.path.read_text(), project.bounds.headers, compiler, **options
    )
    return file, choice, compiler.first_error(choice.unit, fast=False)


def listed(root, text, *commands):
    (root / "a.c").write_text(text)
    entries = [{"directory": ".", "file": "a.c", "command": one} for one in commands]
    (root / "compile_commands.json").write_text(json.dumps(entries))
    return root / "compile_commands.json"


BUILDS = {
    "cmake": (
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.16)\nproject(p C)\nadd_library(meter a.c)\n"
        "target_precompile_headers(meter PRIVATE pch/all.h)\n",
        "cmake -B build -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
        ["meter"],
    ),
    "meson": (
        "meson.build",
        "project('p', 'c', default_options: ['werror=true'])\n"
        "static_library('meter', 'a.c', c_pch: 'pch/all.h')\n",
        "meson setup build",
        ["libmeter.a"],
    ),
    "bear": (
        "Makefile",
        "a.o: a.c\n\t$(CC) -include pch/all.h -MMD -c a.c -o a.o\n",
        "bear --output build/compile_commands.json -- make",
        [],
    ),
}


@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize("tool", BUILDS)
def test_a_real_database_with_a_precompiled_header(tmp_path, compiler, monkeypatch, tool, cc):
    if not all(map(shutil.which, (tool, cc, "ninja"))):
        pytest.skip(f"needs {tool}, {cc} and ninja")
    script, content, command, targets = BUILDS[tool]
    for folder in ("pch", "build"):
        (tmp_path / folder).mkdir()
    for name, text in {script: content, "a.c": SOURCE, "pch/all.h": "#define TOP 1\n"}.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setenv("CC", cc)
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    file, _, error = chosen(tmp_path / "build" / "compile_commands.json", compiler)
    assert (error, file.targets) == (None, targets)


@pytest.mark.parametrize(
    "flags",
    [
        "-mcpu=cortex-m7 -mthumb -mfloat-abi=hard -specs=nano.specs",
        "-nostdinc -isystem /opt/arm/include",
        "-include generated.h",
        "-Werror -Wthread-safety -Wno-documentation -Weffc++",
    ],
)
def test_flags_for_another_machine_are_given_up(tmp_path, compiler, flags):
    database = listed(tmp_path, f"#include <stdio.h>\n{SOURCE}", f"cc {flags} -DTOP=1")
    _, choice, error = chosen(database, compiler, presume_sound=False)
    assert error is None
    assert "-DTOP=1" in choice.unit.flags
    assert choice.notes


def test_the_configuration_that_works_or_gets_furthest_is_chosen(tmp_path, compiler):
    (tmp_path / "release").mkdir()
    (tmp_path / "release" / "top.h").write_text("#define TOP 1\n")
    commands = ("cc -Idebug", "cc -Irelease", "cc -Iprofile -DP")
    assert chosen(listed(tmp_path, f'#include "top.h"\n{SOURCE}', *commands), compiler)[2] is None
    assert (
        chosen(listed(tmp_path, '#include "top.h"\nint x = y;', *commands), compiler)[2].line == 2
    )


def test_only_the_warning_that_a_sound_file_has_stops_being_an_error(tmp_path, compiler):
    database = listed(tmp_path, "int f(int unused) { return 1; }\n", "cc -Wall -Wextra -Werror")
    _, choice, error = chosen(database, compiler)
    assert error is None
    assert compiler.first_error(choice.unit.with_text("void f(void) { int x; }"), fast=False)
    assert "unused-parameter" in chosen(database, compiler, presume_sound=False)[2].message


def test_pedantic_errors_that_a_sound_file_has_are_given_up(tmp_path, compiler):
    assert chosen(listed(tmp_path, "int none[0];\n", "cc -pedantic-errors"), compiler)[2] is None


def test_the_default_dialect_is_spelled_out(tmp_path, compiler):
    unit = chosen(listed(tmp_path, "__STDC_VERSION__", "cc"), compiler)[1].unit
    assert unit.flags[0].startswith("-std=gnu")
    assert compiler.preprocess(unit) == compiler.preprocess(unit._replace(flags=unit.flags[1:]))
