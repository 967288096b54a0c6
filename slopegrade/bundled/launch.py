"""A script that runs the bundle's `grade.py` in a Python that has the grader's packages.

Where this Python lacks them, they go into an environment of their own. Colab, for one, runs on old versions of
ipykernel and IPython, and would break if ours were installed over them. Nothing of the engine is imported here.
"""

import hashlib
import io
import os
import subprocess
import sys
import venv
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

BUNDLE = Path(__file__).resolve().parents[2]
SUPPORTED = "supported.txt"  # beside this file in a bundle: the versions that the engine accepts
OLDEST_PYTHON = (3, 11)
GRADER_FAULT = 3


def main() -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # as grade.py writes
    if sys.version_info < OLDEST_PYTHON:
        print("The grader needs Python {}.{} or later.".format(*OLDEST_PYTHON))
        return GRADER_FAULT
    command = [str(BUNDLE / "grade.py"), *sys.argv[1:]]
    if _has_packages():
        return subprocess.call([sys.executable, *command])
    # PYTHONPATH would put the host's packages before ours, and make pip take them for installed.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    try:
        python = _own_python(environment)
    except (OSError, subprocess.CalledProcessError) as error:
        print(getattr(error, "stderr", str(error))[-1000:])
        print(f"The grader's packages could not be installed from {BUNDLE / 'requirements.txt'}. Is the network up?")
        return GRADER_FAULT
    return subprocess.call([str(python), *command], env=environment)


def _has_packages() -> bool:
    try:
        from packaging.requirements import Requirement

        wanted = map(Requirement, Path(__file__).with_name(SUPPORTED).read_text("utf-8").splitlines())
        return all(
            each.specifier.contains(version(each.name), prereleases=True)
            for each in wanted
            if not each.marker or each.marker.evaluate()
        )
    except ImportError:
        return False


def _own_python(environment: "dict[str, str]") -> Path:
    requirements = BUNDLE / "requirements.txt"
    key = hashlib.sha256(f"{sys.version} {sys.base_prefix} {requirements.read_text('utf-8')}".encode()).hexdigest()
    # Not in the bundle, which may lie on a slow network drive that allows no links.
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "slopegrade" / f"python-{key[:12]}"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not (folder / "ready").exists():
        print(f"Installing the grader's packages in {folder}. This happens once, and takes a minute.", flush=True)
        venv.create(folder, clear=True, symlinks=os.name != "nt")  # without pip, which Colab cannot put there
        pip = [sys.executable, "-P", "-m", "pip", "--python", str(python), "install", "-r", str(requirements)]
        subprocess.run(pip, env=environment, capture_output=True, errors="replace", check=True)
        (folder / "ready").touch()
    return python


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):  # the grader has said so already
        sys.exit(main())
    sys.exit(130)
