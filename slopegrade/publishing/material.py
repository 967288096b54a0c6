"""The course's files that go into a bundle. Each is there because a rule names it: nothing is copied by default."""

import ast
from collections.abc import Iterable, Iterator
from importlib.util import resolve_name
from pathlib import Path

import nbformat
from msgspec.structs import asdict

from slopegrade.course import Assignment, Limits
from slopegrade.publishing.order import Files, Order, UnfitError
from slopegrade.publishing.templating import fill


def under(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": content for name, content in files.items()}


def data_files(assignment: Assignment) -> Files:
    return {name: path.read_bytes() for name, path in assignment.data_files().items()}


def clean_starter(assignment: Assignment) -> nbformat.NotebookNode:
    """Without saved outputs, which may date from when the author's copy held the solutions."""
    try:
        notebook = nbformat.reads(assignment.starter.read_text("utf-8-sig"), as_version=4)
    except (ValueError, nbformat.ValidationError):  # the grader forgives more than Jupyter does
        raise UnfitError(f"Jupyter could not open {assignment.starter}: it is not a valid notebook in UTF-8.") from None
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return notebook


def notebook_bytes(notebook: nbformat.NotebookNode) -> bytes:
    return f"{nbformat.v4.writes(notebook)}\n".encode()


def handouts(order: Order) -> Files:
    files: Files = {}
    for assignment in order.assignments:
        starter = {assignment.starter.name: notebook_bytes(clean_starter(assignment))}
        files |= under(f"assignments/{assignment.name}", data_files(assignment) | starter)
    return files


def public_course(order: Order) -> Files:
    """The starters, the public checks and the modules that those import. It still lacks the recordings."""
    root = order.course.root
    files = handouts(order) | {"course.toml": _settings(order, order.course.settings.limits, seed=None)}
    for assignment in order.assignments:
        if not assignment.public_checks.is_file():
            raise UnfitError(f"{assignment.name} has no public checks, so students would have nothing to run.")
        modules = _read(root, _with_imports(root, [assignment.public_checks]))
        for name in filter(_is_private, modules):
            raise UnfitError(
                f"The public checks of {assignment.name} import {name}, which is private. Use the `reference` "
                "fixture, and keep shared code in a module of its own."
            )
        files |= modules
    return files


def private_course(order: Order, limits: Limits) -> Files:
    """All that a full grade takes: the seed, the references, the hidden checks and the known mistakes."""
    root, paths = order.course.root, []
    for assignment in order.assignments:
        beside = (path for path in assignment.graders.iterdir() if path.is_file() and not path.name.startswith("."))
        paths += [assignment.reference, *beside]
    settings = {"course.toml": _settings(order, limits, order.course.settings.seed)}
    return handouts(order) | settings | _read(root, _with_imports(root, paths))


def _settings(order: Order, limits: Limits, seed: int | None) -> bytes:
    name = order.course.settings.name
    return fill("course.toml", name=name, seed=seed, assignments=order.assignments, limits=asdict(limits))


def _is_private(name: str) -> bool:
    *folders, file = name.split("/")
    is_hidden_check = file.startswith("test_") and file != "test_public.py"
    return is_hidden_check or file == "mistakes.py" or folders[0] == "reference" or "solutions" in folders


def _read(root: Path, paths: Iterable[Path]) -> Files:
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in sorted(paths)}


def _with_imports(root: Path, paths: list[Path]) -> set[Path]:
    found: set[Path] = set()
    pending = list(paths)
    while pending:
        if (path := pending.pop()) not in found and path.is_file():
            found.add(path)
            for parts in _course_imports(root, path) if path.suffix == ".py" else ():
                pending.append(root.joinpath(*parts).with_suffix(".py"))
                pending += [root.joinpath(*parts[:depth], "__init__.py") for depth in range(2, len(parts) + 1)]
    return found


def _course_imports(root: Path, path: Path) -> Iterator[list[str]]:
    package = ".".join(path.relative_to(root).parent.parts)
    names = [package]
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names += [module, *(f"{module}.{alias.name}" for alias in node.names)]
    return (parts for name in names if (parts := name.split("."))[0] in ("graders", "reference") and parts[1:])
