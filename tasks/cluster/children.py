"""Processes that end when the one that started them does, even if that one is killed."""

import os
import runpy
import sys
from collections.abc import Callable
from subprocess import PIPE, Popen
from threading import Thread
from typing import Any


def start_child(module: str, *arguments: str, **options: Any) -> Popen[bytes]:
    """As ``python -m module``, with ``options`` for ``Popen``.

    The child waits on its standard input, which the system closes however this process ends.
    """
    command = [sys.executable, "-P", "-m", __name__, module, *arguments]
    return Popen(command, stdin=PIPE, **options)


def exit_after(wait: Callable[[], object]) -> None:
    """End this process as soon as ``wait`` returns, whatever it is doing."""

    def watch() -> None:
        wait()
        os._exit(1)

    Thread(target=watch, daemon=True).start()


if __name__ == "__main__":
    exit_after(lambda: os.read(0, 1))
    runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)
