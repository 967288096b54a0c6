"""Grading on a Dask cluster. The course is sent to each worker, so no file system need be shared."""

import shutil
import sys
import tempfile
import uuid
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self

from distributed import Client, KilledWorker, WorkerPlugin, as_completed, get_worker

from slopegrade.batch.fingerprints import course_files, engine_digest
from slopegrade.course import Course
from slopegrade.errors import GraderError
from slopegrade.files import write_atomically
from slopegrade.grading.job import Job
from slopegrade.grading.pool import Pool
from slopegrade.results import Result

CONNECT_SECONDS = 10

_SAME_ENGINE = "Install the same slopegrade on every worker as here."


class _CourseOnWorker(WorkerPlugin):
    """Gives each worker, even one that joins later, a private copy of the course and an ordinary pool."""

    def __init__(self, course: Course, sandbox: bool) -> None:
        paths = [course.root / "course.toml", *course_files(course)]
        self._files = {path.relative_to(course.root).as_posix(): path.read_bytes() for path in paths}
        self._sandbox = sandbox

    def setup(self, worker: Any) -> None:
        # Dask clears this folder away even after a worker was killed.
        root = Path(tempfile.mkdtemp(dir=worker.local_directory))
        self._cleanup = ExitStack()
        self._cleanup.callback(shutil.rmtree, root, ignore_errors=True)
        for name, content in self._files.items():
            write_atomically(root / name, content)
        private = [Path(worker.local_directory)]  # Dask may spill other students' work there
        self.pool = self._cleanup.enter_context(Pool(Course.load(root), worker.state.nthreads, self._sandbox, private))

    def teardown(self, worker: Any) -> None:
        self._cleanup.close()


def _grade_on_worker(plugin: str, engine: str, job: Job) -> bytes:
    worker: Any = get_worker()
    if engine_digest() != engine:
        raise GraderError(f"The worker at {worker.address} has another engine. {_SAME_ENGINE}")
    return bytes(worker.plugins[plugin].pool.grade(job).to_json())


class Cluster:
    """Stands in for a `Pool`. It connects only when there is something to grade."""

    def __init__(self, address: str, course: Course, sandbox: bool) -> None:
        self._address, self._course, self._sandbox = address, course, sandbox
        self._plugin = f"slopegrade-{uuid.uuid4().hex}"
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):  # the scheduler may be gone
            self._cleanup.close()

    def grade_all(self, jobs: Iterable[tuple[str, Job]]) -> Iterator[tuple[str, Result]]:
        """Dask runs a job again if its worker dies. Jobs are drawn only as the workers can take them."""
        client = self._connect()
        running, sent = as_completed(loop=client.loop), {}
        window = 2 * sum(client.nthreads().values())
        for key, job in jobs:
            future = client.submit(_grade_on_worker, self._plugin, engine_digest(), job, pure=False)
            sent[future.key] = key, job.assignment
            running.add(future)
            if len(sent) >= window:
                yield self._collect(next(running), sent)
                window = 2 * max(sum(client.nthreads().values()), 1)  # workers come and go
        for future in running:
            yield self._collect(future, sent)

    def _connect(self) -> Client:
        try:
            client = Client(self._address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise GraderError(f"No Dask scheduler answers at {self._address}: {error}") from None
        self._cleanup.enter_context(client)
        if not client.nthreads():
            print(f"Waiting for a worker to join {self._address}.", file=sys.stderr, flush=True)
            client.wait_for_workers(1)
        try:
            engines = client.run(engine_digest)
        except Exception as error:
            raise GraderError(f"A worker cannot load the engine ({error}). {_SAME_ENGINE}") from None
        if others := [address for address, engine in engines.items() if engine != engine_digest()]:
            raise GraderError(f"These workers have another engine: {', '.join(others)}. {_SAME_ENGINE}")
        client.register_plugin(_CourseOnWorker(self._course, self._sandbox), name=self._plugin)
        self._cleanup.callback(client.unregister_worker_plugin, self._plugin)
        return client

    def _collect(self, future: Any, sent: dict[Any, tuple[str, str | None]]) -> tuple[str, Result]:
        key, assignment = sent.pop(future.key)
        try:
            return key, Result.from_json(future.result())
        except CancelledError:
            raise GraderError("The Dask scheduler was lost. What was graded is kept: run again to resume.") from None
        except KilledWorker:
            return key, Result.withheld("Several Dask workers died on this submission.", assignment)
        except Exception as error:
            return key, Result.withheld(f"The Dask worker failed: {error}", assignment)
