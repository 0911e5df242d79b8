// What the server put in the page, and small things that every part of the lab uses.

export const settings = JSON.parse(document.getElementById("settings").textContent);
export const NAMES = Object.fromEntries(settings.algorithms);

export const wantsMotion = () => !matchMedia("(prefers-reduced-motion: reduce)").matches;
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** A count or a cost, as people read it. */
export function figure(value, decimals = 1) {
  return value === null || value === Infinity ? "∞" : value.toLocaleString("en", { maximumFractionDigits: decimals });
}

export const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Fills a list of figures from {label: text}. */
export function showFigures(list, figures) {
  Object.entries(figures).forEach((texts, position) => {
    texts.forEach((text, part) => (list.children[position].children[part].textContent = text));
  });
}

/** Runs `draw` once before the next frame, however often it is asked for. */
export function batched(draw) {
  let waiting = false;
  return () => {
    if (waiting) return;
    waiting = true;
    requestAnimationFrame(() => {
      waiting = false;
      draw();
    });
  };
}
