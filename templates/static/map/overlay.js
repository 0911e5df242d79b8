// What is drawn over the base map: walks, reach and the pins of the stops. map.css has the colours and widths.

import { html } from "../dom.js";

const PADDING_PX = 36;
const CLOSEST_FIT = 17;
const ARROW_EVERY_PX = 110;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** "A", "1", "2"… "B". A loop has no other end. */
export function pinOf(index, count, hasEnd) {
  if (index === 0) return { role: "start", letter: "A" };
  return hasEnd && index === count - 1 ? { role: "end", letter: "B" } : { role: "via", letter: String(index) };
}

export function pinIcon({ role, letter }) {
  return L.divIcon({ className: "pin-holder", iconSize: [40, 40], html: html("span", { class: `pin pin-${role}` }, letter) });
}

export class Overlay {
  bounds = null;
  #line = [];

  /** `basemap` may be absent. Longitudes are unwrapped towards `middleLon`, so that a city on the antimeridian is whole. */
  constructor(map, basemap, middleLon) {
    Object.assign(this, { map, basemap, middleLon });
    this.renderer = L.svg({ padding: 0.6 });
    [this.layers, this.arrows, this.marks] = [L.layerGroup(), L.layerGroup(), L.layerGroup()].map((group) => group.addTo(map));
    map.on("moveend", () => this.#drawArrows());
  }

  place = ([lat, lon]) => L.latLng(lat, lon - 360 * Math.round((lon - this.middleLon) / 360));

  clear() {
    for (const group of [this.layers, this.arrows, this.marks]) group.clearLayers();
    [this.bounds, this.#line] = [null, []];
    this.basemap?.keepClearOf([], []);
  }

  /** `others` are {walk, words, choose}. `shortest` has the coordinates of the line behind it. */
  showWalk(walk, { shortest, others = [] } = {}) {
    this.clear();
    if (shortest) this.#add(shortest.coordinates, "walk-shortest");
    for (const { walk: other, words, choose } of others) {
      this.#add(other.coordinates, "walk-other-casing");
      this.#add(other.coordinates, "walk-other");
      this.#add(other.coordinates, "walk-other-target", { interactive: true, bubblingMouseEvents: false })
        .bindTooltip(html("span", {}, words), { sticky: true, direction: "top" })
        .on("click", choose);
    }
    this.#add(walk.coordinates, "walk-casing");
    this.#line = this.#add(walk.coordinates, "walk-line").getLatLngs();
    // Where a stretch is both, the water shows.
    for (const mood of ["parks", "riverside"]) {
      const stretches = walk.stretches.filter((stretch) => stretch.mood === mood);
      for (const stretch of stretches) this.#add(stretch.coordinates, `walk-stretch mood-${mood}`);
    }
    this.bounds = L.featureGroup(this.layers.getLayers()).getBounds();
    this.#drawArrows();
    this.basemap?.keepClearOf([this.#line], walk.stops.map(({ lat, lon }) => this.place([lat, lon])));
  }

  showReach(reach) {
    this.clear();
    const options = { renderer: this.renderer, interactive: false, coordsToLatLng: ([lon, lat]) => this.place([lat, lon]) };
    for (const [band, feature] of [...reach.features.entries()].reverse()) {
      const style = { className: "reach-band", fillOpacity: bandOpacity(band, reach.features.length) };
      this.layers.addLayer(L.geoJSON(feature, { ...options, style }));
    }
    const start = this.place([reach.start.lat, reach.start.lon]);
    this.bounds = L.featureGroup(this.layers.getLayers()).getBounds().extend(start);
    this.basemap?.keepClearOf([], [start]);
  }

  /** Marks a part of the walk, such as one step, and brings it into view. */
  showPart(coordinates) {
    this.marks.clearLayers();
    const line = coordinates.map(this.place);
    this.marks.addLayer(L.polyline(line, { renderer: this.renderer, className: "walk-part", interactive: false }));
    this.#dot(line[0]);
    this.fit(L.latLngBounds(line), { maxZoom: CLOSEST_FIT + 1 });
  }

  showWhole() {
    this.marks.clearLayers();
    this.fit();
  }

  /** Marks one point of the walk, or none. */
  showPoint(point) {
    this.marks.clearLayers();
    if (point) this.#dot(this.place(point));
  }

  fit(bounds = this.bounds, options = {}) {
    if (!bounds) return;
    this.map.fitBounds(bounds, { padding: [PADDING_PX, PADDING_PX], maxZoom: CLOSEST_FIT, animate: stillness.matches ? false : undefined, ...options });
  }

  /** The zoom at which `fit` would show everything on a map of this size. */
  zoomToFit(size) {
    const padding = this.map.getSize().subtract(size).add([2 * PADDING_PX, 2 * PADDING_PX]);
    return Math.min(CLOSEST_FIT, this.map.getBoundsZoom(this.bounds, false, padding));
  }

  #add(coordinates, className, options = {}) {
    return L.polyline(coordinates.map(this.place), { renderer: this.renderer, className, interactive: false, ...options }).addTo(this.layers);
  }

  #dot(point) {
    this.marks.addLayer(L.circleMarker(point, { renderer: this.renderer, className: "walk-dot", radius: 7, interactive: false }));
  }

  /** Chevrons that show which way to go. */
  #drawArrows() {
    const { map } = this;
    const [points, view, chevrons] = [L.LineUtil.simplify(this.#line.map((point) => map.project(point)), 1), map.getPixelBounds(), []];
    let due = ARROW_EVERY_PX / 2;
    for (let next = 1; next < points.length; next++) {
      const length = points[next].distanceTo(points[next - 1]);
      const ahead = points[next].subtract(points[next - 1]).divideBy(length || 1);
      for (; due < length; due += ARROW_EVERY_PX) {
        const at = (forward, aside) => points[next - 1].add(ahead.multiplyBy(due + forward)).add([-ahead.y * aside, ahead.x * aside]);
        if (view.contains(at(0, 0))) chevrons.push([at(-1.5, 2), at(1.5, 0), at(-1.5, -2)].map((point) => map.unproject(point)));
      }
      due -= length;
    }
    this.arrows.clearLayers();
    this.arrows.addLayer(L.polyline(chevrons, { renderer: this.renderer, className: "walk-arrows", interactive: false, smoothFactor: 0 }));
  }
}

/** Bands lie on top of each other, so the nearest ends up darkest. */
export const bandOpacity = (band, count) => (band === count - 1 ? 0.14 : 0.42 / count);
