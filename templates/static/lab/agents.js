// A crowd that follows the flow field. An agent knows nothing but the arrow under its feet.

import { stroke } from "./ground.js";
import { palette } from "./palette.js";
import { clamp } from "./settings.js";

const COST_A_SECOND = 5;
const CELLS_AN_AGENT = 12;

export class Agents {
  crowd = [];
  arrived = 0;

  /** `reached()` gives how many of the field's cells have their arrows yet. */
  constructor(lab, board, reached, arrival) {
    Object.assign(this, { lab, board, reached, arrival });
  }

  run(running) {
    if (running === Boolean(this.frame)) return;
    cancelAnimationFrame(this.frame);
    Object.assign(this, { crowd: [], arrived: 0, frame: null });
    if (this.board.maze) this.board.pen("agents");
    let before;
    const tick = (now) => {
      if (this.lab.searches && this.board.maze === this.lab.maze) this.move(Math.min(0.1, (now - (before ?? now)) / 1000));
      before = now;
      this.frame = requestAnimationFrame(tick);
    };
    if (running) this.frame = requestAnimationFrame(tick);
  }

  move(seconds) {
    const { maze, searches: { flow } } = this.lab, reached = this.reached();
    const isLive = ({ from, to }) => flow.visitedAt[from] <= reached && to >= 0 && maze.stepCost(from, to) < Infinity;
    this.crowd = this.crowd.filter(isLive);
    for (const agent of this.crowd) {
      agent.along += (seconds * COST_A_SECOND * agent.haste) / maze.stepCost(agent.from, agent.to);
      if (agent.along < 1) continue;
      Object.assign(agent, { from: agent.to, to: flow.parent[agent.to], along: 0 });
      if (maze.goals.includes(agent.from)) this.arrival(++this.arrived);
    }
    for (let missing = clamp(reached / CELLS_AN_AGENT, 0, 300) - this.crowd.length; missing > 0; missing--) {
      const from = flow.visited[Math.floor(Math.random() * reached)], spread = () => (Math.random() - 0.5) * 0.4;
      this.crowd.push({ from, to: flow.parent[from], along: 0, haste: 0.7 + 0.6 * Math.random(), aside: [spread(), spread()] });
    }
    this.draw(this.crowd.filter(isLive));
  }

  draw(crowd) {
    const { context, maze, px } = this.board.pen("agents"), dots = new Path2D(), radius = Math.max(0.17, 2.5 * px);
    for (const { from, to, along, aside } of crowd) {
      const there = maze.xy(to);
      const [x, y] = maze.xy(from).map((value, axis) => value + (there[axis] - value) * along + 0.5 + aside[axis]);
      dots.moveTo(x + radius, y);
      dots.arc(x, y, radius, 0, 2 * Math.PI);
    }
    stroke(context, dots, palette().casing, 2.5 * px);
    context.fillStyle = palette().trail;
    context.fill(dots);
  }
}
