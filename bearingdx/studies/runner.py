"""Run the jobs of a study that are not cached yet, and write its report."""

import json
import shutil
from collections.abc import Callable, Iterator
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

from bearingdx.errors import check_choice
from bearingdx.files import hash_file, hash_json, replace_text
from bearingdx.options import Plugin
from bearingdx.params.file import draft_params, vary_params
from bearingdx.params.workspace import ClusterOptions, Params
from bearingdx.progress import announce
from bearingdx.reporting.csv_files import write_tables
from bearingdx.reporting.study.page import StudyReport
from bearingdx.studies import BUDGETS, STUDIES
from bearingdx.studies.setup import Job, Setup
from bearingdx.tasks.cache.code import fingerprint
from bearingdx.tasks.cluster.dispatch import Cluster
from bearingdx.tasks.workspace.folder import PARAMS, STATE, lock_folder, read_workspace

Step = Callable[[str, Callable[[], None] | None], None]
"""Takes a job's name and the call that waits for it, or None if its result is cached."""


class StudyRunner:
    """A job's cached result is named by a hash of its parameters, its code and the recordings."""

    def __init__(self, name: str, folder: Path, source: Path | None, budget: str) -> None:
        self.name, self.root = check_choice("study", name, STUDIES), folder.resolve()
        self._study = import_module(STUDIES[self.name])
        self._home = self.root / STATE / "studies" / self.name
        own = read_workspace(self.root).params if (self.root / PARAMS).is_file() else None
        # Jobs work in folders of their own, so they stay on this machine.
        self._cluster = ClusterOptions(workers=own.cluster.workers if own else None)
        real = self._find_recordings(own, source)
        self._setup = Setup(check_choice("budget", budget, BUDGETS), real)
        self._jobs: dict[str, Job] = self._study.plan(self._setup)

        code, sources = cache(fingerprint), cache(self._hash_sources)
        self._records = {}
        for title, job in self._jobs.items():
            home = job.function.__module__
            content = [job.recipe, sources(job.dataset), code(job.modules), code((home,))[home]]
            self._records[title] = self._home / f"{hash_json(content)[:32]}.json"

    def missing(self) -> list[str]:
        return [title for title in self._jobs if self._read(title) is None]

    def complete(self, step: Step = lambda name, collect: collect() if collect else None) -> str:
        """Put each job through ``step``, write the report, and return its main tables."""
        work = self._home / "work"
        with lock_folder(self._home):
            missing = self.missing()
            shutil.rmtree(work, ignore_errors=True)  # A killed run may have left it.
            try:
                with Cluster(self._cluster, most_processes=len(missing)) as cluster:
                    calls = (
                        (self._jobs[title], work / self._records[title].stem, self._records[title])
                        for title in missing
                    )
                    results = cluster.map(_work, calls, len(missing), self.name, holds_gil=True)
                    self._collect(missing, iter(results), step)
            finally:
                shutil.rmtree(work, ignore_errors=True)
            return self._publish()

    def _collect(self, missing: list[str], results: Iterator[None], step: Step) -> None:
        def wait_for(title: str) -> None:
            next(results)
            announce(f"{self.name}: {missing.index(title) + 1} of {len(missing)} done ({title})")

        for title in self._jobs:
            step(title, partial(wait_for, title) if title in missing else None)

    def _publish(self) -> str:
        results = {title: self._read(title) for title in self._jobs}
        report: StudyReport = self._study.report(self._setup, results)
        folder = f"reports/studies/{self.name}"
        metrics = {"study": self.name, "budget": self._setup.budget, **report.metrics()}
        page = report.page(self._setup.budget)
        text = json.dumps(metrics, indent=2, allow_nan=False)
        replace_text(self.root / folder / "metrics.json", f"{text}\n")
        replace_text(self.root / folder / "index.html", page)
        write_tables(self.root / folder / "tables", report.frames(self._setup.budget))
        return f"{report.summary(self._setup.budget)}\n\nReport: {folder}/index.html"

    def _read(self, title: str) -> Any:
        try:
            return json.loads(self._records[title].read_bytes())
        except FileNotFoundError, ValueError:
            return None

    def _hash_sources(self, dataset: Plugin | None) -> dict[str, str]:
        files = dataset.make(self.root).files() if dataset else {}
        return {name: hash_file(path) for name, path in files.items()}

    def _find_recordings(self, own: Params | None, source: Path | None) -> Params | None:
        """Only the place of the recordings is taken from a workspace; the rest is the paper's."""
        dataset = self._study.DATASET
        if source:
            return draft_params(dataset, source.expanduser().resolve())[1]
        if own is None or own.dataset.name != dataset:
            return None
        where = dict(own.dataset)
        folder = where["source"] and (self.root / Path(where["source"]).expanduser()).resolve()
        address = [f"dataset.url={json.dumps(where['url'])}"] if "url" in where else []
        return vary_params(draft_params(dataset, folder)[1], address)


def _work(job: Job, folder: Path, record: Path) -> None:
    """The worker writes the result itself, so it is safe even while earlier jobs still run."""
    shutil.rmtree(folder, ignore_errors=True)  # A worker that was killed may have left it.
    replace_text(record, json.dumps(job.function(folder, *job.arguments)))
    shutil.rmtree(folder, ignore_errors=True)
