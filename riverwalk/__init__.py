"""The most beautiful walk that fits the time you have."""

from riverwalk.adapters.graph import Graph, dijkstra
from riverwalk.api import City, ingest, open_city  # loads the package `ingest` first, so the function keeps the name
from riverwalk.errors import InputError, NoRouteError, PlaceError, RiverwalkError
from riverwalk.maze.grid import Grid
from riverwalk.search.indexed_heap import IndexedHeap
from riverwalk.walks.walk import Walk

__version__ = "1.0.0"

__all__ = [
    "City",
    "Graph",
    "Grid",
    "IndexedHeap",
    "InputError",
    "NoRouteError",
    "PlaceError",
    "RiverwalkError",
    "Walk",
    "dijkstra",
    "ingest",
    "open_city",
]
