// The places on the map: each kind has a shape and a colour of its own.

import { element } from "viewer/dom.js";
import { teamColour } from "viewer/palette.js";

const LIT = "#ffd84d";
const HAZARD = "#ff5a4f";

// In the order in which they get room for their labels. Outlines are SVG paths about the origin.
const SYMBOLS = {
  flag: { path: "M-4 7V-8L7-3.5L-2 0V7Z", colour: "#ffffff", meaning: "flag" },
  powerup: {
    path: "M0-8L2.5-2.5L8 0L2.5 2.5L0 8L-2.5 2.5L-8 0L-2.5-2.5Z",
    colour: "#e79cc8",
    meaning: "powerup",
  },
  armour: { path: "M0-7L6 0L0 7L-6 0Z", colour: "#f0e442", meaning: "armour" },
  health: { path: "M-2-6H2V-2H6V2H2V6H-2V2H-6V-2H-2Z", colour: "#19c295", meaning: "mega health" },
  weapon: { path: "M-7-3H7V1H-2V5H-7Z", colour: "#ffffff", meaning: "weapon" },
  hazard: { path: "M-6-6H6V6H-6Z", colour: "#ff9a92", meaning: "deadly edge", isOnlyNamed: true },
  location: { path: "", colour: "#d5dce6", isOnlyNamed: true },
  teleporter: { path: "M-5-5H5V5H-5Z", colour: "#d9b3ff", meaning: "teleporter" },
  pad: { path: "M0-6L6 4L0 1L-6 4Z", colour: "#8fd3ff", meaning: "jump pad" },
  lift: { path: "M0-7L5-1H-5ZM0 7L5 1H-5Z", colour: "#c9b280", meaning: "lift" },
  ladder: { path: "M-2-7H2V7H-2Z", colour: "#c9b280", meaning: "ladder" },
  spawn: { path: "M-5 0A5 5 0 1 0 5 0A5 5 0 1 0-5 0Z", colour: "#b8f2ff", meaning: "spawn point" },
  area: { path: "", colour: "#b9c3d1", isOnlyNamed: true, needs: 3 },
  supplies: { path: "M-2-2H2V2H-2Z", colour: "#b9a58a", meaning: "small items", needs: 1.5 },
}; // `needs` is the most map units in a pixel at which a kind is labelled
const RANKS = Object.keys(SYMBOLS);

function drawSymbol(context, { path, colour }, [x, y]) {
  const outline = new Path2D(path);
  context.save();
  context.translate(x, y);
  Object.assign(context, { fillStyle: colour, strokeStyle: "#14181f", lineWidth: 2.5, lineJoin: "round" });
  context.stroke(outline);
  context.fill(outline);
  context.restore();
}

function symbolOf({ kind, name }) {
  const team = ["flag", "spawn"].includes(kind)
    ? ["red", "blue"].indexOf(name.match(/^(?:the )?(red|blue)\b/)?.[1])
    : -1;
  return team < 0 ? SYMBOLS[kind] : { ...SYMBOLS[kind], colour: teamColour(team) };
}

export function symbolKey(places) {
  const kinds = RANKS.filter((kind) => SYMBOLS[kind].meaning && places.some((place) => place.kind === kind));
  return kinds.map((kind) => {
    const canvas = Object.assign(element("canvas", ""), { width: 36, height: 36 });
    canvas.getContext("2d").scale(2, 2);
    drawSymbol(canvas.getContext("2d"), SYMBOLS[kind], [9, 9]);
    return element("span", "entry", canvas, SYMBOLS[kind].meaning);
  });
}

// The rims of pits and liquids. Those of the `lit` places are drawn on whichever floor they are.
export function drawHazards(pen, { tables: { rims }, hazardCell }, lit) {
  const rows = Array.from({ length: rims.length }, (_, row) => row);
  const draw = (isDrawn, size, colour) =>
    pen.discs(
      rows.filter(isDrawn).map((row) => rims.vector(row)),
      size * hazardCell,
      colour,
      4,
    );
  draw((row) => pen.shows({ floor: rims.at(row, 4) }), 0.3, `${HAZARD}80`);
  draw((row) => lit.has(rims.at(row, 3)), 0.45, HAZARD);
}

export function drawExtent(pen, { centres, radius, lines }, opacity) {
  pen.discs(centres, radius, `${LIT}${opacity}`, centres.length > 50 ? 8 : 32);
  for (const line of lines) pen.line(line, "#14181fb0", lines.length > 6 ? 2.5 : 5);
  for (const line of lines) pen.line(line, LIT, lines.length > 6 ? 1 : 2.5, line.length > 2 ? 9 : 0);
}

// `lit` is a set of the places' numbers. Those are drawn on whichever floor they are.
export function drawPlaces(pen, places, lit) {
  const shown = places.filter((place, number) => pen.shows(place) || lit.has(number));
  const isLit = (place) => lit.has(places.indexOf(place));
  shown.sort((a, b) => isLit(b) - isLit(a) || RANKS.indexOf(a.kind) - RANKS.indexOf(b.kind));
  for (const place of shown.toReversed()) {
    const symbol = symbolOf(place);
    if (place.to)
      pen.line(
        [place.position, place.to],
        isLit(place) ? LIT : `${symbol.colour}70`,
        isLit(place) ? 2 : 1,
        7,
      );
    if (isLit(place))
      for (const [radius, colour] of [
        [14, LIT],
        [11, "#14181f"],
      ])
        pen.dot(place.position, radius, colour);
    if (!symbol.isOnlyNamed) drawSymbol(pen.context, symbol, pen.at(place.position));
    if (!symbol.isOnlyNamed && !symbol.needs) pen.reserve([...pen.at(place.position), 6, 6]);
  }
  for (const place of shown) {
    const { colour, needs = Infinity } = symbolOf(place);
    if (isLit(place) || pen.pixelAt(place.position) < needs) {
      pen.label(place.name.replace(/^the /, ""), place.position, isLit(place) ? LIT : colour, isLit(place));
    }
  }
}

export function drawBadges(pen, badges) {
  for (const { kind, label, at } of badges.toReversed()) {
    const [x, y] = badgeAt(pen, at);
    pen.stroke([[[x, y], pen.at(at)]], "#ffffff", 1.5);
    pen.stroke(
      [
        [
          [x, y],
          [x, y + 0.01],
        ],
      ],
      "#ffffff",
      22,
    );
    pen.stroke(
      [
        [
          [x, y],
          [x, y + 0.01],
        ],
      ],
      kind === "finding" ? "#c2410c" : "#586373",
      19,
    );
    Object.assign(pen.context, { font: "bold 12px system-ui, sans-serif", fillStyle: "#ffffff" });
    pen.context.fillText(label, x - pen.widthOf(label, "bold 12px") / 2, y + 1);
  }
}

// Beside its point, so that it hides no symbol.
export function badgeAt(pen, point) {
  const [x, y] = pen.at(point);
  return [x + 16, y - 16];
}
