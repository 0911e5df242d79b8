// The board's colours. They are set in lab.css, for light and dark.

const NAMES = ["ground", "rule", "seen", "forest", "forest-seen", "tree", "water", "water-seen", "ripple", "hill", "wall", "frontier", "text", "path", "casing", "trail", "contour"];
const SHADES = 64;
const scheme = matchMedia("(prefers-color-scheme: dark)");
let cached;

scheme.addEventListener("change", () => (cached = null));

export const onSchemeChange = (listener) => scheme.addEventListener("change", listener);

/** Each colour by name, and `shade(ground, share)`: a visited cell's colour, at a share of the farthest distance. */
export function palette() {
  if (cached) return cached;
  const style = getComputedStyle(document.body), read = (name) => style.getPropertyValue(`--board-${name}`).trim();
  const colours = Object.fromEntries(NAMES.map((name) => [name, read(name)]));
  const stops = read("ramp").split(",").map(channels);
  const ramp = Array.from({ length: SHADES + 1 }, (_, shade) => {
    const along = (shade / SHADES) * (stops.length - 1), stop = Math.min(Math.floor(along), stops.length - 2);
    return mixed(stops[stop], stops[stop + 1], along - stop);
  });
  const tinted = (name) => ramp.map((colour) => mixed(colour, channels(colours[name]), 0.72));
  const shades = [ramp, tinted("forest-seen"), tinted("water-seen"), ramp].map((row) => row.map((colour) => `rgb(${colour})`));
  cached = { ...colours, font: style.fontFamily, shade: (ground, share) => shades[ground][Math.round(share * SHADES)] };
  return cached;
}

const channels = (hex) => hex.match(/\w\w/g).map((pair) => parseInt(pair, 16));
const mixed = (one, other, share) => one.map((value, channel) => Math.round(value + (other[channel] - value) * share));
