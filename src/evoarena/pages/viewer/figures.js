// All that moves: players, items, flags and shots; and what the chosen player perceives and intends.

import { along, between, level, raised, UP } from "viewer/maths.js";
import { DARK, FIRE, ITEMS, MARK, rgb, teamColour, WHITE } from "viewer/palette.js";
import { circle } from "viewer/solids.js";

const TRACER = 0.15; // seconds for which a shot stays in view
const BLAST = 0.35;
const MOST_RINGS = 60;
const SMALLEST = 5; // pixels of a player's radius, however far away

export const colourOf = (match, who) => rgb(teamColour(match.players[who].team));

const yawOf = (look) => Math.atan2(look[1], look[0]);

export function drawPlayer(solids, match, who, { position, look, alive, stature }) {
  const { radius } = match.body;
  const [height, eye] = [match.body.height * stature, match.body.eye * stature];
  const size = Math.max(radius, SMALLEST * solids.pixelAt(position));
  const colour = colourOf(match, who);
  if (!alive) {
    for (const angle of [0.8, -0.8])
      solids.box(raised(position, 2), [1.3 * size, size / 4, 2], colour, angle);
    return;
  }
  solids.prism(circle(position, size, 12), 0.72 * height, colour);
  solids.prism(circle(raised(position, 0.72 * height), 0.6 * size, 8), 0.28 * height, colour);
  const gun = raised(position, 0.8 * eye);
  solids.box(along(gun, level(yawOf(look)), 1.4 * size), [0.7 * size, size / 5, 3], DARK, yawOf(look));
}

function drawItem(solids, kind, position, time) {
  const size = Math.max(kind === "ammo" ? 6 : 11, (kind === "ammo" ? 1.8 : 3.8) * solids.pixelAt(position));
  const colour = ITEMS[kind];
  if (kind === "health") {
    solids.box(position, [size, size / 3, size / 3], colour);
    solids.box(position, [size / 3, size, size / 3], colour);
  } else if (kind === "weapon") solids.box(position, [1.6 * size, size / 3, size / 3], colour, time);
  else if (kind === "ammo") solids.box(position, [size, size, size], colour);
  else solids.diamond(position, kind === "powerup" ? 1.6 * size : size, colour);
}

export function drawItems(solids, match, time, ceiling) {
  const { item_there, item_type, drop_type, drop_position } = match.tables;
  const frame = match.frameAt(time);
  const draw = (type, position) =>
    position[2] < ceiling && drawItem(solids, match.itemKinds[type], position, time);
  for (let item = 0; item < item_type.length; item++) {
    if (item_there.at(frame, item)) draw(item_type.at(item), match.itemAt(time, item));
  }
  for (let drop = 0; drop < drop_type.width; drop++) {
    if (drop_type.at(frame, drop) >= 0) draw(drop_type.at(frame, drop), drop_position.vector(frame, drop));
  }
}

// `hidden` is the player through whose eyes we look.
export function drawFlags(solids, match, time, hidden) {
  const { bases, flag_position, flag_carrier } = match.tables;
  for (let team = 0; team < bases.length; team++) {
    const colour = rgb(teamColour(team));
    const foot = match.smooth(flag_position, time, team);
    const size = Math.max(44, 14 * solids.pixelAt(foot));
    solids.ring(raised(bases.vector(team), -12), size, 2, colour);
    if (flag_carrier.at(match.frameAt(time), team) === hidden) continue;
    const [top, { right, up, flat }] = [raised(foot, 2.4 * size), solids.view];
    solids.line(foot, top, 2, WHITE);
    const down = flat ? up : UP;
    solids.polygon(
      [top, along(top, down, -size), along(along(top, down, -size / 2), right, 1.3 * size)],
      colour,
    );
  }
}

export function drawShots(solids, match, time) {
  const { shots, flights, flight_position } = match.tables;
  const now = time / match.tick + 1e-6;
  for (let shot = 0; shot < shots.length && shots.at(shot) <= now; shot++) {
    const age = ((now - shots.at(shot)) * match.tick) / TRACER;
    if (age > 1) continue;
    const [muzzle, end] = [raised(shots.vector(shot, 0, 2), -8), shots.vector(shot, 1, 2)];
    solids.line(muzzle, end, 2, between(colourOf(match, shots.at(shot, 1)), WHITE, 0.4), 1 - 0.7 * age);
  }
  for (let flight = 0, row = 0; flight < flights.length; row += flights.at(flight++, 1)) {
    const [frames, last] = [now - flights.at(flight, 0), flights.at(flight, 1) - 1];
    const age = ((frames - last - 1) * match.tick) / BLAST;
    if (frames < 0 || age > 1) continue;
    const at = (frame) => flight_position.vector(row + Math.min(Math.max(frame, 0), last));
    const here = between(at(Math.floor(frames)), at(Math.floor(frames) + 1), frames % 1);
    const splash = match.weapons[flights.at(flight, 3)].splash;
    if (age < 0) {
      solids.line(at(Math.floor(frames) - 3), here, 2.5, colourOf(match, flights.at(flight, 2)), 0.8);
      solids.diamond(here, Math.max(splash > 50 ? 7 : 4, 2 * solids.pixelAt(here)), FIRE, 0.99);
    } else if (splash > 0) {
      solids.ring(here, splash * (0.3 + 0.7 * age), 3, FIRE, 1 - age);
      solids.diamond(here, 0.35 * splash * (1 - age), FIRE, 0.7);
    }
  }
}

// The place that the replay is there to show: a pole at it, and rings about what it covers.
export function drawSubject(solids, { position, extent: { centres, radius } }) {
  const step = Math.ceil(centres.length / MOST_RINGS);
  solids.line(position, raised(position, 120), 3, MARK);
  solids.diamond(raised(position, 120), 5 * solids.pixelAt(position), MARK);
  for (let at = 0; at < centres.length; at += step)
    solids.ring(raised(centres[at], 4), radius, 1.5, MARK, 0.7);
}

export function drawMind(solids, match, time, who, players) {
  const decision = match.decisionAt(time, who);
  if (decision === null) return;
  const { position, look } = players[who];
  const { threatened, threat_position, dodging, dodge } = match.tables;
  const colour = colourOf(match, who);
  const chest = (other) => raised(players[other].position, match.body.height / 2);
  const foot = raised(position, 3);
  const view = (match.players[who].view * Math.PI) / 180;
  solids.polygon([foot, ...circle(foot, 160, 16, yawOf(look) - view / 2, view)], colour, 0.16);
  const route = [position, ...match.route(decision, who)].map((point) => raised(point, 6));
  route.splice(1, 1); // the node that it stands at may lie behind it
  for (let at = 1; at < route.length; at++) solids.line(route[at - 1], route[at], 3, colour, 0.9);
  if (route.length > 1) solids.ring(route.at(-1), 22, 3, colour);
  for (const other of match.perceived("seen", decision, who))
    solids.dashes(chest(who), chest(other), 1.5, WHITE);
  for (const other of match.perceived("heard", decision, who)) {
    for (const radius of [34, 48]) solids.ring(chest(other), radius, 1, WHITE, 0.8);
  }
  for (const item of match.itemsSeen(decision, who))
    solids.ring(match.itemAt(time, item), 20, 1, WHITE, 0.55);
  if (threatened.at(decision, who)) solids.dashes(chest(who), threat_position.vector(decision, who), 2, FIRE);
  if (dodging.at(decision, who)) solids.line(foot, along(foot, dodge.vector(decision, who), 110), 5, WHITE);
}
