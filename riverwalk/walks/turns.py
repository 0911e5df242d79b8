"""Where each step of a leg begins, and how a walker turns there. Angles are in degrees, clockwise."""

import math
from typing import NamedTuple

import numpy as np

from riverwalk.arrays import Floats, Ints
from riverwalk.city.labels import STEPS
from riverwalk.city.streets import Streets, tail_of
from riverwalk.search.compiler import compiled, compiled_inline
from riverwalk.walks.runs import EDGE, KEY, START, STOP, told_runs

STRAIGHT = 30.0  # a smaller turn is none
_CORNER = 55.0  # within one run, only a turn this sharp is told
_LOOK_M = 30.0  # headings are taken over this far, which smooths out crossings and kerbs
_LEAST_LOOK_M = 10.0
_CORNERS_APART_M = 35.0
_JOG_M = 22.0  # a sidestep shorter than this is only a crossing
_M_PER_DEGREE = 111_195.0


class _Line(NamedTuple):
    latlon: Floats
    point_m: Floats
    at_m: Floats  # by dart, and one more
    east_m: float  # in a degree of longitude


@compiled
def turns(
    streets: Streets,
    first_arc: Ints,
    names: Ints,
    forms: Ints,
    darts: Ints,
    coordinates: Floats,
    point_m: Floats,
    first_point: Ints,
    speed_m_s: float,
) -> tuple[Ints, Floats]:
    """A row for each step, and one for the end, in two arrays.

    One holds its first point, name, form, and the dart that stands for it. The other holds the distance and the time
    to there, the turn (at the start and the end, the heading), and a second turn that follows at once, or 0.
    """
    at_m = np.empty(len(first_point))
    for position in range(len(at_m)):
        at_m[position] = point_m[first_point[position]]
    line = _Line(coordinates, point_m, at_m, _M_PER_DEGREE * math.cos(math.radians(coordinates[0, 0])))
    runs = told_runs(names, forms, darts, at_m)
    rows, values, count = np.zeros((len(darts) + 1, 4), np.int64), np.zeros((len(darts) + 1, 4)), 0
    for run in range(len(runs)):
        edge, position = runs[run, EDGE], runs[run, START]
        turn, then = _heading_into(line, runs, run), 0.0
        if run:
            position, turn, then = _change(line, runs, run, forms)
        else:
            position = 0
        if not run or runs[run, KEY] != runs[run - 1, KEY] or abs(turn) >= STRAIGHT or forms[edge] >= STEPS:
            rows[count, 0], rows[count, 3], values[count, 2], values[count, 3] = position, run, turn, then
            count += 1
        position = runs[run, START]
        while forms[edge] < STEPS:
            position, turn = _next_corner(streets, first_arc, darts, line, position, runs[run, STOP])
            if position < 0:
                break
            rows[count, 0], rows[count, 3], values[count, 2] = position, run, turn
            count += 1
    rows[count, 0], rows[count, 3] = len(darts), len(runs) - 1
    values[count, 2] = _heading(line, at_m[-1] - _LEAST_LOOK_M, at_m[-1])

    time_s, position = 0.0, 0
    for row in range(count + 1):
        while position < rows[row, 0]:
            time_s += _time_s(streets, darts[position], at_m[position + 1] - at_m[position], speed_m_s)
            position += 1
        run = rows[row, 3]
        rows[row, 0], rows[row, 1], rows[row, 2] = first_point[position], names[runs[run, EDGE]], forms[runs[run, EDGE]]
        rows[row, 3], values[row, 0], values[row, 1] = darts[runs[run, START]], at_m[position], time_s
    return rows[: count + 1], values[: count + 1]


