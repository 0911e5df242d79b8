import math

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from riverwalk import Grid
from tests.maze.grids import terrains

algorithms = st.sampled_from(["dijkstra", "astar", "bfs", "dfs"])


@given(terrains(), st.sampled_from(["dijkstra", "astar"]), st.booleans())
def test_astar_and_dijkstra_agree_with_networkx(case, algorithm, early_stop):
    grid, graph, (start, *goals) = case
    lengths = nx.single_source_dijkstra_path_length(graph, start)
    trace = grid.trace(start, goals, algorithm, early_stop=early_stop)
    assert trace.cost == pytest.approx(min(lengths.get(goal, math.inf) for goal in goals))


@given(terrains(), algorithms, st.booleans())
def test_visits_frontier_and_path_fit_the_graph(case, algorithm, early_stop):
    grid, graph, (start, *goals) = case
    trace = grid.trace(start, goals, algorithm=algorithm, early_stop=early_stop)
    reachable = nx.descendants(graph, start) | {start}
    stops = early_stop and not reachable.isdisjoint(goals)
    assert trace.frontier(0) == [start]
    for step, cell in enumerate(trace.visited):
        assert cell in trace.frontier(step)
        if step:
            assert set(trace.frontier(step)) == nx.node_boundary(graph, trace.visited[:step])
    if stops:
        assert [cell for cell in trace.visited if cell in goals] == trace.visited[-1:]
    else:
        assert sorted(trace.visited) == sorted(reachable)
    if reachable.isdisjoint(goals):
        assert (trace.path, trace.cost, trace.to_dict()["cost"]) == ([], math.inf, None)
    else:
        assert (trace.path[0], trace.path[-1] in goals) == (start, True)
        assert nx.path_weight(graph, trace.path, "weight") == pytest.approx(trace.cost)


@given(terrains(), st.sampled_from(["dijkstra", "astar"]))
def test_queue_operations_replay_on_a_plain_dict(case, algorithm):
    grid, _, (start, goal, *_) = case
    trace, queue = grid.trace(start, goal, algorithm), {}
    for kind, cell, priority, *_ in trace.operations:
        if kind == "pop":
            assert priority == pytest.approx(min(queue.values()))
            assert queue.pop(cell) == priority
        else:
            assert (cell in queue) == (kind == "change_priority")
            assert priority <= queue.get(cell, math.inf)
            queue[cell] = priority
    assert [operation.node for operation in trace.operations if operation.kind == "pop"] == trace.visited
    assert set(queue) == set(trace.frontier(len(trace.visited)))


@given(terrains())
def test_bfs_takes_the_fewest_steps_and_dfs_goes_deep_first(case):
    grid, graph, (start, *_) = case
    steps = nx.single_source_shortest_path_length(graph, start)
    assert [steps[cell] for cell in grid.trace(start, algorithm="bfs").visited] == sorted(steps.values())
    branch, seen = [start], {start}
    for cell in grid.trace(start, algorithm="dfs").visited[1:]:
        while seen.issuperset(graph[branch[-1]]):
            branch.pop()
        assert cell in graph[branch[-1]]
        branch.append(cell)
        seen.add(cell)


@given(st.integers(0, 1000))
def test_bfs_and_dijkstra_agree_on_an_unweighted_grid(seed):
    grid = Grid.prim(12, 9, seed=seed, extra_passages=0.3)
    assert grid.trace((0, 0), (11, 8), "bfs").cost == grid.trace((0, 0), (11, 8), "dijkstra").cost


def test_bfs_wades_where_dijkstra_walks_round():
    grid = Grid([[1, 8, 1], [1, 1, 1]])
    bfs, best = grid.trace((0, 0), (2, 0), "bfs"), grid.trace((0, 0), (2, 0))
    assert (len(bfs.path), bfs.cost, len(best.path), best.cost, bfs.operations) == (3, 9, 5, 4, [])


@pytest.mark.parametrize("neighbours", [4, 8])
def test_astar_crosses_open_ground_without_flooding_it(neighbours):
    trace = Grid(np.ones((40, 60)), neighbours=neighbours).trace((0, 0), (59, 39), "astar")
    assert trace.visited == trace.path
