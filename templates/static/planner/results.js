// The panel's lower half: the summary, the alternatives and the directions.

import { byId, html, icon } from "../dom.js";
import { directionsOf } from "../report/directions.js";
import { headlineOf, reachHeadline, reachSummary, shareWords, walkSummary } from "../report/summary.js";
import { lengthText, timeText } from "../report/units.js";
import { textOf } from "./plan.js";
import { moodLabels, settings } from "./settings.js";

const press = matchMedia("(pointer: coarse)").matches ? "Tap" : "Click";

/** `found` are the answer's stops, which have names for mere coordinates. */
function titleOf({ mode, stops }, found = []) {
  const [start, end] = [0, -1].map((index) => found.at(index)?.name || textOf(stops.at(index)));
  if (!start || (mode === "walk" && !end)) return `Plan a walk in ${settings.city}`;
  return { walk: `${start} to ${end}`, loop: `A loop from ${start}`, reach: `Within reach of ${start}` }[mode];
}

function hintOf({ plan: { mode, stops }, isExample }) {
  if (isExample) return `An example. ${press} the map or search to plan your own.`;
  if (!stops[0].place) return `${press} the map, or search above, to choose where to start.`;
  return mode === "walk" && !stops.at(-1).place ? `Now ${press.toLowerCase()} the map, or search above, to choose where to end.` : "";
}

function choicesOf(store) {
  const { walks } = store.answer;
  const { mood } = store.plan;
  const choice = (walk, alt) => html("label", {},
    html("input", { type: "radio", name: "alt", value: alt, checked: walk === store.walk, onchange: () => store.change({ alt: String(alt) }, { view: "stay" }) }),
    html("b", {}, timeText(walk.duration_s)), " ",
    html("small", {}, lengthText(walk.length_m)), " ",
    Object.hasOwn(walk.scenery, mood) && html("small", {}, shareWords(walk, mood, moodLabels)));
  return walks.length > 1 && html("fieldset", { class: "choices" }, html("legend", { class: "visually-hidden" }, "Alternatives"), walks.map(choice));
}

function showTitle(title) {
  byId("title").textContent = title;
  document.title = `${title} · Riverwalk`;
}

export function wireResults(overlay, store) {
  store.on("plan", () => {
    byId("workspace").classList.toggle("busy", store.isBusy);
    byId("summary").setAttribute("aria-busy", store.isBusy);
    byId("hint").textContent = hintOf(store);
    showTitle(titleOf(store.plan));
  });

  store.on("answer", () => {
    const { walk, answer: { reach, error } } = store;
    const wasChoosing = document.activeElement.name === "alt";
    let [summary, headline] = [[], [error ? "No walk" : `${press} the map to choose ${store.plan.stops[0].place ? "the end" : "a start"}`]];
    if (walk) {
      summary = walkSummary(walk, { shortest: walk.shortest, mood: store.plan.mood, moods: moodLabels, overlay, choices: choicesOf(store) });
      headline = headlineOf(walk);
    } else if (reach) [summary, headline] = [reachSummary(reach), reachHeadline(reach)];
    const showMap = (step) => step.dispatchEvent(new Event("riverwalk:map", { bubbles: true }));

    showTitle(titleOf(store.plan, walk?.stops ?? [reach?.start]));
    byId("summary").replaceChildren(...summary);
    byId("directions").replaceChildren(...(walk ? directionsOf(walk, overlay, showMap) : []));
    byId("grip-headline").replaceChildren(...headline);
    byId("status").textContent = error ? "" : byId("grip-headline").textContent;
    // On a phone, these two are otherwise out of sight.
    if ((walk ?? reach)?.warnings.length) byId("grip-headline").append(icon("warning"));
    if (store.isExample && !error) byId("grip-headline").append(html("small", {}, "example"));
    byId("summary").setAttribute("aria-busy", false);
    byId("workspace").classList.remove("busy");
    if (wasChoosing) document.querySelector(".choices :checked")?.focus();
  });
}
