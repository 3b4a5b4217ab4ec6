import os
import subprocess
import sys
from subprocess import PIPE

from bearingdx.tasks.cluster.children import start_child


def test_a_child_gets_its_arguments_and_nothing_waits_on_its_input(tmp_path):
    """On Windows, a thread that is blocked on standard input hangs NumPy's import."""
    script = "import sys, numpy; print(sys.argv[1:], repr(sys.stdin.read()))"
    (tmp_path / "child.py").write_text(script)
    env = os.environ | {"PYTHONPATH": str(tmp_path)}
    with start_child("child", "a b", "c", stdout=PIPE, env=env) as child:
        assert child.stdout.read().decode().strip() == "['a b', 'c'] ''"
    assert child.returncode == 0


def test_on_windows_a_process_group_spares_a_child_the_ctrl_c(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 512, raising=False)
    monkeypatch.setattr(subprocess, "Popen", lambda command, **options: options)
    assert start_child("server", spare_ctrl_c=True)["creationflags"] == 512
    assert "creationflags" not in start_child("worker")
