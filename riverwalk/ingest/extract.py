"""OpenStreetMap objects in memory, whatever file they came from."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from riverwalk.arrays import Floats, Ints
from riverwalk.geo import Plane

Tags = Mapping[str, str]
UNITS_PER_DEGREE = 10**7  # OSM's own precision, to which all positions are rounded
MISSING = -1  # in place of the index of an object that the extract lacks


class Member(NamedTuple):
    kind: Literal["n", "w", "r"]
    position: int  # in the extract's nodes, ways or relations, or MISSING
    role: str


class Relation(NamedTuple):
    id: int
    tags: Tags
    members: list[Member]


@dataclass(frozen=True)
class Extract:
    """Each object once, in the order of its id. Objects refer to each other by index, not by id."""

    node_ids: Ints
    node_latlon: Floats  # (nodes, 2), longitudes unwrapped
    node_tags: dict[int, Tags]  # by index; only nodes that have tags
    way_ids: Ints
    way_first: Ints  # way w is way_nodes[way_first[w] : way_first[w + 1]]
    way_nodes: Ints  # node indexes, or MISSING
    way_tags: list[Tags]
    relations: list[Relation]

    def nodes_of(self, way: int) -> Ints:
        return self.way_nodes[self.way_first[way] : self.way_first[way + 1]]

    @cached_property
    def plane(self) -> Plane:
        lat, lon = (self.node_latlon.min(axis=0) + self.node_latlon.max(axis=0)) / 2
        return Plane(float(lat), float(lon))

    @cached_property
    def node_xy_m(self) -> Floats:
        return self.plane.to_metres(self.node_latlon)
