import sys

import pytest

from bearingdx.tasks.workspace.folder import read_workspace
from bearingdx.tasks.workspace.runner import Runner
from tests.workspaces import shell


def users_of(root, module):
    runner = Runner(read_workspace(root))
    return {
        name.partition("@")[0]
        for name, stage in runner.stages.items()
        if f"bearingdx.{module}" in runner.own_recipe(stage).code
    }


@pytest.mark.parametrize(
    ("module", "stages"),
    [
        ("cli", set()),
        ("datasets.simulator", set()),
        ("datasets.cwru", {"ingest"}),
        ("optimisers.gjo", {"optimise"}),
        ("features.time_domain", {"decompose", "evaluate"}),
        ("classifiers.training", {"train", "evaluate"}),
        ("model.scores", {"evaluate"}),
        ("reporting.pipeline.figures", {"report"}),
    ],
)
def test_a_module_counts_for_the_stages_that_run_it(finished, module, stages):
    assert users_of(finished, module) == stages


TRACE = """
import sys, tempfile
from pathlib import Path
from bearingdx.tasks.workspace.runner import Runner
from bearingdx.tasks.stage import StageRun
from bearingdx.tasks.workspace.folder import read_workspace

class Inline:
    def map(self, function, arguments, total, name, holds_gil=False):
        return (function(*each) for each in arguments)

SCHEMA = {f"bearingdx.{m}" for m in ("params.method", "decomposition.options", "features.options")}
runner = Runner(read_workspace("."))
for name, stage in runner.stages.items():
    known = runner.own_recipe(stage).code
    for module in known:
        __import__(module)
    ran = set()
    with tempfile.TemporaryDirectory() as scratch:
        sys.settrace(lambda frame, *_: ran.add(frame.f_globals.get("__name__") or ""))
        stage.compute(StageRun(stage, runner.params, runner.root, Path(scratch), Inline(), None))
        sys.settrace(None)
    # The schema stands in the stamp by its values.
    ours = {m for m in ran if m.startswith("bearingdx")} - SCHEMA
    assert stage.compute.__module__ in ours
    print(name, *sorted(ours - set(known)))
"""


def test_every_module_that_a_stage_really_runs_is_in_its_fingerprint(all_three):
    stages = list(Runner(read_workspace(all_three)).stages)
    assert len(stages) == 4 + 3 * 5
    assert shell(all_three, sys.executable, "-c", TRACE).stdout.splitlines() == stages
