"""Repositories whose history cannot be read, or that are hostile."""

import shutil

import pytest
from repairforge.project import git
from repairforge.project.history import History
from repairforge.project.stored_tasks import StoredTasks
from repairforge.schemas import RepairforgeError

from .repositories import Repo


@pytest.fixture
def repo(tmp_path):
    made = Repo(tmp_path / "boxes")
    made.rename("w", "width")
    return made


def copy_of(repo, kind, place):
    url = f"file://{repo.folder}"
    repo.git("config", "uploadpack.allowFilter", "true")
    if kind in ("--depth=1", "--filter=blob:none", "--filter=tree:0", "--filter=blob:limit=1m"):
        repo.git("clone", "-q", kind, url, place)
    elif kind == "--shared":
        repo.git("clone", "-q", kind, repo.folder, place)
    elif kind == "worktree":
        repo.git("worktree", "add", "--detach", place)
    elif kind == "submodule":
        outer = Repo(place)
        outer.git("-c", "protocol.file.allow=always", "submodule", "add", url, "inner")
        return place / "inner"
    else:
        shutil.copytree(repo.folder, place, ignore=shutil.ignore_patterns(".git"))
        if kind == "gitdir":
            (place / ".git").write_text(f"gitdir: {repo.folder}/.git\n")
        elif kind == "link":
            (place / ".git").symlink_to(repo.folder / ".git")
        elif kind == "linked objects":
            shutil.copytree(repo.folder / ".git", place / ".git")
            shutil.rmtree(place / ".git/objects")
            (place / ".git/objects").symlink_to(repo.folder / ".git/objects")
    return place


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        ("--depth=1", "shallow clone.*--unshallow"),
        ("--filter=blob:none", "partial clone"),
        ("--filter=tree:0", "partial clone"),
        ("submodule", "is a submodule"),
        ("files", "not in a git repository"),
        *((one, "another repository") for one in ("--shared", "gitdir", "link", "linked objects")),
    ],
)
def test_a_history_that_is_missing_or_anothers_is_refused_by_name(repo, tmp_path, kind, message):
    folder = copy_of(repo, kind, tmp_path / "copy")
    files = sorted(folder.rglob("*"))
    with pytest.raises(RepairforgeError, match=message):
        History(folder)
    assert sorted(folder.rglob("*")) == files  # Nothing was fetched.


@pytest.mark.parametrize("kind", ["worktree", "--filter=blob:limit=1m"])
def test_a_second_work_tree_and_a_clone_without_large_files_are_read(repo, tmp_path, kind):
    with History(copy_of(repo, kind, tmp_path / "copy")) as history:
        (commit,) = history.commits()
        assert b"b->width" in history.read(commit.changes[0].new)


def test_a_project_may_be_a_folder_of_a_sha256_repository(tmp_path):
    repo = Repo(tmp_path / "all", "--object-format=sha256")
    (repo.folder / "lib").mkdir()
    commit = repo.commit("Add", {"lib/a.c": "int a;\n", "box.c": ""})
    repo.commit("Elsewhere", {"use.c": ""})
    with History(repo.folder / "lib") as history:
        assert [(one.id, [at.path for at in one.changes]) for one in history.commits()] == [
            (commit, ["a.c"])
        ]


@pytest.mark.parametrize("revisions", ["v9..main", "--output=x", "box.c"])
def test_an_unknown_revision_is_named(repo, revisions):
    with pytest.raises(RepairforgeError, match="has no revision"):
        History(repo.folder, revisions)


def test_a_tree_of_a_billion_files_is_refused(repo, monkeypatch):
    monkeypatch.setattr(git, "_MOST_MEMORY", 64 << 20)
    monkeypatch.setattr(git, "_MOST_OUTPUT", 1 << 20)
    entry = f"100644 blob {repo.git('rev-parse', 'HEAD:box.c')}"
    for _ in range(9):
        tree = repo.git("mktree", stdin="".join(f"{entry}\tf{at}\n" for at in range(10)))
        entry = f"040000 tree {tree}"
    bomb = repo.git("commit-tree", tree, "-p", "HEAD", "-m", "Bomb")
    with History(repo.folder, bomb) as history:
        for read in (history.commits, lambda: history.tree(bomb)):
            with pytest.raises(RepairforgeError, match="git cannot read boxes"):
                read()


def test_links_odd_paths_and_huge_files_in_old_trees_give_no_task(repo, cli, tmp_path):
    (outside := tmp_path / "outside.h").write_text("int private_name;\n")

    def blob(text):
        return repo.git("hash-object", "-w", "--stdin", stdin=text)

    def commit(parent, name, entry, source):
        own = [one for one in repo.git("ls-tree", "HEAD").split("\n") if "use.c" not in one]
        listed = [*own, f"{entry}\t{name}", f"100644 blob {blob(source)}\tuse.c", ""]
        tree = repo.git("mktree", stdin="\n".join(listed))
        return repo.git("commit-tree", tree, "-p", parent, "-m", "Fix the build")

    inner = repo.git("mktree", stdin=f"100644 blob {blob('int x;')}\tescaped.h\n")
    entries = {
        "link.h": ("link.h", f"120000 blob {blob(str(outside))}"),
        "huge.h": ("huge.h", f"100644 blob {blob(' ' * 2**22)}"),
        "../escaped.h": ("..", f"040000 tree {inner}"),
        ".git/escaped.h": (".git", f"040000 tree {inner}"),
        "$(x).h": ("$(x).h", f"100644 blob {blob('')}"),
    }
    for number, (header, (name, entry)) in enumerate(entries.items()):
        # To drop the include would look like a mend, if the header were just left out.
        broken = commit("HEAD", name, entry, f'#include "{header}"\nint n;\n')
        repo.git("update-ref", f"refs/pull/{number}/head", commit(broken, name, entry, "int n;\n"))
    result = cli("tasks", repo.folder, "--from=history", "--workers=1", "--out", tmp_path / "out")
    assert result.status == 0, result.err
    stored = StoredTasks(tmp_path / "out")
    assert {task.commit for task in stored.tasks()} == {repo.git("rev-parse", "HEAD")}
    assert not list(tmp_path.rglob("escaped.h"))


def test_the_command_says_why_it_has_no_history(repo, cli, tmp_path):
    copy = copy_of(repo, "files", tmp_path / "copy")
    for arguments, message in (([copy], "not in a git repository"), ([], "have no history")):
        result = cli("tasks", *arguments, "--from=history", "--workers=1", "--out", tmp_path / "o")
        assert (result.status, message in result.err) == (1, True)
    assert not (tmp_path / "o").exists()
