"""The public Walk: a trip as users read it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from riverwalk.arrays import Floats, read_only
from riverwalk.units import duration_text, length_text
from riverwalk.walks.trip import Notice, Trip, total_m, total_s
from riverwalk.walks.warnings import warnings


@dataclass(frozen=True)
class Stop:
    """Where a walk starts, stops or ends: on a way, `snap_m` from the place that was asked for."""

    name: str
    lat: float
    lon: float
    snap_m: float


class Walk:
    """A walk. Its length, time and line are ready at once; the descriptions are worked out when first read."""

    def __init__(self, trip: Trip) -> None:
        self._trip = trip
        self.length_m = total_m(trip.legs)
        self.duration_s = total_s(trip.legs, trip.options)
        self.shortest_length_m = total_m(trip.shortest_legs)
        line = trip.legs[0].coordinates
        if len(trip.legs) > 1:
            line = np.concatenate([line, *(leg.coordinates[1:] for leg in trip.legs[1:])])
        self.coordinates: Floats = read_only(line)

    @property
    def extra_m(self) -> float:
        """How much longer it is than the shortest walk."""
        return max(0.0, self.length_m - self.shortest_length_m)

    @cached_property
    def stops(self) -> list[Stop]:
        trip = self._trip
        points = [self.coordinates[0].tolist(), *(leg.coordinates[-1].tolist() for leg in trip.legs)]
        return [
            Stop(stop.point.name, lat, lon, stop.snap_m) for stop, (lat, lon) in zip(trip.stops, points, strict=True)
        ]

    @cached_property
    def warnings(self) -> list[Notice]:
        return warnings(self._trip)

    def to_dict(self) -> dict[str, Any]:
        """The attributes as plain JSON values, under the same names."""
        return {
            "length_m": self.length_m,
            "duration_s": self.duration_s,
            "shortest_length_m": self.shortest_length_m,
            "extra_m": self.extra_m,
            "coordinates": self.coordinates.tolist(),
            "stops": [vars(stop).copy() for stop in self.stops],
            "warnings": [vars(warning).copy() for warning in self.warnings],
        }

    def __repr__(self) -> str:
        return f"<Walk of {length_text(self.length_m)}, {duration_text(self.duration_s)}>"
