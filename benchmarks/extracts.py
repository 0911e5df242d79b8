"""Where the benchmarks find their extracts, and keep what they build."""

import os
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORK = Path(os.environ.get("RIVERWALK_BENCHMARK_WORK") or ROOT / "benchmarks" / ".work")
EXTRACTS = Path(os.environ.get("RIVERWALK_BENCHMARK_EXTRACTS") or ROOT.parent / "shared" / "data" / "osm")

CITIES = ("monaco", "paris", "aachen", "milan")
_ELSEWHERE = {"monaco": ROOT / "data" / "monaco.osm.pbf", "paris": EXTRACTS / "paris_seine.osm.pbf"}


def extract_of(city: str) -> Path:
    path = _ELSEWHERE.get(city, EXTRACTS / f"{city}.osm.pbf")
    if not path.is_file():
        sys.exit(f"There is no {path}. Set RIVERWALK_BENCHMARK_EXTRACTS to the folder that holds {path.name}.")
    return path
