"""Opening hours: what is closed at departure, and the warnings."""

from datetime import UTC, datetime

import pytest
import shapely

from tests.sketch import FOOTWAY, STREET

PARK = {"leisure": "park", "name": "The Green", "opening_hours": "07:00-21:00"}
NOON, NIGHT = "2026-06-10T12:00", "2026-06-10T23:00"


@pytest.fixture
def park(sketch):
    """The path has no node on the park's outline."""

    def draw(tags=PARK, path=FOOTWAY, **options):
        drawing = """
                1-----2
            a-s-+--m--+---b-------------e
            |   4-----3   |
            c-------------d
        """
        return sketch(drawing, {"12341": tags, "asmb": path, "acdbe": STREET}, **options)

    return draw


def messages(walk):
    return {warning.kind: warning.message for warning in walk.warnings}


@pytest.mark.parametrize("tags", [PARK, "landuse=cemetery;opening_hours=07:00-21:00"])
def test_a_closed_park_is_walked_round(park, tags):
    city = park(tags)
    assert city.route("a", "b", at=NOON).passes == "asmb"
    assert city.route("a", "b", at=NIGHT).passes == "acdb"
    assert city.route("a", "b", at=NIGHT, mood="parks", detour=1).passes == "acdb"
    assert city.route("a", "b", at=NOON).warnings == city.route("a", "b", at=NIGHT).warnings == []


def test_a_path_is_open_up_to_the_edge_of_a_closed_park(park):
    city = park()
    assert city.route("a", city.at(3.5, 2), at=NIGHT).length_m == pytest.approx(140, abs=0.1)
    assert city.route("a", "m", at=NIGHT).stops[-1].snap_m > 30


def test_a_park_may_be_a_multipolygon(sketch):
    city = sketch(
        """
          1-------2
          | 5---6 |
        a-+-+s-t+-+-b
        | | 8---7 | |
        | 4-------3 |
        c-----------d
        """,
        {"123": {}, "341": {}, "56785": {}, "astb": FOOTWAY, "acdb": STREET},
        relations=[(PARK | {"type": "multipolygon"}, {"123": "outer", "341": "outer", "56785": "inner"})],
    )
    assert city.route("a", "b", at=NIGHT).passes == "acdb"
    assert city.route("s", "t", at=NIGHT).passes == "st"


@pytest.mark.parametrize("path", [STREET, "highway=footway;tunnel=yes", "highway=footway;opening_hours=24/7"])
def test_what_only_passes_through_a_park_stays_open(park, path):
    assert park(path=path).route("a", "b", at=NIGHT).passes == "asmb"


def test_a_path_and_its_park_must_both_be_open(park):
    city = park(path="highway=footway;opening_hours=10:00-24:00")
    taken = [city.route("a", "b", at=f"2026-06-10T{hour:02}:00").passes for hour in (8, 12, 22)]
    assert taken == ["acdb", "asmb", "acdb"]


def test_without_a_time_the_hours_are_named(park):
    city = park()
    assert "The Green (open 07:00-21:00)" in messages(city.route("a", "b"))["hours"]
    assert city.route("c", "d").warnings == []


@pytest.mark.parametrize(
    ("at", "message"),
    [
        ("20:58", "The Green closes at 21:00, before you are through: you pass it by about 21:03."),
        ("20:50", "The Green closes at 21:00, during the walk: you pass it by about 20:55."),
        ("20:40", None),
    ],
)
def test_what_closes_during_the_walk_is_named(park, at, message):
    walk = park().route("a", "e", at=f"2026-06-10T{at}")
    assert walk.passes == "asmbe"
    assert messages(walk) == ({"closing": message} if message else {})


def test_a_gate_that_closes_is_named_on_any_leg(sketch):
    gate = "barrier=gate;foot:conditional=no @ (sunset-sunrise)"
    city = sketch("a--------b-g-c", {"abgc": FOOTWAY}, nodes={"g": gate}, cell_m=200)
    assert messages(city.route("a", "c", via="b", at="2026-06-10T21:40"))["closing"].startswith("A gate closes at 21:5")


@pytest.mark.parametrize("hours", ["all day, mostly", "25:99-x", "", "Mo-Su unknown", '"ask at the lodge"'])
def test_unreadable_or_unknown_hours_count_as_open(park, hours):
    walk = park(PARK | {"opening_hours": hours}).route("a", "b", at=NIGHT)
    assert (walk.passes, walk.warnings) == ("asmb", [])


def test_holidays_are_those_of_the_city(park):
    city = park(PARK | {"opening_hours": "07:00-21:00; PH off"})
    assert [city.route("a", "b", at=f"2026-07-{day}T12:00").passes for day in (13, 14)] == ["asmb", "acdb"]


@pytest.mark.parametrize(
    ("origin", "passes"), [((48.85, 2.35), "asmb"), ((35.68, 139.76), "acdb"), ((37.77, -122.42), "acdb")]
)
def test_times_are_the_city_s_own(park, origin, passes):
    city = park(origin=origin)  # 13:00 UTC is 15:00 in Paris, 22:00 in Tokyo and 06:00 in San Francisco
    assert city.route("a", "b", at=datetime(2026, 6, 10, 13, tzinfo=UTC)).passes == passes
    assert city.route("a", "b", at="2026-06-10T13:00").passes == "asmb"


def test_the_clocks_may_change_during_a_walk(park):
    walk = park(PARK | {"opening_hours": "00:00-03:05"}).route("a", "e", at="2026-03-29T01:55")
    assert "closes at 03:05" in messages(walk)["closing"]


def test_hours_hold_for_reach_and_loops(park):
    city = park()
    for at, is_open in ((NOON, True), (NIGHT, False)):
        area = shapely.geometry.shape(city.city.reach(city["a"], minutes=5, at=at)["features"][0]["geometry"])
        assert area.contains(shapely.Point(city["m"][::-1])) == is_open
        assert ("m" in city.loop("a", length_m=1280, at=at).passes) == is_open
