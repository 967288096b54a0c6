"""The submissions on which a homework's checks are tried: right ones, wrong ones and empty ones."""

import base64
import json
import sys

import cloudpickle

from slopegrade.checks.mistakes import Mistake
from slopegrade.course import Assignment
from slopegrade.grading.modules import activate
from slopegrade.notebook.starter import Starter
from slopegrade.notebook.submission import Submission

_JUNK = {"None": "None", "NaN": "float('nan')", "text": "'answer'", "an empty array": "__import__('numpy').empty(0)"}


def submission_of(name: str, *sources: str) -> Submission:
    cells = [{"cell_type": "code", "source": source, "metadata": {}, "outputs": []} for source in sources]
    return Submission(name, json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells}).encode())


def correct_submissions(assignment: Assignment) -> list[Submission]:
    """The reference, then each solution in another style."""
    others = sorted((assignment.graders / "solutions").glob("*.py"))
    names = ["The reference", *(f"solutions/{path.name}" for path in others)]
    return [
        submission_of(name, path.read_text("utf-8-sig"))
        for name, path in zip(names, [assignment.reference, *others], strict=True)
    ]


def worthless_submissions(starter: Starter) -> list[Submission]:
    junk = [
        submission_of(
            f"A notebook that answers {words}",
            *(f"def {name}(*arguments, **keywords):\n    return {value}" for name in starter.functions),
            *(f"{name} = {value}" for name in starter.variables),
        )
        for words, value in _JUNK.items()
    ]
    return [Submission("The starter", starter.assignment.starter.read_bytes()), *junk]


def mistaken_submission(assignment: Assignment, mistake: Mistake) -> Submission:
    """The reference with one function replaced. The mistake travels pickled, with all that it refers to."""
    activate(assignment.root)
    cloudpickle.register_pickle_by_value(sys.modules["reference"])
    code = base64.b64encode(cloudpickle.dumps(mistake.code)).decode()
    replacement = f"import base64, pickle\n{mistake.function} = pickle.loads(base64.b64decode({code!r}))"
    return submission_of(f"The mistake {mistake.name}", assignment.reference.read_text("utf-8-sig"), replacement)
