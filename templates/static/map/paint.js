// The look of the base map: pale and low in contrast, so that a walk stands out. Colours are [light, dark].

import { DEEPEST_ZOOM, tileSide } from "./tiles.js";

const LAND = ["#efece4", "#1b2227"];
const WATER = ["#aed5ea", "#173950"];
const KERB = ["#d5cfc1", "#161c20"];
const STREET = ["#ffffff", "#37424a"];
const PATH = ["#b9ae99", "#59645f"];

// In the order of painting. `width` is in pixels at zoom 16; `from` is the first zoom.
const AREAS = [
  { kind: "built", fill: ["#eae7df", "#1e252b"] },
  { kind: "park", fill: ["#cfe4be", "#1d3229"] },
  { kind: "grass", fill: ["#d9e8c9", "#1f3028"] },
  { kind: "wood", fill: ["#c3dcb4", "#1b3528"] },
  { kind: "sand", fill: ["#f3ead0", "#302f27"] },
  { kind: "sea", fill: WATER },
  { kind: "water", fill: WATER },
];
const WATERWAYS = [
  { kind: "river", stroke: WATER, width: 7, least: 1.2 },
  { kind: "stream", stroke: WATER, width: 2 },
  { kind: "ferry", stroke: ["#8dbbd6", "#2b5978"], width: 1, growth: 0, dash: [5, 5] },
  { kind: "pier", stroke: LAND, width: 2.5, growth: 0.9 },
];
const STRUCTURES = [
  { kind: "deck", fill: LAND },
  { kind: "square", fill: ["#faf9f5", "#262f35"] },
  { kind: "building", fill: ["#dfd9cd", "#262e35"], from: 15 },
  { kind: "building", stroke: ["#d1cabb", "#303a42"], width: 0.7, growth: 0, from: 17 },
  { kind: "tunnel", stroke: ["#d6d1c5", "#333d44"], width: 1.5, dash: [3, 3], from: 16 },
];
const STREETS = [
  { kind: "lane", stroke: ["#ffffff", "#303a41"], width: 2.8 },
  { kind: "street", stroke: STREET, width: 5.5 },
  { kind: "secondary", stroke: ["#ffffff", "#414d56"], width: 7 },
  { kind: "primary", stroke: ["#fffaea", "#4b5359"], kerb: ["#d9cba4", KERB[1]], width: 8.5, least: 1.2 },
  { kind: "motorway", stroke: ["#fbebc5", "#585851"], kerb: ["#e0cc9c", KERB[1]], width: 9, least: 1.5 },
];
const LAYERS = [
  ...AREAS,
  ...WATERWAYS,
  ...STRUCTURES,
  { kind: "pavement", stroke: ["#d3ccbc", "#39434a"], width: 0.8, growth: 0.35, from: 17 },
  ...STREETS.map((street) => ({ ...street, stroke: street.kerb ?? KERB, extra: 1.4 })),
  { kind: "path", stroke: PATH, width: 0.9, growth: 0.35, dash: [3, 2] },
  { kind: "steps", stroke: PATH, width: 3, growth: 0.45, dash: [1, 1.5] },
  ...STREETS,
  { kind: "tram", stroke: ["#d0cdc8", "#454e56"], width: 0.8, growth: 0.3 },
  { kind: "rail", stroke: ["#bdbbba", "#505962"], width: 1.2, growth: 0.3 },
];

/** Paints the square {z, x, y} from a tile that covers it. `density` is the canvas's pixels to one of the map's. */
export function paintSquare(canvas, square, tile, { density, dark }) {
  const pen = canvas.getContext("2d", { alpha: false });
  const shade = dark ? 1 : 0;
  pen.resetTransform();
  pen.fillStyle = LAND[shade];
  pen.fillRect(0, 0, canvas.width, canvas.height);
  if (!tile) return;

  const shrink = 2 ** (square.z - DEEPEST_ZOOM);
  const pixel = 1 / (shrink * tile.unit); // one of the map's pixels, in the tile's units
  const offset = tile.corner.subtract(L.point(square.x, square.y).multiplyBy(tileSide(square.z)));
  pen.setTransform(density / pixel, 0, 0, density / pixel, offset.x * shrink * density, offset.y * shrink * density);
  pen.lineJoin = "round";
  for (const { kind, fill, stroke, width, growth = 0.7, least = 0.6, extra = 0, dash = [], from = 0 } of LAYERS) {
    const path = tile.paths.get(kind);
    if (!path || square.z < from) continue;
    if (fill) {
      pen.fillStyle = fill[shade];
      pen.fill(path);
    } else {
      pen.strokeStyle = stroke[shade];
      pen.lineWidth = (Math.max(least, width * 2 ** (growth * (square.z - 16))) + extra) * pixel;
      pen.lineCap = dash.length ? "butt" : "round";
      pen.setLineDash(dash.map((length) => length * pixel));
      pen.stroke(path);
    }
  }
}
