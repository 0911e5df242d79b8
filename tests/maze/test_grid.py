import copy
import math

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from riverwalk import Grid, InputError, NoRouteError, dijkstra
from tests.maze.grids import terrains

WALL = math.inf


@given(st.integers(1, 25), st.integers(1, 25), st.integers())
def test_a_maze_is_a_spanning_tree_of_its_cells(width, height, seed):
    grid = Grid.prim(width, height, seed=seed)
    maze, lattice = grid.to_networkx(), nx.grid_2d_graph(width, height)
    assert set(maze) == set(lattice)
    assert nx.is_tree(maze)
    assert all(lattice.has_edge(*edge) for edge in maze.edges)
    assert dijkstra(grid, (0, 0)).distances() == nx.single_source_dijkstra_path_length(maze, (0, 0))


def test_a_seed_gives_its_own_maze_for_ever():
    grid = Grid.prim(seed=1)
    assert (grid.width, grid.height, grid.start, grid.goals) == (30, 20, (0, 0), ((29, 19),))
    assert sum(dijkstra(grid, (0, 0)).distances().values()) == 16482  # pins the maze that users' seeds give
    mazes = [frozenset(Grid.prim(seed=seed).to_networkx().edges) for seed in (1, 1, 2, -1, None, None)]
    assert mazes[0] == mazes[1]
    assert len(set(mazes)) == 5


@pytest.mark.parametrize(("share", "opened"), [(0.001, 1), (0.1, 56), (1, 551)])
def test_extra_passages_open_a_share_of_the_walls(share, opened):
    perfect, loose = (Grid.prim(seed=3, extra_passages=extra).to_networkx() for extra in (0, share))
    assert set(perfect.edges) < set(loose.edges)
    assert len(nx.cycle_basis(loose)) == opened


@given(terrains())
def test_terrain_agrees_with_networkx(case):
    grid, graph, cells = case
    ours = grid.to_networkx().to_directed()
    assert set(ours) == set(graph)
    assert nx.get_edge_attributes(ours, "weight") == pytest.approx(nx.get_edge_attributes(graph, "weight"))
    assert dijkstra(grid, cells).distances() == pytest.approx(nx.multi_source_dijkstra_path_length(graph, cells))


def test_climbing_costs_more_than_descending():
    slope = Grid([[1, 1, 1]], heights=[[0, 2, 5]])
    assert (dijkstra(slope, (0, 0)).distance((2, 0)), dijkstra(slope, (2, 0)).distance((0, 0))) == (7, 2)


@pytest.mark.parametrize(
    ("costs", "expected"),
    [([[1, 1], [1, 1]], math.sqrt(2)), ([[1, WALL], [1, 1]], 2), ([[1, WALL], [WALL, 1]], math.inf)],
)
def test_no_diagonal_cuts_a_corner(costs, expected):
    assert dijkstra(Grid(costs, neighbours=8), (0, 0)).distance((1, 1)) == expected


@given(terrains())
def test_following_the_flow_field_costs_what_the_distance_map_says(case):
    grid, graph, goals = case
    field, expected = grid.flow_field(goals), nx.multi_source_dijkstra_path_length(graph.reverse(), goals)
    for (y, x), distance in np.ndenumerate(field.distances):
        assert distance == field.distance((x, y)) == pytest.approx(expected.get((x, y), math.inf))
        if distance < math.inf:
            path = field.path((x, y))
            assert path[-1] in goals
            assert field.next(path[-1]) is None
            assert nx.path_weight(graph, path, "weight") == pytest.approx(distance)
            assert tuple(field.directions[y, x] + (x, y)) == (field.next((x, y)) or (x, y))
        else:
            assert not field.directions[y, x].any()
            with pytest.raises(NoRouteError):
                field.next((x, y))


def test_a_tower_changes_later_searches_and_no_earlier_result():
    costs = np.ones((2, 3))
    grid = Grid(costs)
    saved, field, tree = copy.deepcopy(grid), grid.flow_field((2, 0)), dijkstra(grid, (0, 0))
    grid.set_cost((1, 0), WALL)
    assert (grid.flow_field([(2, 0)]).next((0, 0)), dijkstra(grid, (0, 0)).distance((2, 0))) == ((0, 1), 4)
    assert (field.next((0, 0)), tree.distance((2, 0)), costs[0, 1], saved.costs[0, 1]) == ((1, 0), 2, 1, 1)
    grid.set_cost((1, 1), "wall")
    assert dijkstra(grid, (0, 0), (2, 0)).distance((2, 0)) == math.inf
    grid.set_cost((1, 0), "forest")
    assert grid.flow_field((2, 0)).distance((0, 0)) == 5


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda grid: Grid([[1, -1]]), r"cell \(1, 0\).*-1"),
        (lambda grid: Grid([[1], [math.nan]]), r"cell \(0, 1\).*nan"),
        (lambda grid: Grid([[1, 1], [1]]), "one length"),
        (lambda grid: Grid([1, 1]), "two-dimensional"),
        (lambda grid: Grid([[]]), "at least one cell"),
        (lambda grid: Grid([[True]]), "np.where"),
        (lambda grid: Grid([[1]], heights=[[1, 2]]), "shape"),
        (lambda grid: Grid([[1]], heights=[[math.inf]]), "height of the cell"),
        (lambda grid: Grid([[1]], neighbours=6), "4 or 8"),
        (lambda grid: Grid(np.broadcast_to(1, (10**5, 10**5))), "limit is 10,000,000"),
        (lambda grid: Grid.prim(10**5, 10**5), "limit is 10,000,000"),
        (lambda grid: Grid.prim(10**400, 1), "10,000,000"),
        (lambda grid: Grid.prim(0, 5), "width"),
        (lambda grid: Grid.prim(5, 2.5), "height"),
        (lambda grid: Grid.prim(seed="a"), "seed"),
        (lambda grid: Grid.prim(extra_passages=20), "from 0 to 1"),
        (lambda grid: grid.set_cost((0, 0), -2), r"cell \(0, 0\)"),
        (lambda grid: grid.set_cost((0, 0), "lava"), "Unknown terrain"),
        (lambda grid: grid.set_cost((-1, 0), 1), "no cell"),
        (lambda grid: grid.flow_field([(0, 0), (0.5, 0)]), "no cell"),
        (lambda grid: grid.flow_field([]), "at least one"),
        (lambda grid: grid.flow_field((1, 0)), "is a wall"),
        (lambda grid: dijkstra(grid, (1, 0)), "is a wall"),
        (lambda grid: dijkstra(grid, (2, 0)), r"no cell \(2, 0\)"),
        (lambda grid: dijkstra(grid, [2, 0]), r"no cell \[2, 0\]"),
        (lambda grid: grid.trace((0, 0), (0, 0), "best"), "Unknown algorithm"),
        (lambda grid: grid.trace((0, 0)).frontier(2), "from 0 to 1"),
    ],
)
def test_mistakes_get_a_message(call, message):
    with pytest.raises(InputError, match=message):
        call(Grid([[1, WALL]]))


def test_a_masked_cost_is_a_wall():
    grid = Grid(np.ma.array([[1, 1, 1]], mask=[[0, 1, 0]]))
    assert dijkstra(grid, (0, 0)).distance((2, 0)) == WALL
