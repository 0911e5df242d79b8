// The grid. A cell is its number, y × width + x, as on the server.

import { settings } from "./settings.js";

export const [OPEN, FOREST, WATER, WALL] = [0, 1, 2, 3];
export const GROUNDS = ["open ground", "forest", "water", "wall"];
export const [EAST, SOUTH] = [1, 2]; // the sides of a cell that have a fence: a maze's thin wall

export class Maze {
  constructor({ width, height, terrain, heights, fences, start, goals, neighbours }) {
    Object.assign(this, { width, height, start, neighbours });
    Object.assign(this, { terrain: [...terrain], heights: [...heights], fences: [...fences], goals: [...goals] });
  }

  get size() {
    return this.width * this.height;
  }

  xy(cell) {
    return [cell % this.width, Math.floor(cell / this.width)];
  }

  /** The cell at (x, y), or null outside the grid. */
  at(x, y) {
    return x >= 0 && x < this.width && y >= 0 && y < this.height ? y * this.width + x : null;
  }

  beside(cell, dx, dy) {
    const [x, y] = this.xy(cell);
    return this.at(x + dx, y + dy);
  }

  name(cell) {
    return `(${this.xy(cell).join(", ")})`;
  }

  describe(cell) {
    return `${this.name(cell)}, ${GROUNDS[this.terrain[cell]]}${this.heights[cell] ? `, height ${this.heights[cell]}` : ""}`;
  }

  holdsMarker(cell) {
    return cell === this.start || this.goals.includes(cell);
  }

  /** Whether no wall or fence lies in the rectangle that two touching cells span. */
  isClear(from, to) {
    const [x, y] = this.xy(from), [toX, toY] = this.xy(to);
    const left = Math.min(x, toX), top = Math.min(y, toY), fence = (column, row) => this.fences[this.at(column, row)];
    return !(
      [from, to, this.at(x, toY), this.at(toX, y)].some((cell) => this.terrain[cell] === WALL) ||
      (x !== toX && (fence(left, y) | fence(left, toY)) & EAST) ||
      (y !== toY && (fence(x, top) | fence(toX, top)) & SOUTH)
    );
  }

  /** What a step to a touching cell costs the player, by the grid adapter's rule. Infinity where there is no way. */
  stepCost(from, to) {
    const [x, y] = this.xy(from), [toX, toY] = this.xy(to), diagonal = x !== toX && y !== toY;
    if ((diagonal && this.neighbours === 4) || !this.isClear(from, to)) return Infinity;
    const climb = Math.max(0, this.heights[to] - this.heights[from]);
    return (diagonal ? Math.SQRT2 : 1) * settings.costs[this.terrain[to]] + climb;
  }

  /** Takes away any fence between two cells that share a side. */
  openFence(one, other) {
    const [x, y] = this.xy(one), [otherX, otherY] = this.xy(other);
    if (Math.abs(x - otherX) + Math.abs(y - otherY) === 1) this.fences[Math.min(one, other)] &= y === otherY ? SOUTH : EAST;
  }

  /** The cells after `from`, up to `to`, each sharing a side with the one before: a stroke with no gaps. */
  line(from, to) {
    const [toX, toY] = this.xy(to), cells = [];
    let [x, y] = this.xy(from);
    const across = Math.abs(toX - x), down = Math.abs(toY - y);
    while (x !== toX || y !== toY) {
      if (y === toY || Math.abs(toX - x) * down > Math.abs(toY - y) * across) x += Math.sign(toX - x);
      else y += Math.sign(toY - y);
      cells.push(this.at(x, y));
    }
    return cells;
  }
}
