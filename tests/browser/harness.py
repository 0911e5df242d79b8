"""The real server, and a Chromium page that is watched for errors and for requests to other hosts."""

import os
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest

ROOT = Path(__file__).resolve().parents[2]
PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True, "is_mobile": True, "device_scale_factor": 2}
DESKTOP = {"viewport": {"width": 1440, "height": 900}}
STARTUP_S = 300  # a first start compiles the search and builds the bundled city


def missing(what):
    """Skip on a developer's machine; in CI a skipped browser test would pass for a green one."""
    if os.environ.get("CI"):
        pytest.fail(what)
    pytest.skip(what)


def node_module(path):
    file = ROOT / "node_modules" / path
    if not file.exists():
        missing(f"{path} is not installed: run `npm install`")
    return file


@contextmanager
def serving(home, *arguments, **environment):
    """Run `riverwalk serve` on a free loopback port, and give its address."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address, log = f"http://127.0.0.1:{port}", home / f"serve-{port}.log"
    command = [sys.executable, "-m", "riverwalk", "serve", "--port", str(port), "--workers", "1", *arguments]
    environment = os.environ | {"RIVERWALK_HOME": str(home)} | environment
    with log.open("w") as out:
        process = subprocess.Popen(command, cwd=ROOT, env=environment, stdout=out, stderr=out)
    try:
        deadline = time.monotonic() + STARTUP_S
        while not _healthy(address):
            if process.poll() is not None or time.monotonic() > deadline:
                pytest.fail(f"The server didn't start:\n{log.read_text()}")
            time.sleep(0.2)
        yield address
    finally:
        process.terminate()
        process.wait(60)


def _healthy(address):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with direct.open(f"{address}/healthz", timeout=5):
            return True
    except OSError:
        return False


class Watch:
    """What went wrong in a test's pages. Requests to a host that the test didn't open are stopped, and noted."""

    def __init__(self):
        self.problems = []
        self.hosts = set()
        self._expected = []

    def attach(self, context):
        context.on("console", lambda message: message.type == "error" and self.problems.append(message.text))
        context.on("weberror", lambda error: self.problems.append(f"Uncaught: {error.error}"))
        context.route(self._is_foreign, self._stop)

    def allow(self, address):
        self.hosts.add(urlsplit(address).netloc)

    def expect(self, text):
        """Excuse console errors that hold this text: Chromium logs one for each failed request."""
        self._expected.append(text)

    def unexpected(self):
        return [problem for problem in self.problems if not any(text in problem for text in self._expected)]

    def _is_foreign(self, url):
        parts = urlsplit(url)
        return parts.scheme not in {"file", "data", "blob", "about"} and parts.netloc not in self.hosts

    def _stop(self, route):
        self.problems.append(f"A request to another host: {route.request.url}")
        route.abort()


def assert_accessible(page):
    """axe-core finds nothing serious or critical in the page as it stands."""
    page.evaluate(node_module("axe-core/axe.min.js").read_text(encoding="utf-8"))
    violations = page.evaluate("axe.run({resultTypes: ['violations']}).then((result) => result.violations)")
    grave = [
        (violation["id"], node["target"], node["failureSummary"])
        for violation in violations
        if violation["impact"] in {"serious", "critical"}
        for node in violation["nodes"]
    ]
    assert grave == []
