"""What each route of the API gives, for the OpenAPI description. The tests hold real replies to these."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Line = Annotated[list[tuple[float, float]], Meta(description="Each point is `[lat, lon]`.")]
Table = Annotated[list[list[float | None]], Meta(description="A row for each origin; null where there is no walk.")]


class Stop(Struct):
    """Where a walk starts, stops or ends: on a way, `snap_m` from the place that was asked for."""

    name: str
    lat: float
    lon: float
    snap_m: float


class Notice(Struct):
    """A warning. `kind` is for programs, `message` for people."""

    kind: str
    message: str


class Walk(Struct):
    length_m: float
    duration_s: float
    shortest_length_m: float
    extra_m: float
    coordinates: Line
    stops: list[Stop]
    warnings: list[Notice]


class Walks(Struct):
    walks: Annotated[list[Walk], Meta(description="The best first.")]


class Area(Struct):
    type: Literal["Polygon", "MultiPolygon"]
    coordinates: Annotated[list[object], Meta(description="As GeoJSON has them: longitude first.")]


class ReachProperties(Struct):
    minutes: float


class ReachFeature(Struct):
    type: Literal["Feature"]
    geometry: Area
    properties: ReachProperties


class Reach(Struct):
    """A GeoJSON FeatureCollection."""

    type: Literal["FeatureCollection"]
    features: list[ReachFeature]


class Matrix(Struct):
    length_m: Table
    duration_s: Table


class Nearest(Matrix):
    """Each row has `k` columns, the nearest first."""

    index: Annotated[list[list[int]], Meta(description="Positions among the destinations; -1 where there is none.")]


class Place(Struct):
    name: str
    kind: str
    lat: float
    lon: float
    near: Annotated[str, Meta(description="A street or district that tells namesakes apart. It may be empty.")]


class Places(Struct):
    places: Annotated[list[Place], Meta(description="The best match first.")]


class Mood(Struct):
    name: Annotated[str, Meta(description="What `mood` takes.")]
    label: str
    description: str


class City(Struct):
    name: str
    bounds: Annotated[tuple[float, float, float, float], Meta(description="West, south, east and north.")]
    heights: Annotated[bool, Meta(description="Whether walks have a profile, and the mood `flat` can be had.")]
    moods: list[Mood]


class Cities(Struct):
    cities: list[City]
    default: Annotated[str, Meta(description="The city of a request that has neither `city` nor coordinates.")]
