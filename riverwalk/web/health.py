"""Warms an app up, and `/healthz`, which answers only once that is done."""

import threading
from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

from flask import Blueprint, Flask, Response, current_app
from werkzeug.test import Client

from riverwalk.errors import RiverwalkError
from riverwalk.web.api.examples import example_parameters, example_points
from riverwalk.web.cities import EXTENSION, ServedCities
from riverwalk.web.errors import json_reply
from riverwalk.web.monitoring import UNMONITORED

blueprint = Blueprint("health", __name__)

_WARM = "riverwalk.warm"
_warming = threading.Lock()


@blueprint.get("/healthz")
def healthz() -> Response:
    warm_up(current_app)
    return json_reply({"status": "ok"})


def warm_up(app: Flask, say: Callable[[str], Any] = lambda _: None) -> None:
    """Open the cities and answer one request of each kind, which compiles the searches or loads them from disk."""
    with _warming:
        if _WARM in app.extensions:
            return
        cities: ServedCities = app.extensions[EXTENSION]
        for name in cities.names():
            say(f"Opening {name}…")
            try:
                cities.get(name)
            except RiverwalkError as error:
                say(f"Leaving it out. {error}")
        say("Warming up. A first start compiles the searches, which can take a minute or two; later ones take seconds.")
        client = Client(app.wsgi_app)
        for path in _rehearsal(cities):
            client.get(path, environ_overrides={UNMONITORED: True}).close()
        app.extensions[_WARM] = True


def _rehearsal(cities: ServedCities) -> list[str]:
    paths = ["/", "/maze"]
    for city in cities.all():
        for route, parameters in example_parameters(city).items():
            if city is cities.default() or route in ("route", "search"):  # code is shared, but pages and names are not
                paths.append(f"/api/v1/{route}?{urlencode(parameters)}")
    ends = ";".join(f"{lon},{lat}" for lat, lon in example_points(cities.default()))
    return [
        *paths,
        f"/route/v1/foot/{ends}",
        f"/route/v1/scenic/{ends}?steps=true&annotations=true&alternatives=true&overview=full",
        f"/table/v1/foot/{ends}",
        f"/nearest/v1/foot/{ends}?number=2",
    ]
