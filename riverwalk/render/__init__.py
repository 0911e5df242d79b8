"""Walks, maps and mazes as files and pictures."""
