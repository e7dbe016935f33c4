// What can be shown on the map. A layer colours the floor, may draw over it, and says what that means.

import { element } from "viewer/dom.js";
import { along, between, clamp, level } from "viewer/maths.js";
import { rgb, teamColour } from "viewer/palette.js";

// Each grows ever lighter, so that it reads without colour too.
const HEAT = ["#2b3342", "#5b2f6e", "#b23a5c", "#ee7b32", "#fbe08a"];
const COOL = ["#2b3342", "#24577a", "#2b8f8c", "#79c46e", "#eef08f"];
const SIDES = [teamColour(1), "#3b4455", teamColour(0)];
const MOST_USE = 4; // times the mean, from which a place has the hottest colour
const CLEAR_LEAD = 4; // seconds
const ONE_WAY = 0.62; // of the players, from which traffic has a direction
const CROSS = 3; // pixels

function shade(ramp, share) {
  const place = clamp(share, 0, 1) * (ramp.length - 1);
  const lower = Math.min(Math.floor(place), ramp.length - 2);
  return between(rgb(ramp[lower]), rgb(ramp[lower + 1]), place - lower);
}

function rampKey(ramp, low, high) {
  const bar = element("i", "ramp");
  bar.style.background = `linear-gradient(to right, ${ramp})`;
  return element("span", "entry", low, bar, high);
}

function swatch(colour) {
  const box = element("i", "");
  box.style.background = colour;
  return box;
}

const note = (text) => element("span", "", text);
const percent = (share) => `${Math.round(100 * share)}%`;

// The rows of a table whose last column is a floor, that are on a floor that is shown.
function* rowsShown(table, { floor }) {
  for (let row = 0; row < table.length; row++) {
    if (floor === null || table.at(row, table.width - 1) === floor) yield row;
  }
}

// `colour` takes a row of the floor's table, `draw` a `Pen`, and `key` a function that changes the state.
export function layersOf(map) {
  const {
    traffic,
    flows,
    deaths,
    falls,
    kills,
    exposure,
    sees,
    viewpoints,
    floor,
    floor_viewpoint,
    floor_first,
  } = map.tables;
  const mostExposed = Math.max(...exposure.values);
  const isSeen = (from, to) => (sees.at(from, Math.floor(to / map.bitsAWord)) >> (to % map.bitsAWord)) & 1;
  const used = (table) => (row) => shade(HEAT, (table.at(row) / MOST_USE) ** 0.7);
  return {
    traffic: {
      title: "Traffic",
      colour: used(traffic),
      draw(pen, state) {
        for (const row of rowsShown(flows, state)) {
          const [middle, way] = [flows.vector(row), level(flows.at(row, 3))];
          const reach = clamp(pen.pixelAt(middle) * 7, map.spacing, 1.5 * map.spacing);
          const ends = [-reach, reach].map((by) => along(middle, way, by));
          pen.line(ends, "#ffffffb0", 1, flows.at(row, 4) >= ONE_WAY ? 4 : 0);
        }
      },
      key: () => [
        rampKey(HEAT, "unused", `${MOST_USE}× the mean`),
        note("Arrows: mostly one way. Lines: both ways."),
      ],
    },
    deaths: {
      title: "Deaths",
      colour: used(deaths),
      draw(pen, state) {
        for (const row of rowsShown(falls, state)) pen.cross(falls.vector(row), CROSS, "#7fd4ff90");
      },
      key: () => [
        rampKey(HEAT, "none", `${MOST_USE}× the mean`),
        element("span", "entry", swatch("#7fd4ff"), "Crosses: by a fall or a hazard"),
      ],
    },
    kills: {
      title: "Lines of fire",
      draw(pen, state) {
        for (const row of rowsShown(kills, state)) {
          if (state.weapon !== null && kills.at(row, 6) !== state.weapon) continue;
          const colour = teamColour(kills.at(row, 6));
          pen.line(
            [kills.vector(row, 0), kills.vector(row, 1)],
            `${colour}${state.weapon === null ? 70 : "b0"}`,
            1,
          );
          pen.dot(kills.vector(row, 1), 1.8, colour);
        }
      },
      key: (state, set) => [
        note("From killer to victim (dot):"),
        ...map.weapons.map((name, weapon) => {
          const button = element("button", "entry", swatch(teamColour(weapon)), name);
          button.ariaPressed = state.weapon === weapon;
          button.value = weapon;
          button.addEventListener("click", () => set({ weapon: state.weapon === weapon ? null : weapon }));
          return button;
        }),
      ],
    },
    exposure: {
      title: "Exposure",
      colour: (row) => shade(COOL, exposure.at(floor_viewpoint.at(row)) / mostExposed),
      key: () => [note("Seen from this much of the floor:"), rampKey(COOL, "0%", percent(mostExposed))],
    },
    sight: {
      title: "View from a point",
      colour: (row, { viewpoint }) => shade(COOL, 0.8 * isSeen(viewpoint, floor_viewpoint.at(row))),
      draw(pen, { viewpoint }) {
        pen.dot(viewpoints.vector(viewpoint), 8, "#14181f");
        pen.dot(viewpoints.vector(viewpoint), 6, "#ff5a4f");
      },
      key: ({ viewpoint }) => [
        element(
          "span",
          "entry",
          swatch(COOL[3]),
          `${percent(exposure.at(viewpoint))} of the floor is in sight`,
        ),
        note("of the red dot. Click the map, or a row, to move it."),
      ],
    },
    first: {
      title: "Who is there first",
      colour: (row) =>
        map.starts.length
          ? between(
              rgb(teamColour(floor_first.at(row))),
              rgb(HEAT[0]),
              0.45 + 0.2 * (Math.floor(floor_first.at(row) / 8) % 3),
            )
          : shade(SIDES, 0.5 + floor_first.at(row) / (2 * CLEAR_LEAD)),
      draw(pen) {
        map.starts.forEach((place, spawn) => {
          if (pen.shows(map.places[place])) pen.dot(map.places[place].position, 11, teamColour(spawn));
        });
      },
      key: () =>
        map.starts.length
          ? [note("Each part has the colour of the spawn point from which it is reached first.")]
          : [rampKey(SIDES, `blue by ${CLEAR_LEAD} s`, `red by ${CLEAR_LEAD} s`)],
    },
    heights: {
      title: "Heights",
      colour: (row) =>
        shade(COOL, 0.1 + (0.9 * (floor.at(row, 2) - map.low[2])) / (map.high[2] - map.low[2] || 1)),
      key: () => [
        rampKey(COOL, `${map.axes[2].name} = ${map.inFile(2, map.low[2])}`, `${map.inFile(2, map.high[2])}`),
      ],
    },
  };
}
