"""Puts the built-in course in the wheel, with the two files from which `release` pins a bundle's requirements."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

CARRIED = ("course.toml", "assignments", "graders", "reference", "constraints.txt", "pyproject.toml")


class BuiltInCourse(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install uses the checkout, and must leave no copy of the solutions among the packages.
        if version != "editable":
            build_data["force_include"] |= {
                str(Path(self.root, name)): f"slopegrade/_course/{name}" for name in CARRIED
            }
