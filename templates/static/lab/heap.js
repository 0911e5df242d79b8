// Draws the heap twice: as the tree that it stands for, and as the array that it is.

import { byId, html, svg } from "../dom.js";
import { settings } from "./settings.js";

const { arity } = settings;
const [ACROSS, DOWN, RADIUS] = [54, 66, 22];

/** `entries` are [name, priority], in the heap's own order. */
export function drawHeap(entries, current) {
  const places = [];
  let leaves = 0;
  (function lay(slot, depth) {
    if (slot >= entries.length) return;
    const first = leaves;
    for (let child = 1; child <= arity; child++) lay(arity * slot + child, depth + 1);
    leaves = Math.max(leaves, first + 1);
    places[slot] = [((first + leaves) / 2) * ACROSS, (depth + 0.5) * DOWN];
  })(0, 0);

  const branches = places.slice(1).map(([x2, y2], before) => {
    const [x1, y1] = places[Math.floor(before / arity)];
    return svg("line", { x1, y1, x2, y2 });
  });
  const nodes = entries.map(([name, priority], slot) =>
    svg("g", { class: `node waiting ${name === current ? "current" : ""}`, transform: `translate(${places[slot]})` },
      svg("circle", { r: RADIUS }), svg("text", { y: -7 }, name), svg("text", { y: 9, class: "priority" }, priority)));
  const width = Math.max(1, leaves) * ACROSS, height = Math.max(2 * DOWN, ...places.map(([, y]) => y + DOWN / 2));
  const empty = svg("text", { x: 0, y: DOWN, class: "empty" }, "empty");
  byId("heap-tree").setAttribute("viewBox", [(leaves * ACROSS - width) / 2, 0, width, height].join(" "));
  byId("heap-tree").replaceChildren(...(entries.length ? [...branches, ...nodes] : [empty]));
  byId("heap").replaceChildren(...entries.map(([name, priority]) =>
    html("li", { class: name === current && "current" }, html("strong", {}, name), ` ${priority}`)));
}
