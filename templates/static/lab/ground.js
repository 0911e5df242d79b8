// Draws what stands on the ground: hills, trees, ripples and walls. It lies over the search's colours.

import { EAST, FOREST, SOUTH, WALL, WATER } from "./maze.js";
import { palette } from "./palette.js";

const TREE = new Path2D("M.5 .18 .3 .5h.1L.26 .72h.2v.12h.08V.72h.2L.6 .5h.1z");
const RIPPLE = new Path2D("M.22 .42q.07-.1.14 0t.14 0 .14 0 .14 0M.22 .62q.07-.1.14 0t.14 0 .14 0 .14 0");
const SMALLEST_PICTURE_PX = 10;

export function drawGround(pen, bare) {
  const { context, maze, px } = pen, colours = palette();
  const pictures = !bare && 1 / px >= SMALLEST_PICTURE_PX;
  const [rules, trees, ripples, terraces, walls, fences] = Array.from({ length: 6 }, () => new Path2D());
  context.fillStyle = colours.hill;
  for (let cell = 0; cell < maze.size; cell++) {
    const [x, y] = maze.xy(cell), ground = maze.terrain[cell], height = maze.heights[cell];
    if (height) {
      context.globalAlpha = 0.08 + 0.04 * height;
      context.fillRect(x, y, 1, 1);
    }
    if (ground === WALL) walls.rect(x, y, 1, 1);
    else if (pictures && ground === FOREST) trees.addPath(TREE, { e: x, f: y });
    else if (pictures && ground === WATER) ripples.addPath(RIPPLE, { e: x, f: y });
    else if (pictures && height) peak(terraces, x, y, height);
    for (const [side, dx, dy] of [[EAST, 1, 0], [SOUTH, 0, 1]]) {
      const other = maze.at(x + dx, y + dy);
      if (other === null) continue;
      const path = maze.fences[cell] & side ? fences : maze.heights[other] === height ? rules : terraces;
      path.moveTo(x + dx, y + dy);
      path.lineTo(x + 1, y + 1);
    }
  }
  context.globalAlpha = 1;
  if (1 / px >= 7) stroke(context, rules, colours.rule, px);
  context.globalAlpha = 0.55;
  stroke(context, terraces, colours.hill, Math.min(1.2 * px, 0.1));
  context.globalAlpha = 1;
  stroke(context, ripples, colours.ripple, Math.max(px, 0.055));
  context.fillStyle = colours.tree;
  context.fill(trees);
  context.fillStyle = colours.wall;
  context.fill(walls);
  stroke(context, fences, colours.wall, Math.min(0.25, Math.max(1.2 * px, 0.11)));
}

/** A hill's picture grows with its height. */
function peak(path, x, y, height) {
  const half = 0.08 + 0.025 * height;
  path.moveTo(x + 0.5 - half, y + 0.5 + half * 0.6);
  path.lineTo(x + 0.5, y + 0.5 - half * 0.6);
  path.lineTo(x + 0.5 + half, y + 0.5 + half * 0.6);
}

export function stroke(context, path, colour, width) {
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.stroke(path);
}
