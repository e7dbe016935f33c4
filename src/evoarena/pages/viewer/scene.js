// One picture of the match on the canvas, with the players' names over it.

import { element } from "viewer/dom.js";
import { drawFlags, drawItems, drawMind, drawPlayer, drawShots } from "viewer/figures.js";
import { add, cross, onScreen, projection, raised, subtract, unit } from "viewer/maths.js";
import { MATERIALS, SKY, teamColour } from "viewer/palette.js";
import { FIGURES, Program, SCENERY } from "viewer/shaders.js";
import { Solids } from "viewer/solids.js";

const NO_CEILING = 1e7;
const HEADROOM = 110; // units over a followed player, above which the map is cut off
const THROUGH_WALLS = 0.45; // the opacity of what is hidden

// The triangles of the fixed map, of what is seen through, and of each mover.
function sceneryParts({
  corners,
  corner_counts,
  face_shape,
  shape_bottom,
  shape_cut,
  shape_material,
  shape_mover,
}) {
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
      parts.get(key).push(...corner, ...normal, shape_bottom.at(shape), shape_cut.at(shape), ...colour);
    }
  }
  return parts;
}

export class Scene {
  constructor(match, canvas, overlay) {
    Object.assign(this, { match, canvas });
    this.labels = match.players.map((player, who) => {
      const label = element(
        "span",
        "label",
        String(who + 1),
        element("span", "name", match.nameOf(who).replace(/^\d+/, "")),
      );
      label.style.color = teamColour(player.team);
      return label;
    });
    overlay.append(...this.labels);
    this.gl = canvas.getContext("webgl2", { alpha: false });
    if (this.gl) this.prepare();
  }

  // Again after the browser has taken the context away.
  prepare() {
    this.scenery = new Program(this.gl, SCENERY);
    this.figures = new Program(this.gl, FIGURES);
    this.parts = [...sceneryParts(this.match.tables)].map(([key, numbers]) => [
      key,
      this.scenery.mesh(numbers),
    ]);
    this.moving = this.figures.mesh([]);
  }

  // Returns what it drew.
  draw(state, camera) {
    const { match, canvas } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    const players = match.players.map((_, who) => match.playerAt(state.time, who));
    const view = camera.view(players[state.player], width / height);
    const matrix = projection(view, width / height);
    const inside = camera.kind === "first" ? state.player : null;
    const ceiling = inside === null ? this.ceiling(state, camera) : NO_CEILING;
    const [things, actors, marks] = [0, 1, 2].map(() => new Solids(view, height));
    drawItems(things, match, state.time, ceiling);
    drawShots(things, match, state.time);
    drawFlags(actors, match, state.time, inside);
    players.forEach((player, who) => {
      if (who !== inside) drawPlayer(actors, match, who, player);
    });
    if (state.showsMind && inside === null) drawMind(marks, match, state.time, state.player, players);
    if (this.gl && !this.gl.isContextLost()) {
      const opened = Number(inside === null && !state.showsRoofs);
      this.paint({ matrix, ceiling, opened }, state.time, things, [marks, actors], inside === null);
    }
    this.placeLabels(state, players, matrix, inside);
    return { players, matrix, ceiling };
  }

  // While following, by the highest that the player gets around now, so that a jump does not flicker.
  ceiling(state, camera) {
    if (camera.kind !== "follow" || state.showsRoofs) return state.ceiling ?? NO_CEILING;
    const heights = [-0.6, -0.3, 0, 0.3, 0.6].map(
      (by) => this.match.playerAt(state.time + by, state.player).position[2],
    );
    return Math.min(state.ceiling ?? NO_CEILING, Math.max(...heights) + HEADROOM);
  }

  paint(uniforms, time, things, important, showsHidden) {
    const { gl, canvas, match } = this;
    const sharpness = Math.min(window.devicePixelRatio, 2);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) =>
      Math.round(size * sharpness),
    );
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    gl.viewport(0, 0, width, height);
    gl.clearColor(...SKY, 1);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    for (const feature of [gl.DEPTH_TEST, gl.BLEND, gl.CULL_FACE]) gl.enable(feature);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.depthFunc(gl.LEQUAL);
    const heights = [match.low[2] - 100, Math.max(match.high[2], match.low[2] + 100)];
    const drawScenery = (isClear) => {
      for (const [key, mesh] of this.parts.filter(([one]) => (one === "clear") === isClear)) {
        this.scenery.draw(mesh, {
          ...uniforms,
          heights,
          shift: key >= 0 ? match.smooth(match.tables.mover_offset, time, key) : [0, 0, 0],
        });
      }
    };
    const drawSolids = (solids, opacity) => {
      this.moving = this.figures.mesh(solids.numbers, this.moving);
      this.figures.draw(this.moving, { matrix: uniforms.matrix, opacity });
    };
    drawScenery(false);
    gl.disable(gl.CULL_FACE);
    gl.depthMask(false);
    gl.depthFunc(gl.GREATER);
    for (const solids of showsHidden ? important : []) drawSolids(solids, THROUGH_WALLS);
    gl.depthFunc(gl.LEQUAL);
    gl.depthMask(true);
    for (const solids of [things, ...important.toReversed()]) drawSolids(solids, 1);
    gl.depthMask(false);
    gl.enable(gl.CULL_FACE);
    drawScenery(true);
  }

  // In first person, only those whom the player sees have one.
  placeLabels(state, players, matrix, inside) {
    const decision = inside === null ? null : this.match.decisionAt(state.time, inside);
    const seen = decision === null ? [] : this.match.perceived("seen", decision, inside);
    const { bases, flag_carrier } = this.match.tables;
    const carriers = Array.from(bases, (_, team) => flag_carrier.at(this.match.frameAt(state.time), team));
    this.labels.forEach((label, who) => {
      const point = onScreen(matrix, raised(players[who].position, this.match.body.height));
      label.hidden = !point || !players[who].alive || (inside !== null && !seen.includes(who));
      label.classList.toggle("chosen", who === state.player);
      label.classList.toggle("carrier", carriers.includes(who));
      if (point)
        Object.assign(label.style, { left: `${50 + 50 * point[0]}%`, top: `${50 - 50 * point[1]}%` });
    });
  }
}
