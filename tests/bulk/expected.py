"""What tables are compared with."""

import contextlib

import numpy as np

from riverwalk import RiverwalkError
from riverwalk.city.flags import AVOID, NO_BACKWARD, NO_FORWARD


def by_route(city, origins, destinations, **options):
    """Lengths and durations, one `route` at a time."""
    cells = np.full((2, len(origins), len(destinations)), np.nan)
    for row, column in np.ndindex(cells.shape[1:]):
        with contextlib.suppress(RiverwalkError):
            walk = city.route(tuple(origins[row]), tuple(destinations[column]), **options)
            cells[:, row, column] = walk.length_m, walk.duration_s
    return cells


def awkward_points(city, count, seed=0, **options):
    """Pairs of points on or by one edge: in private zones, on scraps, on one-way and avoided ways, and anywhere."""
    streets, chance = city._map.streets, np.random.default_rng(seed)
    scrap = city._map.access(**options).pieces.scrap[streets.ends].any(axis=1)
    largest_zone = np.bincount(streets.zone)[1:].argmax() + 1
    odd = streets.flags & (NO_FORWARD | NO_BACKWARD) != 0, streets.flags & AVOID != 0, streets.ride_s > 0
    kinds = [streets.zone > 0, streets.zone == largest_zone, scrap, *odd, *[streets.zone == 0] * 2]
    kinds = [np.flatnonzero(kind) for kind in kinds if kind.any()]
    edges = np.repeat([chance.choice(kinds[turn % len(kinds)]) for turn in range(count // 2)], 2)
    points = streets.shape_latlon[chance.integers(streets.shape_first[edges], streets.shape_first[edges + 1])]
    return points + chance.normal(0, 2e-5, points.shape) * (chance.random((len(points), 1)) < 0.6)
