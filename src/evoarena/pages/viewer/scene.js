// One picture of the match on the canvas, with the players' names over it.

import { element } from "viewer/dom.js";
import { drawFlags, drawItems, drawMind, drawPlayer, drawShots, drawSubject } from "viewer/figures.js";
import { onScreen, projection, raised } from "viewer/maths.js";
import { teamColour } from "viewer/palette.js";
import { NO_CEILING, Scenery } from "viewer/scenery.js";
import { Solids } from "viewer/solids.js";

const HEADROOM = 110; // units over a followed player, above which the map is cut off
const THROUGH_WALLS = 0.45; // the opacity of what is hidden

export class Scene {
  constructor(match, canvas, overlay, redraw) {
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
    this.scenery = new Scenery(match, canvas, redraw);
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
    if (match.subject) drawSubject(marks, match.subject);
    if (state.showsMind && inside === null) drawMind(marks, match, state.time, state.player, players);
    if (this.scenery.isReady) {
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
    const { scenery, match } = this;
    scenery.begin(uniforms, { shiftOf: (mover) => match.smooth(match.tables.mover_offset, time, mover) });
    for (const { numbers } of showsHidden ? important : []) {
      scenery.drawSolids(numbers, { opacity: THROUGH_WALLS, hidden: true });
    }
    for (const { numbers } of [things, ...important.toReversed()]) scenery.drawSolids(numbers);
    scenery.end();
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
