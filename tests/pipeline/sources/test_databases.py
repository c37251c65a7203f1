"""Reading a compile_commands.json, which needs no compiler."""

import json
import shutil

import pytest
from repairforge.compiler import Toolchain
from repairforge.pipeline.sources.projects.finding import find_projects
from repairforge.schemas import RepairforgeError


@pytest.fixture
def root(tmp_path):
    for name in ("src/a.c", "src/b.c", "inc lude/a.h", "build/config.h", "CMakeLists.txt"):
        (tmp_path / "p" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "p" / name).touch()
    return tmp_path / "p"


def write(root, *entries, folder="build"):
    usual = {"directory": str(root / folder), "file": str(root / "src" / "a.c")}
    listed = [usual | ({"command": one} if isinstance(one, str) else one) for one in entries]
    (root / folder).mkdir(parents=True, exist_ok=True)
    (root / folder / "compile_commands.json").write_text(json.dumps(listed))
    return root / folder / "compile_commands.json"


def read(source, **options):
    (project,) = find_projects([source], Toolchain(**options), 100).projects
    return project


def flags_of(project):
    return [flag for flag in project.files[0].commands[0][1] if flag != "-iquotep/src"]


@pytest.mark.parametrize(
    ("entry", "flags"),
    [
        ("/usr/bin/cc -DA=1 -o a.o -c ../src/a.c", ["-DA=1"]),
        ("ccache gcc -MD -MQ a.o -MF a.d -fdiagnostics-color -I. -I..", ["-Ip/build", "-Ip"]),
        ('cc -I"../inc lude" -DS=\\"a\\ b\\"', ["-Ip/inc lude", '-DS="a b"']),
        ({"arguments": ["gcc", "-D", "A", "-I", "."], "command": "no"}, ["-DA", "-Ip/build"]),
        ({"command": "cc -Ibuild", "directory": "..", "file": "src/a.c"}, ["-Ip/build"]),
        ("cc -std=c89 -std=gnu11 -Wall -w -g -flto -O2", ["-std=gnu11", "-O2"]),
        ("cc -W -Werror -Wl,-z,now -Wfatal-errors -Wno-x1", ["-Wextra", "-Werror", "-Wno-x1"]),
        ("cc -Wall -Werror=format=2", ["-Wall", "-Werror=format=2"]),
        ("cc -Wall -Werror -Wno-error -Wno-narrowing", ["-Wno-narrowing"]),
        ("cc -std=c11 -ansi --pedantic-errors", ["-std=c90", "-pedantic-errors"]),
        ("cc -fmodules-ts -fmodule-mapper=|sh -fdeps-format=p1689r5 @a.o.modmap", []),
        ("cc -Wp,-DA,-MD,a.d -isystem .", ["-DA", "-isystemp/build"]),
        ("clang -Xclang -include -Xclang config.h", ["-includep/build/config.h"]),
        ("env CCACHE_DIR=x sccache clang-14 -funsigned-char -I/usr/include", ["-funsigned-char"]),
    ],
)  # fmt: skip
def test_flags_that_change_meaning_are_kept(root, entry, flags):
    project = read(write(root, entry))
    assert (flags_of(project), project.files[0].name) == (flags, "src/a.c")
    assert project.refused == project.notes == []


def test_response_files_nest_but_not_forever(root):
    (root / "build" / "one.rsp").write_bytes(b"\xef\xbb\xbf-DA\r\n@two.rsp\r\n")
    (root / "build" / "two.rsp").write_text("'-DB=1 + 1'")
    (root / "build" / "loop.rsp").write_text("@loop.rsp")
    project = read(write(root, "cc @one.rsp", "cc @loop.rsp"))
    assert flags_of(project) == ["-DA", "-DB=1 + 1"]
    assert "response files" in project.refused[0].message


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        ("cc ; ls", "refused_entry"),
        ("clang -cc1 -triple x86_64-pc-linux-gnu", "refused_entry"),
        ("python3 cc.py", "refused_entry"),
        ({"command": "cc", "file": "../../outside.c"}, "refused_entry"),
        ({"command": "cc", "file": "gone.c"}, "missing_file"),
        ({"command": "cc", "file": "start.S"}, "other_language"),
        ({"command": "cc", "file": 7}, "malformed"),
        ({"arguments": ["cc", None]}, "malformed"),
        ("cc 'open", "malformed"),
        ("cc -DA=\0", "malformed"),
    ],
)
def test_a_refused_entry_costs_no_other(root, entry, reason):
    project = read(write(root, entry, {"command": "cc", "file": "../src/b.c"}))
    assert [one.reason for one in project.refused] == [reason]
    assert [file.name for file in project.files] == ["src/b.c"]


