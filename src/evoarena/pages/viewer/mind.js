// The panel that shows why the chosen player does what it does.

import { clockText, element, setText } from "viewer/dom.js";
import { cross, dot } from "viewer/maths.js";

const CHANGES_SHOWN = 4;

// Each of these makes a part of the panel, and a function that shows a decision in it.

function treePart(match, who) {
  const { nodes } = match.players[who];
  const { [`values_${who}`]: values, [`acting_${who}`]: acting } = match.tables;
  const box = element("div", "tree");
  const branches = [];
  const rows = nodes.map((node) => {
    const row = element("div", `node ${node.kind}`, element("span", "", node.name), element("output", ""));
    row.title = node.meaning;
    branches.push(element("div", "branch", row));
    (branches[node.parent] ?? box).append(branches.at(-1));
    return row;
  });
  let last = null;
  const show = (decision) => {
    const winner = acting.at(decision);
    const lit = new Set();
    for (let place = winner; place >= 0; place = nodes[place].parent) lit.add(place);
    nodes.forEach(({ kind, step }, place) => {
      const value = values.at(decision, step);
      if (kind !== "constant")
        setText(rows[place].lastChild, kind === "thing" ? match.thingName(value) : value.toFixed(2));
      rows[place].classList.toggle("lit", lit.has(place));
      rows[place].classList.toggle("acting", place === winner);
    });
    const top = rows[winner].offsetTop;
    if (winner !== last && (top < box.scrollTop || top > box.scrollTop + box.clientHeight - 40))
      box.scrollTop = top - 40;
    last = winner;
  };
  return [box, show];
}

function rulesPart(match, who) {
  const acting = match.tables[`acting_${who}`];
  const { rules } = match.players[who];
  const rows = rules.map(({ text }) => element("div", "rule", text));
  const show = (decision) => {
    rows.forEach((row, rule) => {
      row.classList.toggle("acting", !rules[rule].isStanding && Boolean(acting.at(decision, rule)));
    });
  };
  return [element("div", "rules", ...rows), show];
}

function statePart(match, who) {
  const states = match.states.map((name) => element("span", "state", name));
  const reasons = element("div", "reasons");
  const show = (decision) => {
    states.forEach((one, state) => {
      one.classList.toggle("acting", state === match.tables.state.at(decision, who));
    });
    const past = match.players[who].changes.filter(([time]) => time <= decision * match.decision + 1e-6);
    const lines = past.slice(-CHANGES_SHOWN).toReversed();
    reasons.replaceChildren(
      ...lines.map(([time, state, why]) =>
        element("div", "", `${clockText(time)} ${match.states[state]}: ${why}`),
      ),
    );
  };
  return [element("div", "", element("div", "states", ...states), reasons), show];
}

function dodgerPart(match, who) {
  const { inputs } = match.players[who];
  const { dodging, senses, dodge, lane } = match.tables;
  const rows = inputs.map(({ name }) =>
    element("div", "input", element("span", "", name), element("i", ""), element("output", "")),
  );
  const [arrow, heading] = [element("span", "arrow", "↑"), element("span", "heading")];
  const box = element("div", "dodger", element("div", "steering", arrow, heading), ...rows);
  const show = (decision) => {
    const isDodging = Boolean(dodging.at(decision, who));
    const [way, ahead] = [dodge.vector(decision, who), lane.vector(decision, who)];
    const degrees = isDodging
      ? Math.round((Math.atan2(cross(way, ahead)[2], dot(way, ahead)) * 180) / Math.PI)
      : 0;
    const turn = degrees
      ? `${Math.abs(degrees)}° to the ${degrees > 0 ? "right" : "left"} of its path`
      : "along its path";
    box.classList.toggle("idle", !isDodging);
    arrow.style.rotate = `${degrees}deg`;
    setText(heading, isDodging ? `The dodger heads ${turn}` : "The dodger rests");
    inputs.forEach(({ sense }, at) => {
      const value = isDodging ? senses.at(decision, who * senses.shape[2] + sense) : 0;
      rows[at].style.setProperty("--from", `${50 + 50 * Math.min(value, 0)}%`);
      rows[at].style.setProperty("--to", `${50 + 50 * Math.max(value, 0)}%`);
      setText(rows[at].lastChild, isDodging ? value.toFixed(2) : "");
    });
  };
  return [box, show];
}

function summaryPart(match, who) {
  const { action, target, state, task, weapon, threatened } = match.tables;
  const { brain } = match.players[who];
  const facts = element("dl", "facts");
  const show = (decision, time) => {
    const names = (sense) => match.perceived(sense, decision, who).map((other) => match.nameOf(other));
    const items = match.itemsSeen(decision, who).length;
    const sights = [
      ...names("seen"),
      threatened.at(decision, who) && "a missile",
      items && `${items} item${items > 1 ? "s" : ""}`,
    ];
    const thing = target.at(decision, who);
    const deed =
      `${match.actions[action.at(decision, who)]} ${thing < 0 ? "" : match.thingName(thing)}`.trim();
    const duty = match.tasks[task.at(decision, who)] || match.states[state.at(decision, who)];
    const lines = {
      Action: { native: duty, none: "run" }[brain] ?? deed,
      Holds: match.weapons[weapon.at(match.frameAt(time), who)].name,
      Sees: sights.filter(Boolean).join(", ") || "nothing",
      Hears: names("heard").join(", ") || "nothing",
    };
    facts.replaceChildren(
      ...Object.entries(lines).flatMap(([name, text]) => [
        element("dt", "", name),
        element("dd", name.toLowerCase(), text),
      ]),
    );
  };
  return [facts, show];
}

export class MindPanel {
  constructor(match, box) {
    Object.assign(this, { match, box });
  }

  build(who) {
    const { brain, inputs } = this.match.players[who];
    const brainPart = { tree: treePart, rules: rulesPart, native: statePart }[brain];
    const makers = [summaryPart, brainPart, inputs && dodgerPart];
    this.who = who;
    this.parts = makers.filter(Boolean).map((make) => make(this.match, who));
    this.title = element("h3", "");
    this.box.replaceChildren(this.title, ...this.parts.map(([part]) => part));
  }

  show({ time, player }) {
    if (player !== this.who) this.build(player);
    const decision = this.match.decisionAt(time, player);
    const isDead = !this.match.tables.alive.at(this.match.frameAt(time), player);
    setText(this.title, `${this.match.nameOf(player)}${isDead ? " is dead" : ""}`);
    this.box.classList.toggle("asleep", decision === null);
    for (const [, show] of decision === null ? [] : this.parts) show(decision, time);
  }
}
