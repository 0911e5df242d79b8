// What the lab shows: the maze, the view of it, and the searches on it. Its parts listen here for changes.

import { Maze } from "./maze.js";
import { Search } from "./search.js";
import { ask, oneAtATime } from "./server.js";

const MOST_UNDONE = 100;

export class Lab extends EventTarget {
  maze = null;
  searches = null; // by algorithm, and "flow"; null until those of a new maze arrive
  view = { mode: "search", algorithm: "dijkstra", show: ["colours"], earlyStop: true };
  history = [];

  search = oneAtATime(async () => {
    const { maze } = this;
    try {
      const reply = await ask("search", JSON.stringify({ ...maze, early_stop: this.view.earlyStop }));
      if (maze !== this.maze) return;
      const fresh = !this.searches;
      this.searches = Object.fromEntries(Object.entries(reply).map(([name, trace]) => [name, new Search(trace, maze.size)]));
      this.tell("problem", "");
      this.tell("searched", fresh);
    } catch (error) {
      this.tell("problem", error.message);
    }
  }, (busy) => this.tell("busy", busy));

  on(events, listener) {
    for (const event of events.split(" ")) this.addEventListener(event, ({ detail }) => listener(detail));
  }

  tell(event, detail) {
    this.dispatchEvent(new CustomEvent(event, { detail }));
  }

  /** The search that the main board shows. */
  get shown() {
    return this.searches?.[this.view.mode === "search" ? this.view.algorithm : "flow"];
  }

  replace(board) {
    this.remember(this.maze);
    this.maze = new Maze(board);
    this.searches = null;
    return this.edited();
  }

  /** Keeps a state of the maze for undo to go back to. */
  remember(board) {
    if (board) this.history = [...this.history.slice(1 - MOST_UNDONE), new Maze(board)];
  }

  undo() {
    const before = this.history.pop();
    if (!before) return;
    if (before.width !== this.maze.width || before.height !== this.maze.height) this.searches = null;
    this.maze = before;
    this.edited();
  }

  edited() {
    this.tell("edited");
    return this.search();
  }

  look(changes) {
    Object.assign(this.view, changes);
    this.tell("viewed", changes);
    if ("earlyStop" in changes && this.maze) this.search();
  }
}
