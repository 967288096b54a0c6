"""`grade.py new`."""

import argparse
import shlex
from pathlib import Path


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="where to write the course")
    parser.set_defaults(program=parser.prog.removesuffix(" new"))


def execute(arguments: argparse.Namespace) -> int:
    from slopegrade.publishing.scaffold import write_new_course
    from slopegrade.text import printable

    lines = [f"Wrote a course to {arguments.folder}:", *(f"  {name}" for name in write_new_course(arguments.folder))]
    lines.append(f"Prove it with: {arguments.program} verify --course {shlex.quote(str(arguments.folder))}")
    print(printable("\n".join(lines)))
    return 0
