// The map of a playtest's page: its state, and the picture of that.

import { Camera } from "viewer/camera.js";
import { bindPointer } from "viewer/controls.js";
import { element, setText } from "viewer/dom.js";
import { layersOf } from "viewer/map/layers.js";
import { Pen } from "viewer/map/pen.js";
import { bindMap, bindText, cardFor, lightText, NOTHING } from "viewer/map/pointing.js";
import { drawRulers } from "viewer/map/rulers.js";
import { badgeAt, drawBadges, drawExtent, drawHazards, drawPlaces, symbolKey } from "viewer/map/symbols.js";
import { add, distance, projection, raised } from "viewer/maths.js";
import { boundsOf, NO_CEILING, Scenery } from "viewer/scenery.js";
import { circle, Solids } from "viewer/solids.js";
import { unpack } from "viewer/unpack.js";

const TILE = 0.82; // spacings from the middle of a floor's tile to its corners, so that tiles overlap a little
const TILE_HEIGHT = 10; // units over the floor, which keeps a tile clear of a slope

const root = document.querySelector(".map");
const part = (name) => root.querySelector(`[data-part="${name}"]`);
const data = JSON.parse(document.getElementById("map-data").textContent);
const tables = await unpack(data);
const inFile = (axis, value) =>
  Number((value * data.axes[axis].per_unit).toFixed(data.unit === "map units" ? 0 : 1)) + 0;
const map = { ...data, ...boundsOf(tables.floor), tables, inFile };
const [camera, layers] = [new Camera(map), layersOf(map)];
const viewpoint = tables.exposure.values.indexOf(Math.max(...tables.exposure.values));
const state = { layer: "traffic", floor: null, weapon: null, viewpoint, pointed: null, pinned: null };
const scenery = new Scenery(map, part("canvas"), () => set({}));
const last = { pen: null, tiles: {}, picture: null, key: null, target: null }; // of the picture before
let isFrameDue = false;

function set(changes) {
  Object.assign(state, changes);
  const point = changes.pinned && (changes.pinned.point ?? map.places[changes.pinned.places[0]]?.position);
  if (point) state.viewpoint = viewpointAt(point);
  if (!isFrameDue) requestAnimationFrame(show);
  isFrameDue = true;
}

function viewpointAt(point) {
  const gaps = Array.from(tables.floor_viewpoint.values, (_, row) =>
    distance(tables.floor.vector(row), point),
  );
  return tables.floor_viewpoint.at(gaps.reduce((best, gap, row) => (gap < gaps[best] ? row : best), 0));
}

// The floor in the layer's colours, from the bottom up.
function tilesFor(layer) {
  const { floor, floor_number } = tables;
  const rows = layer.colour ? Array.from({ length: floor.length }, (_, row) => row) : [];
  const solids = new Solids();
  for (const row of rows.sort((a, b) => floor.at(a, 2) - floor.at(b, 2))) {
    if (state.floor !== null && floor_number.at(row) !== state.floor) continue;
    solids.polygon(
      circle(raised(floor.vector(row), TILE_HEIGHT), TILE * map.spacing, 4, Math.PI / 4),
      layer.colour(row, state),
    );
  }
  return solids.numbers;
}

// WebGL draws only when the picture has changed, since pointing changes only the overlay.
function paint(layer, matrix, look) {
  const picture = [look, matrix, scenery.isReady, part("canvas").clientWidth].join();
  if (!scenery.isReady || picture === last.picture) return;
  last.picture = picture;
  if (look !== last.tiles.look) last.tiles = { look, numbers: tilesFor(layer) };
  const isCut = state.floor !== null && state.floor < map.floors.length - 1;
  scenery.begin({ matrix, ceiling: NO_CEILING, opened: 1 }, { cut: isCut ? state.floor + 1 : 0 });
  scenery.end();
  scenery.drawSolids(last.tiles.numbers, { covers: false });
}

