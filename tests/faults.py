"""Run a stage in a process of its own, which meets a fault at a chosen moment."""

import errno
import itertools
import multiprocessing
import os
import resource
import signal
import sys

from bearingdx.cli import main

# Each process is a fork of one that has done the imports, which take far longer than the stages.
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        f"bearingdx.{name}"
        for name in (
            "tasks.workspace.history",
            "tasks.workspace.runner",
            "validation.rules",
            "validation.duplicates",
            "segmentation.band",
            "model.storage",
            "classifiers.elm",
            "reporting.pipeline.page",
        )
    ]
    + ["pytest", "scipy.signal", "skops.io", "pyarrow.parquet"]
)


def stage_with_fault(root, name, fault, at=0):
    """Returns the exit status. ``at`` counts the renames that succeed before the fault."""
    process = _CONTEXT.Process(target=_run, args=(root, name, fault, at))
    process.start()
    process.join(300)
    return process.exitcode


def _run(root, name, fault, at):
    os.chdir(root)
    renames = itertools.count()

    def strike(event, arguments):
        if event == "os.rename" and "scratch" in str(arguments) and next(renames) == at:
            if fault == "read-only":
                raise OSError(errno.EROFS, os.strerror(errno.EROFS))
            signal.raise_signal(signal.Signals[fault])

    if fault == "full":  # The system itself refuses the rest of any file.
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
        sys.stderr = sys.stdout = open(os.devnull, "w")  # noqa: PTH123, SIM115
    else:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.addaudithook(strike)
    main(["stage", name])
