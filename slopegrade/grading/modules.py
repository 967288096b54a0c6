"""Importing a course's own Python files, as the packages `graders` and `reference`."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

import cloudpickle

from slopegrade.checks.mistakes import Mistake
from slopegrade.course import Assignment


def activate(root: Path) -> None:
    """Point the two package names at this course, without putting its folder on the import path."""
    for name in ("graders", "reference"):
        folder = [str(root / name)]
        if getattr(sys.modules.get(name), "__path__", None) == folder:
            continue
        for loaded in [each for each in sys.modules if each.partition(".")[0] == name]:
            del sys.modules[loaded]
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = folder
        sys.modules[name] = module_from_spec(spec)
    cloudpickle.register_pickle_by_value(sys.modules["graders"])  # the kernel cannot import them


def forget(files: list[Path]) -> None:
    """Make the next import of these files run them again."""
    names = {file.stem for file in files}
    for name, module in list(sys.modules.items()):
        if name.rpartition(".")[2] in names and Path(getattr(module, "__file__", None) or "") in files:
            del sys.modules[name]


def load_reference(assignment: Assignment) -> ModuleType:
    activate(assignment.root)
    return import_module(f"reference.{assignment.name}")


def load_mistakes(assignment: Assignment) -> list[Mistake]:
    if not (assignment.graders / "mistakes.py").is_file():
        return []
    activate(assignment.root)
    module = import_module(f"graders.{assignment.name}.mistakes")
    return [value for value in vars(module).values() if isinstance(value, Mistake)]
