"""Processes that end when the one that started them does, even if that one is killed."""

import os
import runpy
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from typing import Any

import psutil

_POLL_SECONDS = 0.2


def start_child(
    module: str, *arguments: str, spare_ctrl_c: bool = False, **options: Any
) -> subprocess.Popen[bytes]:
    """As ``python -m module``, with ``options`` for ``Popen``."""
    if spare_ctrl_c and sys.platform == "win32":
        options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
    command = [sys.executable, "-P", "-m", __name__, str(os.getpid()), module, *arguments]
    return subprocess.Popen(
        command, stdin=subprocess.DEVNULL, start_new_session=spare_ctrl_c, **options
    )


def exit_after(wait: Callable[[], object]) -> None:
    """End this process as soon as ``wait`` returns, whatever it is doing."""

    def watch() -> None:
        wait()
        os._exit(1)

    Thread(target=watch, daemon=True).start()


def _wait_for(pid: int) -> None:
    """It polls: on Windows, a thread that blocks on a pipe hangs NumPy's import in another."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_POLL_SECONDS)


if __name__ == "__main__":
    _, parent, *sys.argv = sys.argv
    exit_after(lambda: _wait_for(int(parent)))
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
