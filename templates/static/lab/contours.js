// Lines of equal distance. Each cell is cut into four triangles about its centre, so the lines stop at walls.

import { stroke } from "./ground.js";
import { palette } from "./palette.js";

const CORNERS = [[-1, -1], [1, -1], [1, 1], [-1, 1]];
const LINES = 16;
const NUDGE = 0.01; // keeps a line from running exactly along the cells' whole-numbered distances
const known = new WeakMap();

/** The distance between two lines: 1, 2 or 5, times a power of ten. */
export function contourInterval(search) {
  const least = Math.max(1, search.farthest / LINES), power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= least * 0.75);
}

export function drawContours({ context, maze, px }, search, step, faint) {
  if (!known.has(search)) known.set(search, search.visited.map((cell) => piecesIn(maze, search, cell)));
  const lines = new Path2D();
  for (const [from, to] of known.get(search).slice(0, step).flat()) {
    lines.moveTo(...from);
    lines.lineTo(...to);
  }
  context.globalAlpha = faint ? 0.4 : 0.8;
  stroke(context, lines, palette().contour, Math.min(0.2, 1.6 * px));
  context.globalAlpha = 1;
}

function piecesIn(maze, search, cell) {
  const [x, y] = maze.xy(cell), interval = contourInterval(search), pieces = [];
  const corners = CORNERS.map(([dx, dy]) => [x + (dx + 1) / 2, y + (dy + 1) / 2, cornerDistance(maze, search, cell, dx, dy)]);
  const centre = [x + 0.5, y + 0.5, corners.reduce((sum, corner) => sum + corner[2], 0) / 4]; // its own would make spikes
  corners.forEach((corner, position) => {
    const [low, middle, high] = [centre, corner, corners[(position + 1) % 4]].sort((one, other) => one[2] - other[2]);
    for (let line = Math.max(1, Math.ceil((low[2] - NUDGE) / interval)); line * interval + NUDGE < high[2]; line++) {
      const level = line * interval + NUDGE;
      pieces.push([crossing(low, high, level), level < middle[2] ? crossing(low, middle, level) : crossing(middle, high, level)]);
    }
  });
  return pieces;
}

/** The mean distance of the cells round a corner, as far as they hang together with this one. */
function cornerDistance(maze, search, cell, dx, dy) {
  const ring = [cell, maze.beside(cell, dx, 0), maze.beside(cell, dx, dy), maze.beside(cell, 0, dy)];
  const joined = new Set([cell]);
  for (const turn of [[0, 1, 2, 3], [0, 3, 2, 1]]) {
    for (let next = 1; next < 4 && isSmooth(maze, search, ring[turn[next - 1]], ring[turn[next]]); next++) joined.add(ring[turn[next]]);
  }
  return [...joined].reduce((sum, other) => sum + search.distance[other], 0) / joined.size;
}

/** BFS and DFS can reach two neighbours by ways of very different cost: that is a cliff, with no lines across it. */
function isSmooth(maze, search, one, other) {
  if (other === null || !maze.isClear(one, other)) return false;
  const dearest = Math.max(maze.stepCost(one, other), maze.stepCost(other, one));
  return Math.abs(search.distance[one] - search.distance[other]) <= dearest + NUDGE;
}

function crossing([x, y, distance], [toX, toY, toDistance], level) {
  const share = (level - distance) / (toDistance - distance);
  return [x + (toX - x) * share, y + (toY - y) * share];
}
