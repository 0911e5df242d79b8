import csv
import json

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from riverwalk.cli.main import main
from tests.real_data import ROOT

TEXTBOOK = ROOT / "data/examples/textbook.csv"
EDGES = "from,to,weight\nZürich,007,1.5\n007,7,2\nfar,away,0\n"
DISTANCES = "node,distance,previous\nZürich,0,\n007,1.5,Zürich\n7,3.5,007\nfar,inf,\naway,inf,\n"


def graph(edges, *arguments):
    file, given = (str(edges), None) if edges is TEXTBOOK else ("-", edges)
    return CliRunner().invoke(main, ["graph", file, *arguments], input=given, catch_exceptions=False)


@pytest.mark.parametrize(
    "saved",
    [
        EDGES,
        EDGES.replace("\n", "\r\n").encode("cp1252"),
        EDGES.replace(",", ";").replace(".", ",").encode("utf-8-sig"),
        EDGES.replace(",", "\t").encode("utf-16"),
        "My network,,\n,,\n" + EDGES.replace("from,to,weight", "Source, Target, Cost (€)") + ",,\n",
    ],
)
def test_distances_from_a_file_as_people_save_it(saved):
    assert graph(saved, "--source", "zürich").stdout == DISTANCES


def test_a_path():
    assert graph(TEXTBOOK, "--source", "E", "--target", "B").stdout == "E → C → A → B\nDistance: 9\n"
    result = json.loads(graph(TEXTBOOK, "--source", "E", "--target", "B", "--format", "json").stdout)
    assert result == {"source": "E", "target": "B", "distance": 9, "path": ["E", "C", "A", "B"]}


def test_edges_are_two_way_unless_directed():
    def distances(*flags):
        return json.loads(graph("from,to\na,b\nb,c\n", "--source", "b", "--format", "json", *flags).stdout)["distances"]

    assert (distances(), distances("--directed")) == ({"b": 0, "a": 1, "c": 1}, {"b": 0, "c": 1, "a": None})


def test_the_step_table_shows_a_distance_fall():
    rows = list(csv.DictReader(graph(TEXTBOOK, "--source", "E", "--table").stdout.splitlines()))
    of_d = [(row["Step"], row["Known"], row["Distance"], row["Path"]) for row in rows if row["Node"] == "D"]
    assert of_d[:4] == [("0", "no", "inf", ""), ("1", "no", "7", "E"), ("2", "no", "5", "C"), ("3", "yes", "5", "C")]
    assert [row["Distance"] for row in rows if row["Step"] == "5"] == ["6", "9", "2", "5", "0"]


def test_the_step_table_stops_at_the_target(monkeypatch):
    steps = json.loads(graph(TEXTBOOK, "--source", "E", "--target", "C", "--table", "--format", "json").stdout)["steps"]
    assert [step["C"]["known"] for step in steps] == [False, False, True]
    monkeypatch.setattr("riverwalk.cli.graph.to_terminal", lambda output: True)
    shown = graph(TEXTBOOK, "--source", "E", "--target", "C", "--table").stdout
    assert "Step 2: C is known\nNode  Known  Distance  Path\nA     no     inf\n" in shown


def test_names_stay_text_in_spreadsheets_and_terminals():
    printed = graph("from,to\na,=1+1\na,\x1b[2Jb\n", "--source", "a").stdout
    assert "\n'=1+1,1,a\n" in printed
    assert "\x1b" not in printed


@pytest.mark.parametrize(
    ("edges", "arguments", "message"),
    [
        ("from,to,weight\na,b,1\nb,c,-2\n", [], "line 3: the weight of the edge from “b” to “c”"),
        ("from,to,weight\na,b,NaN\n", [], "edge from “a” to “b”"),
        ("from,to,weight\na,b,far\n", [], "line 2: the weight “far” is not a number"),
        ("from,to,weight\na,b,\n", [], "line 2: the weight is empty"),
        ("from,to,weight\na,,1\n", [], "line 2: the edge has no “to” node"),
        ("from,to,weight\na,b,1,5\n", [], "line 2: The row has 4 cells"),
        ("from,to,toll\na,b,1\n", [], "no column called “weight”"),
        ("from,to,weight\n", [], "no edges"),
        ("a,b,1\n", [], "needs a header row"),
        ("from,to\na,Paris\n", ["--target", "Pariss"], "Did you mean “Paris”?"),
        ("from,to\nb,a\n", ["--target", "b", "--directed"], "No path leads from “a” to “b”"),
        pytest.param("from,to\n" + "".join(f"a,{n}\n" for n in range(500)), ["--table"], "limit is 500", id="table"),
    ],
)
def test_mistakes_get_a_message(edges, arguments, message):
    result = graph(edges, "--source", "a", *arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


@settings(max_examples=200)
@given(
    st.integers(0, len(EDGES)),
    st.integers(0, 3),
    st.binary(max_size=5) | st.text(',;"\n-.e9 ', max_size=5).map(str.encode),
    st.sampled_from([[], ["--table"], ["--target", "7"], ["--format", "json", "--table"]]),
)
def test_fuzzing_gives_a_result_or_a_message(at, cut, junk, flags):
    result = graph(EDGES.encode()[:at] + junk + EDGES.encode()[at + cut :], "--source", "007", *flags)
    assert "007" in result.stdout if result.exit_code == 0 else "Error: " in result.stderr
