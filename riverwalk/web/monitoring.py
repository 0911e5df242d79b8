"""A log line and Prometheus metrics for every request.

Both name the route's pattern, never the path or the query: those say where a person is.
"""

import logging
import os
from collections.abc import Iterable
from functools import cache
from time import perf_counter
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import prometheus_client as prometheus
from flask import Blueprint, Response, request
from prometheus_client.multiprocess import MultiProcessCollector

ROUTE = "riverwalk.route"  # the key of the WSGI environment under which a handler leaves its route's pattern
UNMONITORED = "riverwalk.unmonitored"  # and the one that marks the warm-up's own requests

request_log = logging.getLogger("riverwalk.requests")
blueprint = Blueprint("monitoring", __name__)

_registry = prometheus.CollectorRegistry()
_seconds = prometheus.Histogram(
    "riverwalk_request_duration_seconds",
    "The time taken to answer a request.",
    ["route", "status"],
    buckets=(0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10),
    registry=_registry,
)


def monitored(app: WSGIApplication) -> WSGIApplication:
    def answer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        began = perf_counter()

        def record(status: str, *arguments: Any) -> Any:
            seconds, route, code = perf_counter() - began, environ.get(ROUTE, "unknown"), status[:3]
            _series(route, code).observe(seconds)
            request_log.info("%s %s %s %.1f ms", environ["REQUEST_METHOD"], route, code, seconds * 1000)
            return start_response(status, *arguments)

        return app(environ, start_response if UNMONITORED in environ else record)

    return answer


@cache
def _series(route: str, status: str) -> prometheus.Histogram:
    return _seconds.labels(route, status)


@blueprint.before_app_request
def _name_route() -> None:
    if request.url_rule:
        request.environ[ROUTE] = request.url_rule.rule


@blueprint.get("/metrics")
def metrics() -> Response:
    registry = _registry
    if os.environ.get("PROMETHEUS_MULTIPROC_DIR"):  # each worker keeps its counts in a file there
        registry = prometheus.CollectorRegistry()
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return Response(prometheus.generate_latest(registry), content_type="text/plain; version=0.0.4; charset=utf-8")
