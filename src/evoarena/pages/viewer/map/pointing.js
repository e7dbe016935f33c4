// Pointing: at the text, which lights the map; and at the map, which lights the text.

import { element } from "viewer/dom.js";
import { badgeAt } from "viewer/map/symbols.js";

const LINES = "main li, main tr[tabindex]";
const REACH = 12; // pixels about a symbol
const CLICK = 5; // pixels that a pointer may move and still click
const MOST_QUOTED = 4;

export const NOTHING = { places: [], mark: null, line: null };

const placesIn = (node) =>
  [...node.querySelectorAll("[data-place]")].map(({ dataset }) => Number(dataset.place));

// What an element of the text stands for. Of the places in a line, a name stands for its own alone.
function targetOf(node) {
  const [name, line] = [node.closest("[data-place]"), node.closest(LINES)];
  if (!line) return null;
  const places = name ? [Number(name.dataset.place)] : placesIn(line);
  return { places, mark: line.dataset.mark ? Number(line.dataset.mark) : null, line };
}

export function bindText(set) {
  const text = document.querySelector("main");
  text.addEventListener(
    "pointerover",
    ({ target, pointerType }) => pointerType === "mouse" && set({ pointed: targetOf(target) }),
  );
  text.addEventListener("pointerleave", () => set({ pointed: null }));
  for (const type of ["click", "focusin"]) {
    text.addEventListener(type, ({ target }) => set({ pointed: null, pinned: targetOf(target) }));
  }
  document.addEventListener("keydown", ({ key }) => key === "Escape" && set({ pointed: null, pinned: null }));
}

// What is under a pixel of the map: a finding, a place, or the floor.
function targetAt(pen, map, pixel) {
  const gapTo = ([x, y]) => Math.hypot(x - pixel[0], y - pixel[1]);
  const badge = map.badges.find(({ at }) => gapTo(badgeAt(pen, at)) < REACH);
  if (badge) {
    const line = document.querySelector(`main [data-mark="${badge.mark}"]`);
    return { ...targetOf(line), point: badge.at, isOnMap: true };
  }
  const gaps = map.places.map((place) => (pen.shows(place) ? gapTo(pen.at(place.position)) : Infinity));
  const nearest = gaps.indexOf(Math.min(...gaps));
  if (gaps[nearest] < REACH)
    return { ...NOTHING, places: [nearest], point: map.places[nearest].position, isOnMap: true };
  const { floor, floor_number, floor_place } = map.tables;
  let best = null;
  for (let row = 0; row < floor.length; row++) {
    const point = floor.vector(row);
    const gap = gapTo(pen.at(point)) * pen.pixelAt(point);
    if (gap > 1.2 * map.spacing || !pen.shows({ floor: floor_number.at(row) })) continue;
    if (!best || point[2] - gap > best.merit) best = { merit: point[2] - gap, row, point }; // the top one is seen
  }
  return (
    best && { ...NOTHING, places: [floor_place.at(best.row)], point: best.point, isOnMap: true, isNear: true }
  );
}

export function bindMap(canvas, map, penNow, set) {
  const target = ({ offsetX, offsetY }) => targetAt(penNow(), map, [offsetX, offsetY]);
  let pressed = null;
  canvas.addEventListener("pointerdown", (event) => {
    pressed = event;
  });
  canvas.addEventListener("pointermove", (event) => event.buttons || set({ pointed: target(event) }));
  canvas.addEventListener("pointerleave", () => set({ pointed: null }));
  canvas.addEventListener("pointerup", (event) => {
    const moved = Math.hypot(event.clientX - pressed?.clientX, event.clientY - pressed?.clientY);
    if (moved < CLICK) set({ pointed: null, pinned: target(event) });
  });
}

// Lights the target's own line, or for a place of the map all lines that name it. Returns those lines.
export function lightText({ places, line, isOnMap }) {
  for (const node of document.querySelectorAll("main .lit")) node.classList.remove("lit");
  const names = places.flatMap((place) => [...document.querySelectorAll(`main [data-place="${place}"]`)]);
  const lines =
    line || !isOnMap ? [line].filter(Boolean) : [...new Set(names.map((name) => name.closest(LINES)))];
  for (const node of [...lines, ...names]) node.classList.add("lit");
  return lines;
}

// The card on the map, which names a place and quotes what the page says of it.
export function cardFor(map, { places, line, point, isNear }, lines) {
  const name = line
    ? line.querySelector("strong").textContent
    : `${isNear ? "Near " : ""}${map.places[places[0]].name}`;
  const where = map.axes.map(({ name }, axis) => `${name} ${map.inFile(axis, point[axis])}`).toSorted();
  const sentences = new Map(
    lines
      .filter((one) => one.matches("li"))
      .toReversed()
      .map((one) => [one.textContent.trim(), one]),
  );
  const quotes = [...sentences.values()]
    .toReversed()
    .slice(0, MOST_QUOTED)
    .map((one) => {
      const button = element(
        "button",
        "map-link",
        line ? "Read more" : (one.querySelector("strong") ?? one).textContent.split(/(?<=\.) /)[0],
      );
      button.addEventListener("click", () => one.focus());
      return button;
    });
  return [
    element("b", "", name[0].toUpperCase() + name.slice(1)),
    element("small", "", where.join(", ")),
    ...quotes,
  ];
}
