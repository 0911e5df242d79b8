// Starts the planner.

import { byId } from "../dom.js";
import { offerUnits, units } from "../report/units.js";
import { wireActions } from "./actions.js";
import { wireErrors } from "./errors.js";
import { wireLoop } from "./loop.js";
import { wireOptions } from "./options.js";
import { wirePins } from "./pins.js";
import { wireResults } from "./results.js";
import { wireSheet } from "./sheet.js";
import { wireStage } from "./stage.js";
import { wireStops } from "./stops.js";
import { Store } from "./store.js";

/** Reads the preferred units, or keeps new ones. A browser may refuse storage: then they last for this page only. */
function preferredUnits(chosen) {
  try {
    if (chosen) localStorage.setItem("riverwalk-units", chosen);
    return localStorage.getItem("riverwalk-units");
  } catch {
    return null;
  }
}

function wireCityMenu() {
  const menu = byId("city-menu");
  for (const event of ["pointerdown", "focusin"]) document.addEventListener(event, ({ target }) => (menu.open &&= menu.contains(target)));
  menu.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    menu.open = false;
    menu.firstElementChild.focus();
  });
}

const map = window.map_riverwalk; // Folium's
const store = new Store();

wireSheet();
wireCityMenu();
const overlay = wireStage(map, store);
for (const wire of [wireOptions, wireLoop, wireStops, wireErrors]) wire(store);
wirePins(map, overlay, store);
wireResults(overlay, store);
wireActions(overlay, store);
offerUnits(map, (new URLSearchParams(location.search).get("units") ?? preferredUnits()) === "mi", () => {
  preferredUnits(units.miles ? "mi" : "km");
  store.refresh();
});
store.start();
