// Draws a search at one of its steps: the wave, the numbers, the arrows and paths.

import { stroke } from "./ground.js";
import { palette } from "./palette.js";

/** Colours every cell, by its ground and by whether it has been visited. With no search, that is the bare ground. */
export function drawWave({ context, maze, px }, search, step, byDistance) {
  const colours = palette();
  const unseen = [colours.ground, colours.forest, colours.water, colours.ground];
  const seen = [colours.seen, colours["forest-seen"], colours["water-seen"], colours.seen];
  for (let cell = 0; cell < maze.size; cell++) {
    const ground = maze.terrain[cell];
    if (!(search?.visitedAt[cell] <= step)) context.fillStyle = unseen[ground];
    else context.fillStyle = byDistance ? colours.shade(ground, search.distance[cell] / (search.farthest || 1)) : seen[ground];
    context.fillRect(...maze.xy(cell), 1, 1);
  }
  const frontier = new Path2D(), inset = px > 1 / 12 ? 0.08 : 0.15;
  for (const cell of search?.frontier(step) ?? []) {
    const [x, y] = maze.xy(cell);
    frontier.roundRect(x + inset, y + inset, 1 - 2 * inset, 1 - 2 * inset, 0.16);
  }
  context.fillStyle = colours.frontier;
  context.fill(frontier);
}

export function drawNumbers({ context, maze }, search, step, onPath) {
  const colours = palette(), unit = 100; // browsers set no type smaller than a pixel, whatever the transform
  context.save();
  context.scale(1 / unit, 1 / unit);
  Object.assign(context, { textAlign: "center", textBaseline: "middle", strokeStyle: colours.casing, lineWidth: 22 });
  context.fillStyle = colours.text;
  context.font = `550 ${search.farthest < 99.5 ? 44 : 38}px ${colours.font}`;
  for (const cell of search.visited.slice(0, step)) {
    const [x, y] = maze.xy(cell), distance = search.distance[cell];
    const text = [distance < 9.95 ? Number(distance.toFixed(1)) : Math.round(distance), (x + 0.5) * unit, (y + 0.53) * unit, 0.86 * unit];
    if (onPath.has(cell)) context.strokeText(...text);
    context.fillText(...text);
  }
  context.restore();
}

/** An arrow from each visited cell to its parent. `atEdge` draws only its head, clear of a number. */
export function drawArrows({ context, maze, px }, search, step, atEdge) {
  const arrows = new Path2D(), [tail, tip, barb] = atEdge ? [0.5, 0.5, 0.1] : [-0.22, 0.24, 0.16];
  for (const cell of search.visited.slice(0, step)) {
    if (search.parent[cell] < 0) continue;
    const [x, y] = maze.xy(cell), [toX, toY] = maze.xy(search.parent[cell]);
    const length = Math.hypot(toX - x, toY - y), dx = (toX - x) / length, dy = (toY - y) / length;
    const point = (along, aside) => [x + 0.5 + along * dx - aside * dy, y + 0.5 + along * dy + aside * dx];
    arrows.moveTo(...point(tail, 0));
    arrows.lineTo(...point(tip, 0));
    arrows.moveTo(...point(tip - barb, barb));
    arrows.lineTo(...point(tip, 0));
    arrows.lineTo(...point(tip - barb, -barb));
  }
  context.globalAlpha = 0.7;
  stroke(context, arrows, palette().text, Math.min(0.14, Math.max(px, 0.055)));
  context.globalAlpha = 1;
}

/** A line through cells. A `weight` below 1 makes it thinner, and leaves off its casing. */
export function drawPath({ context, maze, px }, cells, colour, weight = 1) {
  const line = new Path2D(), width = weight * Math.max(2.2 * px, Math.min(0.2, 9 * px));
  for (const cell of cells) line.lineTo(...maze.xy(cell).map((value) => value + 0.5));
  if (weight >= 1) stroke(context, line, palette().casing, width + Math.min(3 * px, 0.25));
  stroke(context, line, colour, width);
}

export function drawDot({ context, maze, px }, cell, colour, radius = Math.max(0.3, 3.5 * px)) {
  const dot = new Path2D();
  dot.arc(...maze.xy(cell).map((value) => value + 0.5), radius, 0, 2 * Math.PI);
  stroke(context, dot, palette().casing, 3 * px);
  context.fillStyle = colour;
  context.fill(dot);
}
