// Okabe and Ito's colours, which stay apart in the common kinds of colour blindness. Each also goes with a
// number or a shape.

const SIDES = ["#f0712c", "#56b4e9", "#f0e442", "#cc79a7", "#19c295", "#ffffff", "#e69f00", "#3f86d8"];

export const teamColour = (team) => SIDES[team % SIDES.length];

export const rgb = (hex) => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16) / 255);

export const WHITE = rgb("#ffffff");
export const DARK = rgb("#14181f");
export const FIRE = rgb("#ffe9a8");
export const MARK = rgb("#ffd84d");
export const SKY = rgb("#14181f");
export const ITEMS = {
  health: rgb("#19c295"),
  armour: rgb("#f0e442"),
  weapon: rgb("#ffffff"),
  ammo: rgb("#b9a58a"),
  powerup: rgb("#cc79a7"),
};

// In the order of `Material` in scenery.py. Those that are not opaque are seen through.
export const MATERIALS = [
  [...rgb("#8d99ab"), 1],
  [...rgb("#3f86d8"), 0.4],
  [...rgb("#c2410c"), 0.9],
  [...rgb("#4d9a58"), 0.7],
  [...rgb("#c9b280"), 1],
  [...rgb("#56b4e9"), 0.45],
  [...rgb("#cc79a7"), 0.45],
];
