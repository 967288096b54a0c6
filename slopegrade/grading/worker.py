"""A worker process of the pool: jobs come in on standard input, and results leave on standard output."""

import gc
import os
import pickle
import threading
from queue import SimpleQueue

from slopegrade.execution.environment import skip_slow_imports
from slopegrade.execution.launcher import default_launcher


def main() -> None:
    launcher = default_launcher()  # it warms up while the rest is imported
    skip_slow_imports()

    from slopegrade.course import Course
    from slopegrade.execution.channel import Channel
    from slopegrade.grading.grader import Grader

    channel = Channel(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)
    requests: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                requests.put(channel.receive())
        finally:  # the pool has closed or been killed: stop at once, even in mid-submission
            launcher.close()
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    settings = pickle.loads(requests.get())
    grader = Grader(Course.load(settings.root), settings.sandbox, settings.private, launcher)
    gc.freeze()
    gc.enable()
    while True:
        channel.send(grader.grade(pickle.loads(requests.get())).to_json())
