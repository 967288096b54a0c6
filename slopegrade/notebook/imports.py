"""A quick look at what code imports, which needs no parser and so works on broken cells too."""

import re


def imported_modules(source: str) -> set[str]:
    """The dotted names that code seems to import. `from a import b` gives both `a` and `a.b`."""
    modules: set[str] = set()
    pattern = r"(?:\bfrom +([\w.]+) +)?\bimport +\(?([\w., *]+)"
    for package, names in re.findall(pattern, source):
        members = [words[0] for name in names.split(",") if (words := name.split())]
        modules.update([package, *(f"{package}.{member}" for member in members)] if package else members)
    return modules
