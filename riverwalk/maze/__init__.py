"""Maze generators, traces of searches and flow fields."""
