// The fields that change the small graph.

import { byId, html } from "../dom.js";
import { freePlace } from "./graph-drawing.js";
import { figure, settings } from "./settings.js";

const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].slice(0, settings.most.nodes);

export class GraphEditor {
  constructor(textbook) {
    this.textbook = textbook;
    const edit = (id, event, change) => byId(id).addEventListener(event, (happened) => {
      happened.preventDefault();
      const refusal = change(textbook.graph, happened.target);
      if (typeof refusal === "string") refuse(refusal);
      else textbook.edited();
    });
    edit("add-edge", "submit", addEdge);
    edit("add-node", "click", addNode);
    edit("remove-node", "click", removeNode);
    edit("source", "change", (graph, { value }) => void (graph.source = value));
    edit("directed", "change", (graph, { checked }) => void (graph.directed = checked));
    byId("reset-graph").addEventListener("click", () => textbook.open());
  }

  focus(position) {
    const field = byId("edges").querySelectorAll("input")[position];
    field.focus();
    field.select();
  }

  render() {
    const { graph } = this.textbook, { tail, head } = byId("add-edge").elements, names = graph.nodes.map(({ name }) => name);
    for (const [select, fallback] of [[tail, names[0]], [head, names.at(-1)], [byId("doomed"), names.at(-1)], [byId("source")]]) {
      const chosen = names.includes(select.value) ? select.value : fallback;
      select.replaceChildren(...names.map((name) => new Option(name)));
      select.value = chosen;
    }
    byId("source").value = graph.source;
    byId("directed").checked = graph.directed;
    byId("edges").replaceChildren(...graph.edges.map((edge, position) => this.row(edge, position)));
  }

  row(edge, position) {
    const { textbook } = this, name = `${edge[0]}${textbook.graph.directed ? "→" : "–"}${edge[1]}`, most = settings.most.weight;
    const oninput = ({ target }) => {
      target.setAttribute("aria-invalid", !target.validity.valid);
      if (!target.validity.valid) return refuse(`The weight of ${name} must be a number from 0 to ${figure(most)}. Dijkstra can't take negative weights.`);
      edge[2] = target.valueAsNumber;
      textbook.edited(true);
    };
    const onclick = () => {
      textbook.graph.edges.splice(position, 1);
      textbook.edited();
      const buttons = byId("edges").querySelectorAll("button");
      (buttons[Math.min(position, buttons.length - 1)] ?? byId("add-edge").elements.tail).focus();
    };
    const field = html("input", { type: "number", min: 0, max: most, step: "any", required: true, value: edge[2], oninput });
    const remove = { type: "button", class: "button quiet square", "aria-label": `Remove ${name}`, onclick };
    return html("li", {}, html("label", {}, name, field), html("button", remove, byId("remove-icon").content.cloneNode(true)));
  }
}

function refuse(message) {
  byId("graph-error").textContent = message;
}

// Each of these changes the graph, or returns why it can't.

function addEdge({ edges, directed }, { elements }) {
  const [tail, head, weight] = [elements.tail.value, elements.head.value, elements.weight.valueAsNumber];
  if (tail === head) return "An edge needs two different nodes.";
  const same = edges.find((edge) => (edge[0] === tail && edge[1] === head) || (!directed && edge[0] === head && edge[1] === tail));
  if (same) same[2] = weight;
  else if (edges.length < settings.most.edges) edges.push([tail, head, weight]);
  else return `The lab's graph holds up to ${settings.most.edges} edges. riverwalk graph takes any number.`;
}

function addNode({ nodes }) {
  const name = LETTERS.find((letter) => nodes.every((node) => node.name !== letter));
  if (!name) return `The lab's graph holds up to ${LETTERS.length} nodes. riverwalk graph takes any number.`;
  nodes.push({ name, ...freePlace(nodes) });
  nodes.sort((one, other) => one.name.localeCompare(other.name));
  for (const select of [byId("add-edge").elements.head, byId("doomed")]) select.append(new Option(name, name, true, true));
}

function removeNode(graph) {
  const doomed = byId("doomed").value;
  if (graph.nodes.length === 1) return "The graph needs a node to search from.";
  graph.nodes = graph.nodes.filter(({ name }) => name !== doomed);
  graph.edges = graph.edges.filter(([tail, head]) => tail !== doomed && head !== doomed);
  if (graph.source === doomed) graph.source = graph.nodes[0].name;
}
