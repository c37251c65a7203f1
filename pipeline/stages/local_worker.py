"""A worker process of the local runner: Beam's own, made to end when its run does."""

import os
import shutil
import signal
import sys
import threading
import time


def _watch(launcher: int, run_folder: str) -> None:
    while os.getppid() == launcher and os.path.isdir(run_folder):
        time.sleep(0.1)
    shutil.rmtree(run_folder, ignore_errors=True)
    os._exit(0)


def main(launcher: int, run_folder: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ["TMPDIR"] = run_folder
    threading.Thread(target=_watch, args=(launcher, run_folder), daemon=True).start()
    from apache_beam.runners.worker import sdk_worker_main

    sdk_worker_main.main(sys.argv[:1])


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
