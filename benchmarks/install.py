"""Gets a benchmark the peers: in this Python if it has them, or else in a Python 3.12 environment made for them."""

import os
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from benchmarks.extracts import ROOT, WORK

PEERS = {"osrm": "osrm-bindings", "valhalla": "pyvalhalla", "polyline": "polyline"}
_ENVIRONMENT = WORK / "python"


def with_peers(module: str) -> None:
    """Return if the peers can be imported. If not, install them, run the module there with these arguments and exit."""
    if all(map(find_spec, PEERS)):
        return
    if Path(sys.prefix).resolve() == _ENVIRONMENT.resolve():
        sys.exit(f"The peers are missing from {_ENVIRONMENT}. Delete that folder and run this again.")
    python, record = _ENVIRONMENT / "bin" / "python", _ENVIRONMENT / "installed.txt"
    wanted = [*tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"], *PEERS.values()]
    if not record.exists() or record.read_text().splitlines() != wanted:
        print(f"Installing the peers into {_ENVIRONMENT}…", file=sys.stderr)
        for command in ([_python_312(), "-m", "venv", _ENVIRONMENT], [python, "-m", "pip", "install", "-q", *wanted]):
            if subprocess.run(command, stdout=sys.stderr, check=False).returncode:
                sys.exit("The peers could not be installed.")
        record.write_text("\n".join(wanted))
    sys.exit(subprocess.run([python, "-m", module, *sys.argv[1:]], cwd=ROOT, check=False).returncode)


def _python_312() -> str:
    for python in filter(None, _candidates()):
        asked = subprocess.run([python, "-V"], capture_output=True, text=True, check=False)
        if asked.stdout.startswith("Python 3.12."):
            return python
    sys.exit("The peers need Python 3.12. Put python3.12 on the PATH, or install it with pyenv or uv.")


def _candidates() -> Iterator[str | None]:
    yield from (sys.executable, shutil.which("python3.12"))
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    yield from map(str, sorted(pyenv.glob("versions/3.12*/bin/python"), reverse=True))
    if uv := shutil.which("uv"):
        yield subprocess.run([uv, "python", "find", "3.12"], capture_output=True, text=True, check=False).stdout.strip()
