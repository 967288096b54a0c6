"""How to start a Python process that the user's surroundings cannot influence or leak into."""

import os
import sys
from pathlib import Path

# Without these, Python or NumPy would not start on some machines. None holds a secret.
_INHERITED = (
    "SYSTEMROOT",
    "PYTHONHOME",
    "LD_LIBRARY_PATH",
    "DYLD_LIBRARY_PATH",
    "OPENBLAS_CORETYPE",
    "OPENBLAS_L2_SIZE",
)

ENGINE = Path(__file__).resolve().parents[1]
BUILT_IN_COURSE = ENGINE / "_course"  # only an installed copy has it

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "NUMEXPR_NUM_THREADS"), "1"
)


def skip_slow_imports() -> None:
    """Jupyter Server brings this package, which adds over a second to importing nbformat and checks nothing of ours."""
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


def package_folders() -> list[str]:
    """Where this process finds installed packages."""
    return [path for path in sys.path if path.endswith(("site-packages", "dist-packages"))]


def python_command(module: str, *arguments: str) -> list[str]:
    """A command that calls `main()` of one of this engine's modules, with this process's packages and no others."""
    engine = str(ENGINE.parent)
    program = f"""
import gc, sys
gc.disable()
sys.path += [path for path in {package_folders()!r} if path not in sys.path]
sys.path.insert(0, {engine!r})
import slopegrade
del sys.path[0]
from {module} import main
main()
"""
    return [sys.executable, "-P", "-c", program, *arguments]


def kernel_environment() -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in _INHERITED if name in os.environ},
        **ONE_THREAD,
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "PYTHONNOUSERSITE": "1",
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "PYTHONBREAKPOINT": "0",
        "LANG": "C.UTF-8",
        "TZ": "UTC",
        "MPLBACKEND": "agg",
        "JOBLIB_MULTIPROCESSING": "0",
        "PIP_NO_INDEX": "1",
        "PIP_DRY_RUN": "1",
    }
