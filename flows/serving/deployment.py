"""A flow's deployment on the current Prefect server, and the runner that carries out its runs."""

import asyncio
import multiprocessing
import signal
from contextlib import suppress
from datetime import datetime
from threading import Event
from typing import Any
from uuid import UUID

from prefect import Flow, State, get_client
from prefect.client.schemas.actions import GlobalConcurrencyLimitUpdate
from prefect.client.schemas.filters import DeploymentFilter, FlowRunFilter
from prefect.client.schemas.objects import ConcurrencyLimitConfig, ConcurrencyLimitStrategy, FlowRun
from prefect.runner import Runner
from prefect.settings import get_current_settings
from prefect.states import Crashed
from prefect.types.entrypoint import EntrypointType

from bearingdx.flows.serving.server import server_problem
from bearingdx.flows.serving.timetable import Timetable
from bearingdx.progress import announce
from bearingdx.tasks.cluster.children import exit_after

# Prefect's runner stops well on SIGTERM; these are made to mean the same.
_TERMINAL_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGHUP")]


def run_deployment(
    flow: Flow[..., Any], name: str, parameters: dict[str, Any], timetable: Timetable
) -> None:
    """The caller makes sure that no other process serves the deployment ``name``."""
    settings, (first, second) = get_current_settings(), timetable.upcoming()
    runner = Runner(
        name,
        query_seconds=min(settings.runner.poll_frequency, (second - first).total_seconds() / 2),
        prefetch_seconds=0,  # A run that is fetched early would hold the only slot while it waits.
        limit=None,  # Ticks beyond a limit here would queue up, instead of being dropped.
        pause_on_shutdown=False,  # `_pause` pauses the schedule, even after an early stop.
    )
    deployment = runner.add_flow(
        flow.with_options(
            on_running=[_follow_the_runner],
            on_completion=[_say_how_it_ended],
            on_failure=[_say_how_it_ended],
            on_crashed=[_say_how_it_ended],
        ),
        schedule=timetable.schedule(),
        parameters=parameters,
        concurrency_limit=ConcurrencyLimitConfig(
            limit=1, collision_strategy=ConcurrencyLimitStrategy.CANCEL_NEW
        ),
        entrypoint_type=EntrypointType.MODULE_PATH,
    )
    assert isinstance(deployment, UUID)
    stopped_early = Event()

    def stop(*_: object) -> None:
        # Until it has started, the runner would raise SystemExit, which a finaliser can swallow.
        if runner.started:
            runner.handle_sigterm()
        else:
            stopped_early.set()

    try:
        _prepare(deployment, run_now=timetable.every is not None)
        signal.signal(signal.SIGTERM, stop)
        for number in _TERMINAL_SIGNALS:
            if signal.getsignal(number) is not signal.SIG_IGN:
                signal.signal(number, stop)
        announce(
            f"Serving {flow.name}/{name} {timetable}. First run: {first:%Y-%m-%d %H:%M:%S %Z}.\n"
            f"Prefect's UI: {settings.ui_url}\nStop with Ctrl-C."
        )
        asyncio.run(_run(runner, stopped_early))
    finally:
        _pause(deployment)


async def _run(runner: Runner, stopped_early: Event) -> None:
    running = asyncio.create_task(runner.start())
    while not (runner.started or running.done() or stopped_early.is_set()):
        await asyncio.sleep(0.05)
    if stopped_early.is_set():
        running.cancel()
    with suppress(asyncio.CancelledError):
        await running


def _prepare(deployment: UUID, *, run_now: bool) -> None:
    """Close the run of a process that was killed: it would hold the only slot for ever."""
    with get_client(sync_client=True) as client:
        for run in client.read_flow_runs(
            deployment_filter=DeploymentFilter.model_validate({"id": {"any_": [deployment]}}),
            flow_run_filter=FlowRunFilter.model_validate(
                {"state": {"type": {"any_": ["PENDING", "RUNNING", "CANCELLING"]}}}
            ),
        ):
            client.set_flow_run_state(run.id, Crashed(message="It was killed."), force=True)
        if limit := client.read_deployment(deployment).global_concurrency_limit:
            free = GlobalConcurrencyLimitUpdate(active_slots=0)
            client.update_global_concurrency_limit(limit.name, free)
        if run_now:
            client.create_flow_run_from_deployment(deployment)


def _pause(deployment: UUID) -> None:
    if problem := server_problem():
        raise ConnectionError(problem)
    with get_client(sync_client=True) as client:
        client.pause_deployment(deployment)


def _follow_the_runner(flow: Flow[..., Any], flow_run: FlowRun, state: State[Any]) -> None:
    """In a run's own process: ignore Ctrl-C, which the runner handles, and exit with the runner."""
    if parent := multiprocessing.parent_process():
        exit_after(parent.join)
        for number in _TERMINAL_SIGNALS:
            signal.signal(number, signal.SIG_IGN)


def _say_how_it_ended(flow: Flow[..., Any], flow_run: FlowRun, state: State[Any]) -> None:
    cause = f": {state.message}" if state.message else ""
    when = datetime.now().astimezone()
    announce(f"{when:%Y-%m-%d %H:%M:%S %Z} run {flow_run.name}: {state.name}{cause}")
