"""Fan work out on Dask: a local cluster, started on first use, or the user's own."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from bearingdx.errors import InputError
from bearingdx.params.workspace import ClusterOptions

if TYPE_CHECKING:
    from distributed import Client

T = TypeVar("T")

_PATIENCE_SECONDS = 10


class Cluster(ExitStack):
    """Arrays go out and arrays come back; only the client touches files."""

    def __init__(self, options: ClusterOptions) -> None:
        super().__init__()
        self._options = options

    def map(
        self,
        function: Callable[..., T],
        arguments: Iterable[tuple[Any, ...]],
        total: int,
        name: str,
    ) -> Iterable[T]:
        """Yield ``function(*each)`` in order, behind a progress bar."""
        from bearingdx.progress import progress

        return progress(self._results(function, arguments), total, name)

    def _results(
        self, function: Callable[..., T], arguments: Iterable[tuple[Any, ...]]
    ) -> Iterator[T]:
        # Only so many calls are under way at once, so memory does not grow with the data set.
        limit = 8 * max(1, sum(self._client.nthreads().values()))
        pending: deque[Any] = deque()
        for each in arguments:
            pending.append(self._client.submit(function, *each, pure=False))
            if len(pending) >= limit:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

    @cached_property
    def _client(self) -> "Client":
        import dask
        from dask.system import CPU_COUNT
        from distributed import Client, LocalCluster

        self.enter_context(dask.config.set({"distributed.worker.profile.enabled": False}))
        if address := self._options.scheduler:
            try:
                client = self.enter_context(
                    Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
                )
                client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
            except (OSError, ValueError) as error:
                raise InputError(
                    f"the Dask scheduler at {address} cannot be used: {error}"
                ) from error
            return client
        # The kernel and the FFTs release the GIL, so threads scale, and spare each worker the
        # seconds of importing Numba. TCP, since the in-process transport probes an outside address.
        local = LocalCluster(
            n_workers=1,
            threads_per_worker=self._options.workers or CPU_COUNT,
            processes=False,
            protocol="tcp://",
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            memory_limit=0,
            silence_logs=logging.CRITICAL,
        )
        return self.enter_context(Client(self.enter_context(local), set_as_default=False))
