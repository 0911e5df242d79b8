"""The routes under /api/v1. Each takes its query, asks the city, and gives plain values."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar, get_type_hints

from flask import Blueprint

from riverwalk.api import City
from riverwalk.walks.stops import coordinates_in
from riverwalk.web.api import queries, replies
from riverwalk.web.api.parsing import requested
from riverwalk.web.cities import served_cities
from riverwalk.web.errors import json_reply

_View = TypeVar("_View", bound=Callable[[Any], Any])

blueprint = Blueprint("api", __name__)


class Endpoint(NamedTuple):
    path: str
    methods: tuple[str, ...]
    query: type[queries.Query]
    reply: type
    view: Callable[[Any], Any]


ENDPOINTS: list[Endpoint] = []


def _endpoint(reply: type, *methods: str) -> Callable[[_View], _View]:
    """Serve a view under its own name. Its argument's type says what it takes, and its docstring what it does."""

    def register(view: _View) -> _View:
        name, query = view.__name__, get_type_hints(view)["query"]
        endpoint = Endpoint(f"/api/v1/{name}", ("GET", *methods), query, reply, view)
        ENDPOINTS.append(endpoint)
        blueprint.add_url_rule(
            endpoint.path, name, lambda: json_reply(view(requested(query))), methods=endpoint.methods
        )
        return view

    return register


@_endpoint(replies.Walk)
def route(query: queries.RouteQuery) -> Any:
    """The best walk in a mood that is at most `detour` longer than the shortest, or that fits `max_minutes`."""
    city = _city(query, [query.start, *query.via, query.end])
    return city.route(query.start, query.end, via=query.via, **query.keywords()).to_dict()


@_endpoint(replies.Cities)
def cities(query: queries.Query) -> Any:
    """The cities that are served, and their moods."""
    described = [
        replies.City(
            city.name,
            city.bounds,
            "heights.effort_m" in city.file,
            [replies.Mood(mood.name, mood.label, mood.description) for mood in city.scenery.moods.values()],
        )
        for city in served_cities().all()
    ]
    return replies.Cities(described, served_cities().default().name)


def _city(query: queries.CityQuery, places: Sequence[queries.Place] = ()) -> City:
    points = [] if query.city else list(filter(None, map(_coordinates, places)))
    return City(served_cities().holding(points) if points else served_cities().get(query.city))


def _coordinates(place: queries.Place) -> tuple[float, float] | None:
    return coordinates_in(place) if isinstance(place, str) else place
