// The score board, the timeline and the latest events.

import { clockText, element, setText } from "viewer/dom.js";
import { teamColour } from "viewer/palette.js";

export const LEAD_IN = 2; // seconds before an event at which a click on it starts
const ENDLESS = 100_000; // the health of the corridor's sentry is above this
const NEWS = 4; // seconds for which an event is listed

export const isMarked = (event) => event.kind === "death" || event.kind === "capture";

export class Board {
  constructor(match, part, act) {
    this.match = match;
    this.news = part("news");
    this.totals = part("totals");
    this.columns = match.mode === "ctf" ? ["captures", "frags", "deaths"] : ["score", "frags", "deaths"];
    this.columns.push("health", "armour");
    const headings = ["player", ...this.columns].map((name) => element("th", "", name));
    this.rows = match.players.map((_, who) => this.row(who, act));
    part("board").append(element("tr", "", ...headings), ...this.rows);
    part("marks").append(...match.events.filter(isMarked).map((event) => this.mark(event, act)));
  }

  row(who, act) {
    const name = element("button", "", element("i", "swatch"), this.match.nameOf(who));
    name.title = this.match.players[who].name;
    const row = element("tr", "", element("td", "", name), ...this.columns.map(() => element("td", "")));
    row.style.setProperty("--side", teamColour(this.match.players[who].team));
    row.addEventListener("click", () => act.choose(who));
    return row;
  }

  mark(event, act) {
    const mark = element("button", event.kind);
    mark.title = `${clockText(event.time)} ${this.match.eventText(event)}`;
    mark.tabIndex = -1;
    mark.style.left = `${(100 * event.time) / this.match.seconds}%`;
    mark.style.setProperty("--side", teamColour(this.match.players[event.actor].team));
    mark.addEventListener("click", () => act.showEvent(event));
    return mark;
  }

  show({ time, player }) {
    const { match } = this;
    const frame = match.frameAt(time);
    this.rows.forEach((row, who) => {
      row.classList.toggle("chosen", who === player);
      row.classList.toggle("dead", !match.tables.alive.at(frame, who));
      this.columns.forEach((name, at) => {
        const value = match.tables[name].at(frame, who);
        setText(row.children[at + 1], value < ENDLESS ? value : "∞");
      });
    });
    const points = [];
    match.players.forEach(({ team }, who) => {
      points[team] = (points[team] ?? 0) + match.tables[this.columns[0]].at(frame, who);
    });
    const totals = ["team", "ctf"].includes(match.mode)
      ? points.map((count) => element("b", "", String(count)))
      : [];
    totals.forEach((total, team) => {
      total.style.color = teamColour(team);
    });
    this.totals.replaceChildren(...totals);
    const latest = match.events
      .filter((event) => event.time <= time + 1e-6 && event.time > time - NEWS)
      .slice(-3);
    this.news.replaceChildren(...latest.map((event) => element("div", "", match.eventText(event))));
  }
}
