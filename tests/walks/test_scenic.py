"""Scenic walks on drawn maps."""

import pytest

from riverwalk import InputError, NoRouteError
from tests.sketch import FOOTWAY, STREET

QUAY = """
    a-------------------b
    |                   |
    c---------e---------d
    ~~~~~~~~~~~~~~~~~~~~~
"""


@pytest.fixture
def quay(sketch):
    """800 m by the street, 960 m by the quay."""
    return sketch(QUAY, ways={"ab": STREET, "acedb": FOOTWAY}, water="~")


def test_riverside_walk_takes_the_quay(quay):
    walk = quay.route("a", "b", mood="riverside")
    assert walk.passes == "acedb"
    assert (walk.shortest_length_m, walk.extra_m) == pytest.approx((800, 160), abs=1)
    assert walk.scenery["riverside"] > 0.8
    assert walk.warnings == []


@pytest.mark.parametrize(("detour", "passes"), [(0, "ab"), (0.199, "ab"), (0.201, "acedb")])
def test_the_detour_is_a_hard_limit(quay, detour, passes):
    assert quay.route("a", "b", mood="riverside", detour=detour).passes == passes


@pytest.mark.parametrize(("minutes", "passes"), [(11.9, "ab"), (12.1, "acedb")])
def test_max_minutes_takes_the_place_of_the_detour(quay, minutes, passes):
    assert quay.route("a", "b", mood="riverside", detour=0, max_minutes=minutes).passes == passes


def test_too_few_minutes_says_how_long_the_shortest_takes(quay):
    with pytest.raises(NoRouteError, match="the shortest walk takes 10 min"):
        quay.route("a", "b", mood="riverside", max_minutes=5)


def test_one_leg_may_use_the_budget_of_the_whole_trip(sketch):
    city = sketch(
        """
        s---------------a-------b
                        |       |
                        c-------d
                        ~~~~~~~~~
        """,
        ways={"sab": STREET, "acdb": FOOTWAY},
        water="~",
    )
    assert city.route("a", "b", mood="riverside").passes == "ab"
    assert city.route("s", "b", via="a", mood="riverside").passes == "sacdb"


def test_stops_share_one_budget(quay):
    walk = quay.route("a", "a", via="b", mood="riverside", detour=0.15)
    assert walk.length_m == pytest.approx(800 + 960, abs=1)


def test_nothing_of_the_mood_nearby_gives_the_shortest_with_a_warning(quay):
    walk = quay.route("a", "b", mood="parks")
    assert walk.passes == "ab"
    assert [(warning.kind, "no park" in warning.message) for warning in walk.warnings] == [("mood", True)]


def test_flat_without_heights_says_how_to_add_them(quay):
    walk = quay.route("a", "b", mood="flat")
    assert walk.passes == "ab"
    assert "--elevation" in walk.warnings[0].message


def test_an_unknown_mood_lists_the_moods(quay):
    with pytest.raises(InputError, match=r"Did you mean riverside\?.*parks"):
        quay.route("a", "b", mood="riversid")


@pytest.mark.parametrize(
    ("mood", "passes"), [({"riverside": 3, "parks": 1}, "acdb"), ({"riverside": 1, "parks": 3}, "aefb")]
)
def test_a_blend_leans_to_its_heavier_mood(sketch, mood, passes):
    city = sketch(
        """
        p-------------------q
        |e-----------------f|
        s-------------------r
         a-----------------b
         |                 |
         c-----------------d
         ~~~~~~~~~~~~~~~~~~~
        """,
        ways={"ab": STREET, "acdb": FOOTWAY, "aefb": FOOTWAY, "pqrsp": "leisure=park"},
        water="~",
    )
    assert city.route("a", "b", mood=mood, detour=0.3).passes == passes


def test_no_walk_goes_down_a_dead_end_to_see_the_water(sketch):
    city = sketch(
        """
        a-------------m-------------b
                      |
                      c-d
                     ~~~~~
        """,
        ways={"amb": STREET, "mcd": FOOTWAY},
        water="~",
    )
    assert city.route("a", "b", mood="riverside", detour=1).passes == "amb"


def test_no_walk_goes_out_along_one_path_and_back_along_its_neighbour(sketch):
    city = sketch(
        f"""
        a{"-" * 48}mc{"-" * 20}d
        {" " * 49}ef{"-" * 20}g
        {" " * 49}|{"~" * 22}
        {" " * 49}b
        """,
        ways={"ameb": STREET, "mcdgfe": FOOTWAY},
        water="~",
        cell_m=15,
    )
    assert city.route("a", "b", mood="riverside", detour=1).passes == "ameb"


def test_a_detour_that_buys_nothing_is_left_out(sketch):
    city = sketch(
        """
          x-----y
          |     |
        s-m-----n-a-------------------b
                  |                   |
                  c-------------------d
                  ~~~~~~~~~~~~~~~~~~~~~
        """,
        ways={"smnab": STREET, "mxyn": FOOTWAY, "acdb": FOOTWAY},
        water="~",
    )
    assert city.route("s", "b", mood="riverside", detour=1).passes == "smnacdb"


@pytest.mark.parametrize(
    ("tags", "options"),
    [
        ("highway=footway;access=private", {}),
        ("highway=footway;oneway:foot=-1", {}),
        ("highway=steps", {"step_free": True}),
        ("highway=footway;opening_hours=08:00-18:00", {"at": "2026-06-10T23:00"}),
    ],
)
def test_scenery_opens_no_way(sketch, tags, options):
    city = sketch(QUAY, ways={"ab": STREET, "ace": FOOTWAY, "ed": tags, "db": FOOTWAY}, water="~")
    assert city.route("a", "b", mood="riverside", **options).passes == "ab"


def test_a_walk_from_a_private_drive_is_scenic_after_it(sketch):
    city = sketch(
        """
        p-a-------------------b
          |                   |
          c-------------------d
          ~~~~~~~~~~~~~~~~~~~~~
        """,
        ways={"pa": "highway=service;access=private", "ab": STREET, "acdb": FOOTWAY},
        water="~",
    )
    walk = city.route("p", "b", mood="riverside")
    assert walk.passes == "pacdb"
    assert [warning.kind for warning in walk.warnings] == ["private"]


def test_both_ends_on_one_edge_or_at_one_point(quay):
    near_a, near_b = quay.at(0.25, 1), quay.at(19.75, 1)
    assert quay.route(near_a, near_b, mood="riverside", detour=0.3).passes == "acedb"
    assert quay.route(near_a, near_a, mood="riverside").length_m == 0


def test_alternatives_are_the_distinct_ways_within_the_budget(sketch):
    city = sketch(
        """
        y-------------------z
        |                   |
        |                   |
        |                   |
        e-------------------f
        |                   |
        a-------------------b
        |                   |
        c-------------------d
        ~~~~~~~~~~~~~~~~~~~~~
        """,
        ways={"ab": STREET, "acdb": FOOTWAY, "aefb": STREET, "eyzf": STREET},
        water="~",
    )

    def offered(**options):
        return [city.traced(walk).passes for walk in city.city.alternatives(city["a"], city["b"], **options)]

    assert offered(mood="riverside") == ["acdb", "ab", "aefb"]
    assert offered(mood="riverside", count=2) == ["acdb", "ab"]
    assert offered(detour=0.1) == ["ab"]
    assert offered()[0] == "ab"
