"""A study as a Prefect flow, with a task per job."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from prefect import flow, task
from prefect.cache_policies import NO_CACHE
from prefect.states import Completed

from bearingdx.studies.runner import StudyRunner


@flow(name="bearingdx-study", flow_run_name="{name} ({budget})", persist_result=False)
def study(name: str, folder: str = ".", source: str | None = None, budget: str = "default") -> str:
    """Write ``reports/studies/NAME`` below ``folder``, and return the main tables as text.

    Parameters
    ----------
    source
        The folder of recordings. By default, that of the workspace, if ``folder`` is one.
    budget
        quick, default or full.
    """
    return StudyRunner(name, Path(folder), Path(source) if source else None, budget).complete(
        _as_task
    )


def _as_task(name: str, collect: Callable[[], None] | None) -> None:
    @task(name="job", task_run_name=name, cache_policy=NO_CACHE, persist_result=False)
    def job() -> Any:
        return collect() if collect else Completed(name="Cached")

    job()
