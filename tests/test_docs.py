import re
from pathlib import Path

import pytest

from bearingdx.params.file import draft_params
from bearingdx.tasks.workspace.runner import _flatten

REPOSITORY = Path(__file__).parents[1]


@pytest.mark.parametrize("page", ["README.md", "docs/api.md"])
def test_the_python_examples_run_and_print_what_they_say(page, finished, monkeypatch, capsys):
    monkeypatch.chdir(finished)
    code = "".join(re.findall(r"```python\n(.*?)```", (REPOSITORY / page).read_text(), re.DOTALL))
    exec(code, {})
    promised = re.findall(r"print\(.*\)  # (.*)", code)
    assert promised
    assert set(promised) <= set(capsys.readouterr().out.splitlines())


@pytest.mark.parametrize("dataset", ["demo", "cwru", "xjtu-sy", "folder"])
def test_every_parameter_is_in_the_manual(dataset):
    manual = (REPOSITORY / "docs/parameters.md").read_text()
    keys = [
        key.rpartition(".")[2] for key, _ in _flatten(draft_params(dataset, None)[1].model_dump())
    ]
    assert [key for key in keys if not re.search(rf"[`.]{key}`", manual)] == []
