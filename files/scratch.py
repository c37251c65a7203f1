"""A folder for temporary files that is removed however the process ends."""

import atexit
import functools
import os
import shutil
import subprocess
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

import filelock

_PREFIX = "repairforge-scratch-"
# Waits for the end of its input. The second try is for what a dying compiler was still writing.
_REMOVER = 'exec 3<&0; (read -r _ <&3; rm -rf "$0" || { sleep 1; rm -rf "$0"; }) &'
_making = threading.Lock()


def scratch_root() -> Path:
    """This process's private folder in TMPDIR. Processes forked from it share the folder."""
    temporary = Path(tempfile.gettempdir())
    if temporary.name.startswith(_PREFIX):
        return temporary
    with _making:
        return _make_root(temporary)


@functools.cache
def _make_root(temporary: Path) -> Path:
    _remove_abandoned(temporary)
    root = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=temporary))
    # The lock and the pipe stay open until the kernel closes them, which even SIGKILL causes.
    with suppress(OSError):  # Some network file systems cannot lock a folder.
        filelock.lock_descriptor(os.open(root, os.O_RDONLY))
    remover_input, _kept_open = os.pipe()
    subprocess.run(
        ["/bin/sh", "-c", _REMOVER, root],
        stdin=remover_input,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd="/",
        env={"PATH": os.defpath},
        start_new_session=True,
    )
    os.close(remover_input)
    atexit.register(_remove_own, root, os.getpid())
    return root


def _remove_own(root: Path, owner: int) -> None:
    if os.getpid() == owner:
        shutil.rmtree(root, ignore_errors=True)


def _remove_abandoned(temporary: Path) -> None:
    """Remove the folders of killed runs whose clean-up process was killed too."""
    for folder in temporary.glob(f"{_PREFIX}*"):
        with suppress(OSError):
            descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            try:
                # An empty folder may be so new that its process has yet to lock it.
                was_used = os.fstat(descriptor).st_uid == os.getuid() and os.listdir(descriptor)
                if was_used and filelock.lock_descriptor(descriptor, blocking=False):
                    shutil.rmtree(folder)
            finally:
                os.close(descriptor)
