"""A worker process of the local runner: Beam's own, made to end when its run does."""

import fcntl
import gc
import os
import shutil
import sys
import threading


def _end_with(run_folder: str) -> None:
    """The launcher holds the folder's lock until its run ends, or it is killed."""
    try:
        fcntl.flock(os.open(run_folder, os.O_RDONLY), fcntl.LOCK_SH)
        shutil.rmtree(run_folder, ignore_errors=True)
    finally:
        os._exit(0)


def main(run_folder: str) -> None:
    os.environ["TMPDIR"] = run_folder
    threading.Thread(target=_end_with, args=(run_folder,), daemon=True).start()
    from apache_beam.runners.worker import sdk_worker_main

    gc.freeze()  # Else all of Beam's objects would be walked at every full collection.
    sdk_worker_main.main(sys.argv[:1])


if __name__ == "__main__":
    main(sys.argv[1])
