"""Fan work out on Dask: a local cluster, started on first use, or the user's own."""

import logging
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, nullcontext
from functools import cached_property
from itertools import starmap
from subprocess import DEVNULL, Popen
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from bearingdx.params.workspace import ClusterOptions

if TYPE_CHECKING:
    from distributed import Client

    from bearingdx.tasks.cluster.remote import Remote


_START_SECONDS = 300
_ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1"),
    # Keep freed tensors for the next batch; handing them back to the system slows training down.
    "MALLOC_TRIM_THRESHOLD_": str(1 << 28),
    "MALLOC_MMAP_THRESHOLD_": str(1 << 25),
}


class Cluster(ExitStack):
    """Arrays go out and arrays come back; only the client touches the workspace."""

    def __init__(self, options: ClusterOptions, *, most_processes: int = 10) -> None:
        """``most_processes`` caps the local processes, each of which loads torch."""
        super().__init__()
        self._options, self._most_processes = options, most_processes
        self._children: list[Popen[bytes]] = []

    def map[T](
        self,
        function: Callable[..., T],
        arguments: Iterable[tuple[Any, ...]],
        total: int,
        name: str,
        *,
        holds_gil: bool = False,
    ) -> Iterable[T]:
        """Yield ``function(*each)`` in order, behind a progress bar.

        The kernel and the FFTs release the GIL, so local threads scale, and spare each worker the
        seconds of importing Numba. Work that ``holds_gil`` goes to local processes.
        """
        from bearingdx.progress import progress

        if not self._options.scheduler and self._workers == 1:
            return progress(starmap(function, arguments), total, name)
        return progress(self._results(function, arguments, holds_gil), total, name)

    def connect(self) -> None:
        """Raise now, and not at the first call, if the user's cluster cannot do the work."""
        _ = self._remote

    def close(self) -> None:
        """The next call starts, or connects to, the cluster afresh."""
        for name in ("_processes", "_threads", "_remote"):
            vars(self).pop(name, None)
        self._children.clear()
        super().close()

    @cached_property
    def _workers(self) -> int:
        """How many calls a local cluster runs at once."""
        from dask.system import CPU_COUNT

        return self._options.workers or CPU_COUNT

    @cached_property
    def _processes(self) -> Client:
        """A client of local one-thread processes.

        Dask's command starts them, since a ``LocalCluster`` would import the user's script again.
        """
        from bearingdx.tasks.cluster.children import start_child

        client, count = self._start_local(n_workers=0), min(self._workers, self._most_processes)
        command = [
            "distributed.cli.dask_worker",
            client.scheduler_info()["address"],
            *("--no-nanny", "--nthreads", "1", "--memory-limit", "0"),
            *("--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"),
            *("--death-timeout", str(_START_SECONDS)),
            *("--local-directory", self.enter_context(TemporaryDirectory())),
        ]
        for _ in range(count):
            child = start_child(
                *command, env=os.environ | _ENVIRONMENT, stdout=DEVNULL, stderr=DEVNULL
            )
            # Killed, since a worker that is asked to stop first finishes its call.
            self.callback(self.enter_context(child).kill)
            self._children.append(child)
        client.wait_for_workers(count, timeout=_START_SECONDS)
        return client

    def _results[T](
        self, function: Callable[..., T], arguments: Iterable[tuple[Any, ...]], holds_gil: bool
    ) -> Iterator[T]:
        remote = self._remote
        client = remote.client if remote else self._processes if holds_gil else self._threads
        submit = remote.submit if remote else client.submit
        with remote.reporting_lost_scheduler() if remote else nullcontext():
            # Only so many calls are under way at once, so memory does not grow with the data set.
            limit = 8 * max(1, sum(client.nthreads().values()))
            pending: deque[Any] = deque()
            for place, each in enumerate(arguments):
                pending.append(submit(function, *each, pure=False, priority=-place))
                if len(pending) >= limit:
                    yield self._wait(pending.popleft())
            while pending:
                yield self._wait(pending.popleft())

    def _wait(self, future: Any) -> Any:
        """The others take over from a worker that dies. With none left, Dask waits for ever."""
        from distributed import CancelledError, KilledWorker

        seconds = 1
        while True:
            try:
                return future.result(timeout=seconds)
            except KilledWorker as error:
                raise OSError(
                    "each Dask worker that took one of the calls died, perhaps for lack of memory"
                ) from error
            except CancelledError as error:
                raise ConnectionError(f"the Dask scheduler dropped a call: {error}") from error
            except TimeoutError:
                if future.status == "error":
                    raise
                # A result that is ready may be large, or on a worker that has just died.
                seconds = 2 * seconds if future.done() else 1
            if self._remote:
                self._remote.check_workers()
            elif self._children and all(child.poll() is not None for child in self._children):
                raise OSError("the local Dask workers were stopped, perhaps for lack of memory")

    @cached_property
    def _threads(self) -> Client:
        return self._start_local(n_workers=1, threads_per_worker=self._workers)

    @cached_property
    def _remote(self) -> Remote | None:
        if not self._options.scheduler:
            return None
        from bearingdx.tasks.cluster.remote import Remote

        remote = Remote(self._options.scheduler, self._options.wait_seconds)
        self.callback(remote.client.close)
        remote.check()
        return remote

    def _start_local(self, **workers: int) -> Client:
        import dask
        from distributed import Client, LocalCluster

        settings = {
            "distributed.worker.profile.enabled": False,
            # A call waits at the scheduler for whichever worker is free first, since their
            # lengths differ a hundredfold.
            "distributed.scheduler.worker-saturation": 1.0,
        }
        self.enter_context(dask.config.set(settings))
        local = LocalCluster(
            **workers,
            processes=False,
            protocol="tcp://",  # The in-process transport probes an outside address.
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            memory_limit=0,
            silence_logs=logging.CRITICAL,
        )
        return self.enter_context(Client(self.enter_context(local), set_as_default=False))
