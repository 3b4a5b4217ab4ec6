"""Decide whether a stage must run, and if so run it without ever exposing half an output."""

import posixpath
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, Literal

from bearingdx.errors import InputError, UnavailableError, suggest
from bearingdx.files import FileCache, hash_file
from bearingdx.options import Plugin
from bearingdx.tasks.cache.code import fingerprint
from bearingdx.tasks.cache.scratch import NEW, install, recover, within
from bearingdx.tasks.cache.stamp import STAMP, Recipe, Stamp
from bearingdx.tasks.cluster.dispatch import Cluster
from bearingdx.tasks.graph import DECLARED, stages_for
from bearingdx.tasks.stage import Stage, StageRun
from bearingdx.tasks.workspace.folder import Workspace
from bearingdx.tasks.workspace.sources import hash_sources, stand_in_hashes

_NEVER_RUN = "no output yet"


@dataclass(frozen=True)
class Outcome:
    status: Literal["computed", "cached"]
    seconds: float


class Runner:
    """The stages of one workspace. It looks at each file once, so it serves a single run."""

    def __init__(
        self,
        workspace: Workspace,
        *,
        force: bool = False,
        scheduled: bool = False,
        declared: Sequence[Stage] = DECLARED,
    ) -> None:
        self.scheduled, self._workspace = scheduled, workspace
        self.root, self.params = workspace.root, workspace.params
        self.stages = {stage.name: stage for stage in stages_for(self.params.methods, declared)}
        self._force = force
        self._source_hashes: FileCache | None = None
        self._values = self.params.model_dump(mode="json")
        self._own_recipes: dict[str, Recipe] = {}
        self._current: dict[str, Stamp] = {}
        self._without_source: set[str] = set()

    def stage(self, name: str) -> Stage:
        if name not in self.stages:
            raise InputError(f"there is no stage {name!r}; {suggest(name, self.stages)}")
        return self.stages[name]

    def own_recipe(self, stage: Stage) -> Recipe:
        """What a stage depends on, other than earlier stages."""
        if stage.name not in self._own_recipes:
            targets = stage.plugins(self.params, stage.method)
            # Options are stamped by value. The code that passes them to a plug-in is hashed.
            modules = [
                name for each in targets for name in (each.partition(":")[0], Plugin.__module__)
            ]
            sections = {
                key: reduce(dict.__getitem__, key.split("."), self._values) for key in stage.params
            }
            self._own_recipes[stage.name] = Recipe(
                params=dict(_flatten(sections)),
                code=fingerprint([stage.compute.__module__, *modules]),
                sources=self._hash_sources(stage),
                inputs={},
            )
        return self._own_recipes[stage.name]

    def reasons(self, stage: Stage) -> list[str]:
        """Why a stage must run, whatever the stages that it waits for produce."""
        if stage.name in self._current:
            return []
        stamp = Stamp.read(self.root / stage.folder)
        recipe, waiting = self._recipe(stage), self.waits_for(stage)
        if stamp is None:
            return [_NEVER_RUN]
        if waiting:  # Its inputs are not settled yet, so they cannot be compared.
            recipe = recipe.model_copy(update={"inputs": stamp.recipe.inputs})
        reasons = list(recipe.differences(stamp.recipe)) or list(stamp.damage(self.root))
        if not reasons and not waiting:
            self._current[stage.name] = stamp
        return reasons

    def waits_for(self, stage: Stage) -> list[str]:
        """The stages that it reads from and that are not current."""
        return [name for name in self._producers(stage) if name not in self._current]

    def survey(self, *, before: Stage | None = None) -> dict[str, list[str]]:
        """The reasons of every stage, in order. A stage that is current is left out."""
        wanted = set(self.stages) if before is None else self._ancestors(before)
        found = {name: self.reasons(stage) for name, stage in self.stages.items() if name in wanted}
        return {name: reasons for name, reasons in found.items() if name not in self._current}

    def run(self, stage: Stage, cluster: Cluster) -> Outcome:
        """Bring a stage up to date. Its earlier outputs stay if it fails."""
        started = time.perf_counter()
        if stale := self.survey(before=stage):
            name, reasons = next(iter(stale.items()))
            raise InputError(
                f"{stage.name} needs {name}, which is out of date ({'; '.join(reasons)}). "
                "`bearingdx run` brings every stage up to date."
            )
        self.own_recipe(stage)
        cannot_run = stage.name in self._without_source
        reasons = ["forced"] if self._force and not cannot_run else self.reasons(stage)
        if self._source_hashes is not None:
            self._source_hashes.save()
            self._source_hashes = None
        if not reasons:
            return Outcome("cached", time.perf_counter() - started)
        if cannot_run:
            del self._own_recipes[stage.name]  # A retry looks for the source again.
            raise UnavailableError(
                f"{stage.name} must run ({'; '.join(reasons)}), which needs dataset.source"
            )
        if reasons == [_NEVER_RUN]:
            reasons = [f"stage {list(self.stages).index(stage.name) + 1} of {len(self.stages)}"]
        print(f"{stage.name}: {'; '.join(reasons)}", file=sys.stderr, flush=True)
        self._build(stage, cluster)
        return Outcome("computed", time.perf_counter() - started)

    def _hash_sources(self, stage: Stage) -> dict[str, str]:
        self._without_source.discard(stage.name)
        if stage.sources is None:
            return {}
        if (earlier := stand_in_hashes(self._workspace, scheduled=self.scheduled)) is not None:
            self._without_source.add(stage.name)
            return earlier
        if not (files := stage.sources(self.params, self.root)):
            return {}
        hashes, self._source_hashes = hash_sources(self.root, files)
        return hashes

    def _build(self, stage: Stage, cluster: Cluster) -> None:
        scratch, recipe = self.root / NEW, self._recipe(stage)
        recover(self.root)
        old = None if self._force else Stamp.read(self.root / stage.folder)
        run = StageRun(
            stage, self.params, self.root, scratch, cluster, recipe, old.outputs if old else {}
        )
        try:
            stage.compute(run)
            files = sorted(path for path in scratch.rglob("*") if path.is_file())
            stamp = Stamp(
                recipe=recipe,
                outputs={path.relative_to(scratch).as_posix(): hash_file(path) for path in files},
            )
            run.write_json(STAMP, stamp.model_dump())
            self._install(stage, stamp)
        except OSError as error:
            raise OSError(f"{stage.name} failed, and keeps its last outputs: {error}") from error
        finally:
            recover(self.root)
        # What comes later may have been current for the old outputs.
        later = {name for name in self._current if stage.name in self._ancestors(self.stages[name])}
        self._current = {name: kept for name, kept in self._current.items() if name not in later}
        self._current[stage.name] = stamp

    def _install(self, stage: Stage, stamp: Stamp) -> None:
        """Rename the outputs into place. No file is removed that the stage did not write."""
        old = Stamp.read(self.root / stage.folder)
        obsolete = [
            name
            for name in (old.outputs if old else ())
            if name not in stamp.outputs and within(posixpath.normpath(name), stage.folder)
        ]
        # The stamp goes last: until it arrives, the stage counts as out of date.
        install(self.root, stage.folder, [*stamp.outputs, f"{stage.folder}/{STAMP}"], obsolete)

    def _recipe(self, stage: Stage) -> Recipe:
        inputs = {
            path: digest
            for name in self._producers(stage)
            if name in self._current
            for path, digest in self._current[name].outputs.items()
            if stage.reads(path)
        }
        return self.own_recipe(stage).model_copy(update={"inputs": inputs})

    def _producers(self, stage: Stage) -> list[str]:
        return [
            other.name
            for other in self.stages.values()
            if any(within(path, other.folder) for path in stage.inputs)
        ]

    def _ancestors(self, stage: Stage) -> set[str]:
        found = set(self._producers(stage))
        for other in reversed(self.stages.values()):
            if other.name in found:
                found.update(self._producers(other))
        return found


def _flatten(values: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
