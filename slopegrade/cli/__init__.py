"""The command line. Each command is a module with `configure(parser)` and `execute(arguments)`, loaded when used."""

import argparse
import gc
import io
import os
import signal
import sys
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from slopegrade.errors import Interrupted, SlopegradeError
from slopegrade.execution.environment import BUILT_IN_COURSE, ONE_THREAD, skip_slow_imports
from slopegrade.text import printable

COMMANDS = {
    "batch": "grade a class",
    "gradebook": "rebuild the gradebook, or fill in a platform's sheet",
    "verify": "prove that a course's checks are fair",
    "release": "write the students' bundle, a platform's, or the solutions",
    "new": "write a small working course",
    "doctor": "show what the sandbox enforces on this machine",
    "ci": "run the public checks on every notebook of a repository that holds work",
    "autograde": "grade one hand-in for a platform; its bundle's script calls this",
    "session": "grade the cells that a notebook has run; check() calls this",
}


def run(course: Path | None = None) -> NoReturn:
    """The entry point of both `grade.py`, which names its own folder as the course, and `slopegrade`."""
    if sys.flags.optimize:  # it would remove the checks' assertions
        import subprocess

        sys.exit(subprocess.call([sys.executable, *sys.argv], env={**os.environ, "PYTHONOPTIMIZE": ""}))
    os.environ.update(ONE_THREAD)
    skip_slow_imports()
    gc.set_threshold(50_000, 20, 100)  # most of a short run is imports, in which there is nothing to collect
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    signal.signal(signal.SIGINT, _interrupt)
    code = main(sys.argv[1:], course)
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        os._exit(code)  # everything is closed by now, and unloading the libraries would take 0.1 s


def main(argv: list[str], course: Path | None = None) -> int:
    try:
        arguments = _parse(argv, course)
        return int(arguments.execute(arguments))
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else 3
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130
    except BrokenPipeError:
        return 141
    except SlopegradeError as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        return error.exit_code
    except ModuleNotFoundError as error:
        print(f"Error: {sys.executable} lacks {error.name}. Install the grader as the README says.", file=sys.stderr)
        return 3
    except OSError as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        return 2 if error.filename else 3
    except Exception:
        import traceback

        traceback.print_exc()
        return 3  # Python's own 1 would read as "points lost"


def _parse(argv: list[str], course: Path | None) -> argparse.Namespace:
    program = "python grade.py" if course else "slopegrade"
    # A bundle is released without the staff's commands.
    commands = {name: summary for name, summary in COMMANDS.items() if Path(__file__).with_name(f"{name}.py").exists()}
    # The command may follow `--course DIR`.
    start = 2 if argv[:1] == ["--course"] else 1 if argv and argv[0].startswith("--course=") else 0
    if (name := next(iter(argv[start:]), "")) in commands:
        argv = argv[:start] + argv[start + 1 :]
        parser = argparse.ArgumentParser(f"{program} {name}", description=f"{commands[name].capitalize()}.")
    else:
        name = "grade"
        others = "\n".join(f"  {command:<11}{summary}" for command, summary in commands.items())
        parser = argparse.ArgumentParser(
            program,
            description="Grade a notebook. Exits 0 for full marks, 1 for points lost, 2 for a wrong call or an\n"
            "unreadable notebook, and 3 for a fault of the grader.",
            epilog=f"other commands (each has its own --help):\n{others}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
    command = import_module(f"slopegrade.cli.{name}")
    command.configure(parser)
    parser.add_argument(
        "--course", type=Path, metavar="DIR", default=course or _default_course(), help="the course folder"
    )
    parser.set_defaults(execute=command.execute)
    return parser.parse_args(argv)


def _default_course() -> Path:
    return BUILT_IN_COURSE if BUILT_IN_COURSE.is_dir() and not Path("course.toml").is_file() else Path.cwd()


def _interrupt(*_: object) -> None:
    raise Interrupted
