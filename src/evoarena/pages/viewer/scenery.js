// A map's walls, floors and liquids on a WebGL canvas, and the solids that are drawn among them.

import { add, cross, subtract, unit } from "viewer/maths.js";
import { MATERIALS, SKY } from "viewer/palette.js";
import { FIGURES, Program, SCENERY } from "viewer/shaders.js";

export const NO_CEILING = 1e7;

// The lowest and the highest corner of a table of points.
export function boundsOf(points) {
  const [low, high] = [Infinity, -Infinity].map((start) => [start, start, start]);
  points.values.forEach((value, at) => {
    low[at % 3] = Math.min(low[at % 3], value);
    high[at % 3] = Math.max(high[at % 3], value);
  });
  return { low, high };
}

// The triangles of the fixed map, of what is seen through, and of each mover.
function partsOf(tables, cut) {
  const { corners, corner_counts, face_shape, shape_bottom, shape_cut, shape_material, shape_mover } = tables;
  const parts = new Map();
  for (let face = 0, first = 0; face < face_shape.length; first += corner_counts.at(face++)) {
    const shape = face_shape.at(face);
    const colour = MATERIALS[shape_material.at(shape)];
    const key = colour[3] < 1 ? "clear" : shape_mover.at(shape);
    if (!parts.has(key)) parts.set(key, []);
    const rim = Array.from({ length: corner_counts.at(face) }, (_, at) => corners.vector(first + at));
    const fan = rim.slice(2).map((corner, at) => [rim[0], rim[at + 1], corner]);
    const normal = unit(
      fan.reduce((sum, [a, b, c]) => add(sum, cross(subtract(b, a), subtract(c, a))), [0, 0, 0]),
    );
    for (const corner of fan.flat()) {
      parts.get(key).push(...corner, ...normal, shape_bottom.at(shape), shape_cut.at(shape, cut), ...colour);
    }
  }
  return parts;
}

export class Scenery {
  // `map` has the tables and the bounds. `redraw` is called if the browser has had to start WebGL again.
  constructor(map, canvas, redraw) {
    Object.assign(this, { map, canvas, gl: canvas.getContext("webgl2", { alpha: false }) });
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => redraw(this.prepare()));
    if (this.gl) this.prepare();
  }

  get isReady() {
    return Boolean(this.gl) && !this.gl.isContextLost();
  }

  prepare() {
    this.walls = new Program(this.gl, SCENERY);
    this.figures = new Program(this.gl, FIGURES);
    this.moving = this.figures.mesh([]);
    this.parts = [];
    this.loaded = null;
  }

  // Starts a picture. `cut` is the column of `shape_cut` to use, and `shiftOf` gives a mover's offset.
  begin(uniforms, { cut = 0, shiftOf = () => [0, 0, 0] }) {
    const { gl, canvas, map } = this;
    const sharpness = Math.min(window.devicePixelRatio, 2);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) =>
      Math.round(size * sharpness),
    );
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    gl.viewport(0, 0, width, height);
    gl.clearColor(...SKY, 1);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    for (const feature of [gl.DEPTH_TEST, gl.BLEND]) gl.enable(feature);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    this.parts[cut] ??= [...partsOf(map.tables, cut)].map(([key, numbers]) => [
      key,
      this.walls.mesh(numbers),
    ]);
    const heights = [map.low[2] - 100, Math.max(map.high[2], map.low[2] + 100)];
    this.picture = { uniforms: { ...uniforms, heights }, parts: this.parts[cut], shiftOf };
    this.drawWalls(false);
  }

  // Triangles, as `Solids` gives them. Those that are `hidden` are drawn only where a wall covers them.
  drawSolids(numbers, { opacity = 1, hidden = false, covers = !hidden } = {}) {
    const { gl } = this;
    gl.disable(gl.CULL_FACE);
    gl.depthMask(covers);
    gl.depthFunc(hidden ? gl.GREATER : gl.LEQUAL);
    if (numbers !== this.loaded) this.moving = this.figures.mesh(numbers, this.moving);
    this.loaded = numbers;
    this.figures.draw(this.moving, { matrix: this.picture.uniforms.matrix, opacity });
  }

  end() {
    this.drawWalls(true);
  }

  drawWalls(isClear) {
    const { gl } = this;
    const { uniforms, parts, shiftOf } = this.picture;
    gl.enable(gl.CULL_FACE);
    gl.depthMask(!isClear);
    gl.depthFunc(gl.LEQUAL);
    for (const [key, mesh] of parts.filter(([one]) => (one === "clear") === isClear)) {
      this.walls.draw(mesh, { ...uniforms, shift: key >= 0 ? shiftOf(key) : [0, 0, 0] });
    }
  }
}
