// A search that the server recorded, looked up by cell. At step n it has visited n cells and queued their neighbours.

export class Search {
  constructor({ visited, distances, parents, found, found_at: foundAt, path, cost }, size) {
    Object.assign(this, { visited, path, cost: cost ?? Infinity, length: visited.length });
    this.visitedAt = new Float64Array(size).fill(Infinity);
    this.foundAt = new Float64Array(size).fill(Infinity);
    this.distance = new Float64Array(size).fill(Infinity);
    this.parent = new Int32Array(size).fill(-1);
    visited.forEach((cell, before) => {
      this.visitedAt[cell] = before + 1;
      this.distance[cell] = distances[before];
      this.parent[cell] = parents[before];
    });
    found.forEach((cell, position) => (this.foundAt[cell] = foundAt[position]));
    this.found = found;
    this.farthest = Math.max(...distances);
    this.arrivesAt = path.length ? this.visitedAt[path.at(-1)] : Infinity;
  }

  frontier(step) {
    return this.found.filter((cell) => this.foundAt[cell] <= step && this.visitedAt[cell] > step);
  }

  /** From a visited cell back to where the search began. */
  wayBack(cell) {
    const cells = [];
    for (; cell >= 0; cell = this.parent[cell]) cells.push(cell);
    return cells;
  }
}
