import json
import xml.etree.ElementTree as ET

import pytest
from click.testing import CliRunner

from riverwalk import Grid, dijkstra
from riverwalk.cli.main import main
from tests.real_data import ROOT

MARSH = str(ROOT / "data/examples/marsh.txt")


def maze(*arguments):
    return CliRunner().invoke(main, ["maze", *map(str, arguments)], catch_exceptions=False)


def solved(*arguments):
    return json.loads(maze(*arguments, "--format", "json").stdout)


@pytest.mark.parametrize("algorithm", ["dijkstra", "astar", "bfs", "dfs"])
def test_a_new_maze_is_that_of_python(algorithm):
    result = solved("--seed", 7, "--algorithm", algorithm)
    assert (result["width"], result["height"], result["algorithm"]) == (30, 20, algorithm)
    assert list(map(tuple, result["path"])) == dijkstra(Grid.prim(seed=7), (0, 0)).path((29, 19))


def test_a_maze_without_a_seed_says_which_it_took():
    drawn = maze("--size", "9×4").stdout
    assert maze("--size", "9x4", "--seed", drawn.split()[-1].rstrip(".")).stdout == drawn


def test_its_rows_read_back_as_the_same_maze(tmp_path):
    made = solved("--seed", 2, "--extra-passages", "10%")
    (tmp_path / "maze.txt").write_text("\n".join(made["rows"]))
    assert solved(tmp_path / "maze.txt")["cost"] == 2 * made["cost"]


def test_the_drawing_shows_terrain_visits_and_the_path(tmp_path):
    (tmp_path / "pond.txt").write_text("..SWG...\n#....#F#\n")
    assert maze(tmp_path / "pond.txt").stdout.splitlines() == [
        "..S~G   ",
        "#.***#F#",
        "Dijkstra visited 8 cells and found a path of 4 steps that costs 4.",
    ]


def test_a_terminal_gets_solid_walls(monkeypatch):
    monkeypatch.setattr("riverwalk.cli.maze.to_terminal", lambda output: True)
    assert maze("--size", "3x2", "--seed", 1).stdout.startswith("█" * 14 + "\n██S ")


def test_on_terrain_bfs_is_shorter_and_dearer():
    best, bfs = solved(MARSH), solved(MARSH, "--algorithm", "bfs")
    assert (len(best["path"]), best["cost"], len(bfs["path"]), bfs["cost"]) == (28, 29, 22, 72)
    assert solved(MARSH, "--neighbours", 8)["cost"] < 29


def test_a_map_with_no_ends_takes_them_from_flags_or_finds_some(tmp_path):
    (tmp_path / "a.map").write_text("type octile\nheight 2\nwidth 5\nmap\n@..@.\n...@.\n")
    assert solved(tmp_path / "a.map")["path"] == [[1, 0], [1, 1], [0, 1]]
    assert solved(tmp_path / "a.map", "--start", "4,1", "--goal", "(4, 0)")["cost"] == 1
    assert "No path leads from (1, 0) to (4, 0)" in maze(tmp_path / "a.map", "--goal", "4,0").stderr


def test_svg_has_each_wall_and_the_path(tmp_path):
    maze("--size", "6x4", "--seed", 1, "-o", tmp_path / "maze.svg")
    svg = ET.parse(tmp_path / "maze.svg")
    path = dijkstra(Grid.prim(6, 4, seed=1), (0, 0)).path((5, 3))
    assert svg.find("{*}polyline").get("points").split() == [f"{x}.5,{y}.5" for x, y in path]
    assert svg.find("{*}path[@fill='none']").get("d").count("M") == 1 + 5 * 3  # the rim, and a perfect maze's walls


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--size", "30"], "such as 30x20"),
        (["--size", "0x5"], "width"),
        (["--size", "99999x99999"], "limit is 10,000,000"),
        (["--extra-passages", "10"], "10% or 0.1"),
        (["--goal", "30,0"], "no cell (30, 0)"),
        (["absent.txt"], "Can't read absent.txt"),
        ([MARSH, "--seed", "1"], "leave out FILE"),
        ([MARSH, "--start", "0,0"], "is a wall"),
    ],
)
def test_mistakes_get_a_message(arguments, message):
    result = maze(*arguments)
    assert (result.exit_code != 0, result.stdout) == (True, "")
    assert message in result.stderr
