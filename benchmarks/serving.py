"""Servers on loopback, and wrk to load them. Needs Linux."""

import json
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.request import ProxyHandler, build_opener

from benchmarks.extracts import ROOT


class Result(NamedTuple):
    """What load.lua reports."""

    seconds: float
    median_ms: float
    p99_ms: float
    broken: int  # connections that failed or timed out
    statuses: dict[str, int]

    def count(self, prefix: str) -> int:
        return sum(count for status, count in self.statuses.items() if status.startswith(prefix))

    @property
    def rate(self) -> float:
        return self.count("200") / self.seconds


class Server(NamedTuple):
    url: str
    pid: int

    def processes(self) -> list[Path]:
        """Under /proc: the main one, then its workers."""
        main = Path(f"/proc/{self.pid}")
        return [main, *(main.parent / pid for task in main.glob("task/*/children") for pid in task.read_text().split())]


class Wrk:
    """One run of wrk, started at once. Each request is a path, then perhaps a tab and a JSON body to POST."""

    def __init__(self, server: Server, requests: Sequence[str], connections: int, seconds: float) -> None:
        if not shutil.which("wrk"):
            sys.exit("Install wrk first.")
        self._list = tempfile.NamedTemporaryFile("w")  # noqa: SIM115  (closed with the result)
        self._list.write("\n".join(requests))
        self._list.flush()
        script = Path(__file__).with_name("load.lua")
        flags = ["-t1", f"-c{connections}", f"-d{max(1, round(seconds))}s", "--timeout=60s", f"--script={script}"]
        self.process = subprocess.Popen(["wrk", *flags, server.url, "--", self._list.name], stdout=subprocess.PIPE)

    def result(self) -> Result:
        with self._list:
            return Result(**json.loads(self.process.communicate()[0].splitlines()[-1]))


def osrm_path(service: str, profile: str, points: Sequence[Sequence[float]]) -> str:
    return f"/{service}/v1/{profile}/" + ";".join(f"{lon:.6f},{lat:.6f}" for lat, lon in points)


def pss_mb(process: Path) -> float:
    """The proportional set size: each page counts once, split among the processes that share it."""
    return int((process / "smaps_rollup").read_text().split("Pss:")[1].split()[0]) / 1024


def riverwalk_server(city: Path, *arguments: object) -> AbstractContextManager[Server]:
    return serving([sys.executable, "-m", "riverwalk", "serve", city, *arguments], "/healthz")


@contextmanager
def serving(command: Sequence[object], ready_path: str) -> Iterator[Server]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    words, url = [*map(str, command), "--port", str(port)], f"http://127.0.0.1:{port}"
    with subprocess.Popen(words, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while not _answers(url + ready_path):
                if process.poll() is not None:
                    sys.exit(f"This didn't start: {' '.join(words)}")
                time.sleep(0.2)
            yield Server(url, process.pid)
        finally:
            process.terminate()


def _answers(url: str) -> bool:
    try:
        build_opener(ProxyHandler({})).open(url).close()
    except OSError:
        return False
    return True
