// Simple solids and marks as coloured triangles.

import { add, along, cross, dot, level, raised, scale, subtract, unit } from "viewer/maths.js";

const LIGHT = unit([0.5, 0.3, 0.8]);

export class Solids {
  constructor(view, heightInPixels) {
    this.view = view;
    this.heightInPixels = heightInPixels;
    this.numbers = [];
  }

  // The length that one pixel covers there.
  pixelAt(point) {
    const { flat, spread, eye, forward } = this.view;
    return (2 * spread * (flat ? 1 : Math.max(dot(subtract(point, eye), forward), 1))) / this.heightInPixels;
  }

  polygon(corners, colour, opacity = 1) {
    for (let at = 2; at < corners.length; at++) {
      for (const corner of [corners[0], corners[at - 1], corners[at]])
        this.numbers.push(...corner, ...colour, opacity);
    }
  }

  lit(corners, colour) {
    const normal = unit(cross(subtract(corners[1], corners[0]), subtract(corners[2], corners[0])));
    this.polygon(corners, scale(colour, normal[2] > 0.999 ? 1 : 0.74 + 0.26 * dot(normal, LIGHT)));
  }

  // Upright, on an outline that runs anticlockwise.
  prism(outline, height, colour) {
    const top = outline.map((corner) => raised(corner, height));
    outline.forEach((corner, at) => {
      const next = (at + 1) % outline.length;
      this.lit([corner, outline[next], top[next], top[at]], colour);
    });
    this.lit(top, colour);
  }

  box(middle, [x, y, z], colour, angle = 0) {
    const [ahead, aside] = [scale(level(angle), x), scale(level(angle + Math.PI / 2), y)];
    const corner = (a, b) => raised(along(along(middle, ahead, a), aside, b), -z);
    this.prism([corner(1, 1), corner(-1, 1), corner(-1, -1), corner(1, -1)], 2 * z, colour);
  }

  diamond(middle, radius, colour, opacity = 1) {
    const rim = circle(middle, radius, 4);
    rim.forEach((corner, at) => {
      for (const way of [1, -1]) {
        const face = [corner, rim[(at + 1) % 4], raised(middle, 1.3 * way * radius)];
        if (opacity < 1) this.polygon(face, colour, opacity);
        else this.lit(face, colour);
      }
    });
  }

  // Of a constant width on the screen.
  line(from, to, pixels, colour, opacity = 1) {
    const sight = this.view.flat ? this.view.forward : subtract(from, this.view.eye);
    const across = unit(cross(subtract(to, from), sight));
    const [a, b] = [from, to].map((end) => scale(across, (pixels * this.pixelAt(end)) / 2));
    this.polygon([add(from, a), subtract(from, a), subtract(to, b), add(to, b)], colour, opacity);
  }

  ring(middle, radius, pixels, colour, opacity = 1) {
    const rim = circle(middle, radius, 20);
    rim.forEach((corner, at) => {
      this.line(corner, rim[(at + 1) % rim.length], pixels, colour, opacity);
    });
  }

  dashes(from, to, pixels, colour) {
    const count = 2 * Math.ceil(Math.hypot(...subtract(to, from)) / (14 * this.pixelAt(from) + 20));
    const step = scale(subtract(to, from), 1 / count);
    for (let at = 0; at < count; at += 2)
      this.line(along(from, step, at), along(from, step, at + 1), pixels, colour);
  }
}

export function circle(middle, radius, corners, from = 0, span = (2 * Math.PI * (corners - 1)) / corners) {
  return Array.from({ length: corners }, (_, at) =>
    along(middle, level(from + (span * at) / (corners - 1)), radius),
  );
}
