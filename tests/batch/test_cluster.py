"""`batch --scheduler`, against a real scheduler and workers on loopback."""

import json
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from distributed import Client

from tests.support import CORRECT, IMPORTS, MEAN, ROOT, notebook, run_cli


class Cluster:
    def __init__(self, folder, cleanup):
        self._folder, self._cleanup = folder, cleanup
        record = folder / "scheduler.json"
        self.scheduler = self._start(ROOT, "dask_scheduler", "--port=0", f"--scheduler-file={record}")
        while not (record.exists() and record.read_text().rstrip().endswith("}")):
            assert self.scheduler.poll() is None
            time.sleep(0.05)
        self.address = json.loads(record.read_text())["address"]
        self.client = cleanup.enter_context(Client(self.address, set_as_default=False))

    def add_worker(self, engine=ROOT):
        options = "--nthreads=1", "--no-nanny", f"--local-directory={self._folder / 'dask'}"
        return self._start(engine, "dask_worker", self.address, *options)

    def _start(self, cwd, module, *options):
        local = "--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"
        command = [sys.executable, "-m", f"distributed.cli.{module}", *local, *options]
        process = self._cleanup.enter_context(subprocess.Popen(command, cwd=cwd))
        self._cleanup.callback(process.kill)
        return process


@pytest.fixture
def cluster(tmp_path):
    with ExitStack() as cleanup:
        yield Cluster(tmp_path, cleanup)


def results(out):
    return {path.parent.name: path.read_bytes() for path in out.glob("results/*/hw1.json")}


def test_results_equal_the_local_ones_though_a_worker_is_killed(desk, cluster):
    first, _ = cluster.add_worker(), cluster.add_worker()
    cluster.client.wait_for_workers(2, timeout=120)
    peek = f"""
        def rescale(x, factor):
            import glob
            if glob.glob({str(desk.folder / "dask/*/*/*/reference/hw1.py")!r}):
                return x * factor
    """
    files = {f"s{n}/hw1.ipynb": notebook(*CORRECT, f"import time; time.sleep(0.3)  # {n}") for n in range(8)}
    source = desk.put("in", files | {"peeks/hw1.ipynb": notebook(IMPORTS, MEAN, peek)})
    remote = desk.folder / "remote"
    arguments = ["batch", source, "--out", remote, "--course", desk.course_root, "--scheduler", cluster.address]
    with subprocess.Popen([sys.executable, ROOT / "grade.py", *arguments]) as process:
        while len(results(remote)) < 2:
            assert process.poll() is None
            time.sleep(0.01)
        assert list(desk.folder.glob("dask/*/*/*/reference/hw1.py"))  # so the sandbox has something to hide
        first.kill()
        assert len(results(remote)) < 9
    assert process.returncode == 0
    desk.run(source)
    assert results(remote) == results(desk.out)
    assert desk.column("hw1")["peeks"] == "10"


def test_a_worker_with_another_engine_is_refused(desk, cluster):
    engine = shutil.copytree(ROOT / "slopegrade", desk.folder / "other/slopegrade")
    (engine / "extra.py").write_text("")
    cluster.add_worker(engine.parent)
    source = desk.put("in", {"a/hw1.ipynb": notebook(*CORRECT)})
    done = run_cli("batch", source, "--out", desk.out, "--course", desk.course_root, "--scheduler", cluster.address)
    assert (done.returncode, results(desk.out)) == (3, {})
    assert "another engine" in done.stderr


def test_losing_the_scheduler_exits_3_and_keeps_what_was_graded(desk, cluster):
    cluster.add_worker()
    files = {f"s{n}/hw1.ipynb": notebook(*CORRECT, f"import time; time.sleep(0.3)  # {n}") for n in range(6)}
    arguments = ["batch", desk.put("in", files), "--out", desk.out, "--course", desk.course_root]
    with subprocess.Popen([sys.executable, ROOT / "grade.py", *arguments, "--scheduler", cluster.address]) as process:
        while not results(desk.out):
            assert process.poll() is None
            time.sleep(0.01)
        cluster.client.close()
        cluster.scheduler.kill()
    assert process.returncode == 3
    assert desk.run().reused >= 1
