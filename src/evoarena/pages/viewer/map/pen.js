// Lines, dots and labels over the map, at points of the world.

import { onScreen } from "viewer/maths.js";
import { circle, Solids } from "viewer/solids.js";

const INK = "#14181f";

export class Pen {
  // `floor` is the number of the only floor that is shown, or null.
  constructor(canvas, view, matrix, floor) {
    const [width, height, sharpness] = [
      canvas.clientWidth,
      canvas.clientHeight,
      Math.min(devicePixelRatio, 2),
    ];
    Object.assign(canvas, { width: width * sharpness, height: height * sharpness });
    Object.assign(this, { width, height, view, matrix, floor, context: canvas.getContext("2d"), boxes: [] });
    this.context.scale(sharpness, sharpness);
    Object.assign(this.context, { lineJoin: "round", lineCap: "round", textBaseline: "middle" });
    this.sizes = new Solids(view, height);
  }

  shows = (place) => this.floor === null || place.floor === this.floor;
  pixelAt = (point) => this.sizes.pixelAt(point);

  // In pixels from the top left. What is behind the eye is far outside.
  at(point) {
    const [x, y] = onScreen(this.matrix, point) ?? [1e4, 1e4];
    return [((1 + x) * this.width) / 2, ((1 - y) * this.height) / 2];
  }

  stroke(pixels, colour, width) {
    const { context } = this;
    Object.assign(context, { strokeStyle: colour, lineWidth: width });
    context.beginPath();
    for (const line of pixels) {
      for (const [at, point] of line.entries()) context[at ? "lineTo" : "moveTo"](...point);
    }
    context.stroke();
  }

  // With an arrowhead of `head` pixels, if that is not 0.
  line(points, colour, width, head = 0) {
    const pixels = points.map((point) => this.at(point));
    const [[x, y], before] = [pixels.at(-1), pixels.at(-2) ?? pixels[0]];
    const angle = Math.atan2(before[1] - y, before[0] - x);
    const [left, right] = [-0.5, 0.5].map((turn) => [
      x + head * Math.cos(angle + turn),
      y + head * Math.sin(angle + turn),
    ]);
    this.stroke(head ? [pixels, [left, [x, y], right]] : [pixels], colour, width);
  }

  cross(point, size, colour) {
    const [x, y] = this.at(point);
    this.stroke(
      [-size, size].map((slant) => [
        [x - size, y - slant],
        [x + size, y + slant],
      ]),
      colour,
      1.2,
    );
  }

  dot(point, radius, colour) {
    this.context.fillStyle = colour;
    this.context.beginPath();
    this.context.arc(...this.at(point), radius, 0, 2 * Math.PI);
    this.context.fill();
  }

  // Level discs, which are filled as one shape.
  discs(centres, radius, colour, corners = 20) {
    const { context } = this;
    context.fillStyle = colour;
    context.beginPath();
    for (const centre of centres) {
      for (const [at, corner] of circle(
        centre,
        Math.max(radius, 2 * this.pixelAt(centre)),
        corners,
        Math.PI / 4,
      ).entries()) {
        context[at ? "lineTo" : "moveTo"](...this.at(corner));
      }
    }
    context.fill();
  }

  text(text, [x, y], colour, font = "11px") {
    const { context } = this;
    Object.assign(context, {
      font: `${font} system-ui, sans-serif`,
      fillStyle: colour,
      strokeStyle: INK,
      lineWidth: 3.5,
    });
    context.strokeText(text, x, y);
    context.fillText(text, x, y);
  }

  widthOf(text, font = "11px") {
    this.context.font = `${font} system-ui, sans-serif`;
    return this.context.measureText(text).width;
  }

  // Keeps labels off a box, which is given by its middle and its half sizes.
  reserve(box) {
    this.boxes.push(box);
  }

  // On a side of the point where it covers nothing. One that is `needed` is written even if there is none.
  label(text, point, colour, needed) {
    const font = needed ? "bold 12px" : "11px";
    const [[x, y], half] = [this.at(point), this.widthOf(text, font) / 2];
    const sides = [
      [0, -16],
      [0, 16],
      [half + 11, 0],
      [-half - 11, 0],
    ];
    const boxes = sides.map(([across, down]) => [x + across, y + down, half, 6]);
    const isInside = ([middle, top]) =>
      middle > half && middle < this.width - half && top > 8 && top < this.height - 20;
    const isFree = (box) =>
      this.boxes.every(
        (other) =>
          Math.abs(box[0] - other[0]) > box[2] + other[2] || Math.abs(box[1] - other[1]) > box[3] + other[3],
      );
    const box = boxes.find((one) => isInside(one) && isFree(one)) ?? (needed && boxes.find(isInside));
    if (!box) return;
    this.reserve([box[0], box[1], half + 6, 10]);
    this.text(text, [box[0] - half, box[1]], colour, font);
  }
}
