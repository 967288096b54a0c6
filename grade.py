"""Grade a notebook against the course in this folder: python grade.py submission.ipynb"""

import sys

import slopegrade

if __name__ == "__main__":
    slopegrade.forget_script_folder(sys.path)
    from pathlib import Path

    from slopegrade.cli import run

    run(Path(__file__).resolve().parent)
