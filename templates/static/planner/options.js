// The controls of a plan, other than its stops and a loop's size.

import { byId, html, moodIcon } from "../dom.js";
import { speedText, timeText } from "../report/units.js";
import { settings } from "./settings.js";

const BANDS = ["5,10,15", "10,20,30", "20,40,60"];
const PACES = { 3.2: "Slow", "4.0": "Easy", 4.8: "Usual", 5.6: "Brisk", 6.4: "Fast" };
const SLIDER_PAUSE_MS = 120;

/** Keeps the chips while their values stay the same, and so keeps the focus. */
function showChips(id, choices, chosen) {
  const group = byId(id);
  const inputs = () => [...group.querySelectorAll("input")];
  if (JSON.stringify(inputs().map(({ value }) => value)) !== JSON.stringify(choices.map(({ value }) => value))) {
    const hadFocus = group.contains(document.activeElement);
    group.replaceChildren(...choices.map(({ value, label, title, sign }) =>
      html("label", { class: "chip", title }, html("input", { type: "radio", name: id, value }), sign, html("span", {}, label))));
    if (hadFocus) inputs().find(({ value }) => value === chosen).focus();
  }
  for (const input of inputs()) input.checked = input.value === chosen;
  // On a phone the chips are one row that scrolls.
  const [chip, row] = [group.querySelector(":checked"), group].map((node) => node.getBoundingClientRect());
  if (chip.left < row.left || chip.right > row.right) group.scrollLeft += chip.left - row.left - 48;
}

function showMoods({ mode, mood }) {
  const isOffered = ({ name }) => name === mood || ({ flat: settings.hasHeights, shortest: mode === "walk" }[name] ?? true);
  const choices = settings.moods.filter(isOffered).map(({ name, label, description }) => ({ value: name, label, title: description, sign: moodIcon(name) }));
  if (!choices.some(({ value }) => value === mood)) choices.push({ value: mood, label: mood });
  showChips("moods", choices, mood);
}

function showMore({ step_free, ferries, at, speed_kmh }) {
  [byId("step_free").checked, byId("ferries").checked] = [Boolean(step_free), Boolean(ferries)];
  const moment = /^\d{4}-\d\d-\d\dT\d\d:\d\d/.exec(at)?.[0] ?? "";
  if (byId("at").value !== moment) byId("at").value = moment;
  const paces = Object.entries({ [speed_kmh]: "Own", ...PACES }).sort(([a], [b]) => a - b);
  byId("speed_kmh").replaceChildren(...paces.map(([value, word]) => html("option", { value, selected: value === speed_kmh }, `${word}, ${speedText(Number(value))}`)));
  const when = new Date(moment).toLocaleString(undefined, { weekday: "short", hour: "numeric", minute: "2-digit" });
  const gist = [step_free && "step-free", ferries && "ferries", at && (moment ? when : at), speed_kmh !== "4.8" && speedText(Number(speed_kmh))];
  byId("more-gist").textContent = gist.filter(Boolean).map((words) => ` · ${words}`).join("");
}

function wireDetour(store) {
  const slider = byId("detour");
  let timer = null;

  function say(detour, mostMinutes) {
    const best = store.answer.walks?.[0];
    const shortest_s = (best?.shortest ?? best)?.duration_s;
    let words = detour > 0 ? `up to ${shortest_s ? timeText(shortest_s * detour) : `${Math.round(detour * 100)}%`} longer` : "no longer than the shortest";
    if (mostMinutes > 0) words = `up to ${timeText(mostMinutes * 60)} in all`;
    if (store.plan.mood === "shortest") words = `alternatives ${words}`;
    byId("detour-words").textContent = words;
    slider.setAttribute("aria-valuetext", words);
  }
  function show() {
    if (timer) return; // the slider is ahead of the plan
    const detour = Number(store.plan.detour);
    slider.max = detour > 1 ? 300 : 100;
    slider.value = detour * 100;
    say(detour, Number(store.plan.max_minutes));
  }
  slider.addEventListener("input", () => {
    say(slider.value / 100);
    clearTimeout(timer);
    timer = setTimeout(() => {
      timer = null;
      store.change({ detour: String(slider.value / 100), max_minutes: "" }, { gesture: "detour" });
    }, SLIDER_PAUSE_MS);
  });
  store.on("plan", show);
  store.on("answer", show);
}

export function wireOptions(store) {
  const on = (id, changesFor, options) => byId(id).addEventListener("change", ({ target }) => store.change(changesFor(target), options));
  on("modes", ({ value }) => ({ mode: value, mood: value === "loop" && store.plan.mood === "shortest" ? "scenic" : store.plan.mood }), { view: "fit" });
  on("moods", ({ value }) => ({ mood: value }));
  on("bands", ({ value }) => ({ bands: value }), { view: "fit" });
  for (const flag of ["step_free", "ferries"]) on(flag, ({ checked }) => ({ [flag]: checked ? "true" : "" }));
  on("speed_kmh", ({ value }) => ({ speed_kmh: value }));
  // A year is typed a digit at a time, and each is a change.
  byId("at").addEventListener("change", ({ target }) => target.value.startsWith("0") || store.change({ at: target.value }, { gesture: "at" }));
  byId("plan").addEventListener("submit", (event) => event.preventDefault());
  wireDetour(store);

  store.on("plan", () => {
    const { plan } = store;
    document.querySelector(`#modes [value=${plan.mode}]`).checked = true;
    for (const part of document.querySelectorAll("[data-modes]")) part.hidden = !part.dataset.modes.includes(plan.mode);
    showMoods(plan);
    showChips("bands", [...new Set([...BANDS, plan.bands])].map((value) => ({ value, label: `${value.replaceAll(",", ", ")} min` })), plan.bands);
    showMore(plan);
  });
}
