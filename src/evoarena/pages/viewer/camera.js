// The four cameras.

import {
  add,
  along,
  between,
  clamp,
  cross,
  distance,
  dot,
  level,
  raised,
  scale,
  subtract,
  UP,
  unit,
} from "viewer/maths.js";

export const CAMERAS = ["orbit", "top", "follow", "first"];

const SPREAD = 0.4; // half the height in view at a distance of 1
const FIRST_SPREAD = 0.8;
const BEHIND = 620; // units from the followed player
const MARGIN = 1.08;
const LOWEST = 0.05; // radians by which the camera looks down
const STEEPEST = 1.55;

function axes(forward, yaw) {
  const right = yaw === undefined ? unit(cross(forward, UP)) : level(yaw - Math.PI / 2);
  return { forward, right, up: cross(right, forward) };
}

export class Camera {
  constructor(match) {
    this.match = match;
    this.middle = between(match.low, match.high, 0.5);
    this.size = distance(match.low, match.high) + 500;
    this.use(match.mode === "dodging" ? "follow" : "orbit");
  }

  use(kind) {
    this.kind = kind;
    this.turned = 0;
    this.pitch = kind === "follow" ? 0.85 : 0.95;
    this.zoom = 1;
    this.shift = [0, 0, 0];
    this.span = null; // the radius that is in view at a zoom of 1, if not the whole map's
  }

  // How the view differs from the usual one of its kind, as parts of a link.
  get link() {
    const { zoom, turned, pitch, span } = this;
    const at = add(this.middle, this.shift).map(Math.round);
    return `&zoom=${zoom.toFixed(3)}&turn=${turned.toFixed(3)}&pitch=${pitch.toFixed(3)}&at=${at}${span ? `&span=${span}` : ""}`;
  }

  follow(link) {
    const number = (name, low, high, usual) => {
      const value = Number.parseFloat(link.get(name));
      return Number.isNaN(value) ? usual : clamp(value, low, high);
    };
    const at = (link.get("at") ?? "").split(",").map(Number);
    this.zoomBy(number("zoom", 0, Infinity, 1));
    this.turned = number("turn", -1e3, 1e3, 0);
    this.pitch = number("pitch", LOWEST, STEEPEST, this.pitch);
    this.span = number("span", 50, this.size, null);
    if (at.length === 3 && distance(at, this.middle) < 10 * this.size) this.shift = subtract(at, this.middle);
  }

  // These two take shares of the view's height.
  turn(across, down) {
    this.turned -= 3 * across;
    this.pitch = clamp(this.pitch + 2 * down, LOWEST, STEEPEST);
  }

  pan(across, down) {
    const { right, up, reach } = this.last;
    this.shift = add(this.shift, add(scale(right, -2 * across * reach), scale(up, 2 * down * reach)));
  }

  zoomBy(factor) {
    this.zoom = clamp(this.zoom * factor, 0.2, 40);
  }

  view(player, aspect) {
    const far = 12 * this.size;
    if (this.kind === "first") {
      const eye = raised(player.position, this.match.body.eye * player.stature);
      this.last = { ...axes(player.look), eye, spread: FIRST_SPREAD, reach: 0, near: 4, far };
      return this.last;
    }
    const flat = this.kind === "top";
    const yaw = Math.PI / 2 + this.turned + (flat ? 0 : 0.3); // north is up
    const forward = flat
      ? [0, 0, -1]
      : along(scale(level(yaw), Math.cos(this.pitch)), UP, -Math.sin(this.pitch));
    const frame = axes(forward, yaw);
    const follows = this.kind === "follow";
    const away = (follows ? BEHIND / Math.min(aspect, 1) : this.fitting(frame, aspect, flat)) / this.zoom;
    const target = follows ? raised(player.position, this.match.body.eye) : add(this.middle, this.shift);
    const eye = along(target, forward, flat ? -4 * this.size : -away);
    const reach = away * SPREAD;
    this.last = {
      ...frame,
      eye,
      flat,
      reach,
      spread: flat ? reach : SPREAD,
      near: away / 20,
      far: far + away,
    };
    return this.last;
  }

  // The distance from which all floors are in view.
  fitting({ forward, right, up }, aspect, flat) {
    if (this.span) return this.span / SPREAD / Math.min(aspect, 1);
    const floor = this.match.tables.floor;
    const step = Math.ceil(floor.length / 1500);
    let away = 0;
    for (let row = 0; row < floor.length; row += step) {
      const point = subtract(floor.vector(row), this.middle);
      const half = Math.max((Math.abs(dot(point, right)) + 80) / aspect, Math.abs(dot(point, up)) + 80);
      away = Math.max(away, (MARGIN * half) / SPREAD - (flat ? 0 : dot(point, forward)));
    }
    return away;
  }
}
