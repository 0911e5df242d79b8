"""What a walker should know before setting out."""

import numpy as np

from riverwalk.city.flags import AVOID, FERRY, PRIVATE, STEEP
from riverwalk.units import length_text
from riverwalk.walks.closures import closure_warnings
from riverwalk.walks.stops import Snap
from riverwalk.walks.trip import Notice, Trip

FAR_FROM_WAY_M = 100.0


def stop_warnings(stops: list[Snap]) -> list[Notice]:
    found = []
    for number, stop in enumerate(stops):
        if number and stop is stops[0]:  # a loop ends where it starts
            continue
        if stop.point.note:
            found.append(Notice("place", stop.point.note))
        if stop.snap_m > FAR_FROM_WAY_M:
            which = "The start" if not number else "The end" if stop is stops[-1] else f"Stop {number + 1}"
            gap = f"{length_text(stop.snap_m)} from the nearest usable way"
            found.append(Notice("snap", f"{which} is {gap}. The walk leaves that gap out."))
    return found


def warnings(trip: Trip) -> list[Notice]:
    found, flags = [*trip.notes, *stop_warnings(trip.stops)], 0
    for leg in trip.legs:
        flags |= leg.flags
    if flags & PRIVATE:
        found.append(Notice("private", "The walk starts, stops or ends on a private way: you may need permission."))
    if flags & FERRY:
        found.append(Notice("ferry", "The walk takes a ferry. Its time counts the crossing, but not the wait."))
    if flags & AVOID:
        poor = "a main road, a cycle track, a ford or another poor way"
        found.append(Notice("caution", f"Take care: {length_text(_avoided_m(trip))} of the walk is on {poor}."))
    if flags & STEEP and trip.options.step_free:
        found.append(Notice("steep", "Part of the walk is steep: any way round it is far longer."))
    return found + closure_warnings(trip)


def _avoided_m(trip: Trip) -> float:
    flags = trip.city.streets.flags
    return sum(float(np.diff(leg.point_m[leg.first_point]) @ (flags[leg.darts >> 1] & AVOID > 0)) for leg in trip.legs)
