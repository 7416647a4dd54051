import os
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest

from exgen import workers
from exgen.errors import ExgenError

ROOT = Path(__file__).parents[1]
# A script as users write one, with no guard. Each item takes long enough to be worth a worker.
SCRIPT = """
import os, sys, threading, time
from exgen import workers
from exgen.errors import ExgenError

print("started", flush=True)
workers._WORTH_FORKING = workers._WORTH_SPAWNING = 0.01
if sys.argv[1] == "spawn":  # as in a notebook
    threading.Thread(target=threading.Event().wait, daemon=True).start()

def work(item):
    time.sleep(0.002)
    {body}
"""


def script(tmp_path, start, body, rest):
    path = tmp_path / "script.py"
    path.write_text(SCRIPT.format(body=body) + textwrap.dedent(rest))
    environment = os.environ | {"PYTHONPATH": str(ROOT), "EXGEN_WORKERS": "2"}
    command = [sys.executable, path, start]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, env=environment, text=True, **pipes)


@pytest.fixture(params=["fork", "spawn"])
def start(request):
    return request.param


def test_results_come_in_order_from_other_processes_and_the_script_runs_once(tmp_path, start):
    rest = """
        squares, processes = zip(*workers.in_order(work, range(60)))
        print(list(squares) == [n * n for n in range(60)], processes[-1] != os.getpid())
        print("loky" in sys.modules)
    """
    out, err = script(tmp_path, start, "return item * item, os.getpid()", rest).communicate()
    spawned = start == "spawn" or sys.platform != "linux"
    assert (out.split(), err) == (["started", "True", "True", str(spawned)], "")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("if item >= 40: raise ExgenError(f'item {item}')", "item 40"),
        ("if item == 40: os._exit(9)", "a worker process was stopped"),
    ],
)
def test_the_first_failure_is_reported(tmp_path, start, body, message):
    rest = """
        try:
            list(workers.in_order(work, range(60)))
        except ExgenError as error:
            print(error)
    """
    out, _ = script(tmp_path, start, body, rest).communicate()
    assert message in out


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_workers_end_when_their_parent_is_killed(tmp_path, start):
    rest = """
        for process in workers.in_order(work, range(100_000)):
            if process != os.getpid():
                print(process, flush=True)
                time.sleep(60)
    """
    with script(tmp_path, start, "return os.getpid()", rest) as parent:
        parent.stdout.readline()
        status = Path(f"/proc/{int(parent.stdout.readline())}/stat")
        assert status.exists()
        parent.kill()

    def is_running():
        try:
            return status.read_text().split()[2] != "Z"
        except OSError:
            return False

    deadline = time.monotonic() + 30
    while is_running() and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not is_running()


def test_a_small_job_starts_nothing():
    assert set(workers.in_order(lambda _: os.getpid(), range(50))) == {os.getpid()}


@pytest.mark.parametrize("stated", ["0", "two", "-1"])
def test_a_senseless_number_of_workers_is_refused(monkeypatch, stated):
    monkeypatch.setenv("EXGEN_WORKERS", stated)
    with pytest.raises(ExgenError, match="EXGEN_WORKERS"):
        workers.cores()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_a_job_runs_meanwhile_and_its_failure_is_raised_here(tmp_path):
    rest = """
        with workers.meanwhile(os.getpid, long=True) as result:
            print(workers._can_fork(), result() != os.getpid())
        with workers.meanwhile(os.getpid, long=False) as result:
            print(result() == os.getpid())
        with workers.meanwhile(lambda: time.sleep(600), long=True):
            pass
        with workers.meanwhile(lambda: work(0), long=True) as result:
            try:
                result()
            except ExgenError as error:
                print(error)
    """
    out, err = script(tmp_path, "fork", "raise ExgenError('failed')", rest).communicate(timeout=60)
    assert (out.split(), err) == (["started", "True", "True", "True", "failed"], "")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_forked_workers_are_replaced_in_a_long_job(tmp_path):
    rest = """
        workers._BATCHES_A_POOL = 4
        items, processes = zip(*workers.in_order(work, range(60)))
        print(list(items) == list(range(60)), set(processes[:20]).isdisjoint(processes[50:]))
    """
    out, err = script(tmp_path, "fork", "return item, os.getpid()", rest).communicate()
    assert (out.split(), err) == (["started", "True", "True"], "")


def test_ctrl_c_is_heard_while_workers_are_ending(monkeypatch):
    def interrupted(work, items, batches):
        try:
            yield items[batches[0]]
        finally:
            raise KeyboardInterrupt

    monkeypatch.setattr(workers, "_WORTH_SPAWNING", 0)
    monkeypatch.setattr(workers, "_can_start", lambda: True)
    monkeypatch.setattr(workers, "_spawned", interrupted)
    results = workers.in_order(abs, range(9), few=True, fork=False)
    assert (next(results), next(results)) == (0, 1)
    with pytest.raises(KeyboardInterrupt):
        results.close()