@pytest.mark.parametrize(
    "flag",
    [
        *("-fplugin=x.so", "-B.", "-B .", "-specs=x", "--specs x", "-Xclang -load -Xclang x.so"),
        *("-Wp,-fplugin=x.so", "-wrapper sh", "--config x.cfg", "-fpass-plugin=x.so"),
        *("@gone.rsp", "@/etc/passwd", "-include /etc/passwd", "-include ../gone.h"),
    ],
)
def test_a_flag_that_cannot_be_used_costs_only_itself(root, flag):
    project = read(write(root, f"cc -DA {flag} -DB"))
    assert (flags_of(project), project.refused, len(project.notes)) == (["-DA", "-DB"], [], 1)


def test_objects_name_their_targets(root):
    outputs = ("src/CMakeFiles/uv.dir/a.c.o", "libuv.so.1.p/src_a.c.o", "a.o")
    (file,) = read(write(root, *(f"cc -c -o {one}" for one in outputs))).files
    assert file.objects == [f"build/{one}" for one in outputs]
    assert file.targets == ["uv", "libuv.so.1"]


def test_a_file_listed_twice_is_one_file(root):
    (file,) = read(write(root, "cc -DA", "cc -DA -fPIC -Dp_EXPORTS", "g++ -DB")).files
    assert [language for language, _ in file.commands] == ["c", "cpp"]


def test_a_folder_outside_needs_include(root, tmp_path):
    (tmp_path / "vendor").mkdir()
    database = write(root, f"cc -I{tmp_path}/vendor")
    assert flags_of(read(database)) == []
    assert "allow it with --include" in read(database).notes[0].message
    assert flags_of(read(database, include=(str(tmp_path / "vendor"),))) == ["-Ivendor"]


def test_a_copied_checkout_reads_its_own_files(root, tmp_path):
    write(root, f"cc -I{root}/build -DDATA={root}/data")
    project = read(shutil.copytree(root, tmp_path / "copy"))
    assert project.files[0].path == tmp_path / "copy" / "src" / "a.c"
    assert project.files[0].commands[0][1] == (
        "-iquotecopy/src",
        "-Icopy/build",
        "-DDATA=copy/data",
    )


@pytest.mark.parametrize("scripts", [".", "build/cmake"])
def test_a_build_outside_the_source_tree(root, tmp_path, scripts):
    database = write(root, "cc -I.", folder="../elsewhere")
    for name in ("LICENSE", f"{scripts}/CMakeLists.txt"):
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).touch()
    (database.parent / "CMakeCache.txt").write_text(
        f"CMAKE_HOME_DIRECTORY:INTERNAL={root / scripts}\n"
        f"CMAKE_CACHEFILE_DIR:INTERNAL={tmp_path}/elsewhere\n"
    )
    project = read(database)
    assert (project.name, flags_of(project)) == ("p", ["-Ielsewhere"])


def test_a_unity_build_gives_the_files_that_it_includes(root):
    (root / "src" / "a.c").write_text('#include "b.c"\n')
    files = read(write(root, "cc -DA")).files
    assert [(file.name, file.commands[0][1][-1]) for file in files[1:]] == [("src/b.c", "-DA")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_database_as_windows_saves_it(root, encoding):
    database = write(root, "cc -DA")
    database.write_text(database.read_text().replace(",", ",\r\n"), encoding=encoding)
    assert flags_of(read(database)) == ["-DA"]


@pytest.mark.parametrize("text", ["", "[{", "{}", "[]"])
def test_what_is_no_database_is_named(root, text):
    (root / "compile_commands.json").write_text(text)
    with pytest.raises(RepairforgeError, match=r"compile_commands\.json"):
        read(root)
