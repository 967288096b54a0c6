"""`python -m benchmarks [peers] [scale] [wide]`: the figures in docs/speed.md. Run it on an otherwise idle machine."""

import argparse
import os
import platform
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import peers, scale, wide

PARTS = {"peers": peers.measure, "scale": scale.measure, "wide": wide.measure}

parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
parts = parser.parse_args().parts or list(PARTS)
if unknown := set(parts) - set(PARTS):
    parser.error(f"no such part: {', '.join(unknown)}")
print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
for part in parts:
    with TemporaryDirectory() as folder:
        PARTS[part](Path(folder))
