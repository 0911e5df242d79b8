// What the server says of the city and of itself: see riverwalk/web/planner/views.py.

import { byId } from "../dom.js";

export const settings = JSON.parse(byId("settings").textContent);

export const moodLabels = Object.fromEntries(settings.moods.map(({ name, label }) => [name, label]));
