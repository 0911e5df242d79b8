"""Draws a grid and a search in letters."""

import math
from itertools import groupby, pairwise

import click
import numpy as np
from numpy.typing import NDArray

from riverwalk.adapters.grid import EAST, SOUTH, Cell
from riverwalk.maze.grid import Grid
from riverwalk.maze.reading import TERRAIN_COSTS
from riverwalk.maze.trace import ALGORITHMS, SearchTrace

Letters = NDArray[np.str_]

_COLOURS = {"F": "green", "~": "blue", ".": "cyan", "*": "bright_red", "S": "bright_yellow", "G": "bright_yellow"}


def plain_rows(grid: Grid) -> list[str]:
    """The grid in the letters of a plain text maze."""
    letters = _terrain(grid, ".")
    _mark_ends(grid, letters)
    return ["".join(row) for row in letters.tolist()]


def drawing(grid: Grid, trace: SearchTrace) -> list[str]:
    """Visited open ground is `.` and the path is `*`."""
    letters = _terrain(grid, " ")
    visited = _places(grid, trace.visited)
    letters[visited] = np.where(letters[visited] == " ", ".", letters[visited])
    letters[_places(grid, trace.path)] = "*"
    if _has_fences(grid):
        for (x, y), (to_x, to_y) in pairwise(trace.path):
            letters[y + to_y + 1, x + to_x + 1] = "*"
    _mark_ends(grid, letters)
    return ["".join(row) for row in letters.tolist()]


def coloured(rows: list[str], columns: int) -> list[str]:
    """For a terminal: solid walls and colour, and square cells where there is room."""
    wide = 2 * len(rows[0]) <= columns

    def run(letter: str, count: int) -> str:
        cell = {"#": "██", "*": "• ", ".": "· "}.get(letter, letter + " ")
        return click.style(cell[: 1 + wide] * count, fg=_COLOURS.get(letter), bold=letter in "SG*")

    return ["".join(run(letter, len(list(same))) for letter, same in groupby(row)) for row in rows]


def summary(trace: SearchTrace) -> str:
    found = f"a path of {len(trace.path) - 1:,} steps that costs {trace.cost:.10g}" if trace.path else "no path"
    return f"{ALGORITHMS[trace.algorithm]} visited {len(trace.visited):,} cells and found {found}."


def _terrain(grid: Grid, blank: str) -> Letters:
    """Walls between cells need letters of their own: a grid that has any is drawn at twice its size, plus a rim."""
    costs, heights, fences = grid._terrain
    cells = np.select(
        [costs == math.inf, costs >= TERRAIN_COSTS["water"], costs >= TERRAIN_COSTS["forest"], heights > 0],
        ["#", "~", "F", np.clip(heights, 0, 9).astype(np.uint8).astype("U1")],
        blank,
    )
    if not _has_fences(grid):
        return cells
    letters = np.full((2 * grid.height + 1, 2 * grid.width + 1), "#")
    letters[1::2, 1::2] = cells
    wall = cells == "#"
    letters[1::2, 2:-1:2][((fences[:, :-1] & EAST) == 0) & ~wall[:, :-1] & ~wall[:, 1:]] = blank
    letters[2:-1:2, 1::2][((fences[:-1] & SOUTH) == 0) & ~wall[:-1] & ~wall[1:]] = blank
    sides = [letters[1:-2:2, 2:-1:2], letters[3::2, 2:-1:2], letters[2:-1:2, 1:-2:2], letters[2:-1:2, 3::2]]
    letters[2:-1:2, 2:-1:2][(np.array(sides) == blank).all(axis=0)] = blank  # a corner that no wall touches
    return letters


def _mark_ends(grid: Grid, letters: Letters) -> None:
    letters[_places(grid, list(grid.goals))] = "G"
    letters[_places(grid, [grid.start] if grid.start else [])] = "S"


def _has_fences(grid: Grid) -> bool:
    return bool(grid._terrain.fences.any())


def _places(grid: Grid, cells: list[Cell]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The rows and columns of the cells' letters."""
    places = np.array(cells, np.intp).reshape(-1, 2)
    if _has_fences(grid):
        places = 2 * places + 1
    return places[:, 1], places[:, 0]
