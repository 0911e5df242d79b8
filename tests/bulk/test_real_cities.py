"""Tables in real cities, cell by cell against `route`."""

from itertools import pairwise
from operator import itemgetter

import networkx as nx
import numpy as np
import pytest

from tests.bulk.expected import assert_tables_equal_route, awkward_points

OPTIONS = [{}, {"step_free": True}, {"ferries": True, "speed_kmh": 3}, {"at": "2026-06-10T03:00"}, {"max_minutes": 9}]


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize("name", ["monaco", "hilly_monaco", "paris"])
def test_every_cell_equals_route(request, name, options):
    city = request.getfixturevalue(name)
    length_m = assert_tables_equal_route(city, awkward_points(city, 32, step_free="step_free" in options), **options)
    assert np.isfinite(length_m).sum() > 60


def test_gozo_is_reached_only_by_ferry(real_city):
    malta, points = real_city("malta.osm.pbf"), [(35.8989, 14.5146), (36.0443, 14.2397), (36.03, 14.218), (35.9, 14.45)]
    assert np.isnan(assert_tables_equal_route(malta, points)).sum() == 8
    assert np.isfinite(assert_tables_equal_route(malta, points, ferries=True)).all()


def test_the_hierarchy_in_the_city_file_equals_networkx(monaco):
    graph = monaco.to_networkx()
    main = sorted(node for node in max(nx.strongly_connected_components(graph), key=len) if node > 0)
    nodes = np.random.default_rng(1).choice(main, 25).tolist()
    found = monaco.matrix([(graph.nodes[node]["y"], graph.nodes[node]["x"]) for node in nodes])
    for row, start in zip(found.length_m, nodes, strict=True):
        paths = nx.single_source_dijkstra_path(graph, start, weight="cost")
        edges = [[min(graph[a][b].values(), key=itemgetter("cost")) for a, b in pairwise(paths[end])] for end in nodes]
        assert row == pytest.approx([sum(edge["length"] for edge in path) for path in edges], abs=0.1)


@pytest.mark.parametrize("k", [1, 3])
@pytest.mark.parametrize("options", OPTIONS[:2], ids=str)
@pytest.mark.parametrize("name", ["monaco", "paris"])
def test_nearest_equals_the_least_of_the_matrix(request, name, options, k):
    city = request.getfixturevalue(name)
    points = awkward_points(city, 1_600, **options)
    origins, destinations = points, points[::27]
    found, whole = city.nearest(origins, destinations, k, **options), city.matrix(origins, destinations, **options)
    np.testing.assert_allclose(found.length_m, np.sort(whole.length_m, axis=1)[:, :k], rtol=0, atol=1e-6)
    durations = np.where(found.index < 0, np.nan, np.take_along_axis(whole.duration_s, found.index, axis=1))
    np.testing.assert_allclose(found.duration_s, durations, rtol=0, atol=1e-6)
