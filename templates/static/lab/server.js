// Every search runs on the server, in the Dijkstra that also plans walks. The page only plays back what that did.

import { settings } from "./settings.js";

/** The reply of a route under /maze, by POST if there is a body. It throws errors that are fit to show. */
export async function ask(route, body) {
  let reply;
  try {
    const response = await fetch(`${settings.root}/maze/${route}`, body === undefined ? {} : { method: "POST", body });
    reply = await response.json();
  } catch {
    throw new Error("The server doesn't answer. Is riverwalk serve still running? Your next change tries again.");
  }
  if (reply.error) throw new Error(reply.error.message);
  return reply;
}

/** Makes a task run one at a time. Calls that come while it runs are answered by one more run. */
export function oneAtATime(task, busy) {
  let running = false, wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    busy(true);
    try {
      while (wanted) {
        wanted = false;
        await task();
      }
    } finally {
      running = false;
      busy(false);
    }
  };
}
