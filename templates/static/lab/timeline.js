// Play, pause, step and scrub through the steps 0 … length.

import { clamp, figure } from "./settings.js";

export class Timeline {
  step = 0;
  length = 0;
  playing = false;

  /** `pace(length)` gives the steps a second at normal speed. */
  constructor(element, changed, pace) {
    Object.assign(this, { element, changed, pace });
    this.slider = element.querySelector("input");
    this.slider.addEventListener("input", () => this.go(this.slider.valueAsNumber));
    const actions = {
      first: () => this.go(0),
      back: () => this.go(this.step - 1),
      play: () => (this.playing ? this.go(this.step) : this.play()),
      forward: () => this.go(this.step + 1),
      last: () => this.go(this.length),
    };
    for (const button of element.querySelectorAll("button")) button.addEventListener("click", actions[button.dataset.action]);
  }

  /** A timeline that was at its end stays there, so that an edit shows its result at once. */
  resize(length) {
    const atEnd = this.step === this.length;
    this.slider.max = this.length = length;
    this.show(atEnd ? length : this.step);
  }

  go(step) {
    cancelAnimationFrame(this.frame);
    this.playing = false;
    this.show(step);
  }

  play(from = this.step < this.length ? this.step : 0) {
    cancelAnimationFrame(this.frame);
    let before, owed = 0;
    const tick = (now) => {
      const seconds = Math.min(0.25, (now - (before ?? now)) / 1000); // a hidden tab gets no frames, and must not skip
      before = now;
      owed += seconds * this.pace(this.length) * this.element.querySelector("select").value;
      if (this.step + owed >= this.length) return this.go(this.length);
      if (owed >= 1) this.show(this.step + Math.floor(owed));
      owed %= 1;
      this.frame = requestAnimationFrame(tick);
    };
    this.playing = true;
    this.show(from);
    this.frame = requestAnimationFrame(tick);
  }

  show(step) {
    this.slider.value = this.step = clamp(step, 0, this.length);
    this.element.querySelector(".timeline-step").textContent = `${figure(this.step)} / ${figure(this.length)}`;
    this.element.classList.toggle("playing", this.playing);
    const button = this.element.querySelector("[data-action=play]");
    button.title = this.playing ? "Pause" : "Play";
    button.setAttribute("aria-label", button.title);
    this.changed();
  }
}
