// The recorded match, and what held at any moment of it.

import { add, between, clamp, distance, unit } from "viewer/maths.js";
import { boundsOf } from "viewer/scenery.js";

const LEAP = 150; // units in a tick, beyond which a player was teleported and did not run
const LONGEST_NAME = 22;
const NOWHERE = -1;

export class Match {
  constructor(data, tables) {
    Object.assign(this, data, boundsOf(tables.floor), { tables, bytes: null });
    this.lastFrame = tables.alive.length - 1;
    this.seconds = Number((this.lastFrame * this.tick).toFixed(3));
  }

  frameAt(time) {
    return clamp(Math.floor(time / this.tick + 1e-6), 0, this.lastFrame);
  }

  // The last one made, or null if the player made none then.
  decisionAt(time, who) {
    const { awake, alive } = this.tables;
    const decision = Math.min(Math.floor(time / this.decision + 1e-6), awake.length - 1);
    return decision >= 0 && awake.at(decision, who) && alive.at(this.frameAt(time), who) ? decision : null;
  }

  // A vector of a table of frames, between two of them.
  smooth(table, time, number) {
    const frame = this.frameAt(time);
    const [now, next] = [frame, Math.min(frame + 1, this.lastFrame)].map((one) => table.vector(one, number));
    return distance(now, next) > LEAP ? now : between(now, next, clamp(time / this.tick - frame, 0, 1));
  }

  playerAt(time, who) {
    const { alive, crouched, position, look } = this.tables;
    const frame = this.frameAt(time);
    const isAlive = Boolean(alive.at(frame, who));
    const moment = isAlive ? time : frame * this.tick;
    return {
      alive: isAlive,
      stature: crouched.at(frame, who) ? this.crouching : 1,
      position: this.smooth(position, moment, who),
      look: unit(this.smooth(look, moment, who)),
    };
  }

  itemAt(time, item) {
    const { item_position, item_mover, mover_offset } = this.tables;
    const [position, mover] = [item_position.vector(item), item_mover.at(item)];
    return mover < 0 ? position : add(position, this.smooth(mover_offset, time, mover));
  }

  *route(decision, who) {
    const { route, hops, floor } = this.tables;
    for (let hop = route.at(decision, who); hop !== NOWHERE; hop = hops.at(hop, 1)) {
      yield floor.vector(hops.at(hop, 0));
    }
  }

  // `sense` is "seen" or "heard".
  perceived(sense, decision, who) {
    const others = [...this.players.keys()].filter((other) => other !== who);
    return others.filter((other) => this.tables[sense].at(decision, who * this.players.length + other));
  }

  itemsSeen(decision, who) {
    const { items_seen: words, item_type: types } = this.tables;
    const word = (item) => words.at(decision, who * words.shape[2] + Math.floor(item / this.itemsAWord));
    return [...types.values.keys()].filter((item) => (word(item) >> (item % this.itemsAWord)) & 1);
  }

  // Of a long path, only the end.
  nameOf(who) {
    const { name } = this.players[who];
    const end = name.slice(-LONGEST_NAME);
    return `${who + 1} ${end === name ? name : `…${end.replace(/^[^/\\]*(?=[/\\].)/, "")}`}`;
  }

  thingName(thing) {
    if (thing < 0) return "none";
    return thing < this.firstItem ? this.nameOf(thing) : (this.things[thing] ?? "a place");
  }

  eventText({ kind, actor, subject, what }) {
    const name = this.nameOf(actor);
    if (kind === "death") {
      return actor === subject
        ? `${name} died (${what})`
        : `${name} killed ${this.nameOf(subject)} (${what})`;
    }
    return `${name} ${{ flag_take: "took", flag_return: "returned", capture: "captured" }[kind]} the ${what}`;
  }
}
