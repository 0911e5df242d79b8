"""Random grids, and the rules of a step written out again, as the graph that networkx then searches."""

import math
from itertools import product

import networkx as nx
import numpy as np
from hypothesis import strategies as st

from riverwalk import Grid


@st.composite
def terrains(draw, costs=(0, 0.5, 1, 1, 1, 4, 8, math.inf, math.inf), hills=(0, 3)):
    """A grid, its independent graph, and some of its open cells."""
    width, height = draw(st.integers(1, 9)), draw(st.integers(1, 9))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    cost, heights = rng.choice(costs, (height, width)), rng.random((height, width)) * draw(st.sampled_from(hills))
    cost[rng.integers(height), rng.integers(width)] = 1
    neighbours = draw(st.sampled_from([4, 8]))
    graph = steps_between(cost, heights, neighbours)
    cells = draw(st.lists(st.sampled_from(list(graph)), min_size=2, max_size=4))
    return Grid(cost, heights=heights, neighbours=neighbours), graph, cells


def steps_between(costs, heights, neighbours):
    graph = nx.DiGraph()
    graph.add_nodes_from((x, y) for (y, x), cost in np.ndenumerate(costs) if cost < math.inf)
    for (x, y), dx, dy in product(list(graph), (-1, 0, 1), (-1, 0, 1)):
        reach = abs(dx) + abs(dy)
        if 0 < reach <= neighbours // 4 and all(cell in graph for cell in [(x + dx, y + dy), (x + dx, y), (x, y + dy)]):
            climb = max(0, heights[y + dy, x + dx] - heights[y, x])
            graph.add_edge((x, y), (x + dx, y + dy), weight=math.hypot(dx, dy) * costs[y + dy, x + dx] + climb)
    return graph
