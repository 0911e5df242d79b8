"""Graphs, the indexed heap, Dijkstra and its speed-ups. Knows no maps."""
