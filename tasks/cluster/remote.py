"""The user's own Dask cluster: connect to it, and notice when it cannot do the work."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from distributed import Client
from distributed.comm.addressing import get_address_host_port

from bearingdx.errors import InputError, UnavailableError
from bearingdx.tasks.cluster.release import call_if_same, check_release, release

_CONNECT_SECONDS = 10


class Remote:
    def __init__(self, address: str, wait_seconds: float) -> None:
        self._name, self._wait_seconds = f"the Dask scheduler at {address}", wait_seconds
        self._checked: set[str] = set()
        try:
            get_address_host_port(address, strict=False)
        except ValueError:
            raise InputError(
                f"a Dask scheduler's address must be like tcp://HOST:8786, got {address!r}"
            ) from None
        try:
            self.client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UnavailableError(f"{self._name} cannot be reached: {error}") from error

    def check(self) -> None:
        """Raise unless the scheduler and at least one worker are there, with this bearingdx."""
        try:
            # The scheduler unpickles the calls that it hands out, so it needs the package too.
            answer: object = self.client.run_on_scheduler(release)
        except ImportError as error:
            answer = error
        check_release(self._name, answer, release())
        self.check_workers()

    @contextmanager
    def reporting_lost_scheduler(self) -> Iterator[None]:
        """A client that has lost its scheduler raises many kinds of error; report them as one."""
        try:
            yield
        except Exception as error:
            if self.client.status != "running":
                raise ConnectionError(f"{self._name} was lost") from error
            raise

    def check_workers(self) -> None:
        try:
            self.client.wait_for_workers(1, timeout=self._wait_seconds)
        except TimeoutError:
            problem = "has lost all its workers" if self._checked else "has no worker"
            raise (ConnectionError if self._checked else UnavailableError)(
                f"{self._name} {problem}, and none joined within {self._wait_seconds:g} s; "
                "start one with `dask worker`, or raise cluster.wait_seconds"
            ) from None
        if new := sorted(self.client.nthreads().keys() - self._checked):
            for address, answer in self.client.run(release, workers=new, on_error="return").items():
                if not isinstance(answer, OSError):  # One that has just died does no harm.
                    check_release(f"the Dask worker at {address}", answer, release())
            self._checked.update(new)

    def submit(self, function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        return self.client.submit(call_if_same, release(), function, *arguments, **options)
