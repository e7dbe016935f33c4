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
  }

  // These two take shares of the view's height.
  turn(across, down) {
    this.turned -= 3 * across;
    this.pitch = clamp(this.pitch + 2 * down, 0.05, 1.55);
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
    const yaw = this.yaw(aspect);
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

  // The map's longer side lies along the view's longer side.
  yaw(aspect) {
    const [width, depth] = subtract(this.match.high, this.match.low);
    const square = width >= depth === aspect >= 1 ? Math.PI / 2 : 0;
    return square + this.turned + (this.kind === "top" ? 0 : 0.3);
  }

  // The distance from which all floors are in view.
  fitting({ forward, right, up }, aspect, flat) {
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
