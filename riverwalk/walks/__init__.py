"""Walks over a city: shortest and scenic routes, loops, reach, matrices and directions."""