function show() {
  isFrameDue = false;
  const [overlay, layer, target] = [
    part("overlay"),
    layers[state.layer],
    state.pointed ?? state.pinned ?? NOTHING,
  ];
  const aspect = overlay.clientWidth / overlay.clientHeight;
  const view = camera.view(null, aspect);
  const look = [state.layer, state.floor, state.weapon, state.layer === "sight" && state.viewpoint].join();
  const pen = new Pen(overlay, view, projection(view, aspect), state.floor);
  paint(layer, pen.matrix, look);
  drawHazards(pen, map, new Set(target.places));
  layer.draw?.(pen, state);
  drawRulers(pen, map, add(camera.middle, camera.shift));
  for (const { kind, mark, at } of map.badges) {
    if (kind === "finding" && target === NOTHING) drawExtent(pen, { ...map.marks[mark], lines: [] }, "50");
    pen.reserve([...badgeAt(pen, at), 11, 11]);
  }
  if (target.mark !== null) drawExtent(pen, map.marks[target.mark], "90");
  drawPlaces(pen, map.places, new Set(target.places));
  drawBadges(pen, map.badges);
  if (target !== last.target) showTarget(target, pen);
  if (look !== last.key) showKey(layer);
  Object.assign(last, { pen, target, key: look });
  for (const button of part("views").children) button.ariaPressed = button.value === camera.kind;
  // For scripts that check or photograph the page.
  const pixels = Object.fromEntries(map.places.map(({ name, position }) => [name, pen.at(position)]));
  root.shown = {
    ...state,
    pointed: null,
    pinned: null,
    pixels,
    lit: target.places.map((one) => map.places[one].name),
    mark: map.marks[target.mark] ?? null,
  };
  root.dataset.camera = camera.kind;
}

function showTarget(target, pen) {
  const [card, lines] = [part("card"), lightText(target)];
  card.hidden = !target.isOnMap;
  if (card.hidden) return;
  card.replaceChildren(...cardFor(map, target, lines));
  card.classList.toggle("pinned", target === state.pinned);
  card.classList.toggle("left", pen.at(target.point)[0] > pen.width / 2);
}

function showKey(layer) {
  const focused = part("key").contains(document.activeElement) && document.activeElement.value;
  part("key").replaceChildren(...layer.key(state, set));
  if (focused) part("key").querySelector(`[value="${focused}"]`)?.focus();
}

const option = (value, text) => Object.assign(element("option", "", text), { value });
const on = (name, type, handle) =>
  part(name).addEventListener(
    type,
    ({ target }) => target.value !== undefined && set(handle(target.value) ?? {}),
  );
part("layer").append(...Object.entries(layers).map(([name, { title }]) => option(name, title)));
part("floor").append(
  ...map.floors
    .map((span, at) =>
      option(
        at,
        `Floor ${at + 1}, ${map.axes[2].name} ${span.map((height) => inFile(2, height)).join(" to ")}`,
      ),
    )
    .toReversed(),
);
part("floor").hidden = map.floors.length < 2;
part("symbols").append(...symbolKey(map.places));
part("symbols").open = matchMedia("(min-width: 861px)").matches;
on("layer", "change", (layer) => ({ layer }));
on("floor", "change", (floor) => ({ floor: floor === "" ? null : Number(floor) }));
on("views", "click", (kind) => camera.use(kind));
on("zooms", "click", (factor) => (Number(factor) ? camera.zoomBy(Number(factor)) : camera.use(camera.kind)));
setText(part("notice"), scenery.gl ? "" : "This browser has no WebGL 2, so only the places are drawn.");
camera.use("top");
bindPointer(part("overlay"), camera, () => set({}));
bindMap(part("overlay"), map, () => last.pen, set);
bindText(set);
new ResizeObserver(() => set({})).observe(part("overlay"));
document.getElementById(location.hash.slice(1))?.click();
set({});
