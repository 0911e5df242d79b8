// The form that makes a new maze, or opens one from a file.

import { byId } from "../dom.js";
import { ask, oneAtATime } from "./server.js";
import { figure, settings } from "./settings.js";

const ROOMY = { kind: "landscape", width: 30, height: 20, seed: 1137, extra: 0 };
const NARROW = { ...ROOMY, width: 15, height: 14, seed: 405 }; // cells that a finger can hit

export class Maker {
  form = byId("maker");
  fields = this.form.elements;

  make = oneAtATime(async () => {
    const { kind, width, height, seed, extra } = this.fields;
    const query = { kind: kind.value, extra_passages: extra.value / 100 };
    for (const field of [width, height, seed]) query[field.name] = field.valueAsNumber;
    await this.load(ask(`scene?${new URLSearchParams(query)}`), { neighbours: this.lab.maze?.neighbours ?? 4 });
  }, (busy) => this.lab.tell("busy", busy));

  constructor(lab) {
    this.lab = lab;
    // A new ruin needs ways round its ponds. A new maze is a perfect one.
    for (const kind of this.fields.kind) kind.addEventListener("input", () => this.fill({ extra: kind.value === "overgrown" ? 35 : 0 }));
    const make = () => this.form.reportValidity() && this.make();
    this.form.addEventListener("input", () => this.fill({}));
    this.form.addEventListener("change", ({ target }) => (target.type === "file" ? this.open(target) : make()));
    byId("open").addEventListener("click", () => byId("file").click());
    byId("shuffle").addEventListener("click", () => {
      this.fields.seed.value = Math.floor(Math.random() * 100000);
      make();
      byId("viewport").scrollIntoView({ block: "nearest" });
    });
    lab.on("edited", () => this.fill({ width: lab.maze.width, height: lab.maze.height }));
    this.fill(matchMedia("(max-width: 600px)").matches ? NARROW : ROOMY);
  }

  get recipe() {
    return Object.fromEntries(["kind", "seed", "extra"].map((name) => [name, this.fields[name].value]));
  }

  /** A value that a field can't hold leaves it as it was. */
  fill(values) {
    for (const [name, value] of Object.entries(values)) {
      const field = this.fields[name], before = field.value;
      field.value = value ?? before;
      if (!field.value) field.value = before;
    }
    const { kind, extra } = this.fields;
    byId("shuffle").textContent = `New ${this.form.querySelector("[name=kind]:checked").parentElement.textContent.toLowerCase()}`;
    extra.closest("label").hidden = !["maze", "overgrown"].includes(kind.value);
    byId("extra-text").textContent = extra.valueAsNumber ? `${extra.value}% of the walls` : "none, so there is one way";
  }

  async open(chooser) {
    const [file] = chooser.files;
    if (file?.size > settings.most.bytes) this.lab.tell("problem", `${file.name} is over ${figure(settings.most.bytes)} bytes, the limit for the lab.`);
    else if (file) await this.load(ask("file", file));
    chooser.value = ""; // so that the same file can be chosen again
    byId("viewport").parentElement.scrollIntoView({ block: "nearest" });
  }

  async load(request, changes) {
    try {
      await this.lab.replace({ ...(await request), ...changes });
    } catch (error) {
      this.lab.tell("problem", error.message);
    }
  }
}
