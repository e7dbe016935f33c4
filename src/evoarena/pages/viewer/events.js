// The list of a match's events, each of which is a button.

import { LEAD_IN } from "viewer/board.js";
import { clockText, element } from "viewer/dom.js";
import { teamColour } from "viewer/palette.js";

const FILTERS = {
  all: () => true,
  captures: ({ kind }) => kind === "capture",
  flags: ({ kind }) => kind !== "death",
  deaths: ({ kind }) => kind === "death",
};

export class EventList {
  constructor(match, part, act) {
    this.rows = match.events.map((event) => {
      const button = element(
        "button",
        event.kind,
        element("i", "swatch"),
        `${clockText(event.time)} ${match.eventText(event)}`,
      );
      button.style.setProperty("--side", teamColour(match.players[event.actor].team));
      button.addEventListener("click", () => act.showEvent(event));
      return { event, button, row: element("li", "", button) };
    });
    const [list, filter] = [part("events"), part("filter")];
    const fill = () =>
      list.replaceChildren(
        ...this.rows.filter(({ event }) => FILTERS[filter.value](event)).map(({ row }) => row),
      );
    filter.hidden = match.mode !== "ctf";
    filter.value = match.events.some(FILTERS.captures) ? "captures" : "all";
    filter.addEventListener("change", fill);
    list.addEventListener("keydown", (event) => {
      const row = event.target.closest("li");
      const next = { ArrowDown: row?.nextSibling, ArrowUp: row?.previousSibling }[event.key];
      if (!next) return;
      event.preventDefault();
      next.firstChild.focus();
    });
    fill();
  }

  show({ time }) {
    for (const { event, button } of this.rows) {
      button.classList.toggle("near", Math.abs(event.time - time) <= LEAD_IN + 1e-3);
    }
  }
}
