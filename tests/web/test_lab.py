import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import riverwalk
from riverwalk import limits
from riverwalk.maze.scenes import SCENES
from riverwalk.web.app import create_app
from tests.real_data import ROOT

POND = {
    "width": 3,
    "height": 2,
    "terrain": [0, 2, 0, 0, 0, 0],
    "heights": [0, 0, 0, 0, 2, 0],
    "fences": [0] * 6,
    "start": 0,
    "goals": [2],
}
PAIR = {"nodes": ["A", "B"], "edges": [["B", "A", 2]], "source": "A"}
TRIP = "from=43.7311,7.4197&to=43.7394,7.4281"


@pytest.fixture(scope="module")
def client(monaco):
    return create_app(monaco).test_client()


def refusal(reply):
    assert 400 <= reply.status_code < 500
    return reply.json["error"]["message"]


def test_the_page_links_under_a_prefix(client):
    page = client.get("/maze", headers={"X-Forwarded-Prefix": "/walks"}).text
    assert 'src="/walks/static/lab/main.js"' in page
    assert '"root": "/walks"' in page


def test_the_labs_maze_is_that_of_python(client):
    board = client.get("/maze/scene?seed=7&extra_passages=0.1").json
    grid = riverwalk.Grid.prim(30, 20, seed=7, extra_passages=0.1)
    for name, found in client.post("/maze/search", json=board).json.items():
        if name != "flow":
            trace = grid.trace((0, 0), (29, 19), name)
            assert [(cell % 30, cell // 30) for cell in found["visited"]] == trace.visited
            assert found["cost"] == trace.cost


@pytest.mark.parametrize("kind", SCENES)
@pytest.mark.parametrize(("width", "height"), [(1, 1), (2, 1), (1, 40), (15, 14), (100, 100)])
def test_every_scene_can_be_searched_and_comes_again_for_its_seed(client, kind, width, height):
    address = f"/maze/scene?kind={kind}&width={width}&height={height}&seed=3"
    board = client.get(address).json
    assert board == client.get(address).json
    found = client.post("/maze/search", json=board).json
    assert found["dijkstra"]["cost"] == found["astar"]["cost"] == found["flow"]["cost"]


def test_terrain_and_heights_count_and_the_flow_field_is_pythons(client):
    found = client.post("/maze/search", json=POND).json
    assert (found["bfs"]["path"], found["bfs"]["cost"]) == ([0, 1, 2], 9)
    assert (found["dijkstra"]["path"], found["dijkstra"]["cost"]) == ([0, 3, 4, 5, 2], 6)
    field = riverwalk.Grid([[1, 8, 1], [1, 1, 1]], heights=[[0, 0, 0], [0, 2, 0]]).flow_field((2, 0))
    for cell, distance, parent in zip(*map(found["flow"].get, ("visited", "distances", "parents")), strict=True):
        assert distance == field.distance((cell % 3, cell // 3))
        assert field.next((cell % 3, cell // 3)) == (None if parent < 0 else (parent % 3, parent // 3))


def test_no_way_is_no_error(client):
    found = client.post("/maze/search", json=POND | {"terrain": [0, 3, 0, 0, 3, 0]}).json
    assert {(trace["cost"], len(trace["path"])) for trace in found.values()} == {(None, 0)}


def test_a_file_opens(client):
    marsh = ROOT / "data" / "examples" / "marsh.txt"
    board, grid = client.post("/maze/file", data=marsh.read_bytes()).json, riverwalk.Grid.read(marsh)
    cost = client.post("/maze/search", json=board).json["dijkstra"]["cost"]
    assert cost == riverwalk.dijkstra(grid, grid.start).distance(grid.goals[0]) < math.inf
    board = client.post("/maze/file", data="type octile\nheight 1\nwidth 4\nmap\n@...\n").json
    assert (board["start"], board["goals"], board["neighbours"]) == (1, [3], 8)


@pytest.mark.parametrize(("directed", "entry"), [(False, [True, 2, "A"]), (True, [False, None, None])])
def test_the_graphs_last_step_has_the_whole_table(client, directed, entry):
    last = client.post("/maze/graph", json=PAIR | {"directed": directed}).json[-1]
    assert (last["table"], last["heap"]) == ({"A": [True, 0, None], "B": entry}, [])


def test_the_streets_wave_starts_at_the_start(client):
    [wave] = client.get(f"/maze/streets?{TRIP}").json["waves"]
    assert wave["points"][:2] == pytest.approx([43_731_100, 7_419_700], abs=1500)
    assert len(wave["points"]) == 2 * wave["first"][-1]
    assert wave["rank"][-1] == wave["settled"] > 100


@pytest.mark.parametrize(
    ("route", "body", "message"),
    [
        ("search", POND | {"width": limits.MAX_LAB_SIDE + 1}, "<= 100"),
        ("search", POND | {"width": 4}, "each of the 8 cells"),
        ("search", POND | {"start": 6}, "no cell 6"),
        ("search", POND | {"goals": []}, "goals"),
        ("search", POND | {"terrain": [0, 0, 3, 0, 0, 0]}, "is a wall"),
        ("search", POND | {"terrain": [4] * 6}, "terrain"),
        ("search", POND | {"neighbours": 6}, "neighbours"),
        ("search", "[" * 100_000, "body"),
        ("search", b"\xff", "body"),
        ("search", " " * (limits.MAX_BODY_BYTES + 1), "too large"),
        ("graph", PAIR | {"source": "Z"}, "no node 'Z'"),
        ("graph", PAIR | {"edges": [["A", "Z", 1]]}, "no node 'Z'"),
        ("graph", PAIR | {"edges": [["A", "B", -1]]}, ">= 0"),
        ("graph", PAIR | {"nodes": list(map(str, range(limits.MAX_LAB_NODES + 1)))}, "<= 26"),
        ("graph", PAIR | {"edges": [["A", "B", 1]] * (limits.MAX_LAB_EDGES + 1)}, "<= 100"),
        ("file", "S.\n.?", "line 2, column 2"),
        ("file", "." * 101, "the limit is 100"),
        ("file", "##", "all wall"),
        ("file", "", "empty"),
        ("scene?width=101", None, "width"),
        ("scene?kind=castle", None, "castle"),
        ("scene?extra_passages=nan", None, "extra_passages"),
        ("streets?from=43.7311,7.4197", None, "to is missing"),
        (f"streets?{TRIP}&mood=grumpy", None, "Unknown mood"),
        (f"streets?{TRIP}&city=atlantis", None, "Unknown city"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_bad_input_gets_a_4xx_that_names_it(client, route, body, message):
    data = json.dumps(body) if isinstance(body, dict) else body
    assert message in refusal(client.open(f"/maze/{route}", method="GET" if body is None else "POST", data=data))


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 9) | st.floats() | st.sampled_from(["A", "B", ""]),
    lambda values: st.lists(values, max_size=6),
) | st.lists(st.integers(0, 3), min_size=6, max_size=6)


@settings(max_examples=200)
@given(st.sampled_from([("search", POND), ("graph", PAIR)]), st.data())
def test_fuzzing_never_fails_the_server(client, case, data):
    route, body = case
    changes = data.draw(st.dictionaries(st.sampled_from(list(body)), JUNK, max_size=2))
    assert client.post(f"/maze/{route}", data=json.dumps(body | changes)).status_code in {200, 400}
