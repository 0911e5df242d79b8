"""The public dijkstra and Graph, against networkx."""

import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from riverwalk import Graph, InputError, NoRouteError, dijkstra

CLASSES = [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]
NODES = [0, 1, 2, 3, "a", "b", (0, 1), (1, "a"), frozenset({7}), 2.5]
nodes = st.sampled_from(NODES)
edges = st.lists(st.tuples(nodes, nodes, st.integers(0, 3) | st.floats(0, 100)), max_size=25)


def build(kind, edges):
    graph = kind()
    graph.add_nodes_from(NODES)
    graph.add_weighted_edges_from(edges)
    return graph


@given(st.sampled_from(CLASSES), edges, st.lists(nodes, min_size=1, max_size=3), st.none() | st.integers(0, 50))
def test_distances_and_paths_agree_with_networkx(kind, edges, sources, cutoff):
    graph = build(kind, edges)
    tree = dijkstra(graph, sources, cutoff=cutoff)
    expected = nx.multi_source_dijkstra_path_length(graph, sources, cutoff)
    assert tree.distances() == pytest.approx(expected)
    for node in NODES:
        assert tree.distance(node) == pytest.approx(expected.get(node, math.inf))
        if node in expected:
            path = tree.path(node)
            assert (path[0] in sources, path[-1]) == (True, node)
            assert nx.path_weight(graph, path, "weight") == pytest.approx(expected[node])
            assert all(tree.parents()[head] == tail for tail, head in pairwise(path))
        else:
            with pytest.raises(NoRouteError):
                tree.path(node)


@given(edges.filter(len), st.booleans())
def test_an_early_stop_on_an_edge_list_agrees_with_networkx(edges, directed):
    source, target = edges[0][0], edges[-1][1]
    expected = nx.single_source_dijkstra_path_length(build(CLASSES[2 + directed], edges), source)
    tree = dijkstra(Graph.from_edges(edges, directed=directed), source, target)
    assert tree.distance(target) == pytest.approx(expected.get(target, math.inf))


@given(st.sampled_from(CLASSES), edges)
def test_a_weight_function_is_called_as_networkx_calls_it(kind, edges):
    graph = build(kind, edges)

    def weight(tail, head, data):
        least = min(edge["weight"] for edge in data.values()) if graph.is_multigraph() else data["weight"]
        return None if head == "b" else least + NODES.index(tail)

    expected = nx.single_source_dijkstra_path_length(graph, 0, weight=weight)
    assert dijkstra(graph, 0, weight=weight).distances() == pytest.approx(expected)


def test_zero_weights_self_loops_parallel_edges_and_walls():
    graph = Graph.from_edges([("a", "a", 0), ("a", "b", 5), ("a", "b", 2), ("b", "c", 0), ("c", "d", math.inf)])
    tree = dijkstra(graph, "a")
    assert tree.distances() == {"a": 0, "b": 2, "c": 2}
    assert (tree.path("a"), tree.path("c"), tree.distance("d")) == (["a"], ["a", "b", "c"], math.inf)


def test_any_kind_of_number_is_a_weight_and_a_missing_one_is_one():
    weights = [Fraction(1, 2), Decimal("0.25"), np.float32(2), np.int8(3)]
    graph = Graph.from_edges([*((n, n + 1, weight) for n, weight in enumerate(weights)), (4, 5)])
    assert dijkstra(graph, 0).distance(5) == 6.75
    assert dijkstra(nx.path_graph(4), 0, weight="length").distance(3) == 3


@pytest.mark.parametrize("kind", CLASSES)
@pytest.mark.parametrize("weight", [-1, -math.inf, math.nan, "3", 2j, 10**400], ids=range(6))
def test_a_bad_weight_names_its_edge_even_out_of_reach(kind, weight):
    edges = [("a", "b", 1), ("Oslo", "Rome", weight)]
    with pytest.raises(InputError, match="edge from 'Oslo' to 'Rome'"):
        dijkstra(build(kind, edges), "a")
    with pytest.raises(InputError, match="edge from 'Oslo' to 'Rome'"):
        Graph.from_edges(edges)


def test_a_bad_weight_does_not_hide_behind_a_parallel_edge():
    with pytest.raises(InputError, match="from 0 to 1"):
        dijkstra(build(nx.MultiGraph, [(0, 1, 1), (0, 1, math.nan)]), 0)


def test_after_an_early_stop_only_settled_nodes_are_known():
    tree = dijkstra(nx.path_graph(5), 1, 3)
    assert (tree.distance(0), tree.path(3)) == (1, [1, 2, 3])
    for ask in (tree.distance, tree.path):
        with pytest.raises(InputError, match="before it settled 4"):
            ask(4)


def test_a_tuple_is_one_source_if_it_is_a_node():
    graph = Graph.from_edges([(0, 1, 9), ((0, 1), 2, 1), (2, 0, 1)])
    assert dijkstra(graph, (0, 1)).distance(1) == 11
    assert dijkstra(graph, (1, 0)).distance(1) == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda graph: dijkstra(graph, "ab"), "no node 'ab'"),
        (lambda graph: dijkstra(graph, (7, 8)), r"no node \(7, 8\)"),
        (lambda graph: dijkstra(graph, ["a", "z"]), "no node 'z'"),
        (lambda graph: dijkstra(graph, []), "at least one"),
        (lambda graph: dijkstra(graph, "a", ["b"]), r"no node \['b'\]"),
        (lambda graph: dijkstra(graph, "a").distance("z"), "no node 'z'"),
        (lambda graph: dijkstra(graph, "a", cutoff=math.nan), "cutoff"),
        (lambda graph: dijkstra(graph, "a", weight="length"), "has its weights already"),
        (lambda graph: dijkstra([("a", "b", 1)], "a"), "Graph.from_edges"),
        (lambda graph: dijkstra(nx.Graph(), "a"), "no node 'a'"),
        (lambda graph: Graph.from_edges([("a",)]), "tail, head, weight"),
        (lambda graph: Graph.from_edges([(["a"], "b", 1)]), "hashable"),
    ],
)
def test_mistakes_get_a_message(call, message):
    with pytest.raises(InputError, match=message):
        call(Graph.from_edges([("a", "b", 1)]))


def test_trees_outlive_later_searches_in_any_thread():
    graph = pickle.loads(pickle.dumps(Graph.from_networkx(nx.path_graph(3000))))
    with ThreadPoolExecutor(8) as pool:
        trees = list(pool.map(lambda source: dijkstra(graph, source), range(200)))
    assert [tree.distance(2999) for tree in trees] == [2999 - source for source in range(200)]