@compiled_inline
def _change(line: _Line, runs: Ints, run: int, forms: Ints) -> tuple[int, float, float]:
    """The dart at which to tell of a run, the turn there, and any second turn across the gap from the run before."""
    left, joined = runs[run - 1, STOP], runs[run, START]
    back_m = min(max(line.at_m[left] - line.at_m[runs[run - 1, START]], _LEAST_LOOK_M), _LOOK_M)
    before, after = _heading(line, line.at_m[left] - back_m, line.at_m[left]), _heading_into(line, runs, run)
    north_m, east_m = _offset_m(line, line.at_m[left], line.at_m[joined])
    across = math.degrees(math.atan2(east_m, north_m))
    first, second = _turn(before, across), _turn(across, after)
    if math.hypot(north_m, east_m) >= _JOG_M and min(abs(first), abs(second)) >= _CORNER:
        return left, first, second
    turns_early = forms[runs[run - 1, EDGE]] >= STEPS or abs(first) > abs(second)
    return left if turns_early and forms[runs[run, EDGE]] < STEPS else joined, _turn(before, after), 0.0


@compiled_inline
def _next_corner(
    streets: Streets, first_arc: Ints, darts: Ints, line: _Line, start: int, stop: int
) -> tuple[int, float]:
    """The next junction within a run where the walk turns a corner, or -1, and that turn. A mere bend needs no word."""
    best, best_turn = -1, 0.0
    for position in range(start + 1, stop):
        here_m, node = line.at_m[position], tail_of(streets, darts[position])
        if line.at_m[stop] - here_m < _CORNERS_APART_M or (best >= 0 and here_m - line.at_m[best] > _CORNERS_APART_M):
            break
        if here_m - line.at_m[start] >= _CORNERS_APART_M and first_arc[node + 1] - first_arc[node] > 2:
            turn = _turn_at(line, here_m, _LOOK_M)
            is_sharpest = abs(turn) >= max(_CORNER, abs(best_turn))
            if is_sharpest and _turn_at(line, here_m, _LEAST_LOOK_M) * math.copysign(1.0, turn) >= STRAIGHT:
                best, best_turn = position, turn
    return best, best_turn


@compiled_inline
def _time_s(streets: Streets, dart: int, walked_m: float, speed_m_s: float) -> float:
    whole_m = streets.length_m[dart >> 1]
    share = walked_m / whole_m if whole_m > 0 else 1.0
    return float(share * (streets.effort_m[dart] / speed_m_s + streets.ride_s[dart >> 1]))


@compiled_inline
def _heading_into(line: _Line, runs: Ints, run: int) -> float:
    start_m = line.at_m[runs[run, START]]
    return _heading(line, start_m, start_m + min(max(line.at_m[runs[run, STOP]] - start_m, _LEAST_LOOK_M), _LOOK_M))


@compiled_inline
def _turn_at(line: _Line, here_m: float, look_m: float) -> float:
    return _turn(_heading(line, here_m - look_m, here_m), _heading(line, here_m, here_m + look_m))


@compiled_inline
def _turn(before: float, after: float) -> float:
    return 0.0 if math.isnan(before + after) else (after - before + 180) % 360 - 180


@compiled_inline
def _heading(line: _Line, from_m: float, to_m: float) -> float:
    """From north; NaN where the two points are one, as in a lift."""
    north_m, east_m = _offset_m(line, from_m, to_m)
    return math.degrees(math.atan2(east_m, north_m)) if north_m or east_m else math.nan


@compiled_inline
def _offset_m(line: _Line, from_m: float, to_m: float) -> tuple[float, float]:
    (from_lat, from_lon), (to_lat, to_lon) = _point(line, from_m), _point(line, to_m)
    return (to_lat - from_lat) * _M_PER_DEGREE, _wrapped(to_lon - from_lon) * line.east_m


@compiled_inline
def _point(line: _Line, along_m: float) -> tuple[float, float]:
    low, high = 0, len(line.point_m) - 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if line.point_m[middle] <= along_m else (low, middle)
    share = min(max((along_m - line.point_m[low]) / max(line.point_m[high] - line.point_m[low], 1e-9), 0.0), 1.0)
    lat, lon = line.latlon[low, 0], line.latlon[low, 1]
    return lat + share * (line.latlon[high, 0] - lat), lon + share * _wrapped(line.latlon[high, 1] - lon)


@compiled_inline
def _wrapped(degrees: float) -> float:
    return degrees - math.copysign(360.0, degrees) if abs(degrees) > 180 else degrees
