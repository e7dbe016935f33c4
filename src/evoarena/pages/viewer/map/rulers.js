// The axes of the map's own file along a plan's edges, the scale, and which way is north.

import { add, along } from "viewer/maths.js";

const FAINT = "#b9c3d1";
const TICKS_APART = 70; // pixels, at the least

// A round length of at least that: a power of two in map units, as in an editor's grid, and else 1, 2 or 5 tens.
function roundLength(least, isBinary) {
  if (isBinary) return 2 ** Math.ceil(Math.log2(least));
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((factor) => power * factor >= least);
}

function drawAxis(pen, map, axis, step, middle) {
  const { name, per_unit } = map.axes[axis];
  const reach = (pen.pixelAt(middle) * [pen.width, pen.height][axis]) / 2;
  const [low, high] = [-reach, reach].map((by) => (middle[axis] + by) * per_unit).toSorted((a, b) => a - b);
  for (let tick = Math.ceil(low / step); tick * step < high; tick++) {
    const [x, y] = pen.at(middle.with(axis, (tick * step) / per_unit));
    const text = String(Number((tick * step).toPrecision(6)));
    const half = pen.widthOf(text, "10px") / 2;
    if (axis ? y < 30 || y > pen.height - 50 : x < 40 || x > pen.width - 36) continue;
    pen.stroke(
      [
        axis
          ? [
              [0, y],
              [pen.width, y],
            ]
          : [
              [x, 0],
              [x, pen.height],
            ],
      ],
      "#ffffff14",
      1,
    );
    pen.text(text, axis ? [4, y] : [x - half, pen.height - 8], FAINT, "10px");
    if (axis) pen.reserve([4 + half, y, half, 6]);
  }
  pen.text(name, axis ? [6, 12] : [pen.width - 14, pen.height - 9], "#ffffff", "bold 12px");
}

export function drawRulers(pen, map, middle) {
  const perPixel = pen.pixelAt(middle) * Math.abs(map.axes[0].per_unit);
  const step = roundLength(TICKS_APART * perPixel, map.unit === "map units");
  if (pen.view.flat) for (const axis of [0, 1]) drawAxis(pen, map, axis, step, middle);
  const [left, top, length] = [12, pen.height - 26, step / perPixel];
  pen.stroke(
    [
      [
        [left, top - 4],
        [left, top],
        [left + length, top],
        [left + length, top - 4],
      ],
    ],
    "#ffffff",
    1.5,
  );
  pen.text(`${Number(step.toPrecision(6))} ${map.unit}`, [left + 2, top - 12], "#ffffff", "10px");
  pen.reserve([left + 50, top - 8, 50, 12]);
  const [from, to] = [middle, along(middle, [0, 1, 0], pen.pixelAt(middle))].map((point) => pen.at(point));
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  const at = (far, turn = 0) =>
    add(
      [pen.width - 26, pen.height - 46, 0],
      [far * Math.cos(angle + turn), far * Math.sin(angle + turn), 0],
    ).slice(0, 2);
  pen.stroke(
    [
      [at(-10), at(8)],
      [at(5, 0.9), at(8), at(5, -0.9)],
    ],
    "#ffffff",
    1.5,
  );
  pen.text("N", [at(17)[0] - 4, at(17)[1]], "#ffffff", "bold 11px");
}
