"""Directions, on drawn maps and in Paris."""

import csv
from itertools import pairwise

import numpy as np
import pytest

from tests.real_data import shared

PAVEMENT, CROSSING = "highway=footway;footway=sidewalk", "highway=footway;footway=crossing"


def street(name):
    return f"highway=residential;name={name}"


def said(walk):
    return [step.instruction for step in walk.steps]


def test_turns_bridges_and_steps_are_said_as_a_person_would(sketch):
    city = sketch(
        """
                 e-f----g

                 d

        a---b----c
        """,
        ways={
            "ab": street("Rue Haute"),
            "bc": street("Rue Basse"),
            "cd": street("Quai Voltaire"),
            "de": street("Pont Neuf") + ";bridge=yes",
            "ef": "highway=steps;incline=up",
            "fg": street("Rue du Ciel"),
        },
        cell_m=60,
    )
    assert said(city.route("a", "g")) == [
        "Head east on Rue Haute",
        "Continue onto Rue Basse",
        "Turn left onto Quai Voltaire",
        "Cross Pont Neuf",
        "Take the steps up, on your right",
        "Continue onto Rue du Ciel",
        "Arrive at your destination",
    ]
    back = said(city.route("g", "a"))
    assert (back[1], back[4]) == ("Take the steps down", "Turn right onto Rue Basse")


def test_a_pavement_borrows_its_streets_name_across_a_crossing(sketch):
    city = sketch(
        """
        a---------------------------------b
        p---------------q
                         r----------------s
        """,
        ways={"ab": street("Long Street"), "pq": PAVEMENT, "qr": CROSSING, "rs": PAVEMENT, "ap": CROSSING},
        cell_m=7,
    )
    assert said(city.route("p", "s")) == ["Head east on Long Street", "Arrive at your destination"]


def test_a_bend_needs_no_word_but_a_corner_at_a_junction_does(sketch):
    drawing, ways = "a---b---x\n\n\n    c", {"abc": street("Elm Road")}
    assert len(sketch(drawing, ways).route("a", "c").steps) == 2
    assert (
        said(sketch(drawing, ways | {"bx": street("Oak Road")}).route("a", "c"))[1] == "Turn right to stay on Elm Road"
    )


def test_paris_needs_at_most_six_steps_a_kilometre_and_they_add_up(paris):
    with shared("cases/trips/paris_seine.csv").open() as file:
        trips = [
            (f"{row['from_lat']},{row['from_lon']}", f"{row['to_lat']},{row['to_lon']}") for row in csv.DictReader(file)
        ]
    walks = [paris.route(*trip) for trip in trips]
    assert np.median([1000 * len(walk.steps) / walk.length_m for walk in walks]) <= 6
    for walk in [*walks, paris.route(*trips[0], via=[trips[1][0]], mood="scenic"), paris.loop(trips[0][0], minutes=40)]:
        assert sum(step.length_m for step in walk.steps) == pytest.approx(walk.length_m)
        assert sum(step.duration_s for step in walk.steps) == pytest.approx(walk.duration_s)
        assert all(before.end_index == after.start_index for before, after in pairwise(walk.steps))
        assert (walk.steps[0].start_index, walk.steps[-1].end_index) == (0, len(walk.coordinates) - 1)
