// Suggests names under a field as they are typed: the ARIA combobox pattern.

import { html, icon } from "../dom.js";
import { pointOf } from "./plan.js";
import { settings } from "./settings.js";

const PAUSE_MS = 120;
const COUNT = 6;

async function search(text, signal) {
  const reply = await fetch(`${settings.root}/api/v1/search?${new URLSearchParams({ city: settings.city, q: text, limit: COUNT })}`, { signal });
  return (await reply.json()).places ?? [];
}

const kindWords = ({ kind, near }) => [kind.replaceAll("_", " "), near].filter(Boolean).join(" · ");

/** Gives the list to put under the input. `pick(place)` takes a suggestion; `enter()` takes what was typed. */
export function suggestionsFor(input, { pick, enter }) {
  const list = html("ul", { id: `${input.id}-suggestions`, class: "suggestions", role: "listbox", "aria-label": "Suggestions", hidden: true });
  let [places, active, timer, asking] = [[], -1, null, null];

  function highlight(index) {
    active = index;
    for (const [at, option] of [...list.children].entries()) option.setAttribute("aria-selected", at === index);
    if (index < 0) return input.removeAttribute("aria-activedescendant");
    input.setAttribute("aria-activedescendant", list.children[index].id);
    return list.children[index].scrollIntoView({ block: "nearest" });
  }

  function show(found) {
    places = found;
    list.replaceChildren(...found.map((place, index) =>
      html("li", { id: `${list.id}-${index}`, role: "option", onclick: () => choose(place) },
        icon("place"), html("span", {}, html("b", {}, place.name), " ", html("small", {}, kindWords(place))))));
    list.hidden = found.length === 0;
    input.setAttribute("aria-expanded", !list.hidden);
    highlight(-1);
  }

  function cancel() {
    clearTimeout(timer);
    asking?.abort();
  }

  function close() {
    cancel();
    show([]);
  }

  function choose(place) {
    close();
    if (place) pick(place);
    else enter();
  }

  function suggest() {
    const text = input.value.trim();
    if (!text || pointOf({ place: text })) return close();
    cancel();
    highlight(-1);
    const { signal } = (asking = new AbortController());
    // Without suggestions the field still works, and the plan's own request reports a server that is gone.
    timer = setTimeout(() => search(text, signal).catch(() => []).then((found) => signal.aborted || show(found)), PAUSE_MS);
  }

  const keys = {
    ArrowDown: () => (places.length ? highlight((active + 1) % places.length) : suggest()),
    ArrowUp: () => places.length && highlight((active < 1 ? places.length : active) - 1),
    Enter: () => choose(places[active]),
    Escape: close,
  };
  input.addEventListener("keydown", (event) => {
    if (!Object.hasOwn(keys, event.key) || event.isComposing) return;
    event.preventDefault();
    keys[event.key]();
  });
  input.addEventListener("input", suggest);
  input.addEventListener("blur", close);
  list.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus in the field
  const role = { role: "combobox", "aria-autocomplete": "list", "aria-expanded": false, "aria-controls": list.id };
  for (const [name, value] of Object.entries(role)) input.setAttribute(name, value);
  return list;
}
