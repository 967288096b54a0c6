"""Keeping the names that graded functions rely on, when a later cell reuses one, as in `sum = 0` or `kde = kde(x)`."""

import builtins
import sys
from pathlib import Path
from typing import Any

from slopegrade.execution.protocol import Setup

_UNSET = object()


class NameKeeper:
    def __init__(self, namespace: dict[str, Any], setup: Setup, work: Path) -> None:
        self._work = str(work)
        self._namespace = namespace
        self._graded = set(setup.graded)
        self._usage = setup.usage
        self._seen: dict[str, object] = {}
        self._usable = {name: getattr(builtins, name) for name in self._usage if hasattr(builtins, name)}

    def remember(self, by_import: bool) -> None:
        """After a statement, note each name's value if graded code could use it."""
        for name, attributes in self._usage.items():
            value = self._namespace.get(name, _UNSET)
            if value is self._seen.get(name, _UNSET) or value is _UNSET:
                continue
            self._seen[name] = value
            # `from statsmodels.formula.api import ols`, for a comparison, is not a new answer.
            displaces_answer = by_import and name in self._graded and self._is_own(self._usable.get(name))
            displaces_answer = displaces_answer and not self._is_own(value)
            if not displaces_answer and (name not in self._usable or _has_all(value, attributes)):
                self._usable[name] = value

    def restore(self) -> list[str]:
        """Put back the last usable value of each name, and say which graded ones that changed."""
        changed = []
        for name, value in self._usable.items():
            if self._namespace.get(name, getattr(builtins, name, _UNSET)) is not value:
                self._namespace[name] = value
                changed.append(name)
        return sorted(self._graded.intersection(changed))

    def _is_own(self, value: object) -> bool:
        """Whether it comes from the notebook or from a helper file, and not from a library."""
        module = sys.modules.get(str(getattr(value, "__module__", "")))
        return module is sys.modules["__main__"] or str(getattr(module, "__file__", "")).startswith(self._work)


def _has_all(value: object, attributes: list[str]) -> bool:
    try:
        return all(callable(value) if name == "__call__" else hasattr(value, name) for name in attributes)
    except Exception:
        return False
