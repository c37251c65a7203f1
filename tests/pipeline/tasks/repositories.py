"""Small git repositories with known histories."""

import json
import os
import subprocess

AUTHOR, ADDRESS = "Author Name", "author@example.org"
FILES = {
    ".gitignore": "compile_commands.json\n",
    "LICENSE": "Permission is hereby granted, free of charge, to any person obtaining a copy\n",
    "box.h": "struct box {\n  int w;\n  int h;\n};\n\nint area(struct box *b);\n",
    "box.c": '#include "box.h"\n\nint area(struct box *b) {\n  return b->w * b->h;\n}\n',
    "use.c": '#include "box.h"\n\nint twice(struct box *b) {\n  int n = 2;\n  b->w = 3;\n\n'
    "  return n * area(b);\n}\n",
}


class Repo:
    def __init__(self, folder, *options):
        self.folder, self.day = folder, 0
        folder.mkdir()
        self.git("init", "-q", "-b", "main", *options)
        self.commit("Begin", FILES)
        entries = [
            {"directory": str(folder), "file": name, "command": f"gcc -c {name}"}
            for name in ("box.c", "use.c")
        ]
        (folder / "compile_commands.json").write_text(json.dumps(entries))

    def git(self, *arguments, stdin=None):
        date = f"2020-01-{self.day + 1:02}T12:00:00Z"
        known = {"NAME": AUTHOR, "EMAIL": ADDRESS, "DATE": date}
        people = {
            f"GIT_{who}_{one}": known[one] for who in ("AUTHOR", "COMMITTER") for one in known
        }
        environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1", **people}
        options = {"env": environment, "input": stdin, "text": True, "stderr": subprocess.PIPE}
        return subprocess.check_output(["git", *arguments], cwd=self.folder, **options).strip()

    def commit(self, subject, changes):
        """A change is a file's text, None to remove it, or a mapping of replacements in it."""
        for name, change in changes.items():
            path = self.folder / name
            if isinstance(change, dict):
                text = path.read_text()
                for old, new in change.items():
                    assert old in text
                    text = text.replace(old, new)
                path.write_text(text)
            else:
                path.unlink() if change is None else path.write_text(change)
        self.git("add", "--force", "--", *changes)
        self.git("commit", "-qm", f"{subject}\n\nSigned-off-by: {AUTHOR} <{ADDRESS}>")
        self.day += 1
        return self.git("rev-parse", "HEAD")

    def rename(self, old, new, **more):
        """The field, in all three files."""
        files = {"box.h": {f"int {old};": f"int {new};"}}
        files |= {name: {f"->{old} ": f"->{new} "} for name in ("box.c", "use.c")}
        return self.commit(f"Rename {old}, as {AUTHOR} asked", files | more)
