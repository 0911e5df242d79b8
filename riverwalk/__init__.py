"""The most beautiful walk that fits the time you have."""

from riverwalk.adapters.graph import Graph, dijkstra
from riverwalk.errors import InputError, NoRouteError, PlaceError, RiverwalkError
from riverwalk.maze.grid import Grid
from riverwalk.search.indexed_heap import IndexedHeap

__version__ = "1.0.0"

__all__ = ["Graph", "Grid", "IndexedHeap", "InputError", "NoRouteError", "PlaceError", "RiverwalkError", "dijkstra"]
