"""A round walk of a given length or time."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from riverwalk import limits
from riverwalk.arrays import Ints
from riverwalk.city.access import Access
from riverwalk.city.map import CityMap
from riverwalk.city.snap import Spot
from riverwalk.errors import InputError
from riverwalk.units import duration_text, length_text
from riverwalk.walks.circuit import TOLERANCE, Circuits, price
from riverwalk.walks.corridor import Corridor, carve, leg_of
from riverwalk.walks.legs import Leg, joined, leg_along, point_at, retraced_m
from riverwalk.walks.options import Options, in_range, whole_in_range
from riverwalk.walks.route import access_for, connect, no_route
from riverwalk.walks.shortest import path_cost, public_ends, shortest_leg
from riverwalk.walks.stops import PlaceLike, Point, Snap, snap_places
from riverwalk.walks.taste import Wish, nothing_found, wish_for
from riverwalk.walks.trip import Notice, Trip, total_m, total_s

LOOP_MOOD = "scenic"
_PROMISED = 0.05
_WORTH_SAYING = 0.2  # the share walked twice that gets a warning

_Plan = tuple[list[Snap], list[Leg]]


class _Goal(NamedTuple):
    """The size that was asked for: metres, or seconds."""

    size: float
    by_time: bool
    options: Options

    @property
    def length_m(self) -> float:
        return self.size * self.options.speed_m_s if self.by_time else self.size

    def spent(self, legs: list[Leg]) -> float:
        return total_s(legs, self.options) if self.by_time else total_m(legs)

    def miss(self, legs: list[Leg]) -> float:
        return self.spent(legs) / self.size - 1


class _Gateway(NamedTuple):
    """Where a stop meets the ways that the loop is free to choose. The legs are empty for a stop that is on them."""

    spot: Spot
    way_in: list[Leg]
    way_out: list[Leg]


def loop(
    city: CityMap,
    start: PlaceLike,
    options: Options,
    *,
    length_m: float | None = None,
    minutes: float | None = None,
    via: Sequence[PlaceLike] = (),
    seed: int = 0,
) -> Trip:
    if (length_m is None) == (minutes is None):
        raise InputError("A loop needs either a length (length_m) or a time (minutes), and not both.")
    size = in_range("length_m", length_m) if minutes is None else in_range("minutes", minutes) * 60
    goal = _Goal(size, minutes is not None, options)
    limits.refuse_past(limits.MAX_LOOP_M, goal.length_m, "metres in a loop")
    seed, wish, access = whole_in_range("seed", seed), wish_for(city, options.mood), access_for(city, options)

    snaps = [stop.joined or stop for stop in snap_places(city, access, [start, *via], options.max_snap_m)]
    if not (tour := connect(city, access, [*snaps, snaps[0]])):
        raise no_route(city, [*snaps, snaps[0]], options)

    def flaws(plan: _Plan) -> float:
        return float(price(goal.miss(plan[1]), retraced_m(city.streets, plan[1]) / max(total_m(plan[1]), 1)))

    stops, legs = min([*_plans(city, access, wish, goal, tour, seed), tour], key=flaws)
    return Trip(city, options, stops, legs, legs, _notes(city, wish, goal, legs))


def _plans(city: CityMap, access: Access, wish: Wish, goal: _Goal, tour: _Plan, seed: int) -> Iterator[_Plan]:
    """One good loop, or else the best that there are. `tour` is the shortest way round the stops."""
    stops, streets = tour[0], city.streets
    gateways = [_gateway(city, access, stop.spot) for stop in stops[:-1]]
    spots, rounds = [gateway.spot for gateway in gateways], list(pairwise([*gateways, gateways[0]]))
    free = goal.size - sum(goal.spent(gateway.way_in + gateway.way_out) for gateway in gateways)
    zone, *other_zones = {int(streets.zone[spot.edge]) for spot in spots}
    if free <= 0 or other_zones or goal.miss(tour[1]) >= TOLERANCE:
        return
    tour_cost = sum(path_cost(streets, access.factor, leg.darts, leg.start_m, leg.end_m) for leg in tour[1])
    speed_m_s = goal.options.speed_m_s if goal.by_time else None
    # Few loops go beyond the first reach. The second is for sparse paths, where any round walk is long.
    for reach in (max(0.42 * goal.length_m, 0.55 * tour_cost), max(2 * goal.length_m, tour_cost, 5000.0)):
        corridor = carve(city, access.tolls(zone), spots, reach, None, wish.taste, speed_m_s)
        circuits = Circuits(city, corridor, free, goal.length_m * free / goal.size)
        best, is_good = circuits.search(seed)
        if best:
            parts = zip(best.legs, rounds, strict=True)
            yield stops, [_leg(city, corridor, moves, here, there) for moves, (here, there) in parts]
        if is_good:
            return
    if len(spots) == 1 and (turn := circuits.turning_spot()):
        halfway = Snap(Point(*point_at(streets, *turn)), turn, 0.0)
        if there_and_back := connect(city, access, [stops[0], halfway, stops[0]]):
            yield there_and_back


def _gateway(city: CityMap, access: Access, spot: Spot) -> _Gateway:
    streets, roads = city.streets, city.roads
    if streets.zone[spot.edge]:
        exits = public_ends(city, access, spot, False)
        for node in exits.nodes[np.argsort(exits.costs)]:
            for dart in roads.dart[roads.graph.first[node] : roads.graph.first[node + 1]].tolist():
                if (length_m := float(streets.length_m[dart >> 1])) and not streets.zone[dart >> 1]:
                    gate = Spot(dart >> 1, length_m if dart & 1 else 0.0)
                    way_in, way_out = shortest_leg(city, access, gate, spot), shortest_leg(city, access, spot, gate)
                    if way_in and way_out:
                        return _Gateway(gate, [way_in], [way_out])
    return _Gateway(spot, [], [])


def _leg(city: CityMap, corridor: Corridor, moves: Ints, here: _Gateway, there: _Gateway) -> Leg:
    between = [leg_of(city.streets, corridor, moves)] if len(moves) else []
    if parts := [leg for leg in here.way_out + between + there.way_in if leg.length_m]:
        return joined(city.streets, parts)
    return leg_along(city.streets, np.array([2 * here.spot.edge], np.int32), here.spot, here.spot)


def _notes(city: CityMap, wish: Wish, goal: _Goal, legs: list[Leg]) -> tuple[Notice, ...]:
    notes = [*wish.notes, *(nothing_found(city, goal.options.mood, wish, legs) if wish.seeks else ())]
    if abs(goal.miss(legs)) > _PROMISED:
        asked, found = map(duration_text if goal.by_time else length_text, (goal.size, goal.spent(legs)))
        notes.append(Notice("loop_length", f"The streets allow no loop of {asked} here: the nearest found is {found}."))
    if (twice_m := retraced_m(city.streets, legs)) > _WORTH_SAYING * total_m(legs):
        notes.append(Notice("retraced", f"The loop goes back the way it came for {length_text(twice_m)}."))
    return tuple(notes)
