// Buttons, keys, mouse and touch.

import { CAMERAS } from "viewer/camera.js";

export function bindButtons(part, act) {
  const on = (name, type, handle) => part(name).addEventListener(type, ({ target }) => handle(target));
  on("play", "click", act.togglePlay);
  on("link", "click", act.copyLink);
  on("scrub", "input", ({ value }) => act.seek(Number(value)));
  on("speed", "change", ({ value }) => act.set({ speed: Number(value) }));
  on("cameras", "click", ({ value }) => value && act.useCamera(value));
  on("roofs", "change", ({ checked }) => act.set({ showsRoofs: checked }));
  on("senses", "change", ({ checked }) => act.set({ showsMind: checked }));
  on("cut", "input", ({ value, max }) => act.set({ ceiling: value === max ? null : Number(value) }));
}

export function bindKeys(target, help, state, act) {
  const keys = {
    " ": act.togglePlay,
    escape: () => help.removeAttribute("open"),
    arrowleft: () => act.seek(state.time - 5),
    arrowright: () => act.seek(state.time + 5),
    ",": () => act.step(-1),
    ".": () => act.step(1),
    home: () => act.seek(0),
    end: () => act.seek(Infinity),
    "-": () => act.changeSpeed(-1),
    "+": () => act.changeSpeed(1),
    "=": () => act.changeSpeed(1),
    "[": () => act.choose(state.player - 1),
    "]": () => act.choose(state.player + 1),
    b: () => act.skip(-1),
    n: () => act.skip(1),
    r: () => act.set({ showsRoofs: !state.showsRoofs }),
    m: () => act.set({ showsMind: !state.showsMind }),
    ...Object.fromEntries(CAMERAS.map((kind, at) => [at + 1, () => act.useCamera(kind)])),
  };
  target.addEventListener("keydown", (event) => {
    const handle = keys[event.key.toLowerCase()];
    const isShortcut =
      (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    const isTheControls = event.target.matches(
      event.key === " " ? "a, button, summary, select, [type=checkbox]" : "select",
    );
    const movesTheCut = event.target.matches("[data-part=cut]") && /^(Arrow|Home|End)/.test(event.key);
    if (!handle || isShortcut || isTheControls || movesTheCut) return;
    event.preventDefault();
    handle();
  });
}

// One finger or the left button turns, or in the top view pans. Two pan and zoom.
export function bindPointer(canvas, camera, redraw) {
  const pointers = new Map();
  const gap = () => {
    const [one, other] = pointers.values();
    return Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1;
  };
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
  });
  canvas.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    const before = pointers.size === 2 && gap();
    pointers.set(event.pointerId, event);
    const size = canvas.clientHeight * pointers.size;
    const move = [(event.clientX - last.clientX) / size, (event.clientY - last.clientY) / size];
    if (before) camera.zoomBy(gap() / before);
    if (before || event.shiftKey || event.buttons > 1 || camera.kind === "top") camera.pan(...move);
    else camera.turn(...move);
    redraw();
  });
  for (const type of ["pointerup", "pointercancel"]) {
    canvas.addEventListener(type, (event) => pointers.delete(event.pointerId));
  }
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener(
    "wheel",
    (event) => {
      // In a report, the wheel scrolls the page until the viewer is clicked.
      if (canvas.closest(".viewer:not(.alone, :focus-within)")) return;
      event.preventDefault();
      camera.zoomBy(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)));
      redraw();
    },
    { passive: false },
  );
}
