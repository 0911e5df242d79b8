// Which parts of the view are taken, on a grid of small cells.

const CELL_PX = 4;

/** A box is [left, top, right, bottom]. */
export const boxAround = ({ x, y }, halfWidth, halfHeight = halfWidth) => [x - halfWidth, y - halfHeight, x + halfWidth, y + halfHeight];
export const widened = (box, margin) => box.map((edge, side) => edge + (side < 2 ? -margin : margin));

export class Space {
  constructor(bounds) {
    this.bounds = bounds;
    [this.columns, this.rows] = [bounds.getSize().x, bounds.getSize().y].map((side) => Math.ceil(side / CELL_PX) + 1);
    this.taken = new Uint8Array(this.columns * this.rows);
  }

  /** Whether the box lies wholly in view, on nothing that is taken. */
  isFree(box) {
    const { min, max } = this.bounds;
    if (box[0] < min.x || box[1] < min.y || box[2] > max.x || box[3] > max.y) return false;
    return !this.#rowsOf(box).some((row) => row.includes(1));
  }

  take(box) {
    for (const row of this.#rowsOf(box)) row.fill(1);
  }

  takeLine(points, radius) {
    for (let next = 1; next < points.length; next++) {
      const [from, to] = L.LineUtil.clipSegment(points[next - 1], points[next], this.bounds) || [];
      const steps = from ? Math.ceil(from.distanceTo(to) / CELL_PX) : 0;
      for (let step = 0; step < steps; step++) this.take(boxAround(from.add(to.subtract(from).multiplyBy(step / steps)), radius));
    }
  }

  #rowsOf(box) {
    const { min } = this.bounds;
    const [left, top, right, bottom] = box.map((edge, side) => Math.floor((edge - (side % 2 ? min.y : min.x)) / CELL_PX));
    const [first, last] = [Math.max(left, 0), Math.min(right, this.columns - 1)];
    const rows = [];
    for (let row = Math.max(top, 0); first <= last && row <= Math.min(bottom, this.rows - 1); row++) {
      rows.push(this.taken.subarray(row * this.columns + first, row * this.columns + last + 1));
    }
    return rows;
  }
}
